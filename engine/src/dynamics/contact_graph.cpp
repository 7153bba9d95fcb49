#include "dynamics/contact_graph.hpp"

#include <algorithm>
#include <functional>

#include "collision/proxies.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "state/by_key.hpp"

namespace isostep {
namespace {

/// The overflow colour has none, since any number of a body's contacts may have it.
std::uint32_t bit_of(std::uint32_t color) { return color == overflow_color ? 0 : 1U << color; }

template <class Change>
void edit_dynamic_bodies(State& state, const PairLinks& links, const Change& change) {
    for (const Slot body : {links.body_a, links.body_b}) {
        if (is_dynamic(state.bodies[body])) {
            state.bodies.edit(body, change);
        }
    }
}

/// So that each removal leaves the indices that are still to go as they were.
void sort_descending(std::vector<std::uint32_t>& indices) {
    std::sort(indices.begin(), indices.end(), std::greater<>());
}

/// The first manifold of two shapes is the first to come and the last to go.
void report(Simulation& simulation, EventKind kind, const Contact& contact) {
    const State& state = simulation.state;
    if (contact.manifold == 0 && state.reports(contact.links)) {
        simulation.events.add(in_id_order(event_between(kind, state.shape_of(contact.links.proxy_a),
                                                        state.shape_of(contact.links.proxy_b))));
    }
}

void end_contact(Simulation& simulation, std::uint32_t index) {
    State& state = simulation.state;
    const Contact& contact = state.contacts[index];
    if (*std::max_element(contact.impulses.begin(), contact.impulses.end()) > 0) {
        restart_sleep_timers(state, contact.links);
    }
    if (contact.manifold == 0 && boxes_overlap(state, contact.links)) {
        state.pairs.push_back({contact.pair, contact.links});
    }
    remove_contact(simulation, index);
}

void begin_contact(Simulation& simulation, Contact& contact) {
    State& state = simulation.state;
    wake_island(simulation, contact.links.body_a);
    wake_island(simulation, contact.links.body_b);
    contact.color = free_color(state, contact.links);
    claim_color(state, contact);
    state.contacts.push_back(contact);
    report(simulation, EventKind::contact_begin, contact);
    simulation.graph_changed();
}

}  // namespace

void update_contact_graph(Simulation& simulation) {
    PairChanges& changes = simulation.narrow_phase.changes;
    sort_descending(changes.gone_pairs);
    for (const std::uint32_t index : changes.gone_pairs) {
        swap_remove(simulation.state.pairs, index);
    }
    sort_descending(changes.gone_contacts);
    for (const std::uint32_t index : changes.gone_contacts) {
        end_contact(simulation, index);
    }
    // Colours depend on the order in which they are given out.
    sort_by_key(changes.new_contacts);
    for (Contact& contact : changes.new_contacts) {
        begin_contact(simulation, contact);
    }
    changes.gone_pairs.clear();
    changes.gone_contacts.clear();
    changes.new_contacts.clear();
}

std::uint8_t free_color(const State& state, const PairLinks& links) {
    const Body& a = state.bodies[links.body_a];
    const Body& b = state.bodies[links.body_b];
    const bool both_yield = is_dynamic(a) && is_dynamic(b);
    for (std::uint32_t i = 0; i < overflow_color; ++i) {
        const std::uint32_t color = both_yield ? i : overflow_color - 1 - i;
        if (((a.colors | b.colors) & bit_of(color)) == 0) {
            return static_cast<std::uint8_t>(color);
        }
    }
    return overflow_color;
}

bool claim_color(State& state, const Contact& contact) {
    bool was_free = true;
    edit_dynamic_bodies(state, contact.links, [&](Body& body) {
        was_free = was_free && (body.colors & bit_of(contact.color)) == 0;
        body.colors |= bit_of(contact.color);
    });
    return was_free;
}

void release_color(State& state, const Contact& contact) {
    edit_dynamic_bodies(state, contact.links,
                        [&](Body& body) { body.colors &= ~bit_of(contact.color); });
}

void remove_contact(Simulation& simulation, std::uint32_t index) {
    State& state = simulation.state;
    report(simulation, EventKind::contact_end, state.contacts[index]);
    release_color(state, state.contacts[index]);
    swap_remove(state.contacts, index);
    simulation.graph_changed();
}

}  // namespace isostep
