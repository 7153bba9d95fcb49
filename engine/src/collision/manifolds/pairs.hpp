// The routine for each pair of kinds. All work in the frame of A. Spheres and capsules are both
// round shapes: the points within a radius of a segment.
#pragma once

#include <cstdint>

#include "collision/manifolds/manifold.hpp"
#include "geometry/polytope_view.hpp"
#include "geometry/segment.hpp"

namespace isostep::geometry {

struct Round {
    Segment core{};
    double radius = 0;
};

inline Round round_at(const Convex& shape, const Vec3& centre, const Vec3& axis) {
    const Vec3d half = widened(axis) * core_half_length(shape);
    return {{widened(centre) - half, half + half}, shape.radius};
}

Manifold collide_spheres(float radius_a, const Vec3& centre, float radius,
                         const Allowance& allowance);

Manifold collide_rounds(const Round& a, const Round& b, const Allowance& allowance);

Manifold collide_box_and_sphere(const Vec3& half_extents, const Vec3& centre, float radius,
                                const Allowance& allowance);

Manifold collide_polytope_and_sphere(const PolytopeView& a, const Vec3& centre, float radius,
                                     const Allowance& allowance);

Manifold collide_polytope_and_capsule(const PolytopeView& a, const Round& b,
                                      const Allowance& allowance);

Manifold collide_boxes(const Vec3& half_a, const Vec3& half_b, const Placement& b_in_a,
                       const Allowance& allowance, std::uint32_t& cache);

Manifold collide_polytopes(const PolytopeView& a, const PolytopeView& b, const Placement& b_in_a,
                           const Allowance& allowance, std::uint32_t& cache);

}  // namespace isostep::geometry
