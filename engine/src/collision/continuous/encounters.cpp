// The awake tree holds the shapes where they started, so it cannot tell whose ways cross. The few
// shapes that matter go into a tree of their swept boxes, and every awake shape looks there.
#include "collision/continuous/lists.hpp"
#include "simulation.hpp"

namespace isostep::continuous {

void find_encounters(Simulation& simulation, FunctionRef<bool(const Proxy&)> watched,
                     FunctionRef<bool(Slot, Slot)> wanted) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    const Courses courses(state, lists.courses);
    const std::span<const Proxy> proxies = state.proxies.awake();
    lists.encounters.clear();

    lists.tree.clear();

    for (std::uint32_t index = 0; index < proxies.size(); ++index) {
        if (watched(proxies[index])) {
            const Slot proxy = state.proxies.awake_slot(index);
            lists.tree.insert(enclosing(courses.swept_box(proxy).bounds()), proxy);
        }
    }

    if (lists.tree.payloads().empty()) {
        return;
    }
    lists.tree.sort(simulation.workers, lists.tree_items);

    simulation.workers.for_ranges(proxies.size(), 256, [&](auto begin, auto end, auto worker) {
        for (std::uint32_t index = begin; index < end; ++index) {
            const Slot second = state.proxies.awake_slot(index);
            const SweptBox swept = courses.swept_box(second);
            lists.tree.for_each_overlap(enclosing(swept.bounds()), [&](Slot first) {
                const SweptBox other = courses.swept_box(first);
                if (swept.meets(other.bounds()) && other.meets(swept.bounds()) &&
                    wanted(first, second)) {
                    lists.by_worker[worker].encounters.push_back({first, second});
                }
            });
        }
    });
    drain_into(lists.encounters, lists.by_worker, &Lists::Found::encounters);
}

}  // namespace isostep::continuous
