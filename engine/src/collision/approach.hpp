// Finds the contact of two closing shapes where they will meet, not where they are.
//
// The solver treats a contact as a plane. Ahead of an edge or a corner that plane stands across the
// path even of a body that would pass it, so a ball would hop and a box would trip at each seam of
// a level floor. Moving B along its path until the shapes truly overlap gives the normal of the
// real meeting, or shows that there is none. The distance between convex shapes is convex along a
// line, so a move to where the present plane is slightly passed never skips a deeper overlap.
//
// A body at rest has no path, and may set off toward the seam beside it. So it has no contact with
// an edge that it would pass over if it moved straight at it.
#pragma once

#include "collision/collide.hpp"
#include "geometry/function_ref.hpp"
#include "state/state.hpp"

namespace isostep {

/// How shape B moves in a tick, in the frame of its manifold with shape A.
struct Approach {
    /// B's centre of mass, how far it moves, and the rotation vector of the turn about it.
    Vec3 center{};
    Vec3 step{};
    Vec3 turn{};
    /// The overlap that counts as a meeting.
    float depth = 0;
    float metre = 1;
    /// One shape could be a tile of a floor, and both have flat sides. Beside a seam a round shape
    /// has a normal that points almost up.
    bool may_catch = false;
};

/// It is 0 for a surface.
float inner_radius_of(const State& state, const Shape& shape);

/// `body_b` and the manifold's `frame` are seen from one point of body A.
Approach approach_of(const State& state, const PairLinks& links, const Transform& body_b,
                     const Transform& frame);

/// Replaces `manifold`, which is of the shapes where they are, with that of their meeting. Returns
/// how far B was moved for it. `test_at` gives the manifold with B moved so far.
Vec3 follow_approach(const Approach& approach, Manifold& manifold,
                     FunctionRef<Manifold(const Vec3&)> test_at);

}  // namespace isostep
