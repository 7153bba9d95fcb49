// The full contact test between two convex shapes.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/convex.hpp"

namespace isostep {

inline constexpr std::uint32_t max_manifold_points = 4;

struct ManifoldPoint {
    /// On the surface of B, in the frame of A.
    Vec3 position{};
    /// From A's surface along the normal, negative for an overlap.
    float separation = 0;
    /// Names the features that made the point, so that its impulse carries over to the next tick.
    std::uint32_t feature = 0;
};

struct Manifold {
    /// From A to B, in the frame of A, of unit length.
    Vec3 normal{};
    std::uint32_t count = 0;
    std::array<ManifoldPoint, max_manifold_points> points{};
    /// When there are no points: the shapes are at least this far apart.
    float clearance = 0;
};

/// Finds up to four points at which the shapes overlap or are within `margin` of each other.
///
/// `cache` remembers the deciding features between calls for one pair, and starts at 0. It is
/// stored in snapshots, so every value is safe to pass. `metre` is one metre in the world's unit.
Manifold collide(const Convex& a, const Convex& b, const Transform& b_in_a, float margin,
                 std::uint32_t& cache, float metre = 1);

}  // namespace isostep
