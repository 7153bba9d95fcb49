#pragma once

#include "isostep/settings.hpp"
#include "math/aabb.hpp"

namespace isostep {

struct Simulation;

/// A side that has no bound lies beyond every position.
WorldBox box_of(const Bounds& bounds);

/// Disables or destroys each awake body that is outside the world's bounds. It leaves them
/// disturbed.
void enforce_bounds(Simulation& simulation);

}  // namespace isostep
