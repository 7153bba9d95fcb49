// A bundle is as many joints as there are lanes, all of one layout and none sharing a dynamic body.
//
// A joint is solved on six numbers: B's velocity less A's at the joint, and the same of their
// spins. A 6 x 6 response says what an impulse does to those. The shared point and then each lock
// is eliminated from it, as in Cholesky's method, so every later part works with the mass that the
// earlier ones leave it and does not disturb them. One pass then solves a lone joint exactly, and a
// hinge's motor or spring turns the whole arm, not just the body about its own centre.
//
// The impulses that the parts keep are in those terms. `total_impulse` adds what the locks and the
// point must bear for the parts after them.
#pragma once

#include "dynamics/kernels/lane_algebra.hpp"

namespace isostep::kernel {

/// What rounding may leave in a response, as a share of its trace.
inline constexpr float response_noise = 1e-6F;

template <class F>
struct JointSide {
    std::uint32_t read[F::width];
    std::uint32_t write[F::width];
    Vector3<F> mobility;
    Symmetric3<F> inverse_inertia;
    /// From the centre of mass to where the joint acts.
    Vector3<F> arm;
};

/// All that a bare point needs. Members are in the order of use.
template <class F>
struct JointCore {
    JointSide<F> a;
    JointSide<F> b;
    /// The response at the point.
    Factored<F> point;
    /// The speed at which the anchors are to close.
    Vector3<F> pull;
    F mass_scale;
    Vector3<F> point_impulse;

    F bias_rate;
    /// From each centre of mass, in its body's axes.
    Vector3<F> anchor_a;
    Vector3<F> anchor_b;
    /// From A's centre of mass to B's, where they are expected.
    Vector3<F> offset;
    F inverse_mass;
    float* loads[F::width];
};

template <class F>
struct Response {
    Symmetric3<F> linear;
    /// The spin that a push along each axis gives.
    Matrix3<F> coupling;
    Symmetric3<F> angular;
};

/// As `SpringPlan`.
template <class F>
struct LaneSpring {
    F stiffness;
    F damping;
    F target;
    F max_impulse;
};

template <class F>
struct JointRow {
    /// The measure changes at this times the velocity, or times the spin.
    Vector3<F> axis;
    /// What a unit impulse does.
    LaneMotion<F> effect;
    F response;
    F mass;
    F value;
    /// The impulse of the lock or the limit. It is positive at the lower bound.
    F hold;
    F lower;
    F upper;
    F motor_impulse;
    F speed;
    F max_motor_impulse;
    F spring_impulse;
    LaneSpring<F> spring;
};

/// A spring and a motor on three axes. Its vectors are in world axes.
template <class F>
struct JointDrive {
    Factored<F> response;
    Vector3<F> error;
    Vector3<F> spring_impulse;
    LaneSpring<F> spring;
    Vector3<F> velocity;
    Vector3<F> motor_impulse;
    F max_motor_impulse;
    Vector3<F> velocity_in_frame;
};

template <class F>
struct JointDetail {
    /// What the locks leave. A shared point changes only the angular part: its coupling is still
    /// needed, and nothing else pushes.
    Response<F> response;
    /// What B has been given in this sub-step.
    LaneMotion<F> total;
    Quaternion<F> frame_a;
    Quaternion<F> frame_b;
    Quaternion<F> target;
    JointDrive<F> angular;
    JointRow<F> rows[max_joint_rows];
    JointDrive<F> linear;
    /// The force and the torque to report, and the squares of those that break it.
    LaneMotion<F> borne;
    F breaking_force;
    F breaking_torque;
};

/// A bundle that is more than a bare point.
template <class F, bool Pinned>
struct Joints {
    const JointLayout& layout;
    JointCore<F>& core;
    JointDetail<F>& detail;
};

/// The half of a motion that a freedom belongs to.
template <class F, bool Pinned>
inline Vector3<F>& half_of(LaneMotion<F>& motion, unsigned freedom) {
    return Pinned || freedom >= 3 ? motion.angular : motion.linear;
}

/// What an impulse on a freedom's half does. With a shared point, only the spin can change.
template <class F, bool Pinned>
inline LaneMotion<F> effect_of(const Response<F>& response, unsigned freedom,
                               const Vector3<F>& impulse) {
    if constexpr (Pinned) {
        return {{}, response.angular * impulse};
    } else if (freedom >= 3) {
        return {transposed(response.coupling) * impulse, response.angular * impulse};
    } else {
        return {response.linear * impulse, response.coupling * impulse};
    }
}

/// The impulse on B at its anchor, and the angular one, from all the parts.
template <class F, bool Pinned>
inline LaneMotion<F> total_impulse(const Joints<F, Pinned>& joints) {
    const JointLayout& layout = joints.layout;
    const JointDetail<F>& detail = joints.detail;
    LaneMotion<F> total{};
    if (layout.linear.spring || layout.linear.motor) {
        total.linear = detail.linear.spring_impulse + detail.linear.motor_impulse;
    }
    if (layout.angular.spring || layout.angular.motor) {
        total.angular = detail.angular.spring_impulse + detail.angular.motor_impulse;
    }
    for (unsigned i = layout.row_count; i-- > 0;) {
        const JointRow<F>& row = detail.rows[i];
        F impulse = row.hold;
        if (i >= layout.lock_count) {
            impulse = impulse + (row.spring_impulse + row.motor_impulse);
        } else if constexpr (Pinned) {
            impulse = impulse - row.mass * dot(row.effect.angular, total.angular);
        } else {
            impulse = impulse - row.mass * (dot(row.effect.angular, total.angular) +
                                            dot(row.effect.linear, total.linear));
        }
        half_of<F, Pinned>(total, layout.rows[i].freedom) += row.axis * impulse;
    }
    if constexpr (Pinned) {
        total.linear =
            joints.core.point_impulse -
            solved(joints.core.point, transposed(detail.response.coupling) * total.angular);
    }
    return total;
}

}  // namespace isostep::kernel
