#pragma once

#include <memory>

#include "isostep/geometry.hpp"

namespace isostep {

struct Polytope;

/// Of a cone or a cylinder within the limits. Its faces are known, so it needs no search for a
/// hull, which is slowest for just these: many points on few planes.
std::shared_ptr<const Polytope> polytope_of(const Cone& cone);

}  // namespace isostep
