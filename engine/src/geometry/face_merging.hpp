// Joins the triangles of a convex hull into its flat faces.
#pragma once

#include <span>
#include <vector>

#include "geometry/polytope.hpp"
#include "geometry/quickhull.hpp"

namespace isostep::geometry {

/// Each face is convex and has the plane of its largest triangle, with its other vertices at most
/// `tolerance` below. Every vertex stays on the rim of its faces.
std::vector<Polygon> merge_faces(std::span<const Vec3d> points, std::span<const Triangle> triangles,
                                 double tolerance);

}  // namespace isostep::geometry
