#include "dynamics/contact_graph.hpp"

#include <algorithm>

#include "collision/proxies.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "tasks/prefetch.hpp"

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

/// The first manifold of two shapes is the first to come and the last to go.
void report(Simulation& simulation, EventKind kind, const Contact& contact) {
    const State& state = simulation.state;
    if (contact.manifold == 0 && state.reports(contact.links)) {
        simulation.events.add(in_id_order(event_between(kind, state.shape_of(contact.links.proxy_a),
                                                        state.shape_of(contact.links.proxy_b))));
    }
}

/// All but its removal from the list.
void retire(Simulation& simulation, const Contact& contact) {
    report(simulation, EventKind::contact_end, contact);
    release_color(simulation.state, contact);
    simulation.graph_changed();
}

void end_contact(Simulation& simulation, const Contact& contact) {
    State& state = simulation.state;
    if (*std::max_element(contact.impulses.begin(), contact.impulses.end()) > 0) {
        restart_sleep_timers(state, contact.links);
    }
    if (contact.manifold == 0 && boxes_overlap(state, contact.links)) {
        state.pairs.push_back({contact.pair, contact.links});
    }
    retire(simulation, contact);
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

/// Calls `change(contact_at(i))` for each i in order. No other worker can help, and nearly all the
/// time would go into waiting for memory, so each contact and then its bodies are fetched ahead.
template <class ContactAt, class Change>
void change_in_turn(const State& state, std::size_t count, const ContactAt& contact_at,
                    const Change& change) {
    constexpr std::size_t ahead = 4;
    for (std::size_t i = 0; i < count; ++i) {
        prefetch(contact_at(std::min(i + 2 * ahead, count - 1)));
        const PairLinks& links = contact_at(std::min(i + ahead, count - 1)).links;
        for (const Slot body : {links.body_a, links.body_b}) {
            prefetch(state.bodies[body].type);
            prefetch(state.bodies[body].sleep_time);
            prefetch(state.bodies[body].colors);
        }
        change(contact_at(i));
    }
}

void end_contacts(Simulation& simulation) {
    State& state = simulation.state;
    ContactGraphScratch& scratch = simulation.contact_graph;
    drain_into(scratch.gone, simulation.narrow_phase.by_worker, &PairChanges::gone_contacts);
    change_in_turn(
        state, scratch.gone.size(),
        [&](std::size_t i) -> const Contact& { return state.contacts[scratch.gone[i]]; },
        [&](const Contact& contact) { end_contact(simulation, contact); });
    scratch.removal.remove(state.contacts, scratch.gone, simulation.workers);
}

void begin_contacts(Simulation& simulation) {
    using Newcomer = ContactGraphScratch::Newcomer;
    std::vector<Newcomer>& newcomers = simulation.contact_graph.newcomers;
    newcomers.clear();
    for (PairChanges& changes : simulation.narrow_phase.by_worker) {
        for (Contact& contact : changes.new_contacts) {
            newcomers.push_back({key_of(contact.pair).first, &contact});
        }
    }
    // Colours depend on the order in which they are given out.
    std::sort(newcomers.begin(), newcomers.end(), [](const Newcomer& a, const Newcomer& b) {
        return a.first_shape != b.first_shape ? a.first_shape < b.first_shape
                                              : key_of(*a.contact) < key_of(*b.contact);
    });
    change_in_turn(
        simulation.state, newcomers.size(),
        [&](std::size_t i) -> Contact& { return *newcomers[i].contact; },
        [&](Contact& contact) { begin_contact(simulation, contact); });
    clear_each(simulation.narrow_phase.by_worker, &PairChanges::new_contacts);
}

}  // namespace

void update_contact_graph(Simulation& simulation) {
    ContactGraphScratch& scratch = simulation.contact_graph;
    drain_into(scratch.gone, simulation.narrow_phase.by_worker, &PairChanges::gone_pairs);
    scratch.removal.remove(simulation.state.pairs, scratch.gone, simulation.workers);
    end_contacts(simulation);
    begin_contacts(simulation);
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
    retire(simulation, simulation.state.contacts[index]);
    swap_remove(simulation.state.contacts, index);
}

}  // namespace isostep
