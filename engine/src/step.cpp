#include "commands/body_edits.hpp"
#include "controllers/controllers.hpp"
#include "dynamics/bounds.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/joints/breaking.hpp"
#include "dynamics/kinematic_targets.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

/// Too few for any phase to fork.
constexpr std::size_t few_awake_shapes = 32;

/// Each worker has scratch that every tick must look through. A world that has never had more than
/// a few shapes awake steps as if it had one worker, and so has none of that.
class FittedWorkers {
public:
    explicit FittedWorkers(Simulation& simulation) : workers_(simulation.workers), all_(workers_) {
        if (simulation.narrow_phase.by_worker.size() <= 1 &&
            simulation.state.proxies.awake().size() <= few_awake_shapes) {
            workers_ = {};
        }
    }
    FittedWorkers(const FittedWorkers&) = delete;
    FittedWorkers& operator=(const FittedWorkers&) = delete;
    ~FittedWorkers() { workers_ = all_; }

private:
    Workers& workers_;
    Workers all_;
};

}  // namespace

void step(Simulation& simulation) {
    const FittedWorkers workers(simulation);
    State& state = simulation.state;
    const auto end_phase = [&](TickPhase phase, std::uint64_t PhaseTimes::* time) {
        simulation.stopwatch.charge(time);
        simulation.trace(phase);
    };

    aim_at_targets(state);
    drive_seated_bodies(simulation);
    repair_pairs(simulation);
    end_phase(TickPhase::controllers, &PhaseTimes::commands_ns);
    if (state.has_too_many_pairs()) {
        return;
    }

    look_ahead(simulation);
    test_pairs(simulation);
    end_phase(TickPhase::narrow_phase, &PhaseTimes::narrow_phase_ns);

    update_contact_graph(simulation);
    const bool woke = repair_pairs(simulation);
    if (state.has_too_many_pairs()) {
        return;
    }
    if (put_islands_to_sleep(simulation) || woke) {
        look_ahead(simulation);
    }
    end_phase(TickPhase::contact_graph, &PhaseTimes::graph_ns);

    note_starts(simulation);
    note_closing_contacts(simulation);
    solve(simulation);
    report_hits(simulation);
    stop_at_targets(state);
    end_phase(TickPhase::solver, &PhaseTimes::solver_ns);

    stop_fast_bodies(simulation);
    settle_characters(simulation);
    end_phase(TickPhase::continuous, &PhaseTimes::continuous_ns);

    move_proxies(simulation);
    end_phase(TickPhase::broad_phase, &PhaseTimes::broad_phase_ns);
    if (state.has_too_many_pairs()) {
        return;
    }

    update_sensors(simulation);
    end_phase(TickPhase::sensors, &PhaseTimes::sensors_ns);
    if (state.has_too_many_pairs()) {
        return;
    }

    // These two act like a batch of commands, with events of their own.
    simulation.events.end_stage();
    break_joints(simulation);
    enforce_bounds(simulation);
    finish_edits(simulation);
    ++state.header.tick;
    end_phase(TickPhase::breaks_and_bounds, &PhaseTimes::commands_ns);
}

}  // namespace isostep
