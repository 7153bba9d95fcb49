// The points that a round shape makes, for the routines that have one as B.
#pragma once

#include "collision/manifolds/pairs.hpp"

namespace isostep::geometry {

/// `height` is that of the sphere's centre above A.
inline Manifold sphere_contact(const Vec3& normal, float height, const Vec3& centre, float radius,
                               const Allowance& allowance) {
    const float separation = height - radius;
    return separation > allowance.margin
               ? apart_by(separation)
               : single_point(normal, {centre - normal * radius, separation, 0});
}

/// A point is named by the end of B's core that it is towards, or else as the middle.
enum class CorePart : std::uint8_t { start, end, middle };

/// A place on the core of B, and its distance from the surface of A along the normal.
struct CorePoint {
    double fraction = 0;
    double height = 0;
};

/// Gathers the points of a round shape along one normal.
class RoundContact {
public:
    RoundContact(const Round& b, const Vec3d& normal, const Allowance& allowance)
        : b_(b), normal_(normal), allowance_(allowance), manifold_{.normal = narrowed(normal)} {}

    /// Unless it is beyond the margin.
    void add(const CorePoint& point, CorePart part) { add(point, part, normal_); }

    /// If B's core lies along `line`, adds both ends of the stretch that they share. A's surface
    /// is `radius` from the line.
    void add_stretch_along(const Segment& line, double radius);

    /// The manifold, with the deepest point added unless another is as deep.
    Manifold finish(const CorePoint& deepest);

    [[nodiscard]] std::uint32_t count() const { return manifold_.count; }

private:
    /// `from_a` is the unit direction along which the height was measured.
    void add(const CorePoint& point, CorePart part, const Vec3d& from_a);

    Round b_;
    Vec3d normal_;
    Allowance allowance_;
    Manifold manifold_;
};

}  // namespace isostep::geometry
