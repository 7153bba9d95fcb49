#include "dynamics/bounds.hpp"

#include <algorithm>

#include "commands/body_edits.hpp"
#include "simulation.hpp"

namespace isostep {

namespace {

constexpr double far = 2 * limits::max_coordinate_m;

Position position_of(const BoundsCorner& corner, double otherwise) {
    return {corner.x.value_or(otherwise), corner.y.value_or(otherwise),
            corner.z.value_or(otherwise)};
}

}  // namespace

WorldBox box_of(const Bounds& bounds) {
    return {position_of(bounds.lower, -far), position_of(bounds.upper, far)};
}

void enforce_bounds(Simulation& simulation) {
    const State& state = simulation.state;
    const Bounds& bounds = state.header.settings.bounds;
    const WorldBox box = box_of(bounds);
    if (contains(box, box_of({}))) {
        return;
    }
    std::vector<Event> leaving;
    for (const Body& body : state.bodies.awake()) {
        if (!contains(box, {body.position, body.position})) {
            leaving.push_back(
                {.kind = EventKind::out_of_bounds, .body_a = body.id, .point = body.position});
        }
    }
    std::sort(leaving.begin(), leaving.end(),
              [](const Event& a, const Event& b) { return a.body_a < b.body_a; });
    for (const Event& event : leaving) {
        simulation.events.add(event);
        if (bounds.action == BoundsAction::destroy) {
            destroy_body(simulation, event.body_a);
        } else {
            change_body(simulation, {.id = event.body_a, .enabled = false});
        }
    }
}

}  // namespace isostep
