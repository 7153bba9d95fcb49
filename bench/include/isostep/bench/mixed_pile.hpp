// A busy scene of any size, for demonstrations and for tests of determinism.
#pragma once

#include <cstdint>

#include "isostep/scene.hpp"

namespace isostep::bench {

/// `count` dynamic bodies, about 0.8 m across, that drop into a walled pit whose floor is at y = 0.
/// They have the ids 1 to `count`, and are spheres, capsules, boxes and hulls in turn, from the
/// lowest layer up. The pit is the static body `count + 1`. The same arguments give the same bits
/// on every target.
Scene mixed_pile(std::uint32_t count, std::uint64_t seed);

}  // namespace isostep::bench
