#include "dynamics/contact_graph.hpp"

#include <algorithm>

#include "collision/proxies.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "tasks/prefetch.hpp"
#include "tasks/shared.hpp"

namespace isostep {
namespace {

using Found = ContactGraphScratch::Found;
using Newcomer = ContactGraphScratch::Newcomer;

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

constexpr std::uint32_t contacts_per_task = 128;

std::uint8_t first_free(std::uint32_t taken, bool both_yield) {
    const std::uint32_t free = ~taken & ~(1U << overflow_color);
    if (free == 0) {
        return overflow_color;
    }
    return static_cast<std::uint8_t>(both_yield ? __builtin_ctz(free) : 31 - __builtin_clz(free));
}

/// The first manifold of two shapes is the first to come and the last to go.
bool is_reported(const State& state, const Contact& contact) {
    return contact.manifold == 0 && state.reports(contact.links);
}

Event event_of(const State& state, EventKind kind, const Contact& contact) {
    return in_id_order(event_between(kind, state.shape_of(contact.links.proxy_a),
                                     state.shape_of(contact.links.proxy_b)));
}

/// A contact that no longer touches leaves a pair, unless its boxes have parted too. Threads may do
/// this at once for contacts of one body.
void part(State& state, const Contact& contact, std::vector<Pair>& pairs) {
    if (greatest(column_at(contact.impulses.data())) > 0) {
        restart_sleep_timers(state, contact.links);
    }
    if (contact.manifold == 0 && boxes_overlap(state, contact.links)) {
        pairs.push_back({contact.pair, contact.links});
    }
}

/// Calls `end(contact, found)` for each, and then removes them.
template <class End>
void end_contacts(Simulation& simulation, const Workers& workers, std::vector<std::uint32_t>& gone,
                  const End& end) {
    if (gone.empty()) {
        return;
    }
    State& state = simulation.state;
    std::vector<Found>& by_worker = simulation.contact_graph.by_worker;
    by_worker.resize(simulation.workers.count());
    workers.for_ranges(gone.size(), contacts_per_task, [&](auto first, auto last, auto worker) {
        for (std::uint32_t i = first; i < last; ++i) {
            prefetch(state.contacts[gone[std::min(i + 4, last - 1)]]);
            const Contact& contact = state.contacts[gone[i]];
            end(contact, by_worker[worker]);
            release_color(state, contact);
            if (is_reported(state, contact)) {
                by_worker[worker].events.push_back(
                    event_of(state, EventKind::contact_end, contact));
            }
        }
    });
    for (const Found& found : by_worker) {
        for (const Event& event : found.events) {
            simulation.events.add(event);
        }
    }
    clear_each(by_worker, &Found::events);
    drain_into(state.pairs, by_worker, &Found::pairs);
    simulation.removal.remove(state.contacts, gone, simulation.workers);
    simulation.graph_changed();
}

void list_newcomers(Simulation& simulation) {
    const State& state = simulation.state;
    ContactGraphScratch& scratch = simulation.contact_graph;
    scratch.found.clear();
    for (const PairChanges& changes : simulation.narrow_phase.by_worker) {
        for (const Contact& contact : changes.new_contacts) {
            scratch.found.push_back(&contact);
        }
    }
    scratch.newcomers.resize(scratch.found.size());
    simulation.workers.for_ranges(
        scratch.found.size(), contacts_per_task, [&](auto begin, auto end, auto /*worker*/) {
            for (std::uint32_t i = begin; i < end; ++i) {
                const Contact& contact = *scratch.found[i];
                const PairLinks& links = contact.links;
                const auto if_dynamic = [&](Slot body) {
                    return is_dynamic(state.bodies[body]) ? body : none;
                };
                scratch.newcomers[i] = {key_of(contact),
                                        &contact,
                                        if_dynamic(links.body_a),
                                        if_dynamic(links.body_b),
                                        0,
                                        is_sleeping(state.bodies[links.body_a]) ||
                                            is_sleeping(state.bodies[links.body_b]),
                                        is_reported(state, contact)};
            }
        });
}

/// Colours depend on the order in which they are given out, so no worker can help. This touches
/// nothing of most bodies but their colours, and fetches those ahead.
void color_newcomers(Simulation& simulation) {
    State& state = simulation.state;
    std::vector<Newcomer>& newcomers = simulation.contact_graph.newcomers;
    std::sort(newcomers.begin(), newcomers.end(), [](const Newcomer& a, const Newcomer& b) {
        // The first part nearly always decides.
        return a.key.first.first != b.key.first.first ? a.key.first.first < b.key.first.first
                                                      : a.key < b.key;
    });
    for (std::size_t i = 0; i < newcomers.size(); ++i) {
        const Newcomer& later = newcomers[std::min(i + 8, newcomers.size() - 1)];
        for (const Slot body : {later.body_a, later.body_b}) {
            if (body != none) {
                prefetch(state.bodies[body].colors);
            }
        }
        Newcomer& newcomer = newcomers[i];
        if (newcomer.wakes) {
            wake_island(simulation, newcomer.contact->links.body_a);
            wake_island(simulation, newcomer.contact->links.body_b);
        }
        if (newcomer.reports) {
            simulation.events.add(event_of(state, EventKind::contact_begin, *newcomer.contact));
        }
        std::uint32_t unkept = 0;
        std::uint32_t& a =
            newcomer.body_a == none ? unkept : state.bodies.awake_at(newcomer.body_a).colors;
        std::uint32_t& b =
            newcomer.body_b == none ? unkept : state.bodies.awake_at(newcomer.body_b).colors;
        newcomer.color = first_free(a | b, newcomer.body_a != none && newcomer.body_b != none);
        a |= bit_of(newcomer.color);
        b |= bit_of(newcomer.color);
    }
}

void begin_contacts(Simulation& simulation) {
    list_newcomers(simulation);
    const std::vector<Newcomer>& newcomers = simulation.contact_graph.newcomers;
    color_newcomers(simulation);
    std::vector<Contact>& contacts = simulation.state.contacts;
    const std::size_t first = contacts.size();
    contacts.resize(first + newcomers.size());
    simulation.workers.for_ranges(newcomers.size(), contacts_per_task,
                                  [&](auto begin, auto end, auto /*worker*/) {
                                      for (std::uint32_t i = begin; i < end; ++i) {
                                          contacts[first + i] = *newcomers[i].contact;
                                          contacts[first + i].color = newcomers[i].color;
                                      }
                                  });
    clear_each(simulation.narrow_phase.by_worker, &PairChanges::new_contacts);
    if (!newcomers.empty()) {
        simulation.graph_changed();
    }
}

}  // namespace

void update_contact_graph(Simulation& simulation) {
    State& state = simulation.state;
    std::vector<std::uint32_t>& gone = simulation.contact_graph.gone;
    drain_into(gone, simulation.narrow_phase.by_worker, &PairChanges::gone_pairs);
    simulation.removal.remove(state.pairs, gone, simulation.workers);
    drain_into(gone, simulation.narrow_phase.by_worker, &PairChanges::gone_contacts);
    end_contacts(simulation, simulation.workers, gone,
                 [&](const Contact& contact, Found& found) { part(state, contact, found.pairs); });
    begin_contacts(simulation);
}

std::uint8_t free_color(const State& state, const PairLinks& links) {
    const Body& a = state.bodies[links.body_a];
    const Body& b = state.bodies[links.body_b];
    return first_free(a.colors | b.colors, is_dynamic(a) && is_dynamic(b));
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
                        [&](Body& body) { clear_bits_shared(body.colors, bit_of(contact.color)); });
}

void remove_contacts(Simulation& simulation, std::vector<std::uint32_t>& gone) {
    // On one thread, since a body that was just disabled rests.
    end_contacts(simulation, Workers(), gone, [&](const Contact& contact, Found& /*found*/) {
        restart_sleep_timers(simulation.state, contact.links);
    });
}

}  // namespace isostep
