// What a server counts for its metrics. Any thread may add and read.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "isostep/room/time.hpp"

namespace isostep::service {

using Count = std::atomic<std::uint64_t>;

struct Timings {
    static constexpr std::array<std::int64_t, 12> bounds_us{
        50, 100, 250, 500, 1000, 2500, 5000, 10'000, 25'000, 50'000, 100'000, 1'000'000};

    /// Each counts those up to its bound that the one before does not. The last has no bound.
    std::array<Count, bounds_us.size() + 1> buckets{};
    Count sum_ns = 0;

    void add(Duration time) {
        const auto microseconds = std::chrono::ceil<std::chrono::microseconds>(time).count();
        ++buckets.at(static_cast<std::size_t>(std::ranges::lower_bound(bounds_us, microseconds) -
                                              bounds_us.begin()));
        sum_ns += static_cast<std::uint64_t>(std::chrono::nanoseconds(time).count());
    }
};

struct Meters {
    Timings tick_time;
    /// From a real-time tick's deadline to its start.
    Timings tick_lateness;
    /// The time of the ticks that clocks have asked for.
    Count busy_ns = 0;
    /// Real-time ticks that are short themselves, and those of them that began over 10 ms late.
    Count short_ticks = 0;
    Count delayed_ticks = 0;
    Count late_inputs = 0;
    Count desyncs = 0;
    Count calls = 0;
    Count refused_calls = 0;
    Count refused_worlds = 0;
    // Of play streams and their datagrams.
    Count connections = 0;
    Count bytes_sent = 0;
    Count bytes_received = 0;
};

}  // namespace isostep::service
