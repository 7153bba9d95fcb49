#include "collision/broad_phase.hpp"

#include "collision/proxies.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

void update_box(State& state, std::uint32_t index, BroadPhaseScratch::Before& before) {
    Proxy& proxy = state.proxies.awake()[index];
    const Body& body = state.bodies[proxy.body];
    const WorldBox tight = tight_box(state, body, state.shapes[proxy.shape]);
    before = {proxy.box, !contains(proxy.box, tight)};
    if (before.moved) {
        proxy.box = fat_box(state, body, tight);
    }
}

void find_new_pairs(const State& state, const BroadPhaseScratch& scratch, std::uint32_t index,
                    std::vector<Pair>& found) {
    const WorldBox& box = state.proxies.awake()[index].box;
    const WorldBox& box_before = scratch.before[index].box;
    const auto add = [&](Slot other) {
        if (const auto pair = pair_between(state, state.proxies.awake_slot(index), other)) {
            found.push_back(*pair);
        }
    };
    for_each_overlap(state, state.resting_tree, box, [&](Slot other) {
        if (!overlaps(box_before, state.proxies[other].box)) {
            add(other);
        }
    });
    for_each_overlap(state, state.awake_tree, box, [&](Slot other) {
        const std::uint32_t other_index = state.proxies.awake_index(other);
        const BroadPhaseScratch::Before& before = scratch.before[other_index];
        const bool found_by_other = before.moved && other_index <= index;
        if (!found_by_other && !overlaps(box_before, before.box)) {
            add(other);
        }
    });
}

}  // namespace

void move_proxies(Simulation& simulation) {
    State& state = simulation.state;
    BroadPhaseScratch& scratch = simulation.broad_phase;
    const Workers& workers = simulation.workers;
    scratch.before.resize(state.proxies.awake().size());
    scratch.by_worker.resize(workers.count());

    workers.for_ranges(scratch.before.size(), 256, [&](auto begin, auto end, auto worker) {
        for (std::uint32_t index = begin; index < end; ++index) {
            update_box(state, index, scratch.before[index]);
            if (scratch.before[index].moved) {
                scratch.by_worker[worker].moved.push_back(index);
            }
        }
    });
    drain_into(scratch.moved, scratch.by_worker, &BroadPhaseScratch::Found::moved);

    for (const std::uint32_t index : scratch.moved) {
        const Proxy& proxy = state.proxies.awake()[index];
        state.awake_tree.nudge(proxy.leaf, enclosing(proxy.box));
    }
    state.awake_tree.refit(workers, scratch.refit);

    std::atomic<std::size_t> total = 0;
    workers.for_ranges(scratch.moved.size(), 64, [&](auto begin, auto end, auto worker) {
        std::vector<Pair>& found = scratch.by_worker[worker].pairs;
        const std::size_t start = found.size();
        const std::size_t others = total.load(std::memory_order_relaxed);
        for (std::uint32_t i = begin;
             i < end && !state.has_too_many_pairs(others + found.size() - start); ++i) {
            find_new_pairs(state, scratch, scratch.moved[i], found);
        }
        total.fetch_add(found.size() - start, std::memory_order_relaxed);
    });
    drain_into(state.pairs, scratch.by_worker, &BroadPhaseScratch::Found::pairs);
    simulation.profile.counters.moved_shapes = count_of(scratch.moved);
    scratch.moved.clear();
}

}  // namespace isostep
