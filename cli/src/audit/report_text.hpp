// Reports and diagnoses, for people. Each function returns lines that are safe to print.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isostep/sync_test.hpp"

namespace isostep::cli {

using Lines = std::vector<std::string>;

/// What to call the two values of a difference.
struct Sides {
    std::string_view first;
    std::string_view second;
};

Lines describe(const Diagnosis& diagnosis, const Sides& sides);
Lines describe(const Divergence& divergence, const Sides& sides);
Lines describe(const DesyncReport& report);
std::string describe(const Build& build);
/// Such as `seat 2 (ben)`.
std::string who(SeatId seat, std::uint64_t client, const std::string& player_id);

void print(const Lines& lines);
/// As the members of an object. Its `tick` is null without a divergence.
std::string json_members(const std::optional<Divergence>& divergence);

}  // namespace isostep::cli
