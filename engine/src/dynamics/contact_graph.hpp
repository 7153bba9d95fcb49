// The graph of bodies and their contacts, coloured so that no two contacts of one colour share a
// dynamic body. A contact keeps its colour for as long as it lasts.
#pragma once

#include <vector>

#include "isostep/events.hpp"
#include "state/entities.hpp"

namespace isostep {

struct Simulation;
struct State;

struct ContactGraphScratch {
    /// What is needed to give a new contact its colour.
    struct Newcomer {
        ContactKey key;
        const Contact* contact;
        Slot body_a;
        Slot body_b;
        std::uint8_t color;
        bool wakes;
        bool reports;
    };
    struct alignas(64) Found {
        /// What ended contacts leave.
        std::vector<Pair> pairs;
        std::vector<Event> events;
    };

    std::vector<Found> by_worker;
    std::vector<std::uint32_t> gone;
    std::vector<const Contact*> found;
    std::vector<Newcomer> newcomers;
};

/// Makes the changes that the narrow phase found, and wakes what was touched.
void update_contact_graph(Simulation& simulation);

/// The first colour that both bodies have free. Contacts with a body that does not yield count down
/// from the last, so they are solved last and have the last word.
std::uint8_t free_color(const State& state, const PairLinks& links);
/// Marks the contact's colour in its bodies. Returns false if one had it already.
bool claim_color(State& state, const Contact& contact);
/// Threads may do this at once for contacts of one body, if it is awake.
void release_color(State& state, const Contact& contact);

/// Removes awake contacts, given by their indices in any order, and reports their ends. `gone` is
/// left empty.
void remove_contacts(Simulation& simulation, std::vector<std::uint32_t>& gone);

}  // namespace isostep
