// A clock for `Execution::now_ns`. The engine reads none of its own.
#pragma once

#include <chrono>
#include <cstdint>

namespace isostep {

inline std::uint64_t steady_now_ns() {
    const auto since_epoch = std::chrono::steady_clock::now().time_since_epoch();
    return static_cast<std::uint64_t>(
        std::chrono::duration_cast<std::chrono::nanoseconds>(since_epoch).count());
}

}  // namespace isostep
