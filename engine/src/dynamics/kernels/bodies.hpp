// Integrates a block of bodies through the sub-steps, by semi-implicit Euler.
#pragma once

#include "dynamics/kernels/lane_motion.hpp"
#include "dynamics/locks.hpp"
#include "tuning.hpp"

namespace isostep::kernel {

template <class F>
struct BodyBlock {
    Quaternion<F> rotation;
    /// What gravity and the applied loads add to the velocity in one sub-step.
    LaneMotion<F> kick;
    /// What damping leaves of the velocity after one sub-step.
    F linear_keep;
    F angular_keep;
    F max_speed;
    F max_spin;
    /// The velocity in the present sub-step before any contact acted.
    LaneMotion<F> unconstrained;
    /// In the body's axes, scaled to a trace of 1.
    Symmetric3<F> inertia;
    /// Dynamic, free to turn, and not alike about all axes.
    MaskOf<F> tumbles;
};

template <class F>
inline auto block_indices(std::uint32_t block) {
    return [first = block * F::width](unsigned lane) { return first + lane; };
}

template <class F>
inline LaneMotion<F> load_lead(const BodyLane* lanes) {
    return {xyz(F::gather([&](unsigned l) { return &lanes[l].lead->move; })),
            xyz(F::gather([&](unsigned l) { return &lanes[l].lead->turn; }))};
}

template <class F>
inline LaneMotion<F> capped(const LaneMotion<F>& velocity, const BodyBlock<F>& block) {
    return {capped(velocity.linear, block.max_speed), capped(velocity.angular, block.max_spin)};
}

/// The change of the angular velocity `w` that a free body makes in the time `h`, in its own axes.
///
/// Euler's equations are I w' = -w x I w. Kahan's method takes the product at (w0 w1 + w1 w0) / 2,
/// which is linear in the change d: (I + h/2 ([w]x I - [I w]x)) d = -h w x I w. Unlike the explicit
/// and implicit Euler methods, it neither gains nor loses energy or momentum over time.
template <class F>
inline Vector3<F> gyroscopic_change(const Symmetric3<F>& inertia, const Vector3<F>& w, F h) {
    const F zero(0.0F);
    const Vector3<F> half_turn = w * (h * F(0.5F));
    const Vector3<F> m = inertia * half_turn;
    const auto column = [&](const Vector3<F>& of_inertia, const Vector3<F>& of_m_cross) {
        return of_inertia + cross(half_turn, of_inertia) - of_m_cross;
    };
    const Vector3<F> x = column({inertia.xx, inertia.xy, inertia.xz}, {zero, m.z, -m.y});
    const Vector3<F> y = column({inertia.xy, inertia.yy, inertia.yz}, {-m.z, zero, m.x});
    const Vector3<F> z = column({inertia.xz, inertia.yz, inertia.zz}, {m.y, -m.x, zero});
    const Vector3<F> target = cross(m + m, w);
    // Cramer's rule.
    const Vector3<F> yz = cross(y, z);
    return Vector3<F>{dot(target, yz), dot(target, cross(z, x)), dot(target, cross(x, y))} *
           inverse_or_zero(dot(x, yz));
}

/// Turns by the rotation vector `turn`. The factor is tan(a/2)/a to the fourth order.
template <class F>
inline Quaternion<F> turned(const Quaternion<F>& rotation, const Vector3<F>& turn) {
    const F square = length_squared(turn);
    const Vector3<F> v = turn * (F(0.5F) + square * (F(1.0F / 24) + square * F(1.0F / 240)));
    // The first scaling keeps the second from overflowing for a kinematic body's wildest spin.
    const F scale = F(1.0F) / (F(1.0F) + abs(v.x) + abs(v.y) + abs(v.z));
    return normalized(Quaternion<F>{v.x * scale, v.y * scale, v.z * scale, scale} * rotation);
}

/// 1 on each axis that a body is free on, and 0 on each that it is locked on. Only a dynamic body
/// has locks.
template <class F>
inline LaneMotion<F> load_freedom(const BodyLane* lanes) {
    const auto bits = [&](unsigned l) {
        return lanes[l].body->type == BodyType::dynamic ? unsigned{lanes[l].body->locks} : 0U;
    };
    return {xyz(F::gather([&](unsigned l) { return freedoms[bits(l) % 8]; })),
            xyz(F::gather([&](unsigned l) { return freedoms[bits(l) / 8]; }))};
}

template <class F>
inline void store_masses(const SolverData& data, std::uint32_t block, const Quad<F>& center,
                         const Symmetric3<F>& inverse, const Vector3<F>& mobility) {
    const F zero(0.0F);
    const auto mass = [&](unsigned l) { return &data.masses[block_indices<F>(block)(l)]; };
    F::scatter([&](unsigned l) { return mass(l)->center; }, center);
    F::scatter([&](unsigned l) { return mass(l)->inverse_inertia; },
               Quad<F>{inverse.xx, inverse.yy, inverse.zz, inverse.xy});
    F::scatter([&](unsigned l) { return mass(l)->inverse_inertia + 4; },
               Quad<F>{inverse.xz, inverse.yz, zero, zero});
    F::scatter([&](unsigned l) { return mass(l)->mobility; }, quad(mobility, zero));
}

template <class F>
inline void store_rotations(const SolverData& data, std::uint32_t block, const Quaternion<F>& q) {
    F::scatter([&](unsigned l) { return data.poses[block_indices<F>(block)(l)].rotation; },
               Quad<F>{q.x, q.y, q.z, q.w});
}

template <class F>
[[gnu::flatten]] void prepare_bodies(const SolverData& data, std::uint32_t index,
                                     const BodyLane* lanes) {
    BodyBlock<F>& block = static_cast<BodyBlock<F>*>(data.blocks)[index];
    const auto indices = block_indices<F>(index);
    const F zero(0.0F);
    const F one(1.0F);
    const F h(data.substep_s);

    const Quad<F> linear = F::gather([&](unsigned l) { return &lanes[l].body->linear_velocity; });
    const Quad<F> angular = F::gather([&](unsigned l) { return &lanes[l].body->angular_velocity; });
    const Quad<F> force = F::gather([&](unsigned l) { return &lanes[l].body->force; });
    const Quad<F> torque = F::gather([&](unsigned l) { return &lanes[l].body->torque; });
    const Quad<F> center = F::gather([&](unsigned l) { return &lanes[l].body->center_of_mass; });
    const Quad<F> inverse_head =
        F::gather([&](unsigned l) { return &lanes[l].body->inverse_inertia; });
    const Quad<F> inverse_tail =
        F::gather([&](unsigned l) { return &lanes[l].body->inverse_inertia.xz; });
    const Symmetric3<F> inertia =
        as_tensor(F::gather([&](unsigned l) { return &lanes[l].body->inertia; }),
                  F::gather([&](unsigned l) { return &lanes[l].body->inertia.xz; }));
    const F spins_freely =
        F::gather([&](unsigned l) { return &lanes[l].body->inverse_inertia.yz; }).w;
    block.rotation = as_rotation(F::gather([&](unsigned l) { return &lanes[l].body->rotation; }));

    const F inverse_mass = inverse_tail.z;
    const MaskOf<F> dynamic = inverse_mass > zero;
    const Matrix3<F> axes =
        to_matrix(as_rotation(F::gather([&](unsigned l) { return &lanes[l].lead->rotation; })));
    const LaneMotion<F> freedom = load_freedom<F>(lanes);
    const F turns_freely = freedom.angular.x * freedom.angular.y * freedom.angular.z;
    Symmetric3<F> inverse = rotated(as_tensor(inverse_head, inverse_tail), axes);
    if (any(turns_freely < one)) {
        inverse = held(inverse, freedom.angular);
    }
    store_masses(data, index, quad(axes * xyz(center), inverse_mass), inverse,
                 freedom.linear * inverse_mass);

    const F no_limit(static_cast<float>(2 * limits::max_velocity));
    const Vector3<F> gravity{F(data.gravity.x), F(data.gravity.y), F(data.gravity.z)};
    const F gravity_scale = select(dynamic, force.w, zero);
    const Vector3<F> pull = gravity * gravity_scale + xyz(force) * inverse_mass;
    block.kick = {scaled(clamped(pull * h, no_limit), freedom.linear),
                  clamped(inverse * xyz(torque) * h, no_limit)};
    block.linear_keep = select(dynamic, one / (one + h * linear.w), one);
    block.angular_keep = select(dynamic, one / (one + h * angular.w), one);
    block.max_speed = select(dynamic, F(tuning::max_speed_m_s * data.metre), no_limit);
    const F turn_time = select(spins_freely > zero, h, F(data.tick_s));
    block.max_spin = select(dynamic, F(tuning::max_turn_rad) / turn_time, no_limit);

    block.inertia = inertia * inverse_or_zero(inertia.xx + inertia.yy + inertia.zz);
    const F unevenness = abs(inertia.xx - inertia.yy) + abs(inertia.yy - inertia.zz) +
                         abs(inertia.xy) + abs(inertia.xz) + abs(inertia.yz);
    block.tumbles = dynamic & (unevenness * turns_freely > zero);

    block.unconstrained = {scaled(xyz(linear), freedom.linear),
                           scaled(xyz(angular), freedom.angular)};
    store_motion(data.velocities, indices, block.unconstrained);
    const LaneMotion<F> lead = load_lead<F>(lanes);
    store_motion(data.shifts, indices, LaneMotion<F>{-lead.linear, -lead.angular});
    if (data.poses != nullptr) {
        store_rotations(data, index, block.rotation);
        F::scatter([&](unsigned l) { return data.poses[indices(l)].center; }, center);
        store_motion(data.carried, indices, LaneMotion<F>{});
    }
}

/// Starts a sub-step: applies the loads, and then the warm start.
///
/// A warm start applies each contact's impulse of the sub-step before. The contacts' directions are
/// fixed for the step, so for one body these add up to exactly what contacts did to its velocity in
/// that sub-step. Adding that again spares a pass over all contacts in every sub-step but the
/// first. Joints turn, and leave what that changes in `carried`.
template <class F>
[[gnu::flatten]] void accelerate(const SolverData& data, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
        BodyBlock<F>& block = static_cast<BodyBlock<F>*>(data.blocks)[index];
        const LaneMotion<F> now = load_motion<F>(data.velocities, block_indices<F>(index));
        const LaneMotion<F> warm{now.linear - block.unconstrained.linear,
                                 now.angular - block.unconstrained.angular};

        LaneMotion<F> next{now.linear * block.linear_keep + block.kick.linear,
                           now.angular * block.angular_keep + block.kick.angular};
        next = capped(next, block);
        if (any(block.tumbles)) {
            const Vector3<F> change = gyroscopic_change(
                block.inertia, unrotate(block.rotation, next.angular), F(data.substep_s));
            next.angular =
                select(block.tumbles, next.angular + rotate(block.rotation, change), next.angular);
        }
        block.unconstrained = next;
        next = {next.linear + warm.linear, next.angular + warm.angular};
        if (data.carried != nullptr) {
            // A body with no joint adds 0 to sums that cannot be -0.
            const LaneMotion<F> carried = load_motion<F>(data.carried, block_indices<F>(index));
            next = {next.linear + carried.linear, next.angular + carried.angular};
            store_motion(data.carried, block_indices<F>(index), LaneMotion<F>{});
        }
        store_motion(data.velocities, block_indices<F>(index), next);
    }
}

