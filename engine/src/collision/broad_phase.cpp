#include "collision/broad_phase.hpp"

#include "collision/proxies.hpp"
#include "simulation.hpp"
#include "tasks/prefetch.hpp"

namespace isostep {
namespace {

using geometry::BoxBlock;
using Found = BroadPhaseScratch::Found;

/// Returns whether the shape had left its box.
bool update_box(State& state, Proxy& proxy, BroadPhaseScratch& scratch) {
    const Body& body = state.bodies[proxy.body];
    const WorldBox tight = tight_box(state, body, state.shapes[proxy.shape]);
    if (contains(proxy.box, tight)) {
        return false;
    }
    scratch.moved[proxy.leaf] = 1;
    scratch.boxes_before[proxy.leaf] = proxy.box;
    proxy.box = fat_box(state, body, tight);
    state.awake_tree.move(proxy.leaf, enclosing(proxy.box));
    return true;
}

/// If one of these overlaps the `enclosing` box of another, the exact boxes overlap too. It takes
/// off twice what the rounding of both could have added.
BoxBlock shrunk(const BoxBlock& boxes) {
    const auto moved = [](const geometry::VectorBlock& p, float sign) {
        const auto by_rounding = [&](Column c) { return c + (abs(c) * 0x1p-20F + 1e-28F) * sign; };
        return geometry::VectorBlock{by_rounding(p.x), by_rounding(p.y), by_rounding(p.z)};
    };
    return {moved(boxes.lower, 1), moved(boxes.upper, -1)};
}

/// Finds the new pairs of the moved leaves of one block of the awake tree. The four lie close
/// together, so they share one walk through each tree. Nearly all that they overlap they overlapped
/// before, which the floats of the tree show for four at a time, without a look at the proxies.
class BlockSearch {
public:
    BlockSearch(const State& state, const BroadPhaseScratch& scratch, std::uint32_t block,
                Found& found)
        : state_(state), scratch_(scratch), block_(block), found_(found) {}

    [[gnu::flatten]] void run() const {
        const std::uint32_t moved = moved_in(block_);
        if (moved == 0) {
            return;
        }
        BoxBlock boxes = state_.awake_tree.leaf_blocks()[block_];
        for_each_bit(~moved & all_slots,
                     [&](std::uint32_t slot) { boxes.set(slot, PackedTree::no_box); });
        search_resting(boxes);
        search_awake(boxes);
    }

private:
    [[nodiscard]] std::uint32_t moved_in(std::uint32_t block) const {
        const std::uint8_t* const flags = &scratch_.moved[block * block_size];
        return flags[0] + 2U * flags[1] + 4U * flags[2] + 8U * flags[3];
    }

    void search_resting(const BoxBlock& boxes) const {
        const auto hits = [&](const Aabb& box) {
            return bits_of(boxes.overlaps(BoxBlock::of(box)));
        };
        state_.resting_tree.traverse(
            [&](const Aabb& box) { return hits(box) != 0; },
            [&](Slot other) {
                const WorldBox& box = state_.proxies[other].box;
                for_each_bit(hits(enclosing(box)),
                             [&](std::uint32_t slot) { add_if_new(slot, other, box); });
            });
    }

    void search_awake(const BoxBlock& boxes) const {
        const BoxBlock inner = shrunk(scratch_.blocks_before[block_]);
        const auto spread = [&](std::uint32_t slot) {
            return std::pair{BoxBlock::of(boxes.box(slot)), BoxBlock::of(inner.box(slot))};
        };
        const std::array mine{spread(0), spread(1), spread(2), spread(3)};
        const PackedTree& tree = state_.awake_tree;
        found_.work += tree.for_each_block(boxes.bounds(), [&](std::uint32_t block) {
            // Of two leaves that both moved, the earlier finds the pair. Bit 4s + t is for this
            // block's slot s and the other's slot t.
            constexpr std::uint32_t not_later = 0xF731;
            const std::uint32_t theirs = block > block_ ? 0 : moved_in(block) * 0x1111U;
            const std::uint32_t wanted = ~(block == block_ ? theirs & not_later : theirs) & 0xFFFFU;
            if (wanted == 0) {
                return;
            }
            const BoxBlock& now = tree.leaf_blocks()[block];
            const BoxBlock& before = scratch_.blocks_before[block];
            std::uint32_t hits = 0;
#pragma GCC unroll 4
            for (std::uint32_t slot = 0; slot < block_size; ++slot) {
                hits |=
                    bits_of(now.overlaps(mine[slot].first) & ~before.overlaps(mine[slot].second))
                    << (4 * slot);
            }
            for_each_bit(hits & wanted, [&](std::uint32_t bit) {
                const std::uint32_t leaf = 4 * block + bit % 4;
                const Slot other = tree.payloads()[leaf];
                add_if_new(bit / 4, other,
                           scratch_.moved[leaf] != 0 ? scratch_.boxes_before[leaf]
                                                     : state_.proxies[other].box);
            });
        });
    }

