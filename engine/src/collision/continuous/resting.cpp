// Fast bodies against those that do not move: static ones always, and sleeping ones if either is a
// bullet. Each fast body is on its own here, so their order is of no account.
#include "collision/continuous/lists.hpp"
#include "collision/proxies.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"

namespace isostep::continuous {
namespace {

constexpr std::size_t shapes_per_task = 48;

/// Calls `visit(stop, other_body)` for each resting shape that the body must not pass, and would.
template <class Visit>
void for_each_impact(const State& state, const Courses& courses, Slot body, double from,
                     const Visit& visit) {
    state.for_each_shape(body, [&](const Shape& shape) {
        const std::optional<SweptBox> swept = courses.swept_box_if_fast(shape.proxy);
        if (shape.sensor || !swept) {
            return;
        }
        const bool bullet = acts_as_bullet(state.bodies[body], shape);
        for_each_in_way(state, state.resting_tree, *swept, [&](Slot other) {
            const Slot other_body = state.proxies[other].body;
            const Body& obstacle = state.bodies[other_body];
            if ((bullet || is_static(obstacle) ||
                 acts_as_bullet(obstacle, state.shape_of(other))) &&
                pair_between(state, shape.proxy, other)) {
                if (const auto stop = courses.impact(other, shape.proxy, from)) {
                    visit(*stop, other_body);
                }
            }
        });
    });
}

/// Nothing stops a kinematic body, so what it strikes must wake and give way.
void wake_sleepers(Simulation& simulation) {
    Lists& lists = *simulation.continuous.lists;
    const State& state = simulation.state;
    drain_into(lists.sleepers, lists.by_worker, &Lists::Found::sleepers);
    if (lists.sleepers.empty()) {
        return;
    }
    for (const Slot body : lists.sleepers) {
        wake(simulation, body);
    }
    lists.sleepers.clear();
    repair_pairs(simulation);
    for (std::uint32_t index = count_of(lists.courses); index < state.bodies.awake().size();
         ++index) {
        const Body& body = state.bodies.awake()[index];
        lists.courses.push_back({body.position, body.rotation});
        if (has_bullet_shape(state, body)) {
            lists.bullets.push_back(index);
        }
    }
}

}  // namespace

Stop first_resting_impact(const State& state, const Courses& courses, Slot body, double from) {
    Stop first;
    for_each_impact(state, courses, body, from,
                    [&](const Stop& stop, Slot /*other*/) { first = std::min(first, stop); });
    return first;
}

void stop_at_resting_bodies(Simulation& simulation) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    const Courses courses(state, lists.courses);
    // The work goes by shapes, of which a body may have many.
    const auto grain = static_cast<std::uint32_t>(1 + shapes_per_task * lists.courses.size() /
                                                          (1 + state.proxies.awake().size()));
    simulation.workers.for_ranges(lists.fast.size(), grain, [&](auto begin, auto end, auto worker) {
        for (std::uint32_t i = begin; i < end; ++i) {
            const Slot body = state.bodies.awake_slot(lists.fast[i]);
            if (is_dynamic(state.bodies[body])) {
                const Stop stop = first_resting_impact(state, courses, body, 0);
                lists.courses[lists.fast[i]].stop = stop.time;
                lists.courses[lists.fast[i]].jammed = stop.jammed;
            } else if (state.sleeping_body_count > 0) {
                for_each_impact(state, courses, body, 0, [&](const Stop& /*stop*/, Slot other) {
                    lists.by_worker[worker].sleepers.push_back(other);
                });
            }
        }
    });
    wake_sleepers(simulation);
}

}  // namespace isostep::continuous
