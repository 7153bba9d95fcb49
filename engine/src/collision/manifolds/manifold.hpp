// What all the pair routines share: their tolerances, and small operations on a manifold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "collision/collide.hpp"
#include "geometry/placement.hpp"

namespace isostep::geometry {

/// All in metres.
struct Allowance {
    /// Points farther apart than this are left out.
    float margin = 0;
    /// How far from the true depth a manifold may be, for the sake of being steady or cheap.
    float tolerance = 0;
    /// A bound on the rounding error of a separation.
    float noise = 0;

    /// How far a face is widened for clipping. Without it, the corners of flush faces would be cut
    /// off and come back from tick to tick, each time under a new name.
    [[nodiscard]] float overhang() const { return tolerance / 2; }

    /// Under this distance, the line between two closest points is no guide to the normal.
    [[nodiscard]] float touching() const { return tolerance / 64; }
};

/// A face adds points to a contact if the cosine of its angle with the normal is at least this.
inline constexpr float facing_cosine = 0.98F;

// A point is named by its feature on A and its feature on B. The name is the same whichever shape
// gave the normal. An edge's feature is its number.
inline constexpr std::uint32_t vertex_feature = 0x200;
inline constexpr std::uint32_t face_feature = 0x400;

constexpr std::uint32_t feature_pair(std::uint32_t on_a, std::uint32_t on_b) {
    return (on_a << 16U) | on_b;
}

inline Manifold apart_by(float clearance) { return {.clearance = clearance}; }

inline Manifold single_point(const Vec3& normal, const ManifoldPoint& point) {
    return {.normal = normal, .count = 1, .points = {point}};
}

/// Infinite if there are no points.
inline float least_separation(const Manifold& manifold) {
    float least = std::numeric_limits<float>::infinity();
    for (std::uint32_t index = 0; index < manifold.count; ++index) {
        least = min(least, manifold.points[index].separation);
    }
    return least;
}

/// There must be a point.
inline const ManifoldPoint& deepest_of(const Manifold& manifold) {
    return *std::min_element(
        manifold.points.begin(), manifold.points.begin() + manifold.count,
        [](const auto& a, const auto& b) { return a.separation < b.separation; });
}

/// Turns the manifold of the pair (B, A) into that of (A, B).
inline void swap_sides(Manifold& manifold, const Placement& b_in_a) {
    for (std::uint32_t index = 0; index < manifold.count; ++index) {
        ManifoldPoint& point = manifold.points[index];
        point.position = b_in_a.to_parent(point.position - manifold.normal * point.separation);
        point.feature = feature_pair(point.feature & 0xffffU, point.feature >> 16U);
    }
    manifold.normal = -(b_in_a.rotation * manifold.normal);
}

}  // namespace isostep::geometry
