// What a measuring program takes and prints: a measure's name with options, and rows of JSON.
#pragma once

#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "isostep/status.hpp"

namespace isostep::bench {

struct Options {
    std::uint32_t workers = 1;
    /// How many times each side is timed. The medians are reported.
    std::uint32_t rounds = 0;
    /// Ends a scene early, unless it is 0.
    std::uint32_t ticks = 0;
    /// Those of the measure's scenes that are to run.
    std::vector<std::string_view> scenes{};
};

struct Row {
    std::string scene;
    std::uint32_t workers = 1;
    /// Names are in snake_case, with the unit last.
    std::vector<std::pair<std::string_view, double>> values{};
};

struct Measure {
    std::string_view name;
    std::string_view summary;
    /// Of `--workers`, `--rounds`, `--ticks` and `--scene`, those that it heeds.
    std::vector<std::string_view> flags{};
    Options defaults{};
    /// Throws `std::runtime_error` if the work is refused, or gives a wrong result.
    std::vector<Row> (*run)(const Options& options) = nullptr;
};

/// Runs the measure that the arguments name, and prints its rows as a JSON list. Returns the exit
/// status: 0, or 2 for bad usage, or 3 if the measure failed.
int run_program(std::span<const Measure> measures, std::span<const std::string_view> arguments,
                std::ostream& out, std::ostream& err);

/// The same, on the arguments of `main` and the standard streams.
int run_program(std::span<const Measure> measures, int argc, const char* const* argv);

}  // namespace isostep::bench
