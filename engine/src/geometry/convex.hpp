// A convex shape in its own frame, and what can be asked of one alone.
#pragma once

#include <cstdint>
#include <optional>

#include "math/aabb.hpp"
#include "math/rotation.hpp"

namespace isostep {

struct Polytope;

/// All but a surface are convex.
enum class ShapeKind : std::uint8_t { sphere = 1, capsule = 2, box = 3, hull = 4, surface = 5 };

struct Convex {
    ShapeKind kind = ShapeKind::sphere;
    /// Of a sphere or a capsule, and 0 otherwise.
    float radius = 0;
    /// Of a box. A capsule's core runs from -y to y.
    Vec3 half_extents{};
    /// Of a hull.
    const Polytope* polytope = nullptr;
};

/// Of a sphere or a capsule, which are the points within `radius` of their core.
inline float core_half_length(const Convex& shape) {
    return shape.kind == ShapeKind::capsule ? shape.half_extents.y : 0;
}

/// A solid of unit density. Doubles, because the inertia grows as the fifth power of the size.
struct Solid {
    double volume = 0;
    Vector3<double> centroid{};
    /// About the centroid.
    Symmetric3<double> inertia{};
};

Solid solid_of(const Convex& shape);

/// Encloses the shape once it is turned about its origin.
Aabb bounds_of(const Convex& shape, const Quat& rotation);

/// How far the shape's farthest point lies from `point`.
float reach_from(const Convex& shape, const Vec3& point);

/// The radius of a ball that fits inside the shape.
float inner_radius_of(const Convex& shape);

}  // namespace isostep
