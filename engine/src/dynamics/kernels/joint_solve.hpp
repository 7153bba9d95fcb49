// The passes over the joints. joint_bundle.hpp explains the terms.
//
// `accelerate` warm starts a body by repeating what the constraints did to it in the sub-step
// before. A joint's arms and axes have turned since, so it leaves the difference that this makes in
// the body's `carried` velocity. It leaves the first sub-step's whole warm start there too, and so
// needs no pass for that.
#pragma once

#include "dynamics/kernels/joint_aim.hpp"
#include "dynamics/kernels/joint_parts.hpp"
#include "dynamics/kernels/joint_transfer.hpp"

namespace isostep::kernel {

/// An impulse on B, and its moments about the two centres of mass. A takes the opposite.
template <class F>
struct Kick {
    Vector3<F> linear;
    Vector3<F> about_a;
    Vector3<F> about_b;
};

template <class F>
inline Kick<F> kick_of(const JointCore<F>& core, const Vector3<F>& impulse) {
    return {impulse, cross(core.a.arm, impulse), cross(core.b.arm, impulse)};
}

template <class F>
inline Kick<F> kick_of(const JointCore<F>& core, const LaneMotion<F>& impulse) {
    const Kick<F> kick = kick_of(core, impulse.linear);
    return {kick.linear, kick.about_a + impulse.angular, kick.about_b + impulse.angular};
}

template <class F>
inline void give(Motion* motions, const JointCore<F>& core, const BodyPair<F>& before,
                 const Kick<F>& kick) {
    store_motion(
        motions, [&](unsigned lane) { return core.a.write[lane]; },
        LaneMotion<F>{before.a.linear - scaled(kick.linear, core.a.mobility),
                      before.a.angular - core.a.inverse_inertia * kick.about_a});
    store_motion(
        motions, [&](unsigned lane) { return core.b.write[lane]; },
        LaneMotion<F>{before.b.linear + scaled(kick.linear, core.b.mobility),
                      before.b.angular + core.b.inverse_inertia * kick.about_b});
}

template <class F>
inline void carry(const SolverData& data, const JointCore<F>& core, const Kick<F>& kick) {
    give(data.carried, core, load_pair(data.carried, core), kick);
}

/// A bare point's impulse keeps its direction, so only its moment changes.
template <class F>
inline void carry_moment(const SolverData& data, const JointSide<F>& side,
                         const Vector3<F>& moment) {
    const Quad<F> spin = F::gather([&](unsigned l) { return data.carried[side.read[l]].angular; });
    F::scatter([&](unsigned l) { return data.carried[side.write[l]].angular; },
               quad(xyz(spin) + side.inverse_inertia * moment, F(0.0F)));
}

template <class F, bool Push>
inline void solve(const SolverData& data, JointCore<F>& core) {
    const BodyPair<F> before = load_pair(data.velocities, core);
    const Vector3<F> impulse = point_impulse<F, Push>(core, relative_motion(before, core).linear);
    give(data.velocities, core, before, kick_of(core, impulse - core.point_impulse));
    core.point_impulse = impulse;
}

template <class F>
inline LaneMotion<F> load_of(const SolverData& data, const LaneMotion<F>& impulse) {
    const F rate(data.substeps_per_s);
    return {impulse.linear * rate, impulse.angular * rate};
}

/// Picks by whether a joint that can break has held so far.
template <class F>
inline LaneMotion<F> if_whole(const JointDetail<F>& detail, const LaneMotion<F>& whole,
                              const LaneMotion<F>& broken) {
    const MaskOf<F> holds = (length_squared(detail.borne.linear) < detail.breaking_force) &
                            (length_squared(detail.borne.angular) < detail.breaking_torque);
    return {select(holds, whole.linear, broken.linear),
            select(holds, whole.angular, broken.angular)};
}

/// A joint lets go in the sub-step that overloads it, and gives that sub-step's impulse back. Else
/// the weakest would stop any blow before it broke. That load stays until it is stored.
template <class F, bool Push, bool Pinned>
inline void solve(const SolverData& data, const Joints<F, Pinned>& joints) {
    const BodyPair<F> before = load_pair(data.velocities, joints.core);
    PartSolver<F, Pinned, Push>(data, joints, relative_motion(before, joints.core)).solve();
    LaneMotion<F> total = total_impulse(joints);
    if (joints.layout.breaks) {
        if constexpr (!Push) {
            joints.detail.borne =
                if_whole(joints.detail, load_of(data, total), joints.detail.borne);
        }
        total = if_whole(joints.detail, total, {});
    }
    LaneMotion<F>& given = joints.detail.total;
    give(data.velocities, joints.core, before,
         kick_of(joints.core,
                 LaneMotion<F>{total.linear - given.linear, total.angular - given.angular}));
    given = total;
}

template <class F>
struct PrepareJoints {
    const SolverData& data;
    const JointLane* lanes;

