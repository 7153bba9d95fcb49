// The graph of bodies and their contacts, coloured so that no two contacts of one colour share a
// dynamic body. A contact keeps its colour for as long as it lasts.
#pragma once

#include <vector>

#include "state/entities.hpp"
#include "tasks/removal.hpp"

namespace isostep {

struct Simulation;
struct State;

struct ContactGraphScratch {
    struct Newcomer {
        /// The start of its key.
        std::uint64_t first_shape;
        Contact* contact;
    };

    std::vector<std::uint32_t> gone;
    std::vector<Newcomer> newcomers;
    Removal removal;
};

/// Makes the changes that the narrow phase found, and wakes what was touched.
void update_contact_graph(Simulation& simulation);

/// The first colour that both bodies have free. Contacts with a body that does not yield count down
/// from the last, so they are solved last and have the last word.
std::uint8_t free_color(const State& state, const PairLinks& links);
/// Marks the contact's colour in its bodies. Returns false if one had it already.
bool claim_color(State& state, const Contact& contact);
void release_color(State& state, const Contact& contact);

/// Removes an awake contact, by moving the last one into its place, and reports its end.
void remove_contact(Simulation& simulation, std::uint32_t index);

}  // namespace isostep
