// The cores of shapes, as sets for geometry/gjk.hpp. A shape is the points within `radius` of its
// core: a point, a segment, a box, a hull or a triangle. All is in doubles, so a small shape is
// exact beside a huge one.
#pragma once

#include <array>
#include <limits>

#include "geometry/polytope.hpp"
#include "geometry/surface.hpp"

namespace isostep::geometry {

/// Of a convex shape, in its own frame.
struct ConvexCore {
    /// Of a box, or of one about the origin that holds the hull. A point and a segment are boxes
    /// without width.
    Vec3d half_extents{};
    /// Of a hull.
    const PolytopeView* hull = nullptr;
    double radius = 0;

    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        if (hull != nullptr) {
            return hull_support(direction);
        }
        // A table, since the signs cannot be predicted.
        constexpr std::array<double, 2> signs{-1, 1};
        const auto sign = [&](double along) { return signs[along > 0 ? 1 : 0]; };
        return scaled(half_extents, {sign(direction.x), sign(direction.y), sign(direction.z)});
    }

    /// A point within it.
    [[nodiscard]] Vec3d centre() const { return hull == nullptr ? Vec3d{} : widened(hull->centre); }

private:
    /// Floats find the few vertices that may be the farthest, and doubles choose among those.
    [[nodiscard]] Vec3d hull_support(const Vec3d& direction) const {
        const Vec3 rough = narrowed(direction);
        const float rounding =
            static_cast<float>(dot(abs(direction), half_extents)) * 0x1p-20F + 1e-30F;
        const float floor = hull->extent_along(rough) - rounding;
        Vec3d farthest{};
        double reach = -std::numeric_limits<double>::infinity();
        for (const VectorBlock& block : hull->vertices) {
            // Negated, so that a direction too long for floats leaves all of them in.
            for_each_bit(bits_of(~(block.dots(rough) < floor)), [&](std::uint32_t slot) {
                const Vec3d vertex = widened(block.get(slot));
                if (const double along = dot(vertex, direction); along > reach) {
                    farthest = vertex;
                    reach = along;
                }
            });
        }
        return farthest;
    }
};

struct TriangleCore {
    std::array<Vec3d, 3> corners{};
    static constexpr double radius = 0;

    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        const Vec3d& better = dot(corners[1] - corners[0], direction) > 0 ? corners[1] : corners[0];
        return dot(corners[2] - better, direction) > 0 ? corners[2] : better;
    }

    [[nodiscard]] Vec3d centre() const {
        return (corners[0] + corners[1] + corners[2]) * (1.0 / 3);
    }
};

/// A convex shape's, seen from another frame.
struct PlacedCore {
    ConvexCore core{};
    Matrix3<double> rotation{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3d position{};
    double radius = core.radius;

    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        return rotation * core.support(transposed(rotation) * direction) + position;
    }

    [[nodiscard]] Vec3d centre() const { return rotation * core.centre() + position; }
};

/// The shape is no surface.
inline ConvexCore core_of(const Convex& shape) {
    if (shape.kind == ShapeKind::hull) {
        const Aabb& bounds = shape.polytope->bounds();
        return {widened(max(-bounds.lower, bounds.upper)), &shape.polytope->view()};
    }
    if (shape.kind == ShapeKind::box) {
        return {widened(shape.half_extents)};
    }
    return {{0, core_half_length(shape), 0}, nullptr, shape.radius};
}

/// `rotation` need only be near unit length, as one that was widened from floats is.
inline PlacedCore core_of(const Convex& shape, const Vec3d& position,
                          const Quaternion<double>& rotation) {
    return {core_of(shape), to_matrix(normalized(rotation)), position};
}

/// Seen from `origin`. A point near the triangle keeps the numbers small.
inline TriangleCore core_of(const Triangle& triangle, const Vec3d& origin = {}) {
    const auto& [a, b, c] = triangle.corners;
    return {{a - origin, b - origin, c - origin}};
}

}  // namespace isostep::geometry
