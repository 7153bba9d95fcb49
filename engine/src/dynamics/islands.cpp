#include "dynamics/islands.hpp"

#include "simulation.hpp"

namespace isostep {

namespace {

/// Fills `edges` with `edge_of(entity)`, and joins the sets of their bodies.
template <class Entities, class EdgeOf>
void connect(const Workers& workers, const Entities& entities, std::vector<Edge>& edges,
             DisjointSets& sets, const EdgeOf& edge_of) {
    edges.resize(entities.size());
    workers.for_ranges(edges.size(), 1024, [&](auto begin, auto end, auto /*worker*/) {
        // Apart from the joins, whose branches would hold up these reads.
        for (std::uint32_t index = begin; index < end; ++index) {
            edges[index] = edge_of(entities[index]);
        }
        for (const Edge& edge : std::span(edges).subspan(begin, end - begin)) {
            if (edge.a != none && edge.b != none) {
                sets.join(edge.a, edge.b);
            }
        }
    });
}

}  // namespace

void find_islands(Simulation& simulation) {
    const State& state = simulation.state;
    Islands& islands = simulation.islands;
    if (islands.current) {
        return;
    }
    const Store<Body>& bodies = state.bodies;
    islands.sets.reset(bodies.awake().size());
    connect(simulation.workers, state.contacts, islands.edges, islands.sets,
            [&](const Contact& contact) {
                return Edge{bodies.awake_index(contact.links.body_a),
                            bodies.awake_index(contact.links.body_b), contact.color,
                            contact.point_count};
            });
    connect(simulation.workers, state.joint_loads.awake(), islands.joint_edges, islands.sets,
            [&](const JointLoad& load) {
                return Edge{bodies.awake_index(load.body_a), bodies.awake_index(load.body_b), 0, 0};
            });

    std::uint32_t count = 0;
    islands.of_body.resize(bodies.awake().size());
    for (std::uint32_t body = 0; body < islands.of_body.size(); ++body) {
        // A root is its own parent, and so takes the next number.
        const std::uint32_t parent = islands.sets.parent_of(body);
        islands.of_body[body] = count;
        islands.of_body[body] = islands.of_body[parent];
        count += parent == body ? 1 : 0;
    }
    islands.count = count;
    islands.current = true;
}

}  // namespace isostep
