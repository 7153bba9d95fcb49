// The impulse that each part of a joint should have, given the speed that it sees.
#pragma once

#include "dynamics/kernels/joint_bundle.hpp"
#include "tuning.hpp"

namespace isostep::kernel {

/// What a row is solved on. The last two are only for the pushing pass.
template <class F>
struct RowSpeeds {
    F now;
    /// How much of it comes from the earlier locks giving way: under the impulses that they had,
    /// and under what this pass has added.
    F given;
    F giving;
};

/// How what is rigid in a joint yields in the pushing pass.
template <class F>
struct Yield {
    F bias_rate;
    F mass_scale;
    /// It gives way by this share of the speed that its impulse makes.
    F give;
    F max_speed;
    F substeps_per_s;
};

/// The change of a row's impulse as a stiff spring. The bound is on the speed at which the error
/// really closes, so it does not weaken the row under a load.
template <class F>
inline F soft_change(const JointRow<F>& row, F error, F held, const RowSpeeds<F>& speeds,
                     const Yield<F>& yield) {
    const F pull = error * yield.bias_rate + (held * row.response * yield.give + speeds.given);
    return (speeds.now + speeds.giving + clamp(pull, -yield.max_speed, yield.max_speed)) *
           (row.mass * -yield.mass_scale);
}

template <class F, bool Push>
inline Vector3<F> point_impulse(const JointCore<F>& core, const Vector3<F>& velocity) {
    if constexpr (Push) {
        return (core.point_impulse - solved(core.point, velocity + core.pull)) * core.mass_scale;
    } else {
        return core.point_impulse - solved(core.point, velocity);
    }
}

template <class F, bool Push>
inline F lock_impulse(const JointRow<F>& row, const RowSpeeds<F>& speeds, const Yield<F>& yield) {
    if constexpr (Push) {
        return row.hold + soft_change(row, row.value - row.lower, row.hold, speeds, yield);
    } else {
        return row.hold - row.mass * speeds.now;
    }
}

/// Each bound is as a contact: a gap may close but not be passed, and an overlap is a spring. At
/// most one of the two can press.
template <class F, bool Push>
inline F limit_impulse(const JointRow<F>& row, const RowSpeeds<F>& speeds, const Yield<F>& yield) {
    const F zero(0.0F);
    const auto bound = [&](F gap, F held, const RowSpeeds<F>& opening) {
        F change = -row.mass * (opening.now + max(gap, zero) * yield.substeps_per_s);
        if constexpr (Push) {
            change = select(gap > zero, change, soft_change(row, gap, held, opening, yield));
        }
        return max(held + change, zero);
    };
    return bound(row.value - row.lower, row.hold, speeds) -
           bound(row.upper - row.value, -row.hold, {-speeds.now, -speeds.given, -speeds.giving});
}

template <class F>
inline F motor_impulse(const JointRow<F>& row, F speed) {
    return clamp(row.motor_impulse - row.mass * (speed - row.speed), -row.max_motor_impulse,
                 row.max_motor_impulse);
}

/// One that slips must push straight against its slip, so it then takes one mass for all
/// directions.
template <class F>
inline Vector3<F> motor_impulse(const JointDrive<F>& drive, const Symmetric3<F>& response,
                                const Vector3<F>& velocity) {
    const Vector3<F> slip = velocity - drive.velocity;
    const Vector3<F> gripping = drive.motor_impulse - solved(drive.response, slip);
    const Vector3<F> slipping = drive.motor_impulse - slip * inverse_or_zero(trace(response));
    const F bound = drive.max_motor_impulse;
    return select(length_squared(gripping) < bound * bound, gripping, capped(slipping, bound));
}

/// The impulse p of a spring obeys (1 + excess) p = -(stiffness x + drag v), where v is the speed
/// that it leaves.
template <class F>
struct SpringStep {
    /// Beside the damper, a share of the stretch that the sub-step will add. All of it is the
    /// implicit Euler method, which damps; none is the symplectic one, which keeps the energy. A
    /// spring takes next to none while the sub-steps can follow it.
    F drag;
    /// By how much it is stiffer than one pass can settle. A chain of such springs would shake
    /// itself apart, so it is weakened to that.
    F excess;
};

/// On several axes, `response` is their mean and `greatest` is no less than any one's.
template <class F>
inline SpringStep<F> step_of(const LaneSpring<F>& spring, F response, F greatest, F substep_s) {
    const F stretch = spring.stiffness * substep_s;
    const F squared_phase = stretch * response;
    const F share = squared_phase / (squared_phase + F(tuning::half_implicit_squared_phase));
    return {spring.damping + stretch * share,
            max(stretch * greatest * F(1 / tuning::max_spring_squared_phase) - F(1.0F), F(0.0F))};
}

/// With `by_mass`, the spring's numbers are for each unit of the mass that it moves.
template <class F>
inline F spring_impulse(const JointRow<F>& row, bool by_mass, F speed, F slack, F substep_s) {
    const LaneSpring<F>& spring = row.spring;
    const F one(1.0F);
    const F response = by_mass ? one : max(row.response, F(0.0F));
    const SpringStep<F> step = step_of(spring, response, response, substep_s);
    const F pull = (speed * step.drag + (row.value + slack - spring.target) * spring.stiffness) *
                   (by_mass ? row.mass : one);
    const F damped = step.drag * response;
    return clamp((row.spring_impulse * damped - pull) / (one + step.excess + damped),
                 -spring.max_impulse, spring.max_impulse);
}

template <class F>
inline Vector3<F> spring_impulse(const JointDrive<F>& drive, bool by_mass,
                                 const Symmetric3<F>& response, const Vector3<F>& velocity,
                                 const Vector3<F>& slack, F substep_s) {
    const LaneSpring<F>& spring = drive.spring;
    const F zero(0.0F);
    const F one(1.0F);
    const F size = by_mass ? one : max(trace(response), zero);
    const SpringStep<F> step = step_of(spring, size * F(1.0F / 3), size, substep_s);
    const Vector3<F> stretched = (drive.error + slack) * spring.stiffness;
    if (by_mass) {
        // A stiffness that follows a turning inertia does not keep energy, so this one is implicit.
        const F drag = spring.damping + spring.stiffness * substep_s;
        const Vector3<F> pull = solved(drive.response, velocity * drag + stretched);
        return capped((drive.spring_impulse * drag - pull) * (one / (one + step.excess + drag)),
                      spring.max_impulse);
    }
    // Each direction has its part of the excess, so that the light ones do not weaken the heavy.
    const Symmetric3<F> yield = response * (step.drag + step.excess * inverse_or_zero(size)) +
                                Symmetric3<F>{one, one, one, zero, zero, zero};
    return capped(solved(factored(yield, trace(yield) * F(response_noise)),
                         (response * drive.spring_impulse - velocity) * step.drag - stretched),
                  spring.max_impulse);
}

/// One pass over the parts of a bundle. Limits come last, so that no drive overcomes them. Springs
/// are real forces, which there is no need to relax.
///
/// A lock passes on the loads of the parts after it, so those must in turn allow for how far the
/// lock gives way. Else the joint's stiffness is not symmetric, and a chain of them can flutter.
template <class F, bool Pinned, bool Push>
class PartSolver {
public:
    PartSolver(const SolverData& data, const Joints<F, Pinned>& joints, const LaneMotion<F>& motion)
        : data_(data),
          layout_(joints.layout),
          core_(joints.core),
          detail_(joints.detail),
          motion_(motion),
          give_((F(1.0F) - core_.mass_scale) / core_.mass_scale),
          settling_s_(F(1.0F) / max(core_.bias_rate, F(data.substeps_per_s * least_bias_share))) {}

