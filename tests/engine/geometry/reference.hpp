// Slow, plain geometry in doubles, to hold the engine's answers against.
#pragma once

#include <array>
#include <limits>
#include <vector>

#include "geometry/polytope.hpp"

namespace isostep::reference {

using geometry::Vec3d;

/// The points within `radius` of a convex core.
struct Model {
    std::vector<Vec3d> vertices{};
    std::vector<std::array<std::size_t, 2>> edges{};
    std::vector<Vec3d> face_normals{};
    double radius = 0;
};

Model model_of(const Convex& shape, const Transform& pose = {});

/// How far B lies beyond A along a unit direction.
double gap_along(const Model& a, const Model& b, const Vec3d& direction);

struct Gap {
    /// The distance, or minus the depth of an overlap.
    double size = -std::numeric_limits<double>::infinity();
    Vec3d direction{0, 1, 0};
};

/// Tries the direction that each pair of features would give.
Gap widest_gap(const Model& a, const Model& b);

/// Negative inside.
double signed_distance(const Model& model, const Vec3& point);

}  // namespace isostep::reference
