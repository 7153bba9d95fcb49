// A triangle as the contact routines see it: in the surface's axes, from the convex shape's origin.
#pragma once

#include <array>
#include <cstdint>

#include "collision/collide_surface.hpp"
#include "geometry/placement.hpp"

namespace isostep::geometry {

using Corners = std::array<Vec3d, 3>;

/// Set in the feature of a point on a sharp edge or corner, which a moving shape may yet pass.
inline constexpr std::uint32_t sharp_feature = 1U << 31U;

struct NearTriangle {
    /// Anticlockwise about the normal.
    Corners corners{};
    /// Towards the convex shape's centre, of unit length.
    Vec3d normal{};
    /// How far a contact's normal may lean from the triangle's and be trusted as it is. A larger
    /// lean is either at a sharp edge or a ghost: an inner edge that a neighbour hides.
    float lean_rad = 0;
    /// It has an open edge, or the surface turns sharply at one of its corners.
    bool sharp = false;
    std::uint32_t index = 0;
    std::uint8_t material = 0;

    [[nodiscard]] Vec3d edge(std::size_t from) const {
        return corners[from == 2 ? 0 : from + 1] - corners[from];
    }

    /// Whether a unit direction, whose cosine with the normal is given, is within the lean.
    [[nodiscard]] bool trusts(float cosine) const {
        constexpr float rounding = 1e-6F;
        return lean_rad > 0 && cosine >= 1 - lean_rad * lean_rad / 2 - rounding;
    }

    /// For a point whose normal is that of an edge or a corner.
    [[nodiscard]] std::uint32_t edge_mark() const { return sharp ? sharp_feature : 0; }

    /// Tells a feature of this triangle from the same feature of another.
    [[nodiscard]] std::uint32_t own(std::uint32_t feature) const {
        return feature ^ (((index + 1) * 0x9e3779b1U) >> 1U);
    }
};

Vec3d nearest_on(const Corners& corners, const Vec3d& point);

/// Visits each triangle that passes within `radius` of `point`, with its nearest point.
void for_each_through(const SurfaceTest& test, const Vec3d& point, double radius,
                      FunctionRef<void(const Corners&, const Vec3d& nearest)> visit);

/// The steepest that the surface climbs along the unit `direction` from `point`, as a sine. At 0
/// the point is a peak that way, so it can touch with that normal. This needs no adjacency, so it
/// holds at T-junctions, unwelded seams and where triangles cross.
double climb_at(const SurfaceTest& test, const Vec3d& point, const Vec3d& direction,
                double tolerance);

}  // namespace isostep::geometry