    void solve() {
        if constexpr (Pinned) {
            const Vector3<F> impulse = point_impulse<F, Push>(core_, motion_.linear);
            const Matrix3<F>& coupling = detail_.response.coupling;
            const Vector3<F> spin = coupling * (impulse - core_.point_impulse);
            motion_.angular += spin;
            given_.angular = coupling * core_.point_impulse * give_;
            giving_.angular = spin * give_;
            core_.point_impulse = impulse;
        }
        for (unsigned i = 0; i < layout_.lock_count; ++i) {
            JointRow<F>& row = detail_.rows[i];
            const F impulse = lock_impulse<F, Push>(row, speeds_of(i), yield_of(i));
            add(given_, row.effect, row.hold * give_);
            add(giving_, row.effect, (impulse - row.hold) * give_);
            change(row, row.hold, impulse);
        }
        if constexpr (!Pinned) {
            drive(layout_.linear, detail_.linear, detail_.response.linear, 0);
        }
        drive(layout_.angular, detail_.angular, detail_.response.angular, 3);
        for (unsigned i = layout_.lock_count; i < layout_.row_count; ++i) {
            drive_row(i);
        }
        for (unsigned i = layout_.lock_count; i < layout_.row_count; ++i) {
            if (layout_.rows[i].limit) {
                JointRow<F>& row = detail_.rows[i];
                change(row, row.hold, limit_impulse<F, Push>(row, speeds_of(i), yield_of(i)));
            }
        }
    }

private:
    /// Springs do not wait for locks that take out less than this of their error in a sub-step.
    static constexpr float least_bias_share = 0.1F;

