// The events of a tick. Phases add them in whatever order they find them, and each batch and each
// step sorts its own as it ends.
#pragma once

#include <vector>

#include "isostep/events.hpp"
#include "state/records.hpp"

namespace isostep {

class EventLog {
public:
    [[nodiscard]] const std::vector<Event>& events() const { return events_; }

    [[nodiscard]] const std::vector<GameEvent>& game_events() const { return game_events_; }

    /// Before a batch or a step. It drops the events of a tick that has ended.
    void begin_stage();
    void add(const Event& event) { events_.push_back(event); }
    void emit(const GameEvent& event) { game_events_.push_back(event); }
    void end_stage();
    void end_tick() { ended_ = true; }
    void clear();

private:
    std::vector<Event> events_;
    std::vector<GameEvent> game_events_;
    std::size_t sorted_ = 0;
    bool ended_ = false;
};

/// With the shapes in the order given.
Event event_between(EventKind kind, const ShapeRecord& a, const ShapeRecord& b);
/// The same event with the lower body id as A.
Event in_id_order(Event event);

}  // namespace isostep
