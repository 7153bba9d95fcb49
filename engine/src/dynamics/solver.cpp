#include "dynamics/solver.hpp"

#include <algorithm>

#include "dynamics/forerunner.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

/// Lanes in one task of the shared group: a few microseconds of work.
constexpr std::uint32_t lanes_per_task = 128;

constexpr Group no_group;

/// The solver, as a list of its passes.
template <class Run>
void for_each_pass(std::uint32_t substeps, const Run& run) {
    run(Pass::prepare_bodies);
    run(Pass::prepare_contacts);
    run(Pass::prepare_joints);
    for (std::uint32_t substep = 0; substep < substeps; ++substep) {
        run(Pass::accelerate);
        if (substep == 0) {
            run(Pass::warm_start);
        }
        run(Pass::push_joints);
        run(Pass::push);
        run(Pass::move);
        const bool last = substep + 1 == substeps;
        run(last ? Pass::relax_and_store_joints : Pass::relax_joints);
        run(last ? Pass::relax_and_store : Pass::relax);
    }
    run(Pass::bounce);
    run(Pass::finish_bodies);
}

bool is_over_bodies(Pass pass) { return pass < Pass::prepare_contacts; }

/// For a pass over bundles.
const ColorStarts& color_starts(const Group& group, Pass pass) {
    return pass < Pass::prepare_joints ? group.color_starts : group.joint_color_starts;
}

/// `next` is the group that this worker most likely takes after it.
void solve_alone(Simulation& simulation, const Group& group, const Group& next,
                 Workspace& workspace) {
    GroupSolver solver(simulation, group, workspace);
    Forerunner forerunner(simulation, next);
    for_each_pass(simulation.state.header.settings.substeps, [&](Pass pass) {
        const std::uint32_t end =
            is_over_bodies(pass) ? solver.block_count() : color_starts(group, pass).back();
        std::uint32_t first = 0;
        for (; (pass == Pass::push || pass == Pass::relax) && first < end && !forerunner.done();
             ++first) {
            forerunner.fetch_some();
            solver.run(pass, first, first + 1);
        }
        solver.run(pass, first, end);
    });
}

void solve_together(Simulation& simulation, const Group& group) {
    SolverScratch& scratch = simulation.solver;
    GroupSolver solver(simulation, group, scratch.shared);
    const std::uint32_t grain = lanes_per_task / simulation.kernels->width;

    scratch.stages.clear();
    scratch.tasks_by_stage.clear();
    const auto add = [&](const SolverScratch::Stage& stage) {
        if (stage.begin < stage.end) {
            scratch.stages.push_back(stage);
            scratch.tasks_by_stage.push_back((stage.end - stage.begin + stage.grain - 1) /
                                             stage.grain);
        }
    };
    for_each_pass(simulation.state.header.settings.substeps, [&](Pass pass) {
        if (is_over_bodies(pass)) {
            add({pass, 0, solver.block_count(), 2 * grain});
        } else if (pass == Pass::prepare_contacts) {
            add({pass, 0, group.bundle_count(), grain});
        } else {
            const ColorStarts& starts = color_starts(group, pass);
            for (std::uint32_t color = 0; color < color_count; ++color) {
                add({pass, starts[color], starts[color + 1],
                     color == overflow_color ? starts.back() : grain});
            }
        }
    });

    simulation.workers.for_stages(
        scratch.tasks_by_stage, scratch.counters, [&](auto index, auto task) {
            const SolverScratch::Stage& stage = scratch.stages[index];
            const std::uint32_t begin = stage.begin + task * stage.grain;
            solver.run(stage.pass, begin, std::min(begin + stage.grain, stage.end));
        });
}

}  // namespace

void solve(Simulation& simulation) {
    plan_schedule(simulation);
    simulation.profile.counters.awake_islands = simulation.islands.count;
    const std::vector<Group>& groups = simulation.schedule.groups;
    std::vector<Workspace>& workspaces = simulation.solver.workspaces;
    workspaces.resize(simulation.workers.count());

    if (groups.front().body_count > 0) {
        solve_together(simulation, groups.front());
    }
    simulation.workers.for_ranges(groups.size() - 1, 1, [&](auto begin, auto end, auto worker) {
        for (std::uint32_t index = begin; index < end; ++index) {
            solve_alone(simulation, groups[index + 1],
                        index + 2 < groups.size() ? groups[index + 2] : no_group,
                        workspaces[worker]);
        }
    });
    // Next time, any worker may get any group.
    for (std::size_t i = 1; i < workspaces.size(); ++i) {
        workspaces.front().match(workspaces[i]);
    }
    for (std::size_t i = 1; i < workspaces.size(); ++i) {
        workspaces[i].match(workspaces.front());
    }
}

}  // namespace isostep
