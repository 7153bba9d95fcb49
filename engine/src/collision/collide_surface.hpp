// The full contact test between a surface and a convex shape.
#pragma once

#include "collision/collide.hpp"
#include "geometry/surface.hpp"

namespace isostep {

/// In a corner or a valley a shape touches a surface in several directions, each with a manifold.
inline constexpr std::uint32_t max_surface_manifolds = 8;

/// A surface A, and a convex shape B seen from it.
struct SurfaceTest {
    ScaledSurface a;
    Convex b;
    Vector3<double> position{};
    Quat rotation{};
    /// Points farther apart than this are left out.
    float margin = 0;
    /// One metre in the world's unit.
    float metre = 1;
};

struct SurfaceManifolds {
    std::uint32_t count = 0;
    /// In the surface's axes, with the points measured from B's origin. Each has a point.
    std::array<Manifold, max_surface_manifolds> manifolds{};
    std::array<std::uint8_t, max_surface_manifolds> materials{};
    /// When there are none: the shapes are at least this far apart.
    float clearance = 0;
};

SurfaceManifolds collide_surface(const SurfaceTest& test);

}  // namespace isostep