template <class F>
[[gnu::flatten]] void move(const SolverData& data, std::uint32_t begin, std::uint32_t end) {
    const F h(data.substep_s);
    for (std::uint32_t index = begin; index < end; ++index) {
        BodyBlock<F>& block = static_cast<BodyBlock<F>*>(data.blocks)[index];
        const auto indices = block_indices<F>(index);
        const LaneMotion<F> velocity = capped(load_motion<F>(data.velocities, indices), block);
        const LaneMotion<F> shift = load_motion<F>(data.shifts, indices);
        const Vector3<F> turn = velocity.angular * h;
        block.rotation = turned(block.rotation, turn);
        if (data.poses != nullptr) {
            store_rotations(data, index, block.rotation);
        }
        store_motion(data.shifts, indices,
                     LaneMotion<F>{shift.linear + velocity.linear * h, shift.angular + turn});
    }
}

template <class F>
[[gnu::flatten]] void finish_bodies(const SolverData& data, std::uint32_t index,
                                    const BodyLane* lanes) {
    const BodyBlock<F>& block = static_cast<const BodyBlock<F>*>(data.blocks)[index];
    const auto indices = block_indices<F>(index);
    const LaneMotion<F> velocity = capped(load_motion<F>(data.velocities, indices), block);
    const LaneMotion<F> lead = load_lead<F>(lanes);
    const LaneMotion<F> beyond = load_motion<F>(data.shifts, indices);
    const LaneMotion<F> shift{lead.linear + beyond.linear, lead.angular + beyond.angular};
    const Quad<F> center = F::gather([&](unsigned l) { return &lanes[l].body->center_of_mass; });
    const Vector3<F> old_center = rotate(
        as_rotation(F::gather([&](unsigned l) { return &lanes[l].body->rotation; })), xyz(center));
    const Quad<F> tail = F::gather([&](unsigned l) { return &lanes[l].body->inverse_inertia.xz; });
    const F sleep_speed = F::gather([&](unsigned l) { return &lanes[l].body->torque; }).w;

    // Relaxing takes the speed out of a body that is being pushed from an overlap, so the distance
    // that it went counts too. A kinematic body must keep its speed, however low.
    const F reach = tail.w;
    const F speed = length(velocity.linear) + length(velocity.angular) * reach;
    const F distance = length(shift.linear) + length(shift.angular) * reach;
    const F threshold = select(tail.z > F(0.0F), sleep_speed, F(0.0F));
    const MaskOf<F> moving = max(speed, distance * F(0.5F / data.tick_s)) > threshold;
    const F sleep_time = min(center.w + F(data.tick_s), F(tuning::time_to_sleep_s));

    const auto replace_xyz = [&](Vec3 BodyRecord::* member, const Vector3<F>& value) {
        const auto address = [&](unsigned l) { return &(lanes[l].body->*member); };
        F::scatter(address, quad(value, F::gather(address).w));
    };
    replace_xyz(&BodyRecord::linear_velocity, velocity.linear);
    replace_xyz(&BodyRecord::angular_velocity, velocity.angular);
    replace_xyz(&BodyRecord::force, {});
    replace_xyz(&BodyRecord::torque, {});
    F::scatter([&](unsigned l) { return &lanes[l].body->center_of_mass; },
               quad(xyz(center), select(moving, F(0.0F), sleep_time)));
    const Quaternion<F>& q = block.rotation;
    F::scatter([&](unsigned l) { return &lanes[l].body->rotation; }, Quad<F>{q.x, q.y, q.z, q.w});
    F::scatter([&](unsigned l) { return data.shifts[indices(l)].linear; },
               quad(shift.linear + (old_center - rotate(q, xyz(center))), F(0.0F)));
}

}  // namespace isostep::kernel
