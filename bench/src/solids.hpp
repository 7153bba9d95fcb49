// Geometry that several scenes share. Lengths are in metres.
#pragma once

#include <functional>

#include "isostep/geometry.hpp"

namespace isostep::bench {

/// Rounds a point that was computed in doubles.
Vec3 rounded(double x, double y, double z);

/// About the Y axis. It is no `Cylinder`, whose corners come from true sines.
Hull prism(int sides, double radius, double bottom, double top);

/// `columns` by `rows` cells between the points that `corner` gives. Each is split from its corner
/// (column, row) to the opposite, and faces up if columns run along X and rows along Z.
Mesh sheet(std::uint32_t columns, std::uint32_t rows,
           const std::function<Vec3(double column, double row)>& corner);

}  // namespace isostep::bench
