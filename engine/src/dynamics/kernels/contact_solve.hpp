// The passes over the contacts: sequential impulses with soft constraints and relaxation, as in
// Erin Catto's Soft Step. contact_bundle.hpp explains the terms.
#pragma once

#include "dynamics/kernels/point_step.hpp"
#include "tuning.hpp"

namespace isostep::kernel {

/// Applies an impulse at the centre to B, and its opposite to A.
template <class F>
inline void apply(const SolverData& data, const ContactBundle<F>& bundle, const BodyPair<F>& before,
                  const LaneMotion<F>& impulse) {
    const BundleSide<F>& a = bundle.a;
    const BundleSide<F>& b = bundle.b;
    const Vector3<F> spin_a = a.inverse_inertia * (cross(a.arm, impulse.linear) + impulse.angular);
    const Vector3<F> spin_b = b.inverse_inertia * (cross(b.arm, impulse.linear) + impulse.angular);
    store_motion(
        data.velocities, [&](unsigned lane) { return a.write[lane]; },
        LaneMotion<F>{before.a.linear - scaled(impulse.linear, a.mobility),
                      before.a.angular - spin_a});
    store_motion(
        data.velocities, [&](unsigned lane) { return b.write[lane]; },
        LaneMotion<F>{before.b.linear + scaled(impulse.linear, b.mobility),
                      before.b.angular + spin_b});
}

template <class F>
inline LaneMotion<F> in_world(const ContactBundle<F>& bundle, const Vector3<F>& pressing) {
    return {bundle.normal * pressing.x,
            bundle.tangent1 * pressing.y + bundle.tangent2 * pressing.z};
}

template <class F>
inline LaneMotion<F> in_world(const ContactBundle<F>& bundle, const Vector3<F>& pressing,
                              const Vector3<F>& rubbing) {
    const LaneMotion<F> pressed = in_world(bundle, pressing);
    return {pressed.linear + (bundle.tangent1 * rubbing.x + bundle.tangent2 * rubbing.y),
            pressed.angular + bundle.normal * rubbing.z};
}

template <class F>
struct DiscImpulse {
    F first;
    F second;
};

/// The impulse that stops a motion in two directions, or else the one at `limit` that opposes it.
template <class F>
inline DiscImpulse<F> solve_disc(const DiscMass<F>& mass, const DiscImpulse<F>& held, F speed1,
                                 F speed2, F limit) {
    const F grip1 = held.first - (mass.grip_11 * speed1 + mass.grip_12 * speed2);
    const F grip2 = held.second - (mass.grip_12 * speed1 + mass.grip_22 * speed2);
    const MaskOf<F> grips = grip1 * grip1 + grip2 * grip2 < limit * limit;
    const F slide1 = held.first - mass.slide * speed1;
    const F slide2 = held.second - mass.slide * speed2;
    const F slide = sqrt(slide1 * slide1 + slide2 * slide2);
    const F scale = select(slide > limit, limit / slide, F(1.0F));
    return {select(grips, grip1, slide1 * scale), select(grips, grip2, slide2 * scale)};
}

/// `pressed` with `rolling` added, in the lanes that resist rolling.
template <class F>
inline Vector3<F> with_rolling(const ContactBundle<F>& bundle, const Vector3<F>& pressed,
                               const Vector3<F>& rolling) {
    return select(bundle.rolling_resistance > F(0.0F), pressed + rolling, pressed);
}

/// Adds to `pressed` the change of the impulse against rolling. `pressing` is from before it.
template <class F>
inline Vector3<F> resist_rolling(ContactBundle<F>& bundle, const Vector3<F>& pressing,
                                 const Vector3<F>& pressed) {
    F load(0.0F);
    for (unsigned i = 0; i < bundle.point_count; ++i) {
        load = load + bundle.points[i].impulse;
    }
    const Vector3<F> now = pressing + bundle.response * pressed;
    const Vector3<F> held = bundle.rolling_impulse;
    const DiscImpulse<F> next = solve_disc(bundle.rolling_mass, {held.y, held.z}, now.y, now.z,
                                           bundle.rolling_resistance * load);
    bundle.rolling_impulse = {F(0.0F), next.first, next.second};
    return with_rolling(bundle, pressed, bundle.rolling_impulse - held);
}

/// Coulomb friction: a disc along the tangents, and a twist that each point resists by its lever.
/// Returns the change of the impulse.
template <class F>
inline Vector3<F> solve_friction(ContactBundle<F>& bundle, Vector3<F> rubbing) {
    F load(0.0F);
    F twist_load(0.0F);
    for (unsigned i = 0; i < bundle.point_count; ++i) {
        load = load + bundle.points[i].impulse;
        twist_load = twist_load + bundle.points[i].impulse * bundle.points[i].lever;
    }
    if (bundle.conveys) {
        rubbing -= bundle.conveyed;
    }
    const Vector3<F> held = bundle.friction_impulse;
    const DiscImpulse<F> along = solve_disc(bundle.friction_mass, {held.x, held.y}, rubbing.x,
                                            rubbing.y, bundle.friction * load);

    const F spin = rubbing.z + (bundle.twist_response1 * (along.first - held.x) +
                                bundle.twist_response2 * (along.second - held.y));
    F twist_limit = bundle.friction * twist_load;
    if (bundle.rolls) {
        twist_limit = select(bundle.rolling_resistance > F(0.0F),
                             twist_limit + bundle.rolling_resistance * load, twist_limit);
    }
    const F twist = clamp(held.z - bundle.twist_mass * spin, -twist_limit, twist_limit);

    bundle.friction_impulse = {along.first, along.second, twist};
    return bundle.friction_impulse - held;
}

/// `relative` is the motion of `before`, and `pressed` the change of the points' impulses.
template <class F>
inline void apply_with_friction(const SolverData& data, ContactBundle<F>& bundle,
                                const BodyPair<F>& before, const LaneMotion<F>& relative,
                                const Vector3<F>& pressed) {
    const Vector3<F> rubbed =
        solve_friction(bundle, rubbing_of(relative, bundle) + bundle.coupling * pressed);
    apply(data, bundle, before, in_world(bundle, pressed, rubbed));
}

/// Keeps the impulses for the next tick's warm start.
template <class F>
inline void store_impulses(const ContactBundle<F>& bundle) {
    const auto finite = [](const Quad<F>& q) {
        const MaskOf<F> ok = (abs(q.x) + abs(q.y)) + (abs(q.z) + abs(q.w)) < F(1e30F);
        return quad(select(ok, xyz(q), Vector3<F>{}), select(ok, q.w, F(0.0F)));
    };
    const auto pressing = [&](unsigned i) {
        return i < bundle.point_count ? bundle.points[i].impulse : F(0.0F);
    };
    const Vector3<F>& rubbing = bundle.friction_impulse;
    F::scatter([&](unsigned lane) { return &bundle.contacts[lane]->impulses; },
               finite({pressing(0), pressing(1), pressing(2), pressing(3)}));
    F::scatter([&](unsigned lane) { return &bundle.contacts[lane]->friction_impulse; },
               finite(quad(bundle.tangent1 * rubbing.x + bundle.tangent2 * rubbing.y, rubbing.z)));
    if (bundle.rolls) {
        const auto address = [&](unsigned lane) { return &bundle.contacts[lane]->rolling_impulse; };
        const Quad<F> rolling =
            finite(quad(in_world(bundle, bundle.rolling_impulse).angular, F(0.0F)));
        const Quad<F> before = F::gather(address);
        F::scatter(address, quad(select(before.w > F(0.0F), xyz(rolling), xyz(before)), before.w));
    }
}

/// Applies the impulses of the tick before. Later sub-steps are warm started by `accelerate`.
template <class F>
[[gnu::flatten]] void warm_start(const SolverData& data, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
        const ContactBundle<F>& bundle = static_cast<const ContactBundle<F>*>(data.bundles)[index];
        fetch_ahead(data, bundle);
        Vector3<F> total{};
        for (unsigned i = 0; i < bundle.point_count; ++i) {
            total += from_point(bundle.points[i].impulse, bundle.points[i]);
        }
        if (bundle.rolls) {
            total = with_rolling(bundle, total, bundle.rolling_impulse);
        }
        apply(data, bundle, load_pair(data.velocities, bundle),
              in_world(bundle, total, bundle.friction_impulse));
    }
}

