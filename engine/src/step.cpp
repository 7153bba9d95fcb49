#include "controllers/controllers.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/kinematic_targets.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"

namespace isostep {

void step(Simulation& simulation) {
    drive_seated_bodies(simulation);
    aim_at_targets(simulation.state);
    repair_pairs(simulation);

    look_ahead(simulation);
    test_pairs(simulation);
    update_contact_graph(simulation);
    const bool woke = repair_pairs(simulation);
    const bool slept = put_islands_to_sleep(simulation);
    if (woke || slept) {
        look_ahead(simulation);
    }

    solve(simulation);
    stop_at_targets(simulation.state);

    move_proxies(simulation);
    ++simulation.state.header.tick;
}

}  // namespace isostep
