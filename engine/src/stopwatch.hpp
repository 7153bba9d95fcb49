#pragma once

#include <cstdint>

#include "isostep/profile.hpp"

namespace isostep {

/// Shares a tick's time out among its phases, by the caller's clock.
class Stopwatch {
public:
    using Clock = std::uint64_t (*)();

    Stopwatch() = default;
    explicit Stopwatch(Clock now_ns) : now_ns_(now_ns) {}

    void start() {
        times_ = {};
        last_ns_ = now();
    }

    /// Gives a phase the time since the last call.
    void charge(std::uint64_t PhaseTimes::* phase) {
        const std::uint64_t lap_ns = now() - last_ns_;
        last_ns_ += lap_ns;
        times_.*phase += lap_ns;
        times_.total_ns += lap_ns;
    }

    [[nodiscard]] const PhaseTimes& times() const { return times_; }

private:
    [[nodiscard]] std::uint64_t now() const { return now_ns_ == nullptr ? 0 : now_ns_(); }

    Clock now_ns_ = nullptr;
    std::uint64_t last_ns_ = 0;
    PhaseTimes times_;
};

}  // namespace isostep
