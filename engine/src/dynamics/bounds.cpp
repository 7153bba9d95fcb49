#include "dynamics/bounds.hpp"

#include <algorithm>

#include "commands/body_edits.hpp"
#include "simulation.hpp"

namespace isostep {

void enforce_bounds(Simulation& simulation) {
    const State& state = simulation.state;
    const Bounds& bounds = state.header.settings.bounds;
    if (!bounds.lower && !bounds.upper) {
        return;
    }
    constexpr double far = 2 * limits::max_coordinate_m;
    const WorldBox box{bounds.lower.value_or(Position{-far, -far, -far}),
                       bounds.upper.value_or(Position{far, far, far})};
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
