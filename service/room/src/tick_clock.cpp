#include "isostep/room/tick_clock.hpp"

namespace isostep::service {

TickClock::TickClock(const ClockOptions& options, std::uint32_t tick_rate_hz, Duration max_lag,
                     Time now)
    : options_(options),
      period_(Duration(std::chrono::seconds(1)) / tick_rate_hz),
      max_lag_(max_lag) {
    resume(now);
    if (options.paused) {
        pause();
    }
}

std::optional<Time> TickClock::deadline() const {
    if (!running()) {
        return std::nullopt;
    }
    return wait_ends_.value_or(deadline_);
}

TickClock::Verdict TickClock::poll(Time now, bool inputs_complete) {
    Verdict verdict;
    if (!running() || now < deadline_) {
        return verdict;
    }
    if (!wait_ends_ && now - deadline_ > max_lag_) {
        verdict.slip = skip_to(now);
    }
    if (options_.kind == Clock::strict && !inputs_complete) {
        if (keeps_waiting(now)) {
            return verdict;
        }
        verdict.timed_out = true;
    }
    if (wait_ends_) {
        skip_to(now);
        wait_ends_.reset();
    }
    deadline_ += period_;
    verdict.due = true;
    return verdict;
}

void TickClock::pause() {
    options_.paused = options_.kind != Clock::manual;
    wait_ends_.reset();
}

void TickClock::resume(Time now) {
    options_.paused = false;
    deadline_ = std::chrono::duration_cast<Duration>(period_ * options_.phase) - period_;
    skip_to(now - Duration(1));
    deadline_ += 2 * period_;
}

Duration TickClock::skip_to(Time now) {
    const Duration skipped = (now - deadline_) / period_ * period_;
    deadline_ += skipped;
    return skipped;
}

// The timeout runs from the first poll rather than from the deadline, and starts again if the
// server stalls through its end: the players could not have been heard meanwhile. It starts again
// only once, or an overloaded server would wait for ever.
bool TickClock::keeps_waiting(Time now) {
    if (!wait_ends_ || (now - *wait_ends_ > max_lag_ && !wait_restarted_)) {
        wait_restarted_ = wait_ends_.has_value();
        wait_ends_ = now + options_.strict_timeout;
    }
    return now < *wait_ends_;
}

}  // namespace isostep::service
