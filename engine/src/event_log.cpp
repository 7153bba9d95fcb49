#include "event_log.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace isostep {
namespace {

auto subject(const Event& e) {
    return std::tie(e.kind, e.body_a, e.shape_a, e.child_a, e.body_b, e.shape_b, e.child_b,
                    e.joint_id);
}

/// Orders the hits of one pair, of which a surface can give several, the fastest first.
auto details(const Event& e) {
    return std::tuple(-e.speed, e.point.x, e.point.y, e.point.z, e.normal.x, e.normal.y, e.normal.z,
                      e.tag_a, e.tag_b);
}

/// A body that falls asleep may be woken later in the same step, and its events would be sorted the
/// other way round. So it has neither.
void cancel_naps(std::vector<Event>& events, std::size_t first) {
    constexpr EventKind cancelled{};
    const auto stage = events.begin() + static_cast<std::ptrdiff_t>(first);
    auto sleep = std::partition_point(
        stage, events.end(), [](const Event& event) { return event.kind < EventKind::sleep; });
    for (auto wake = stage; sleep != events.end() && wake->kind == EventKind::wake;) {
        if (wake->body_a == sleep->body_a) {
            (wake++)->kind = cancelled;
            (sleep++)->kind = cancelled;
        } else {
            ++(wake->body_a < sleep->body_a ? wake : sleep);
        }
    }
    events.erase(std::remove_if(stage, events.end(),
                                [](const Event& event) { return event.kind == cancelled; }),
                 events.end());
}

}  // namespace

void EventLog::begin_stage() {
    if (ended_) {
        clear();
    }
}

void EventLog::end_stage() {
    const auto first = events_.begin() + static_cast<std::ptrdiff_t>(sorted_);
    std::sort(first, events_.end(), [](const Event& a, const Event& b) {
        return subject(a) != subject(b) ? subject(a) < subject(b) : details(a) < details(b);
    });
    const auto same = [](const Event& a, const Event& b) { return subject(a) == subject(b); };
    events_.erase(std::unique(first, events_.end(), same), events_.end());
    cancel_naps(events_, sorted_);
    sorted_ = events_.size();
}

void EventLog::clear() {
    events_.clear();
    game_events_.clear();
    sorted_ = 0;
    ended_ = false;
}

Event event_between(EventKind kind, const ShapeRecord& a, const ShapeRecord& b) {
    return {kind, a.body_id, a.source, a.child, b.body_id, b.source, b.child};
}

Event in_id_order(Event event) {
    if (event.body_a > event.body_b) {
        std::swap(event.body_a, event.body_b);
        std::swap(event.shape_a, event.shape_b);
        std::swap(event.child_a, event.child_b);
        std::swap(event.tag_a, event.tag_b);
        // Subtracted, so that a zero keeps its sign.
        event.normal = Vec3{} - event.normal;
    }
    return event;
}

}  // namespace isostep
