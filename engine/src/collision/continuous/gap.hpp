// How far apart two cores are, or how deep they overlap, with the axis that shows it.
#pragma once

#include "geometry/core.hpp"
#include "geometry/gjk.hpp"

namespace isostep::continuous {

using geometry::Vec3d;

struct Gap {
    /// Between the cores along the axis. The true gap is never less, so an axis that is not the
    /// best errs on the safe side.
    double size = 0;
    /// From A to B, of unit length.
    Vec3d axis{};
};

template <class CoreA>
Gap gap_along(const CoreA& a, const geometry::PlacedCore& b, const Vec3d& axis) {
    return {dot(b.support(-axis) - a.support(axis), axis), axis};
}

inline Vec3d normal_of(const geometry::TriangleCore& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const Vec3d normal = cross(b - a, c - a);
    return length_squared(normal) > 1e-200 ? normalized(normal) : Vec3d{0, 1, 0};
}

template <class Visit>
void for_each_normal(const geometry::TriangleCore& triangle, const Visit& visit) {
    const Vec3d normal = normal_of(triangle);
    visit(normal);
    visit(-normal);
}

template <class Visit>
void for_each_normal(const geometry::ConvexCore& core, const Visit& visit) {
    if (core.hull != nullptr) {
        for (std::size_t face = 0; face < core.hull->face_count(); ++face) {
            visit(normalized(widened(core.hull->normal(face))));
        }
        return;
    }
    for (const Vec3d& normal : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
        visit(normal);
        visit(-normal);
    }
}

/// Exact for cores that are apart. For an overlap it takes the best of `guess` and A's faces, and
/// improves on that: lifted just clear along an axis, the cores are closest along a better one.
template <class CoreA>
Gap gap_between(const CoreA& a, const geometry::PlacedCore& b, const Vec3d& guess,
                double tolerance) {
    constexpr int lifts = 3;
    Gap best = gap_along(a, b, guess);
    const auto consider = [&](const Vec3d& axis) {
        const Gap gap = gap_along(a, b, axis);
        best = gap.size > best.size ? gap : best;
    };
    const auto consider_closest = [&](double lift) {
        geometry::PlacedCore lifted = b;
        lifted.position += best.axis * lift;
        const geometry::ClosestPoints closest = geometry::closest_points(a, lifted, best.axis);
        if (const Vec3d apart = closest.on_b - closest.on_a; length_squared(apart) > 1e-200) {
            consider(normalized(apart));
        }
    };

    consider_closest(0);
    if (best.size > 0) {
        return best;
    }
    for_each_normal(a, consider);
    for (int round = 0; round < lifts && best.size < -tolerance; ++round) {
        const double before = best.size;
        consider_closest(-2 * best.size);
        if (best.size - before < tolerance) {
            break;
        }
    }
    return best;
}

}  // namespace isostep::continuous
