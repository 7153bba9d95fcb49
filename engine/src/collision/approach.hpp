// Finds the contact of two closing shapes where they will meet, not where they are.
//
// The solver treats a contact as a plane. Ahead of an edge or a corner that plane stands across the
// path even of a body that would pass it, so a ball would hop and a box would trip at each seam of
// a level floor. Moving B along its path until the shapes truly overlap gives the normal of the
// real meeting, or shows that there is none. The distance between convex shapes is convex along a
// line, so a move to where the present plane is slightly passed never skips a deeper overlap.
#pragma once

#include "collision/collide.hpp"

namespace isostep {

/// Two shapes and how B moves in a tick, all in the frame of A.
struct Approach {
    Convex a;
    Convex b;
    Transform b_in_a;
    /// B's centre of mass, how far it moves, and the rotation vector of the turn about it.
    Vec3 center{};
    Vec3 step{};
    Vec3 turn{};
    /// The overlap that counts as a meeting.
    float depth = 0;
    /// In the world's unit.
    float metre = 1;
};

/// Replaces `manifold`, which `collide` gave for the shapes where they are, with that of their
/// meeting. Returns how far B was moved for it.
Vec3 follow_approach(const Approach& approach, Manifold& manifold, std::uint32_t& cache);

}  // namespace isostep
