// Ways to disturb a world on purpose, for tests of determinism and of desync handling.
#pragma once

#include <cstdint>
#include <string_view>

#include "isostep/inventory.hpp"

namespace isostep::testing {

/// Flips one bit of one number of a body, within its bounds, and wakes nothing. `field` is a
/// path in `isostep.v1.BodyRecord`, such as `position.x`. Bit 0 is the least significant.
Status flip_bit(World& world, BodyId id, std::string_view field, std::uint32_t bit);

/// One number or string of one entity.
struct FieldAddress {
    Section section = Section::bodies;
    EntityKey key{};
    /// As in `Difference`, but a string of bytes is one field.
    std::string field{};
};

/// Every one that the world hashes, but for empty strings.
std::vector<FieldAddress> hashed_fields(const World& world);

enum class Write : std::uint8_t {
    /// The hash and the next save take it in.
    seen,
    /// As by a wild pointer. If the entity rests, they miss it until the engine touches that.
    stray,
};

/// Flips one bit of any of those, and checks nothing. A world with a wrong id or count can be
/// hashed and compared, but must not be stepped.
Status flip_bit(World& world, const FieldAddress& address, std::uint32_t bit,
                Write write = Write::seen);

/// Rebuilds all derived state (slots, array order, trees and tables) in an order drawn from `seed`.
/// No later result may change.
void shuffle_derived_state(World& world, std::uint64_t seed);

}  // namespace isostep::testing