/// Before the bodies move: an overlap is a spring, and a gap may close but not be passed. Friction
/// acts here too, or what the springs push sideways would slip, and a heap would flow.
template <class F>
[[gnu::flatten]] void push(const SolverData& data, std::uint32_t begin, std::uint32_t end) {
    const F zero(0.0F);
    for (std::uint32_t index = begin; index < end; ++index) {
        ContactBundle<F>& bundle = static_cast<ContactBundle<F>*>(data.bundles)[index];
        const BodyPair<F> before = load_pair(data.velocities, bundle);
        const LaneMotion<F> relative = relative_motion(before, bundle);
        const Vector3<F> pressing = pressing_of(relative, bundle);
        fetch_ahead(data, bundle);

        const auto soft = [&](float Softness::* factor) {
            return select(bundle.both_yield, F(data.between_dynamic.*factor),
                          F(data.anchored.*factor));
        };
        const F bias_rate = soft(&Softness::bias_rate);
        const F mass_scale = soft(&Softness::mass_scale);
        const F inverse_scale = soft(&Softness::inverse_mass_scale);

        PointStep<F> step(bundle, bundle.points);
        for (unsigned i = 0; i < bundle.point_count; ++i) {
            const BundlePoint<F>& point = bundle.points[i];
            const MaskOf<F> apart = point.gap > zero;
            const F bias =
                select(apart, point.gap * F(data.substeps_per_s),
                       max(point.gap * bias_rate, F(-tuning::max_push_m_s * data.metre)));
            step.propose_soft(i, at_point(pressing, point) + bias,
                              select(apart, F(1.0F), mass_scale),
                              select(apart, F(1.0F), inverse_scale));
        }
        apply_with_friction(data, bundle, before, relative, step.take());
    }
}

