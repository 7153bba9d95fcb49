// Chooses the routine for a pair of shapes, and the tolerances that suit their sizes.
#include "collision/collide.hpp"

#include "collision/manifolds/allowance.hpp"
#include "collision/manifolds/pairs.hpp"
#include "geometry/box_polytope.hpp"
#include "geometry/polytope.hpp"

namespace isostep {
namespace {

using geometry::Allowance;
using geometry::BoxPolytope;
using geometry::Placement;
using geometry::round_at;
using geometry::Sizes;
using geometry::sizes_of;

Manifold collide_with_polytope(const geometry::PolytopeView& a, const Convex& b,
                               const Placement& b_in_a, const Allowance& allowance,
                               std::uint32_t& cache) {
    switch (b.kind) {
        case ShapeKind::sphere:
            return collide_polytope_and_sphere(a, b_in_a.position, b.radius, allowance);
        case ShapeKind::capsule:
            return collide_polytope_and_capsule(a, round_at(b, b_in_a.position, b_in_a.rotation.y),
                                                allowance);
        case ShapeKind::box:
            return collide_polytopes(a, BoxPolytope(b.half_extents).view(), b_in_a, allowance,
                                     cache);
        default:
            break;
    }
    return collide_polytopes(a, b.polytope->view(), b_in_a, allowance, cache);
}

bool is_round(const Convex& shape) {
    return shape.kind == ShapeKind::sphere || shape.kind == ShapeKind::capsule;
}

/// A is round only if B is.
Manifold collide_in_order(const Convex& a, const Convex& b, const Placement& b_in_a,
                          const Allowance& allowance, std::uint32_t& cache) {
    if (a.kind == ShapeKind::sphere && b.kind == ShapeKind::sphere) {
        return collide_spheres(a.radius, b_in_a.position, b.radius, allowance);
    }
    if (is_round(a)) {
        return collide_rounds(round_at(a, {}, {0, 1, 0}),
                              round_at(b, b_in_a.position, b_in_a.rotation.y), allowance);
    }
    if (a.kind == ShapeKind::hull) {
        return collide_with_polytope(a.polytope->view(), b, b_in_a, allowance, cache);
    }
    if (b.kind == ShapeKind::box) {
        return collide_boxes(a.half_extents, b.half_extents, b_in_a, allowance, cache);
    }
    if (b.kind == ShapeKind::sphere) {
        return collide_box_and_sphere(a.half_extents, b_in_a.position, b.radius, allowance);
    }
    return collide_with_polytope(BoxPolytope(a.half_extents).view(), b, b_in_a, allowance, cache);
}

}  // namespace

Manifold collide(const Convex& a, const Convex& b, const Transform& b_in_a, float margin,
                 std::uint32_t& cache, float metre) {
    const Placement placement = geometry::placement_of(b_in_a);
    const Sizes of_a = sizes_of(a);
    const Sizes of_b = sizes_of(b);
    const Allowance allowance = allowance_for(of_a, of_b, b_in_a.position, margin, metre);
    // The first shape wins ties, and cutting a small face to a large one rounds far less.
    const bool swapped = !is_round(b) && (is_round(a) || of_b.outer > 4 * of_a.outer);
    Manifold manifold = swapped ? collide_in_order(b, a, placement.inverse(), allowance, cache)
                                : collide_in_order(a, b, placement, allowance, cache);
    if (manifold.count == 0) {
        manifold.clearance = max(manifold.clearance - allowance.noise, 0.0F);
    } else if (swapped) {
        geometry::swap_sides(manifold, placement);
    }
    return manifold;
}

}  // namespace isostep
