// The tolerances that suit the sizes of two shapes.
#pragma once

#include "collision/manifolds/manifold.hpp"
#include "geometry/polytope.hpp"

namespace isostep::geometry {

/// The tolerance is this share of the thinner shape's inner radius, up to a fifth of the slop.
inline constexpr float tolerance_share = 0.01F;
inline constexpr float max_tolerance_m = 0.001F;
/// The rounding in a separation, as a share of the sum of the coordinates that went into it.
inline constexpr float noise_share = 5e-7F;

inline float sum_of(const Vec3& v) { return v.x + v.y + v.z; }

struct Sizes {
    float inner = 0;
    float outer = 0;
};

inline Sizes sizes_of(const Convex& shape) {
    if (shape.kind == ShapeKind::box) {
        const Vec3& half = shape.half_extents;
        return {min(min(half.x, half.y), half.z), sum_of(half)};
    }
    if (shape.kind == ShapeKind::hull) {
        const Aabb& bounds = shape.polytope->bounds();
        return {shape.polytope->view().inner_radius, sum_of(max(-bounds.lower, bounds.upper))};
    }
    return {shape.radius, shape.radius + core_half_length(shape)};
}

inline Allowance allowance_for(const Sizes& a, const Sizes& b, const Vec3& offset, float margin,
                               float metre) {
    const float distance = sum_of(abs(offset));
    const float wanted = min(tolerance_share * min(a.inner, b.inner), max_tolerance_m * metre);
    // The far corners of a vast floor add no rounding to a contact near its middle.
    const float attainable = noise_share * (distance + 2 * min(a.outer, b.outer));
    return {margin, max(wanted, attainable), noise_share * (distance + a.outer + b.outer)};
}

}  // namespace isostep::geometry
