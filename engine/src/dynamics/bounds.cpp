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
    const std::span<const Body> bodies = state.bodies.awake();
    const auto is_outside = [&](std::uint32_t index) {
        return !contains(box, {bodies[index].position, bodies[index].position});
    };
    std::vector<Event> leaving;
    for (const std::uint32_t index :
         simulation.picker.select(simulation.workers, bodies.size(), is_outside)) {
        leaving.push_back({.kind = EventKind::out_of_bounds,
                           .body_a = bodies[index].id,
                           .point = bodies[index].position});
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
