#pragma once

namespace isostep {

struct Simulation;

/// Disables or destroys each awake body that is outside the world's bounds. It leaves them
/// disturbed.
void enforce_bounds(Simulation& simulation);

}  // namespace isostep
