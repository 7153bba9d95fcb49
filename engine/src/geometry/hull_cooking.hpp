// Builds the convex hull of a cloud of points.
#pragma once

#include <memory>
#include <span>

#include "isostep/status.hpp"
#include "isostep/vectors.hpp"

namespace isostep {

struct Polytope;

/// The same points give the same bits on every target. The points are finite and within the limits;
/// if they span no volume, the status says how, with an empty `field`.
Result<std::shared_ptr<const Polytope>> cook_hull(std::span<const Vec3> points);

}  // namespace isostep
