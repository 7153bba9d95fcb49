#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace isostep::service {

/// The CPU quota of the control group mounted at `folder`, version 1 or 2, rounded up to whole
/// cores. Absent if it has none.
std::optional<std::uint32_t> cgroup_cores(const std::string& folder);

/// How many threads this process can keep busy: its quota or its cores, whichever is less.
std::uint32_t usable_cores();

}  // namespace isostep::service