    void operator()(JointCore<F>& core) const {
        aim(data, core);
        carry(data, core, kick_of(core, core.point_impulse));
    }

    template <bool Pinned>
    void operator()(const Joints<F, Pinned>& joints) const {
        load_detail(lanes, joints.layout, joints.core, joints.detail);
        aim(data, joints);
        carry(data, joints.core, kick_of(joints.core, joints.detail.total));
    }
};

template <class F>
struct RelaxJoints {
    const SolverData& data;
    /// The last sub-step stores its impulses, where the others carry them on.
    bool last;

    void operator()(JointCore<F>& core) const {
        const Vector3<F> arm_a = core.a.arm;
        const Vector3<F> arm_b = core.b.arm;
        aim(data, core);
        if (!last) {
            carry_moment(data, core.a, cross(arm_a - core.a.arm, core.point_impulse));
            carry_moment(data, core.b, cross(core.b.arm - arm_b, core.point_impulse));
        }
        solve<F, false>(data, core);
        if (last) {
            store_load(data, core);
        }
    }

    template <bool Pinned>
    void operator()(const Joints<F, Pinned>& joints) const {
        const Kick<F> given = kick_of(joints.core, joints.detail.total);
        aim(data, joints);
        if (joints.layout.breaks) {
            joints.detail.total = if_whole(joints.detail, joints.detail.total, {});
        }
        if (!last) {
            const Kick<F> turned = kick_of(joints.core, joints.detail.total);
            carry(data, joints.core,
                  Kick<F>{turned.linear - given.linear, turned.about_a - given.about_a,
                          turned.about_b - given.about_b});
        }
        solve<F, false>(data, joints);
        if (last && !joints.layout.breaks) {
            joints.detail.borne = load_of(data, joints.detail.total);
        }
        if (last) {
            store_load(joints.layout, joints.core, joints.detail);
        }
    }
};

/// Calls `pass` with the bundle as its form has it.
template <class F, class JointPass>
inline void with_bundle(const SolverData& data, std::uint32_t index, const JointPass& pass) {
    const JointLayout& layout = *data.joint_bundles[index].layout;
    JointCore<F>& core = static_cast<JointCore<F>*>(data.joint_cores)[index];
    fetch_ahead(data, core, sizeof(core));
    if (layout.form == JointForm::point) {
        pass(core);
        return;
    }
    JointDetail<F>& detail =
        static_cast<JointDetail<F>*>(data.joint_details)[data.joint_bundles[index].detail];
    if (layout.form == JointForm::pinned) {
        pass(Joints<F, true>{layout, core, detail});
    } else {
        pass(Joints<F, false>{layout, core, detail});
    }
}

template <class F>
[[gnu::flatten]] void prepare_joints(const SolverData& data, std::uint32_t index,
                                     const JointLane* lanes) {
    load_core(data, lanes, static_cast<JointCore<F>*>(data.joint_cores)[index]);
    with_bundle<F>(data, index, PrepareJoints<F>{data, lanes});
}

/// Before the bodies move: what is rigid is a stiff spring.
template <class F>
[[gnu::flatten]] void push_joints(const SolverData& data, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) {
        with_bundle<F>(data, index, [&](auto&& joints) { solve<F, true>(data, joints); });
    }
}

/// After the bodies have moved: turns the joints with them, and takes out the speed that the stiff
/// springs gave.
template <class F>
[[gnu::flatten]] void relax_joints(const SolverData& data, std::uint32_t begin, std::uint32_t end,
                                   bool last) {
    for (std::uint32_t index = begin; index < end; ++index) {
        with_bundle<F>(data, index, RelaxJoints<F>{data, last});
    }
}

}  // namespace isostep::kernel
