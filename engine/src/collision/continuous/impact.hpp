// When two moving shapes meet. A may be a surface, and B is convex.
#pragma once

#include <optional>

#include "collision/continuous/path.hpp"
#include "geometry/convex.hpp"
#include "geometry/surface.hpp"

namespace isostep::continuous {

struct MovingShape {
    /// Its kind says whether the shape is this or the surface.
    Convex convex{};
    ScaledSurface surface{};
    Path path{};
};

struct Stop {
    double time = 1;
    /// B is pressed so deep that its centre is at A's surface. The solver is not holding it back.
    bool jammed = false;

    bool operator<(const Stop& other) const {
        return time < other.time || (time == other.time && jammed && !other.jammed);
    }
};

/// When they first touch, which is at 0 if they start so. `metre` is one metre in the world's unit.
std::optional<Stop> first_touch(const MovingShape& a, const MovingShape& b, double metre);

/// When B must stop, if it would sink into A by more than a few millimetres beyond its depth at the
/// start. That is when they touch. Shapes that touch already go on by those millimetres, so that
/// none is held where the solver sees nothing in its way.
///
/// A body that `rides` on something has its path bent by contacts, and sinks a little into what
/// carries it. It is allowed more, or it would be stopped at every seam and in every hollow.
std::optional<Stop> first_impact(const MovingShape& a, const MovingShape& b, bool rides,
                                 double metre);

}  // namespace isostep::continuous
