// The body under a foot or a wheel: how it moves, and how it takes their push.
#pragma once

#include "controllers/surroundings.hpp"

namespace isostep {

/// The mean velocity of the touched surface over this tick, with that of a conveyor.
Vec3d ground_velocity(const State& state, const CastTouch& touch);

const Material& ground_material(const State& state, const CastTouch& touch);

/// In world axes, and with the body's locks.
Symmetric3<double> inverse_inertia_of(const Body& body);

/// The speed that a unit impulse gives the touched point, along the axis where that is most. It is
/// 0 unless the body is dynamic.
double ground_mobility(const State& state, const CastTouch& touch);

/// Loads the ground at the touched point for this tick, if it is dynamic and awake.
void push_ground(State& state, const CastTouch& touch, const Vec3d& force);

}  // namespace isostep
