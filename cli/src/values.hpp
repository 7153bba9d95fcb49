// A value as it is typed in a flag, a variable or a file. A failure names no field.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/status.hpp"

namespace isostep::cli {

Result<std::uint64_t> read_count(const std::string& text, std::uint64_t min, std::uint64_t max);
Result<double> read_number(const std::string& text);
/// Returns its place in `names`.
Result<std::size_t> read_choice(const std::string& text,
                                const std::vector<std::string_view>& names);
/// Of the environment. Empty if it is not set.
std::string variable(const char* name);

}  // namespace isostep::cli
