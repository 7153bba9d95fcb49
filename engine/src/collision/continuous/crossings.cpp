// The sensors and visitors that met on the way, where either is fast. Only what a body truly
// travelled counts, so a sensor behind a wall sees nothing that the wall stopped.
#include "collision/continuous/lists.hpp"
#include "simulation.hpp"

namespace isostep::continuous {
namespace {

void cross_resting(const State& state, const Courses& courses, Slot proxy,
                   std::vector<Crossing>& found) {
    const bool is_sensor = state.proxies[proxy].sensor;
    for_each_in_way(
        state, is_sensor ? state.resting_tree : state.sensor_tree, courses.swept_box(proxy),
        [&](Slot other) {
            const Crossing crossing = is_sensor ? Crossing{proxy, other} : Crossing{other, proxy};
            if (senses(state, crossing.sensor, crossing.visitor) && courses.touch(other, proxy)) {
                found.push_back(crossing);
            }
        });
}

}  // namespace

void find_crossings(Simulation& simulation) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    const Courses courses(state, lists.courses);
    // A thin sensor can be fast on a body that is not, so each shape is asked.
    std::atomic<bool> any_fast = false;
    simulation.workers.for_ranges(
        state.proxies.awake().size(), 256, [&](auto begin, auto end, auto worker) {
            for (std::uint32_t index = begin; index < end; ++index) {
                if (const Slot proxy = state.proxies.awake_slot(index); courses.is_fast(proxy)) {
                    any_fast.store(true, std::memory_order_relaxed);
                    cross_resting(state, courses, proxy, lists.by_worker[worker].crossings);
                }
            }
        });
    if (!any_fast) {
        return;
    }
    std::vector<Crossing>& crossings = simulation.continuous.crossings;
    drain_into(crossings, lists.by_worker, &Lists::Found::crossings);

    find_encounters(
        simulation, [](const Proxy& proxy) { return proxy.sensor; },
        [&](Slot sensor, Slot visitor) {
            return (courses.is_fast(sensor) || courses.is_fast(visitor)) &&
                   senses(state, sensor, visitor) && courses.touch(sensor, visitor);
        });
    for (const auto [sensor, visitor] : lists.encounters) {
        crossings.push_back({sensor, visitor});
    }
}

}  // namespace isostep::continuous
