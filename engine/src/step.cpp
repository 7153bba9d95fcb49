#include "controllers/controllers.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/kinematic_targets.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"

namespace isostep {

void step(Simulation& simulation) {
    State& state = simulation.state;
    drive_seated_bodies(simulation);
    aim_at_targets(state);
    repair_pairs(simulation);
    if (state.has_too_many_pairs()) {
        return;
    }

    look_ahead(simulation);
    test_pairs(simulation);
    update_contact_graph(simulation);
    const bool woke = repair_pairs(simulation);
    if (state.has_too_many_pairs()) {
        return;
    }

    const bool slept = put_islands_to_sleep(simulation);
    if (woke || slept) {
        look_ahead(simulation);
    }
    solve(simulation);
    stop_at_targets(state);

    move_proxies(simulation);
    ++state.header.tick;
}

}  // namespace isostep
