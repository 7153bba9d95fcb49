#include "dynamics/sleep.hpp"

#include <algorithm>
#include <utility>

#include "collision/proxies.hpp"
#include "dynamics/driven.hpp"
#include "simulation.hpp"
#include "state/joints.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

/// Marks the bodies that have been slow for long enough, and returns whether any has.
bool find_ready(Simulation& simulation) {
    const std::span<const Body> bodies = simulation.state.bodies.awake();
    std::vector<std::uint8_t>& ready = simulation.islands.ready;
    ready.resize(bodies.size());
    simulation.workers.for_ranges(bodies.size(), 1024, [&](auto begin, auto end, auto /*worker*/) {
        for (std::uint32_t index = begin; index < end; ++index) {
            ready[index] =
                bodies[index].sleep_time >= tuning::time_to_sleep_s && bodies[index].can_sleep ? 1
                                                                                               : 0;
        }
    });
    return std::find(ready.begin(), ready.end(), 1) != ready.end();
}

/// Marks the islands that must stay awake, and returns whether any need not.
bool find_restless(const State& state, Islands& islands) {
    islands.restless.assign(islands.count, 0);
    for (std::size_t index = 0; index < islands.of_body.size(); ++index) {
        if (islands.ready[index] == 0) {
            islands.restless[islands.of_body[index]] = 1;
        }
    }
    const auto any_calm = [&] {
        return std::find(islands.restless.begin(), islands.restless.end(), 0) !=
               islands.restless.end();
    };
    if (any_calm()) {
        keep_driven_awake(state, islands);
    }
    return any_calm();
}

void settle_joints(Simulation& simulation, Slot body) {
    simulation.state.joints_of_body.for_each_edge(body, [&](Slot joint) {
        if (settle_load(simulation.state, joint)) {
            simulation.joints_changed();
        }
    });
}

void rest_body(Simulation& simulation, Slot slot) {
    State& state = simulation.state;
    Body& body = state.bodies.awake_at(slot);
    simulation.events.add({EventKind::sleep, body.id});
    body.awake = false;
    body.linear_velocity = body.angular_velocity = {};
    // A controller may have loaded it in this tick, and will again when it wakes.
    body.force = body.torque = {};
    body.sleep_time = 0;
    state.bodies.rest(slot);
    rest_proxies(state, slot);
    settle_joints(simulation, slot);
}

/// Of the islands that are not restless, whose bodies rest already.
void rest_contacts_and_drop_pairs(Simulation& simulation) {
    State& state = simulation.state;
    const Islands& islands = simulation.islands;
    const Workers& workers = simulation.workers;
    std::vector<std::uint32_t>& contacts =
        simulation.picker.select(workers, state.contacts.size(), [&](std::uint32_t index) {
            return islands.restless[islands.of_body[islands.edges[index].an_awake_body()]] == 0;
        });
    for (const std::uint32_t index : contacts) {
        keep_sleeping_contact(state, state.contacts[index]);
    }
    simulation.removal.remove(state.contacts, contacts, workers);

    std::vector<std::uint32_t>& pairs =
        simulation.picker.select(workers, state.pairs.size(), [&](std::uint32_t index) {
            const PairLinks& links = state.pairs[index].links;
            return !state.bodies.is_awake(links.body_a) && !state.bodies.is_awake(links.body_b);
        });
    simulation.removal.remove(state.pairs, pairs, workers);
}

}  // namespace

bool put_islands_to_sleep(Simulation& simulation) {
    State& state = simulation.state;
    Islands& islands = simulation.islands;

    if (!state.header.settings.can_sleep || !find_ready(simulation)) {
        return false;
    }
    find_islands(simulation);
    if (!find_restless(state, islands)) {
        return false;
    }

    // Going down, a removal moves only what has been passed, so the islands' indices stay good.
    std::vector<Slot>& members = islands.a_member;
    members.assign(islands.count, none);
    for (std::uint32_t index = count_of(islands.of_body); index-- > 0;) {
        const std::uint32_t island = islands.of_body[index];
        if (islands.restless[island] == 0) {
            const Slot body = state.bodies.awake_slot(index);
            members[island] = members[island] == none ? body : members[island];
            rest_body(simulation, body);
            join_sleeping_island(state, body, members[island]);
        }
    }
    rest_contacts_and_drop_pairs(simulation);
    tidy_awake_tree(simulation);
    simulation.graph_changed();
    return true;
}

void wake_island(Simulation& simulation, Slot body) {
    State& state = simulation.state;
    while (is_sleeping(state.bodies[body])) {
        Body& woken = state.bodies.wake(body);
        woken.awake = true;
        --state.sleeping_body_count;
        for (Slot contact = std::exchange(woken.first_contact, none); contact != none;) {
            const Slot next = state.contacts.emplace_back(state.sleeping_contacts[contact]).next;
            state.sleeping_contacts.erase(std::exchange(contact, next));
        }
        wake_proxies(state, body);
        settle_joints(simulation, body);
        if (simulation.disturbed.mark_of(body) != Disturbed::Mark::doomed) {
            simulation.events.add({EventKind::wake, woken.id});
        }
        simulation.disturbed.add(body);
        simulation.graph_changed();
        body = woken.next_in_island;
    }
}

void wake(Simulation& simulation, Slot body) {
    wake_island(simulation, body);
    if (simulation.state.bodies.is_awake(body)) {
        simulation.state.bodies.awake_at(body).sleep_time = 0;
    }
}

void wake_with_neighbours(Simulation& simulation, Slot body) {
    const State& state = simulation.state;
    if (state.bodies[body].disabled) {
        return;
    }
    wake(simulation, body);
    state.joints_of_body.for_each_edge(body, [&](Slot joint) {
        wake(simulation, state.joints[joint].slot_a);
        wake(simulation, state.joints[joint].slot_b);
    });
    tidy_awake_tree(simulation);
    // Listed first, since waking changes the trees.
    std::vector<Slot> neighbours;
    const auto note = [&](Slot proxy) {
        if (state.proxies[proxy].body != body) {
            neighbours.push_back(state.proxies[proxy].body);
        }
    };
    state.for_each_shape(body, [&](const Shape& shape) {
        for_each_overlap(state, state.awake_tree, state.proxies[shape.proxy].box, note);
        if (state.sleeping_body_count > 0) {
            for_each_overlap(state, state.resting_tree, state.proxies[shape.proxy].box, note);
            for_each_overlap(state, state.sensor_tree, state.proxies[shape.proxy].box, note);
        }
    });
    for (const Slot neighbour : neighbours) {
        wake(simulation, neighbour);
    }
}

void restart_sleep_timers(State& state, const PairLinks& links) {
    for (const Slot body : {links.body_a, links.body_b}) {
        if (state.bodies.is_awake(body)) {
            store_shared(state.bodies.awake_at(body).sleep_time, 0.0F);
        }
    }
}

void join_sleeping_island(State& state, Slot body, Slot member) {
    const Slot next = body == member ? body : state.bodies[member].next_in_island;
    state.bodies.edit(member, [&](Body& ring) { ring.next_in_island = body; });
    state.bodies.edit(body, [&](Body& joined) { joined.next_in_island = next; });
    ++state.sleeping_body_count;
}

void keep_sleeping_contact(State& state, Contact contact) {
    const PairLinks& links = contact.links;
    const Slot keeper = is_static(state.bodies[links.body_a]) ? links.body_b : links.body_a;
    contact.next = state.bodies[keeper].first_contact;
    const Slot slot = state.sleeping_contacts.insert(contact);
    state.bodies.edit(keeper, [&](Body& body) { body.first_contact = slot; });
}

}  // namespace isostep
