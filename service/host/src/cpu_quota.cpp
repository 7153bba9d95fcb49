#include "isostep/host/cpu_quota.hpp"

#include <algorithm>
#include <fstream>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

#include "isostep/limits.hpp"

namespace isostep::service {
namespace {

std::uint32_t allowed_cores() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
        return static_cast<std::uint32_t>(CPU_COUNT(&allowed));
    }
#endif
    return std::thread::hardware_concurrency();
}

}  // namespace

std::optional<std::uint32_t> cgroup_cores(const std::string& folder) {
    // No quota is "max" in version 2 and -1 in version 1. What cannot be read stays 0.
    std::int64_t quota_us = 0;
    std::int64_t period_us = 0;
    if (std::ifstream both(folder + "/cpu.max"); both) {
        both >> quota_us >> period_us;
    } else {
        std::ifstream(folder + "/cpu/cpu.cfs_quota_us") >> quota_us;
        std::ifstream(folder + "/cpu/cpu.cfs_period_us") >> period_us;
    }
    if (quota_us <= 0 || period_us <= 0) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(
        std::min<std::int64_t>((quota_us - 1) / period_us + 1, limits::max_workers));
}

std::uint32_t usable_cores() {
    const std::uint32_t cores = std::clamp(allowed_cores(), 1U, limits::max_workers);
    return std::min(cores, cgroup_cores("/sys/fs/cgroup").value_or(cores));
}

}  // namespace isostep::service
