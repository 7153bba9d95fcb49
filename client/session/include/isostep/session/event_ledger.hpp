// Follows each predicted event until a confirmed tick bears it out or rules it out.
//
// A re-run often moves an event by a tick or two. It is then still the same one, and is not told
// again. Nor is one cancelled before the confirmed world has passed it, since the next re-run might
// bring it back.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "isostep/session_events.hpp"

namespace isostep {

class EventLedger {
public:
    using What = std::variant<Event, GameEvent>;

    /// Events about the same things that are at most this far apart are the same.
    explicit EventLedger(Tick tolerance_ticks) : tolerance_ticks_(tolerance_ticks) {}

    /// The predicted world has gone back to the confirmed one.
    void start_run() { ++run_; }
    void predict(Tick tick, const What& what);
    void confirm(Tick tick, const What& what);
    /// Cancels what can no longer happen, now that all of `tick` is confirmed.
    void pass(Tick tick);
    void cancel_all();

    [[nodiscard]] bool has_news() const { return !news_.empty(); }
    std::vector<TrackedEvent> take_news();

private:
    using Subject = std::pair<std::array<std::uint32_t, 8>, std::string>;
    struct Entry {
        TrackedEvent event;
        /// The last in which it happened.
        std::uint64_t run;
    };
    using Entries = std::multimap<Subject, Entry>;

    static Subject subject_of(const What& what);
    /// The nearest in time, of those that have not happened in `except_run`.
    Entries::iterator find(const Subject& subject, Tick tick, std::uint64_t except_run);

    Tick tolerance_ticks_;
    Entries predicted_;
    std::uint64_t run_ = 1;
    std::uint64_t last_id_ = 0;
    std::vector<TrackedEvent> news_;
};

}  // namespace isostep
