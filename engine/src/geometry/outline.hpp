// The area that a shape shows along a line of sight: that of its shadow in parallel light.
#pragma once

#include "geometry/convex.hpp"
#include "geometry/surface.hpp"

namespace isostep {

// `direction` is of unit length, in the shape's frame.

double outline_area(const Convex& shape, const Vector3<double>& direction);
/// Of the triangles that face one way, whichever way gives more. That is exact for a sheet or a
/// closed surface that hides none of itself.
double outline_area(const ScaledSurface& surface, const Vector3<double>& direction);

}  // namespace isostep
