#include "dynamics/islands.hpp"

#include "simulation.hpp"

namespace isostep {

void find_islands(Simulation& simulation) {
    const State& state = simulation.state;
    Islands& islands = simulation.islands;
    if (islands.current) {
        return;
    }
    islands.edges.resize(state.contacts.size());
    simulation.workers.for_ranges(
        islands.edges.size(), 2048, [&](auto begin, auto end, auto /*worker*/) {
            for (std::uint32_t index = begin; index < end; ++index) {
                const Contact& contact = state.contacts[index];
                islands.edges[index] = {state.bodies.awake_index(contact.links.body_a),
                                        state.bodies.awake_index(contact.links.body_b),
                                        contact.color, contact.point_count};
            }
        });

    islands.joint_edges.clear();
    for (const JointLoad& load : state.joint_loads.awake()) {
        islands.joint_edges.push_back(
            {state.bodies.awake_index(load.body_a), state.bodies.awake_index(load.body_b), 0, 0});
    }

    const std::uint32_t bodies = count_of(state.bodies.awake());
    islands.sets.reset(bodies);
    for (const std::vector<Edge>* edges : {&islands.edges, &islands.joint_edges}) {
        for (const Edge& edge : *edges) {
            if (edge.a != none && edge.b != none) {
                islands.sets.join(edge.a, edge.b);
            }
        }
    }
    islands.count = 0;
    islands.of_body.resize(bodies);
    for (std::uint32_t body = 0; body < bodies; ++body) {
        const std::uint32_t root = islands.sets.root_of(body);
        islands.of_body[body] = root == body ? islands.count++ : islands.of_body[root];
    }
    islands.current = true;
}

}  // namespace isostep
