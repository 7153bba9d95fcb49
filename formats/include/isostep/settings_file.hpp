// Small files that people type: a flat JSON object, or lines. Each reads alike however it was
// saved.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "isostep/status.hpp"

namespace isostep {

inline constexpr std::size_t max_settings_bytes = std::size_t{1} << 20U;

enum class SettingKind : std::uint8_t { text, count, flag, texts };
using SettingValues = std::map<std::string, std::vector<std::string>>;

/// Gives each value as text, and a flag as `true` or `false`. An unknown key is an error, with its
/// line and the nearest of `keys`, which are in snake_case.
Result<SettingValues> read_settings(const std::filesystem::path& path,
                                    const std::map<std::string, SettingKind>& keys);

/// Without the white space around them. It is for keys and tokens, so it names no file that is
/// absent.
Result<std::vector<std::string>> read_lines(const std::filesystem::path& path);

}  // namespace isostep
