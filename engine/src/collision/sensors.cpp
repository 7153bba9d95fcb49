#include "collision/sensors.hpp"

#include <algorithm>

#include "collision/poses.hpp"
#include "collision/proxies.hpp"
#include "simulation.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

using Found = SensorScratch::Found;

/// Whether the shapes are within `margin` of each other. B is no surface.
bool touch(const State& state, const Proxy& proxy_a, const Proxy& proxy_b, float margin) {
    const Shape& a = state.shapes[proxy_a.shape];
    const Shape& b = state.shapes[proxy_b.shape];
    const Pose pose_a = pose_of(pose_of(state.bodies[proxy_a.body]), a);
    const Pose pose_b = pose_of(pose_of(state.bodies[proxy_b.body]), b);
    const Transform b_in_a = relative(pose_a, pose_b);
    if (is_surface(a)) {
        return collide_surface({state.surface_of(a), state.convex_of(b),
                                to_local(pose_a, pose_b.position), b_in_a.rotation, margin,
                                state.metre()})
                   .count > 0;
    }
    std::uint32_t no_cache = 0;
    return collide(state.convex_of(a), state.convex_of(b), b_in_a, margin, no_cache, state.metre())
               .count > 0;
}

/// The overlap's slot, or `none`.
Slot find_overlap(const State& state, Slot sensor, Slot visitor) {
    Slot found = none;
    const Adjacency& graph = state.overlaps_of_proxy;
    graph.for_each_edge(graph.lesser(sensor, visitor), [&](Slot slot) {
        const Overlapping& overlap = state.overlaps[slot];
        found = overlap.sensor == sensor && overlap.visitor == visitor ? slot : found;
    });
    return found;
}

void examine(const State& state, Slot sensor, Slot visitor, Found& found) {
    if (!senses(state, sensor, visitor)) {
        return;
    }
    const Slot overlap = find_overlap(state, sensor, visitor);
    const float margin = overlap == none ? 0 : tuning::sensor_exit_gap_m * state.metre();
    const Proxy& one = state.proxies[sensor];
    const Proxy& other = state.proxies[visitor];
    if (!(is_surface(state.shapes[other.shape]) ? touch(state, other, one, margin)
                                                : touch(state, one, other, margin))) {
        return;
    }
    if (overlap == none) {
        found.entered.push_back({{}, sensor, visitor});
    } else {
        found.lasting.push_back(overlap);
    }
}

/// An awake sensor answers for all its overlaps, and an awake visitor for those with resting ones.
void look_around(const State& state, Slot slot, Found& found) {
    const Proxy& proxy = state.proxies[slot];
    found.lasting.clear();
    if (proxy.sensor) {
        const auto visit = [&](Slot visitor) { examine(state, slot, visitor, found); };
        for_each_overlap(state, state.awake_tree, proxy.box, visit);
        for_each_overlap(state, state.resting_tree, proxy.box, visit);
    } else {
        for_each_overlap(state, state.sensor_tree, proxy.box,
                         [&](Slot sensor) { examine(state, sensor, slot, found); });
    }
    std::sort(found.lasting.begin(), found.lasting.end());
    state.overlaps_of_proxy.for_each_edge(slot, [&](Slot overlap) {
        const bool mine = proxy.sensor || !state.proxies.is_awake(state.overlaps[overlap].sensor);
        if (mine && !std::binary_search(found.lasting.begin(), found.lasting.end(), overlap)) {
            found.left.push_back(overlap);
        }
    });
}

void report(Simulation& simulation, EventKind kind, Slot sensor, Slot visitor) {
    const State& state = simulation.state;
    simulation.events.add(event_between(kind, state.shape_of(sensor), state.shape_of(visitor)));
}

void end_overlap(Simulation& simulation, Slot slot) {
    State& state = simulation.state;
    const Overlapping overlap = state.overlaps[slot];
    report(simulation, EventKind::sensor_exit, overlap.sensor, overlap.visitor);
    state.overlaps_of_proxy.unlink(slot, {overlap.sensor, overlap.visitor});
    state.overlaps.erase(slot);
}

}  // namespace

bool senses(const State& state, Slot sensor_proxy, Slot visitor_proxy) {
    const Proxy& sensor = state.proxies[sensor_proxy];
    const Proxy& visitor = state.proxies[visitor_proxy];
    if (!sensor.sensor || visitor.sensor || sensor.body == visitor.body) {
        return false;
    }
    return may_meet(state, sensor, visitor) &&
           !(is_static(state.bodies[sensor.body]) && is_static(state.bodies[visitor.body]));
}

void update_sensors(Simulation& simulation) {
    State& state = simulation.state;
    if (state.sensor_count == 0) {
        return;
    }
    std::vector<Found>& by_worker = simulation.sensors.by_worker;
    by_worker.resize(simulation.workers.count());
    simulation.workers.for_ranges(
        state.proxies.awake().size(), 256, [&](auto begin, auto end, auto worker) {
            Found& found = by_worker[worker];
            // Past the limit the world fails, whatever the rest would have found.
            for (auto i = begin; i < end && found.entered.size() <= state.pair_limit(); ++i) {
                look_around(state, state.proxies.awake_slot(i), found);
            }
        });

    for (Found& found : by_worker) {
        for (const Overlapping& overlap : found.entered) {
            report(simulation, EventKind::sensor_enter, overlap.sensor, overlap.visitor);
            add_overlap(state, overlap.sensor, overlap.visitor);
        }
    }
    clear_each(by_worker, &Found::entered);
    // Here the state has the overlaps of both ends of the tick.
    for (const Crossing& crossing : simulation.continuous.crossings) {
        if (find_overlap(state, crossing.sensor, crossing.visitor) == none) {
            report(simulation, EventKind::sensor_enter, crossing.sensor, crossing.visitor);
            report(simulation, EventKind::sensor_exit, crossing.sensor, crossing.visitor);
        }
    }

    for (Found& found : by_worker) {
        for (const Slot overlap : found.left) {
            end_overlap(simulation, overlap);
        }
    }
    clear_each(by_worker, &Found::left);

    // Next time, any worker may get the sensor with the most visitors.
    std::size_t room = 0;
    for (const Found& found : by_worker) {
        room = std::max(room, found.lasting.capacity());
    }
    for (Found& found : by_worker) {
        found.lasting.reserve(room);
    }
}

void end_stale_overlaps(Simulation& simulation, Slot body) {
    const State& state = simulation.state;
    if (state.overlaps.size() == 0) {
        return;
    }
    state.for_each_shape(body, [&](const Shape& shape) {
        state.overlaps_of_proxy.for_each_edge(shape.proxy, [&](Slot slot) {
            if (!senses(state, state.overlaps[slot].sensor, state.overlaps[slot].visitor)) {
                end_overlap(simulation, slot);
            }
        });
    });
}

void add_overlap(State& state, Slot sensor_proxy, Slot visitor_proxy) {
    const Proxy& a = state.proxies[sensor_proxy];
    const Proxy& b = state.proxies[visitor_proxy];
    const Slot slot = state.overlaps.insert(
        {{a.body_id, a.number, b.body_id, b.number}, sensor_proxy, visitor_proxy});
    state.overlaps_of_proxy.link(slot, {sensor_proxy, visitor_proxy});
}

}  // namespace isostep
