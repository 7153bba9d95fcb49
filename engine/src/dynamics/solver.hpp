#pragma once

#include <vector>

#include "dynamics/group_solver.hpp"
#include "tasks/workers.hpp"

namespace isostep {

struct SolverScratch {
    /// A pass over a range whose parts are independent, cut into tasks of `grain`.
    struct Stage {
        Pass pass;
        std::uint32_t begin;
        std::uint32_t end;
        std::uint32_t grain;
    };

    /// For the groups that are solved alone, by worker, and for the shared one.
    std::vector<Workspace> workspaces;
    Workspace shared;
    std::vector<Stage> stages;
    std::vector<std::uint32_t> tasks_by_stage;
    std::vector<SharedCounter> counters;
};

/// Moves the awake bodies through one tick, under their contacts and joints.
void solve(Simulation& simulation);

}  // namespace isostep