/// After the bodies have moved: measures the gaps anew, takes out the speed that the springs gave,
/// and applies friction and rolling resistance.
template <class F, bool Store>
[[gnu::flatten]] void relax(const SolverData& data, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
        ContactBundle<F>& bundle = static_cast<ContactBundle<F>*>(data.bundles)[index];
        const Vector3<F> opened =
            pressing_of(relative_motion(load_pair(data.shifts, bundle), bundle), bundle);
        const BodyPair<F> before = load_pair(data.velocities, bundle);
        const LaneMotion<F> relative = relative_motion(before, bundle);
        const Vector3<F> pressing = pressing_of(relative, bundle);
        fetch_ahead(data, bundle);

        PointStep<F> step(bundle, bundle.points);
        for (unsigned i = 0; i < bundle.point_count; ++i) {
            BundlePoint<F>& point = bundle.points[i];
            point.gap = point.expected_gap + at_point(opened, point);
            const F bias = max(point.gap, F(0.0F)) * F(data.substeps_per_s);
            step.propose(i, at_point(pressing, point) + bias);
        }
        Vector3<F> pressed = step.take();
        if (bundle.rolls) {
            pressed = resist_rolling(bundle, pressing, pressed);
        }
        apply_with_friction(data, bundle, before, relative, pressed);
        for (unsigned i = 0; bundle.bounces && i < bundle.point_count; ++i) {
            const F gap = select(bundle.points[i].impulse > F(0.0F), F(0.0F), bundle.points[i].gap);
            bundle.least_gaps[i] = min(gap, bundle.least_gaps[i]);
        }
        if constexpr (Store) {
            store_impulses(bundle);
        }
    }
}

/// Newton's restitution, once at the end of the step, for the points that came in fast and met. Its
/// impulses are not kept for warm starting.
template <class F>
[[gnu::flatten]] void bounce(const SolverData& data, std::uint32_t begin, std::uint32_t end) {
    const F zero(0.0F);
    for (std::uint32_t index = begin; index < end; ++index) {
        const ContactBundle<F>& bundle = static_cast<const ContactBundle<F>*>(data.bundles)[index];
        if (!bundle.bounces) {
            continue;
        }
        BundlePoint<F> points[max_manifold_points];
        F targets[max_manifold_points];
        for (unsigned i = 0; i < bundle.point_count; ++i) {
            const BundlePoint<F>& point = bundle.points[i];
            const F approach = -at_point(bundle.first_pressing, point);

            const MaskOf<F> hit = (bundle.restitution > zero) &
                                  (approach > F(tuning::bounce_threshold_m_s * data.metre)) &
                                  (bundle.least_gaps[i] < F(tuning::bounce_gap_m * data.metre));
            points[i] = point;
            points[i].mass = select(hit, point.mass, zero);
            points[i].impulse = zero;
            targets[i] = approach * bundle.restitution;
        }
        const BodyPair<F> before = load_pair(data.velocities, bundle);
        const Vector3<F> pressing = pressing_of(relative_motion(before, bundle), bundle);
        Vector3<F> total{};
        for (unsigned iteration = 0; iteration < tuning::bounce_iterations; ++iteration) {
            const Vector3<F> now = pressing + bundle.response * total;
            PointStep<F> step(bundle, points);
            for (unsigned i = 0; i < bundle.point_count; ++i) {
                step.propose(i, at_point(now, points[i]) - targets[i]);
            }
            total += step.take();
        }
        // A lane that does not bounce adds zero, and `accelerate` has left no velocity at -0.
        apply(data, bundle, before, in_world(bundle, total));
    }
}

}  // namespace isostep::kernel
