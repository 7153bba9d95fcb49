#include "commands/body_edits.hpp"
#include "controllers/controllers.hpp"
#include "dynamics/bounds.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/joints/breaking.hpp"
#include "dynamics/kinematic_targets.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"

namespace isostep {

void step(Simulation& simulation) {
    State& state = simulation.state;
    Stopwatch& time = simulation.stopwatch;

    aim_at_targets(state);
    drive_seated_bodies(simulation);
    repair_pairs(simulation);
    time.charge(&PhaseTimes::commands_ns);
    if (state.has_too_many_pairs()) {
        return;
    }

    look_ahead(simulation);
    test_pairs(simulation);
    time.charge(&PhaseTimes::narrow_phase_ns);

    update_contact_graph(simulation);
    const bool woke = repair_pairs(simulation);
    if (state.has_too_many_pairs()) {
        return;
    }
    if (put_islands_to_sleep(simulation) || woke) {
        look_ahead(simulation);
    }
    time.charge(&PhaseTimes::graph_ns);

    note_starts(simulation);
    note_closing_contacts(simulation);
    solve(simulation);
    report_hits(simulation);
    stop_at_targets(state);
    time.charge(&PhaseTimes::solver_ns);

    stop_fast_bodies(simulation);
    settle_characters(simulation);
    time.charge(&PhaseTimes::continuous_ns);

    move_proxies(simulation);
    time.charge(&PhaseTimes::broad_phase_ns);
    if (state.has_too_many_pairs()) {
        return;
    }

    update_sensors(simulation);
    time.charge(&PhaseTimes::sensors_ns);
    if (state.has_too_many_pairs()) {
        return;
    }

    // These two act like a batch of commands, with events of their own.
    simulation.events.end_stage();
    break_joints(simulation);
    enforce_bounds(simulation);
    finish_edits(simulation);
    ++state.header.tick;
    time.charge(&PhaseTimes::commands_ns);
}

}  // namespace isostep
