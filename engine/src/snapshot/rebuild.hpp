#pragma once

#include <cstdint>

#include "snapshot/contents.hpp"

namespace isostep {

struct AssetSources;
struct Simulation;

/// Fills an empty simulation from valid contents, and derives the rest of its state. No stored
/// value is normalised or computed again, unless the contents are of another simulation version:
/// then the warm state is made anew, and only which shapes touch is kept of it.
///
/// Assets that `sources` has are not cooked again. With a `shuffle_seed` other than 0, everything
/// is put in in a random order.
Status rebuild(const SnapshotContents& contents, const AssetSources& sources,
               std::uint64_t shuffle_seed, Simulation& simulation);

}  // namespace isostep
