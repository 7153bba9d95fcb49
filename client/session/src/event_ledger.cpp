#include "isostep/session/event_ledger.hpp"

#include <limits>
#include <utility>

namespace isostep {

EventLedger::Subject EventLedger::subject_of(const What& what) {
    if (const auto* game = std::get_if<GameEvent>(&what)) {
        return {{0, game->kind, game->seat_id, game->body_id}, game->data};
    }
    const auto& e = std::get<Event>(what);
    return {{static_cast<std::uint32_t>(e.kind), e.body_a, e.shape_a, e.child_a, e.body_b,
             e.shape_b, e.child_b, e.joint_id},
            {}};
}

EventLedger::Entries::iterator EventLedger::find(const Subject& subject, Tick tick,
                                                 std::uint64_t except_run) {
    auto nearest = predicted_.end();
    Tick least = tolerance_ticks_ + 1;
    for (auto [each, end] = predicted_.equal_range(subject); each != end; ++each) {
        const Tick then = each->second.event.tick;
        if (const Tick apart = then > tick ? then - tick : tick - then;
            apart < least && each->second.run != except_run) {
            least = apart;
            nearest = each;
        }
    }
    return nearest;
}

void EventLedger::predict(Tick tick, const What& what) {
    Subject subject = subject_of(what);
    if (const auto known = find(subject, tick, run_); known != predicted_.end()) {
        known->second.event.tick = tick;
        known->second.run = run_;
        return;
    }
    news_.push_back({++last_id_, tick, Certainty::predicted, true, what});
    predicted_.emplace(std::move(subject), Entry{news_.back(), run_});
}

void EventLedger::confirm(Tick tick, const What& what) {
    const auto known = find(subject_of(what), tick, 0);
    const bool is_new = known == predicted_.end();
    news_.push_back(
        {is_new ? ++last_id_ : known->second.event.id, tick, Certainty::confirmed, is_new, what});
    if (!is_new) {
        predicted_.erase(known);
    }
}

void EventLedger::pass(Tick tick) {
    for (auto each = predicted_.begin(); each != predicted_.end();) {
        TrackedEvent& event = each->second.event;
        if (event.tick + tolerance_ticks_ > tick) {
            ++each;
            continue;
        }
        event.certainty = Certainty::cancelled;
        event.is_new = false;
        news_.push_back(std::move(event));
        each = predicted_.erase(each);
    }
}

void EventLedger::cancel_all() { pass(std::numeric_limits<Tick>::max()); }

std::vector<TrackedEvent> EventLedger::take_news() { return std::exchange(news_, {}); }

}  // namespace isostep