    void add_if_new(std::uint32_t slot, Slot other, const WorldBox& other_before) const {
        const std::uint32_t leaf = 4 * block_ + slot;
        const Slot proxy = state_.awake_tree.payloads()[leaf];
        if (!overlaps(scratch_.boxes_before[leaf], other_before) &&
            overlaps(state_.proxies[proxy].box, state_.proxies[other].box)) {
            if (const auto pair = pair_between(state_, proxy, other)) {
                found_.pairs.push_back(*pair);
            }
        }
    }

    const State& state_;
    const BroadPhaseScratch& scratch_;
    std::uint32_t block_;
    Found& found_;
};

/// Returns how many got a new box.
std::uint32_t update_boxes(Simulation& simulation) {
    State& state = simulation.state;
    BroadPhaseScratch& scratch = simulation.broad_phase;
    const std::span<const BoxBlock> blocks = state.awake_tree.leaf_blocks();
    scratch.blocks_before.assign(blocks.begin(), blocks.end());
    scratch.moved.assign(blocks.size() * block_size, 0);
    scratch.boxes_before.resize(scratch.moved.size());

    const std::span<Proxy> proxies = state.proxies.awake();
    simulation.workers.for_ranges(proxies.size(), 128, [&](auto begin, auto end, auto worker) {
        for (std::uint32_t index = begin; index < end; ++index) {
            const Proxy& later = proxies[std::min(index + 8, end - 1)];
            prefetch(state.bodies[later.body].position);
            prefetch(state.bodies[later.body].rotation);
            prefetch(state.shapes[later.shape]);
            scratch.by_worker[worker].moved += update_box(state, proxies[index], scratch) ? 1 : 0;
        }
    });
    std::uint32_t moved = 0;
    for (Found& found : scratch.by_worker) {
        moved += std::exchange(found.moved, 0U);
    }
    return moved;
}

void find_new_pairs(Simulation& simulation) {
    State& state = simulation.state;
    BroadPhaseScratch& scratch = simulation.broad_phase;
    std::atomic<std::size_t> total = 0;
    simulation.workers.for_ranges(
        scratch.blocks_before.size(), 32, [&](auto begin, auto end, auto worker) {
            Found& found = scratch.by_worker[worker];
            const std::size_t start = found.pairs.size();
            const std::size_t others = total.load(std::memory_order_relaxed);
            for (std::uint32_t block = begin;
                 block < end && !state.has_too_many_pairs(others + found.pairs.size() - start);
                 ++block) {
                BlockSearch(state, scratch, block, found).run();
            }
            total.fetch_add(found.pairs.size() - start, std::memory_order_relaxed);
        });
    drain_into(state.pairs, scratch.by_worker, &Found::pairs);
    for (Found& found : scratch.by_worker) {
        state.awake_tree.charge(std::exchange(found.work, 0U));
    }
}

}  // namespace

void move_proxies(Simulation& simulation) {
    tidy_awake_tree(simulation);
    simulation.broad_phase.by_worker.resize(simulation.workers.count());
    simulation.profile.counters.moved_shapes = update_boxes(simulation);
    if (simulation.profile.counters.moved_shapes > 0) {
        simulation.state.awake_tree.refit(simulation.workers);
        find_new_pairs(simulation);
    }
}

void tidy_awake_tree(Simulation& simulation) {
    State& state = simulation.state;
    if (!state.awake_tree.needs_sorting()) {
        return;
    }
    state.awake_tree.sort(simulation.workers, simulation.broad_phase.tree_items);
    const std::span<const Slot> proxies = state.awake_tree.payloads();
    simulation.workers.for_ranges(proxies.size(), 1024, [&](auto begin, auto end, auto /*worker*/) {
        for (std::uint32_t leaf = begin; leaf < end; ++leaf) {
            state.proxies.awake_at(proxies[leaf]).leaf = leaf;
        }
    });
}

}  // namespace isostep
