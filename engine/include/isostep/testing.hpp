// Ways to disturb a world on purpose, for tests of determinism and of desync handling.
#pragma once

#include <cstdint>
#include <string_view>

#include "isostep/world.hpp"

namespace isostep::testing {

/// Flips one bit of one number of a body, as a stray write would, and wakes nothing. `field` is a
/// path in `isostep.v1.BodyRecord`, such as `position.x`. Bit 0 is the least significant.
Status flip_bit(World& world, BodyId id, std::string_view field, std::uint32_t bit);

/// Rebuilds all derived state (slots, array order, trees and tables) in an order drawn from `seed`.
/// No later result may change.
void shuffle_derived_state(World& world, std::uint64_t seed);

}  // namespace isostep::testing
