// A world's insides: its state, the means to step it, and scratch that the phases reuse. Scratch
// keeps its capacity from tick to tick, and carries nothing that could change a result.
#pragma once

#include "collision/broad_phase.hpp"
#include "collision/narrow_phase.hpp"
#include "collision/pair_repair.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/lookahead.hpp"
#include "dynamics/schedule.hpp"
#include "dynamics/solver.hpp"
#include "state/state.hpp"
#include "tasks/workers.hpp"

namespace isostep {

class World;

struct Simulation {
    State state;

    Workers workers;
    const Kernels* kernels = kernels_for(Simd::automatic);

    Disturbed disturbed;
    std::vector<Lead> leads;
    BroadPhaseScratch broad_phase;
    NarrowPhaseScratch narrow_phase;
    SolverScratch solver;

    // These two are found from the awake bodies and their contacts, and stand until those change.
    Islands islands;
    Schedule schedule;

    /// Call when an awake body or contact comes, goes or changes its place.
    void graph_changed() {
        islands.current = false;
        schedule.current = false;
    }
};

/// One step of the physics, after the frame has been applied.
void step(Simulation& simulation);

struct WorldAccess {
    static Simulation& simulation(World& world);
};

}  // namespace isostep
