#include "observed.hpp"

#include "isostep/wire.hpp"

namespace isostep::test {

std::vector<Event> events_of(World& world, Tick ticks) {
    std::vector<Event> all;
    for (Tick i = 0; i < ticks; ++i) {
        const TickResult result = must(world.advance({.tick = world.tick() + 1}));
        all.insert(all.end(), result.events.begin(), result.events.end());
    }
    return all;
}

std::vector<Event> of_kind(std::vector<Event> events, EventKind kind) {
    std::erase_if(events, [&](const Event& event) { return event.kind != kind; });
    return events;
}

std::vector<EventKind> kinds_of(const std::vector<Event>& events) {
    std::vector<EventKind> kinds(events.size());
    std::transform(events.begin(), events.end(), kinds.begin(),
                   [](const Event& event) { return event.kind; });
    return kinds;
}

std::string observe(const World& world) {
    std::string seen = to_hex(world.hash()) + wire::encode(world.profile().counters);
    for (const Event& event : world.events()) {
        seen += wire::encode(event);
    }
    for (const Query& query : {Query{Ray{{-9, 0.7, 0.1}, {18, 0, 0.2F}}, QueryMode::all},
                               Query{ShapeCast{Sphere{1}, {0, 9, 0}, {}, {0, -12, 0}}},
                               Query{ClosestPoint{{1, 2, -1}, 3.0F}, QueryMode::all}}) {
        seen += wire::encode(must(world.query(query)));
    }
    return seen;
}

}  // namespace isostep::test
