// Forces and impulses from outside the solver. Their sums saturate at the limits, so no number of
// them overflows.
#pragma once

#include <optional>

#include "state/entities.hpp"

namespace isostep {

/// For the lowest three of a body's lock bits: 1 on each axis that is free, and else 0.
Vec3 freedom_of(unsigned lock_bits);

/// `value`, shortened if need be so that no axis exceeds `limit`.
Vec3 bounded(const Vector3<double>& value, double limit);

/// `point` is in the world, and absent for the centre of mass.
void add_force(Body& body, const Vec3& force, const std::optional<Position>& point,
               const Vec3& torque);
void add_impulse(Body& body, const Vec3& impulse, const std::optional<Position>& point,
                 const Vec3& angular_impulse);

}  // namespace isostep
