// The Quickhull of Barber, Dobkin and Huhdanpaa, on a grid where every test of a side is exact.
// So it needs no tolerance, and no input can tangle it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/placement.hpp"

namespace isostep::geometry {

/// The points have whole coordinates, which on each axis differ by at most this.
inline constexpr double max_grid_span = 1U << 25U;

/// Numbers of points, anticlockwise seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// Four points that lie far apart, and how far.
struct Tetrahedron {
    std::array<std::uint32_t, 4> corners{};
    /// Of the third corner from the line of the first two.
    double width = 0;
    /// Of the fourth from the plane of the first three. It is 0 if the points span no volume.
    double thickness = 0;
};

Tetrahedron find_tetrahedron(std::span<const Vec3d> points);

/// Grows `seed`, which has a thickness, by the farthest point outside, until there is none or the
/// hull has `max_vertices`. Vertices may remain in the middle of a flat face or a straight edge.
std::vector<Triangle> quickhull(std::span<const Vec3d> points, const Tetrahedron& seed,
                                std::size_t max_vertices);

}  // namespace isostep::geometry
