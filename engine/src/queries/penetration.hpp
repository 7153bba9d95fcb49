// How deep the origin lies within a convex set, by van den Bergen's expanding polytope.
#pragma once

#include "geometry/function_ref.hpp"
#include "geometry/placement.hpp"

namespace isostep::queries {

/// It touches a set, and has all of the set behind it.
struct SupportPlane {
    /// Outward, of unit length.
    geometry::Vec3d normal{};
    double offset = 0;
};

/// That with the least offset, for a set that holds the origin or nearly does. `support` gives the
/// set's farthest point in a direction, and `guess` is not zero. The set may be flat. If it has too
/// many faces to search, the answer is still a support plane.
SupportPlane nearest_support_plane(FunctionRef<geometry::Vec3d(const geometry::Vec3d&)> support,
                                   const geometry::Vec3d& guess);

}  // namespace isostep::queries
