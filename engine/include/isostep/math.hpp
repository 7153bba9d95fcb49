// Functions that give the same bits on every target, for a game's rules. Those of <cmath> do not,
// but for sqrt, abs, floor, ceil, round and trunc. Angles are in radians, and each result is good
// to a float's last place.
#pragma once

#include "isostep/vectors.hpp"

namespace isostep::math {

/// Both are 0 for an angle that is not within 1e9 of 0.
double sin(double angle);
double cos(double angle);
/// The angle of the point (x, y), from -pi to pi. It is 0 at the origin.
double atan2(double y, double x);
/// Both clamp their argument to between -1 and 1.
double asin(double sine);
double acos(double cosine);

/// No rotation if the axis is zero.
Quat rotation_about(const Vec3& axis, double angle);
/// From a body's axes to the world's, and back.
Vec3 to_world(const Quat& rotation, const Vec3& vector);
Vec3 to_body(const Quat& rotation, const Vec3& vector);

}  // namespace isostep::math
