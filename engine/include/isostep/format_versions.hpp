// The versions of what users store. Each release opens every earlier one.
#pragma once

#include <cstdint>

namespace isostep {

inline constexpr std::uint32_t snapshot_format_version = 1;
inline constexpr std::uint32_t recording_format_version = 1;
inline constexpr std::uint32_t data_folder_format_version = 1;

}  // namespace isostep
