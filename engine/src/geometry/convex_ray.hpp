// Rays against one convex shape. In doubles, because a ray may start far from a small shape.
#pragma once

#include <optional>

#include "geometry/convex.hpp"

namespace isostep {

struct SurfaceHit {
    /// From 0 to 1.
    double fraction = 0;
    /// Out of the shape, of unit length.
    Vec3 normal{};
};

/// Where the segment from `origin` to `origin + translation` enters the shape. There is no hit if
/// it starts inside.
std::optional<SurfaceHit> cast_ray(const Convex& shape, const Vector3<double>& origin,
                                   const Vector3<double>& translation);

}  // namespace isostep
