#pragma once

#include <vector>

#include "state/entities.hpp"

namespace isostep {

struct Simulation;

/// The changes that `test_pairs` found and `update_contact_graph` makes.
struct alignas(64) PairChanges {
    /// Indices into the pairs: those whose boxes parted, and those that now touch.
    std::vector<std::uint32_t> gone_pairs;
    /// Indices into the contacts: those that no longer touch.
    std::vector<std::uint32_t> gone_contacts;
    /// Without a colour yet.
    std::vector<Contact> new_contacts;
};

struct NarrowPhaseScratch {
    std::vector<PairChanges> by_worker;
    PairChanges changes;
};

/// Brings every awake pair's and contact's points up to date, and lists those that change kind.
///
/// The full test is skipped while two shapes have moved less than their `slack` since the last one.
/// For a pair, that is the distance that they had to spare. For a contact it is Erin Catto's
/// contact recycling, from Box3D: the points stay fixed in the bodies, and the solver measures
/// their gaps anew.
void test_pairs(Simulation& simulation);

}  // namespace isostep
