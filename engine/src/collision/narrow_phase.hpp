#pragma once

#include <vector>

#include "state/entities.hpp"

namespace isostep {

struct Simulation;
struct State;

/// How many pairs are screened before those that need it are tested.
inline constexpr std::uint32_t pairs_per_batch = 64;

/// A pair or a contact on a surface that needs a full test.
struct SurfaceEntry {
    /// The slots of both.
    std::uint64_t proxies = 0;
    /// `none` for a pair.
    std::uint32_t manifold = none;
    /// Into the pairs or the contacts.
    std::uint32_t index = 0;
};

/// The changes that `test_pairs` found and `update_contact_graph` makes.
struct alignas(64) PairChanges {
    /// Indices into the pairs: those whose boxes parted, and those that now touch.
    std::vector<std::uint32_t> gone_pairs;
    /// Indices into the contacts: those that no longer touch.
    std::vector<std::uint32_t> gone_contacts;
    /// Without a colour yet.
    std::vector<Contact> new_contacts;
    /// Set aside for `test_surface_pairs`.
    std::vector<SurfaceEntry> on_surfaces;
    std::uint32_t full_tests = 0;
    /// Scratch: body B seen from A, for each pair of a batch.
    std::array<Transform, pairs_per_batch> poses;
};

struct NarrowPhaseScratch {
    std::vector<PairChanges> by_worker;
    std::vector<SurfaceEntry> on_surfaces;
};

/// Brings every awake pair's and contact's points up to date, and lists those that change kind.
///
/// The full test is skipped while two shapes have moved less than their `slack` since the last one.
/// For a pair, that is the distance that they had to spare. For a contact it is Erin Catto's
/// contact recycling, from Box3D: the points stay fixed in the bodies, and the solver measures
/// their gaps anew.
void test_pairs(Simulation& simulation);

/// The slack of two shapes that touch.
float contact_slack(const State& state, const Shape& a, const Shape& b);

}  // namespace isostep
