#pragma once

#include "isostep/status.hpp"
#include "state/entities.hpp"

namespace isostep {

struct State;

/// Whether the tensor is positive definite, with an inverse that floats can hold. `field` is empty.
Status check_inertia(const Inertia& inertia);

/// Computes from the shapes each mass property that was not given, and then what is derived. A body
/// that is not dynamic takes none from its shapes, so a kinematic one turns about its origin.
void compute_mass(State& state, Slot body);

/// Computes the members of `Body` that follow from its record and its shapes.
void derive_from_mass(State& state, Slot body);

}  // namespace isostep
