// A bundle is as many contacts as there are lanes, none sharing a dynamic body.
//
// A contact has a normal n, tangents t1 and t2, and a centre c amid its points. All that the solver
// needs of the two bodies' relative motion at c is six numbers:
//
//     pressing: (speed along n, spin about t1, spin about t2)
//     rubbing:  (speed along t1, speed along t2, spin about n)
//
// A point at c + d parts at the speed (1, d.t2, -d.t1) . pressing, and an impulse there is the same
// three factors in pressing's terms. So the points are solved on three numbers,
// with a response matrix made once a step, and the bodies are read once and written once. Friction
// acts on the contact as a whole, on the rubbing three, and rolling resistance on all three spins.
//
// The same factors turn how far the bodies have moved into each point's present gap. That is exact
// to first order, and unlike turning anchors with the bodies, it does not lift a rolling ball.
#pragma once

#include "dynamics/kernels/lane_motion.hpp"

namespace isostep::kernel {

template <class F>
struct BundleSide {
    std::uint32_t read[F::width];
    std::uint32_t write[F::width];
    /// From the centre of mass to the contact's centre.
    Vector3<F> arm;
    Vector3<F> mobility;
    Symmetric3<F> inverse_inertia;
};

/// A point that a lane lacks has no mass and no impulse, so solving it changes nothing.
template <class F>
struct BundlePoint {
    /// The second and third of its factors.
    F arm1;
    F arm2;
    /// How fast a unit impulse here parts the point, and the inverse of that.
    F response;
    F mass;
    /// Now, and with the bodies at their expected poses.
    F gap;
    F expected_gap;
    /// From the centre.
    F lever;
    F impulse;
};

/// For an impulse in two directions whose length has a limit.
template <class F>
struct DiscMass {
    /// The inverse of the 2 x 2 response.
    F grip_11;
    F grip_12;
    F grip_22;
    /// One mass for all directions, since an impulse at its limit must oppose the slip.
    F slide;
};

/// The passes read it up to its last point. What few contacts need comes after that.
template <class F>
struct ContactBundle {
    /// The most of any lane.
    std::uint32_t point_count;
    // Whether any lane does.
    bool bounces;
    bool rolls;
    bool conveys;
    MaskOf<F> both_yield;
    BundleSide<F> a;
    BundleSide<F> b;
    Vector3<F> normal;
    Vector3<F> tangent1;
    Vector3<F> tangent2;
    /// What a unit impulse in each of pressing's terms does to pressing.
    Symmetric3<F> response;

    /// What a unit impulse in each of pressing's terms does to rubbing.
    Matrix3<F> coupling;
    DiscMass<F> friction_mass;
    /// What a unit impulse along each tangent does to the spin about the normal.
    F twist_response1;
    F twist_response2;
    F twist_mass;
    F friction;
    /// In rubbing's terms.
    Vector3<F> friction_impulse;
    BundlePoint<F> points[max_manifold_points];

    ContactRecord* contacts[F::width];
    F restitution;
    /// At the start of the step.
    Vector3<F> first_pressing;
    /// The least that each point has had after a sub-step, and 0 if it was pressed then.
    F least_gaps[max_manifold_points];

    // These are set only if the bundle rolls.
    DiscMass<F> rolling_mass;
    F rolling_resistance;
    /// About the two tangents, in y and z.
    Vector3<F> rolling_impulse;
    /// Set only if it conveys: the rubbing that friction aims for. It is +0 in the other lanes.
    Vector3<F> conveyed;
};

/// Bundles are sorted by their number of points, so a later one most likely has as many as this.
template <class F>
inline void fetch_ahead(const SolverData& data, const ContactBundle<F>& bundle) {
    fetch_ahead(data, bundle,
                offsetof(ContactBundle<F>, points) + bundle.point_count * sizeof(BundlePoint<F>));
}

template <class F>
inline Vector3<F> pressing_of(const LaneMotion<F>& relative, const ContactBundle<F>& bundle) {
    return {dot(relative.linear, bundle.normal), dot(relative.angular, bundle.tangent1),
            dot(relative.angular, bundle.tangent2)};
}

template <class F>
inline Vector3<F> rubbing_of(const LaneMotion<F>& relative, const ContactBundle<F>& bundle) {
    return {dot(relative.linear, bundle.tangent1), dot(relative.linear, bundle.tangent2),
            dot(relative.angular, bundle.normal)};
}

template <class F>
inline F at_point(const Vector3<F>& pressing, const BundlePoint<F>& point) {
    return pressing.x + (pressing.y * point.arm1 + pressing.z * point.arm2);
}

/// An impulse at a point, in pressing's terms.
template <class F>
inline Vector3<F> from_point(F impulse, const BundlePoint<F>& point) {
    return {impulse, impulse * point.arm1, impulse * point.arm2};
}

}  // namespace isostep::kernel
