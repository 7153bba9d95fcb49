// Decides when a room's next frame is sealed.
#pragma once

#include <optional>

#include "isostep/play_messages.hpp"
#include "isostep/room/time.hpp"

namespace isostep::service {

struct ClockOptions {
    Clock kind = Clock::manual;
    /// How long past its deadline a strict tick waits for inputs.
    Duration strict_timeout = std::chrono::seconds(1);
    bool paused = false;
    /// Where in the tick period the deadlines fall, from 0 to 1.
    double phase = 0;
};

/// Deadlines lie on a grid of whole periods. A clock that loses time skips points of the grid, so
/// it keeps its phase and never races to catch up by more than `max_lag`.
class TickClock {
public:
    struct Verdict {
        /// The tick is to be sealed now. The clock has moved on to the next.
        bool due = false;
        /// It is sealed because the strict timeout has passed.
        bool timed_out = false;
        /// How far the schedule moved because the caller came late.
        Duration slip{};
    };

    TickClock(const ClockOptions& options, std::uint32_t tick_rate_hz, Duration max_lag, Time now);

    [[nodiscard]] const ClockOptions& options() const { return options_; }
    [[nodiscard]] bool running() const { return options_.kind != Clock::manual && !paused(); }
    [[nodiscard]] bool paused() const { return options_.paused; }
    [[nodiscard]] Duration period() const { return period_; }
    /// Of the open tick, even if a strict clock has let it pass.
    [[nodiscard]] Time tick_deadline() const { return deadline_; }
    /// When to poll next, unless an input arrives first. Absent if the clock is not running.
    [[nodiscard]] std::optional<Time> deadline() const;

    /// `inputs_complete` says that no player's input for the open tick is still awaited.
    Verdict poll(Time now, bool inputs_complete);
    void pause();
    /// The next deadline is at least a whole period away.
    void resume(Time now);

private:
    /// Moves the deadline to the last point of the grid not after `now`, and returns by how much.
    Duration skip_to(Time now);
    bool keeps_waiting(Time now);

    ClockOptions options_;
    Duration period_;
    Duration max_lag_;
    Time deadline_{};
    /// Present while a strict tick waits.
    std::optional<Time> wait_ends_;
    bool wait_restarted_ = false;
};

}  // namespace isostep::service