    RowSpeeds<F> speeds_of(unsigned i) {
        const auto on_axis = [&](LaneMotion<F>& motion) {
            return dot(detail_.rows[i].axis, half_of<F, Pinned>(motion, layout_.rows[i].freedom));
        };
        return {on_axis(motion_), on_axis(given_), on_axis(giving_)};
    }

    [[nodiscard]] Yield<F> yield_of(unsigned i) const {
        const bool turns = Pinned || layout_.rows[i].freedom >= 3;
        return {core_.bias_rate, core_.mass_scale, give_,
                F(turns ? data_.max_pull_spin : data_.max_pull_speed), F(data_.substeps_per_s)};
    }

    static void add(LaneMotion<F>& motion, const LaneMotion<F>& effect, F scale) {
        motion.angular += effect.angular * scale;
        if constexpr (!Pinned) {
            motion.linear += effect.linear * scale;
        }
    }

    void change(const JointRow<F>& row, F& impulse, F next) {
        add(motion_, row.effect, next - impulse);
        impulse = next;
    }

    void change(unsigned freedom, Vector3<F>& impulse, const Vector3<F>& next) {
        add(motion_, effect_of<F, Pinned>(detail_.response, freedom, next - impulse), F(1.0F));
        impulse = next;
    }

    void drive_row(unsigned i) {
        const RowLayout& kind = layout_.rows[i];
        JointRow<F>& row = detail_.rows[i];
        if (Push && kind.drive.spring) {
            const RowSpeeds<F> speeds = speeds_of(i);
            change(
                row, row.spring_impulse,
                spring_impulse(row, kind.drive.by_frequency && kind.freedom >= 3, speeds.now,
                               (speeds.given + speeds.giving) * settling_s_, F(data_.substep_s)));
        }
        if (kind.drive.motor) {
            change(row, row.motor_impulse, motor_impulse(row, speeds_of(i).now));
        }
    }

    void drive(const DriveLayout& layout, JointDrive<F>& part, const Symmetric3<F>& response,
               unsigned freedom) {
        const Vector3<F>& velocity = half_of<F, Pinned>(motion_, freedom);
        if (Push && layout.spring) {
            const Vector3<F> slack =
                half_of<F, Pinned>(given_, freedom) + half_of<F, Pinned>(giving_, freedom);
            change(freedom, part.spring_impulse,
                   spring_impulse(part, layout.by_frequency && freedom >= 3, response, velocity,
                                  slack * settling_s_, F(data_.substep_s)));
        }
        if (layout.motor) {
            change(freedom, part.motor_impulse, motor_impulse(part, response, velocity));
        }
    }

    const SolverData& data_;
    const JointLayout& layout_;
    JointCore<F>& core_;
    JointDetail<F>& detail_;
    /// B's less A's, as the parts so far leave it.
    LaneMotion<F> motion_;
    // As in `RowSpeeds` and `Yield`.
    LaneMotion<F> given_{};
    LaneMotion<F> giving_{};
    F give_;
    /// Turns the speed at which the locks give way into how far they have.
    F settling_s_;
};

}  // namespace isostep::kernel
