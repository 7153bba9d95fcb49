#pragma once

#include <vector>

#include "collision/packed_tree.hpp"
#include "state/entities.hpp"

namespace isostep {

struct Simulation;

struct BroadPhaseScratch {
    struct alignas(64) Found {
        std::vector<Pair> pairs;
        std::uint32_t moved = 0;
        std::uint64_t work = 0;
    };

    // By leaf of the awake tree: 1 if it got a new box, and then the one that it had.
    std::vector<std::uint8_t> moved;
    std::vector<WorldBox> boxes_before;
    /// The tree's leaves as they were.
    std::vector<geometry::BoxBlock> blocks_before;
    std::vector<Found> by_worker;
    std::vector<PackedTree::Item> tree_items;
};

/// Gives a new fat box to each shape that has left its own, and adds the pairs that this makes.
///
/// It needs no table of the pairs: since they are exactly the overlapping boxes, a pair is new if
/// its boxes overlap now and did not before.
void move_proxies(Simulation& simulation);

/// Sorts the awake tree if it needs it. Call it between many changes to the tree and a search.
void tidy_awake_tree(Simulation& simulation);

}  // namespace isostep
