// The search of a surface for what is nearest, by any measure of distance.
#pragma once

#include "geometry/surface.hpp"

namespace isostep {

/// Visits each triangle whose box is within the limit, the nearer ones mostly first.
/// `distance_to(box)` is no less for a box within another, and each visit returns a new limit.
void traverse_nearest(const ScaledSurface& surface,
                      FunctionRef<double(const WorldBox&)> distance_to, double limit,
                      FunctionRef<double(const Triangle&)> visit);

}  // namespace isostep
