// Finds a bundle's arms, axes, errors and masses from where its bodies are now. That is done once
// after each move, and serves the relaxing pass and then the next pushing pass.
#pragma once

#include "dynamics/kernels/joint_bundle.hpp"
#include "dynamics/kernels/joint_measures.hpp"
#include "tuning.hpp"

namespace isostep::kernel {

template <class F>
struct Stance {
    Quaternion<F> rotation_a;
    Quaternion<F> rotation_b;
    /// From A's anchor to B's.
    Vector3<F> gap;
};

template <class F>
inline Stance<F> place_arms(const SolverData& data, JointCore<F>& core) {
    const auto rotation_of = [&](const JointSide<F>& side) {
        return as_rotation(
            F::gather([&](unsigned l) { return data.poses[side.read[l]].rotation; }));
    };
    const auto shift_of = [&](const JointSide<F>& side) {
        return xyz(F::gather([&](unsigned l) { return data.shifts[side.read[l]].linear; }));
    };
    const Quaternion<F> a = rotation_of(core.a);
    const Quaternion<F> b = rotation_of(core.b);
    core.a.arm = rotate(a, core.anchor_a);
    core.b.arm = rotate(b, core.anchor_b);
    return {a, b,
            (core.offset + (core.b.arm - core.a.arm)) + (shift_of(core.b) - shift_of(core.a))};
}

template <class F>
inline Response<F> response_of(const JointSide<F>& side) {
    const Symmetric3<F>& m = side.inverse_inertia;
    const Vector3<F>& r = side.arm;
    const Matrix3<F> columns{{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}};
    const Matrix3<F> spin{columns.y * r.z - columns.z * r.y, columns.z * r.x - columns.x * r.z,
                          columns.x * r.y - columns.y * r.x};
    const Vector3<F> x = cross(spin.x, r);
    const Vector3<F> y = cross(spin.y, r);
    const Vector3<F> z = cross(spin.z, r);
    return {{side.mobility.x + x.x, side.mobility.y + y.y, side.mobility.z + z.z, x.y, x.z, y.z},
            spin,
            m};
}

template <class F>
inline Response<F> response_of(const JointCore<F>& core) {
    const Response<F> a = response_of(core.a);
    const Response<F> b = response_of(core.b);
    return {a.linear + b.linear,
            {a.coupling.x + b.coupling.x, a.coupling.y + b.coupling.y, a.coupling.z + b.coupling.z},
            a.angular + b.angular};
}

/// It counts the masses as if no axis were locked, so that an arm of mere rounding moves nothing.
template <class F>
inline F linear_noise(const JointCore<F>& core, const Response<F>& response) {
    return (trace(response.linear) + core.inverse_mass) * F(response_noise);
}

template <class F>
inline void aim_point(const SolverData& data, JointCore<F>& core, const Response<F>& response,
                      const Vector3<F>& gap) {
    core.point = factored(response.linear, linear_noise(core, response));
    core.pull = clamped(gap * core.bias_rate, F(data.max_pull_speed));
}

template <class F>
inline void aim(const SolverData& data, JointCore<F>& core) {
    const Vector3<F> gap = place_arms(data, core).gap;
    aim_point(data, core, response_of(core), gap);
}

/// The angular response while the point holds.
template <class F>
inline Symmetric3<F> about_point(const Response<F>& response, const Factored<F>& point) {
    const Vector3<F>& x = response.coupling.x;
    const Vector3<F> y = response.coupling.y - x * point.yx;
    const Vector3<F> z = response.coupling.z - x * point.zx - y * point.zy;
    return less_outer(
        less_outer(less_outer(response.angular, x, point.masses.x), y, point.masses.y), z,
        point.masses.z);
}

template <class F, bool Pinned>
inline void eliminate(const JointRow<F>& lock, Response<F>& response) {
    response.angular = less_outer(response.angular, lock.effect.angular, lock.mass);
    if constexpr (!Pinned) {
        const Vector3<F> push = lock.effect.linear * lock.mass;
        response.linear = less_outer(response.linear, lock.effect.linear, lock.mass);
        response.coupling.x -= lock.effect.angular * push.x;
        response.coupling.y -= lock.effect.angular * push.y;
        response.coupling.z -= lock.effect.angular * push.z;
    }
}

/// Of the values that differ by whole turns, the one nearest to where the row holds the angle. A
/// limit that is pressed draws that place towards itself, or one at half a turn would let go.
template <class F>
inline F unwrapped(F angle, const JointRow<F>& row, bool bounded) {
    const F zero(0.0F);
    const F pressed = select(row.hold > zero, F(-1.0F), select(row.hold < zero, F(1.0F), zero));
    const F middle = bounded ? (row.lower + row.upper) * F(0.5F) + pressed : row.spring.target;
    const F turn(2 * pi);
    return select(angle > middle + F(pi), angle - turn,
                  select(angle < middle - F(pi), angle + turn, angle));
}

template <class F, bool Pinned>
inline void aim_rows(const Joints<F, Pinned>& joints, const Measures<F>& measures, F noise_along,
                     F noise_about) {
    const JointLayout& layout = joints.layout;
    for (unsigned i = 0; i < layout.row_count; ++i) {
        const RowLayout& kind = layout.rows[i];
        JointRow<F>& row = joints.detail.rows[i];
        const bool turns = Pinned || kind.freedom >= 3;
        const bool locks = i < layout.lock_count;
        const Reading<F> reading =
            turns ? measures.about(kind.measure) : measures.along(kind.measure);
        const bool wraps = kind.measure == Measure::twist || kind.measure == Measure::steering;
        row.value = wraps ? unwrapped(reading.value, row, locks || kind.limit) : reading.value;
        row.axis = reading.axis;
        row.effect = effect_of<F, Pinned>(joints.detail.response, kind.freedom, row.axis);
        row.response = dot(row.axis, half_of<F, Pinned>(row.effect, kind.freedom));
        row.mass = mass_of(row.response, row.response, turns ? noise_about : noise_along);
        if (locks) {
            eliminate<F, Pinned>(row, joints.detail.response);
        }
    }
}

template <class F>
inline void aim_drive(JointDrive<F>& drive, const Matrix3<F>& axes, const Symmetric3<F>& response,
                      F noise) {
    drive.response = factored(response, noise);
    drive.velocity = axes * drive.velocity_in_frame;
}

template <class F, bool Pinned>
[[gnu::flatten, gnu::noinline]] void aim(const SolverData& data, const Joints<F, Pinned>& joints) {
    const JointLayout& layout = joints.layout;
    JointCore<F>& core = joints.core;
    JointDetail<F>& detail = joints.detail;
    const Stance<F> stance = place_arms(data, core);
    // Frame A's axes turn with A, so what acts along them acts on A where B's anchor is.
    if (!Pinned && layout.rows[0].measure != Measure::distance) {
        core.a.arm += stance.gap;
    }
    Response<F>& response = detail.response = response_of(core);
    const F noise_along = linear_noise(core, response);
    const F noise_about = trace(response.angular) * F(response_noise);
    if constexpr (Pinned) {
        aim_point(data, core, response, stance.gap);
        response.angular = about_point(response, core.point);
    }

    const Quaternion<F> frame_a = stance.rotation_a * detail.frame_a;
    const Quaternion<F> frame_b = stance.rotation_b * detail.frame_b;
    const Measures<F> measures(frame_a, frame_b, stance.gap, layout.swings);
    aim_rows(joints, measures, noise_along, noise_about);
    if (!Pinned && (layout.linear.spring || layout.linear.motor)) {
        aim_drive(detail.linear, measures.axes(), response.linear, noise_along);
        detail.linear.error = stance.gap;
    }
    if (layout.angular.spring || layout.angular.motor) {
        aim_drive(detail.angular, measures.axes(), response.angular, noise_about);
    }
    if (layout.angular.spring) {
        detail.angular.error = rotation_vector(frame_b * conjugate(frame_a * detail.target));
    }
    detail.total = total_impulse(joints);
}

}  // namespace isostep::kernel
