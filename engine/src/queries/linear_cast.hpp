// A convex shape that moves in a line, against one that stays.
//
// A cast is stopped only by what it goes into: what it would overlap by more than its skin, on its
// way or a little beyond. The impact is then where the two first touch. So a shape slides along a
// floor that it rests on, passes the seams in it, and leaves it freely.
#pragma once

#include <optional>

#include "geometry/core.hpp"

namespace isostep::queries {

using geometry::Vec3d;

/// Shapes that are no farther apart than this share of the skin touch.
inline constexpr double touch_share_of_skin = 1e-4;

struct LinearCast {
    /// At the start, in the frame of what it is cast at.
    geometry::PlacedCore core{};
    /// Of unit length, or zero along with `length`.
    Vec3d direction{};
    double length = 0;
    double skin = 0;
};

struct Impact {
    double distance = 0;
    /// The distance, with its ties broken. Of things that are touched at once, that which is gone
    /// into soonest or deepest comes first: a floor's face, and not the edge of the next triangle.
    /// It is below the distance only where that is 0.
    double order = 0;
    /// On the shape that stays, and out of it. For one that is overlapped at the start, the normal
    /// is the shortest way out.
    Vec3d point{};
    Vec3d normal{};
};

/// Nothing if the first touch is farther on than `limit`, which is at most the cast's length.
std::optional<Impact> impact_on(const geometry::ConvexCore& fixed, const LinearCast& cast,
                                double limit);
std::optional<Impact> impact_on(const geometry::TriangleCore& fixed, const LinearCast& cast,
                                double limit);

}  // namespace isostep::queries
