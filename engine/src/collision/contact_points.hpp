// How a contact keeps its points: fixed in body B, over planes that are fixed in body A.
#pragma once

#include "dynamics/lookahead.hpp"

namespace isostep {

/// The two frames that take a manifold into a contact, both seen from where its planes start.
struct ManifoldFrames {
    Transform manifold{};
    Transform body_b{};
};

float friction_between(const Material& a, const Material& b);

/// Replaces the contact's points, and mixes its materials anew. A point that comes from the same
/// features keeps its impulse, and the impulse of those that are gone is shared among the rest of
/// the new ones.
void store_points(const State& state, const Manifold& manifold, const ManifoldFrames& frames,
                  Contact& contact);

/// In world axes, the way to B's origin from the point `tested_at.position` of body A.
inline Vec3 from_tested_point(const PairRecord& pair, const ContactPose& a, const ContactPose& b) {
    const Quat& q = *a.rotation;
    const Position point =
        rotate(Quaternion<double>{q.x, q.y, q.z, q.w}, widened(pair.tested_at.position));
    return narrowed((*b.position - *a.position) - point);
}

/// A contact in the world, with its bodies where they are.
struct PlacedContact {
    Vec3 normal{};
    /// On shape B.
    PerPoint<Position> points{};
    PerPoint<float> gaps{};
};

PlacedContact place_contact(const State& state, const Contact& contact);

/// How fast shape A's surface carries things along less shape B's, in world axes.
Vec3 conveyed_velocity(const State& state, const Contact& contact);

}  // namespace isostep
