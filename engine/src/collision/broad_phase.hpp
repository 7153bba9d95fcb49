#pragma once

#include <vector>

#include "collision/aabb_tree.hpp"
#include "state/entities.hpp"

namespace isostep {

struct Simulation;

struct BroadPhaseScratch {
    struct Before {
        WorldBox box;
        bool moved = false;
    };
    struct alignas(64) Found {
        std::vector<std::uint32_t> moved;
        std::vector<Pair> pairs;
    };

    /// By awake proxy.
    std::vector<Before> before;
    std::vector<Found> by_worker;
    std::vector<std::uint32_t> moved;
    RefitScratch refit;
};

/// Gives a new fat box to each shape that has left its own, and adds the pairs that this makes.
///
/// It needs no table of the pairs: since they are exactly the overlapping boxes, a pair is new if
/// its boxes overlap now and did not before.
void move_proxies(Simulation& simulation);

}  // namespace isostep
