// The impulse that each part of a joint should have, given the speed that it sees.
#pragma once

#include "dynamics/kernels/joint_bundle.hpp"
#include "tuning.hpp"

namespace isostep::kernel {

/// How what is rigid in a joint yields in the pushing pass.
template <class F>
struct Yield {
    F bias_rate;
    F mass_scale;
    F max_speed;
    F substeps_per_s;
};

template <class F, bool Push>
inline Vector3<F> point_impulse(const JointCore<F>& core, const Vector3<F>& velocity) {
    if constexpr (Push) {
        return (core.point_impulse - solved(core.point, velocity + core.pull)) * core.mass_scale;
    } else {
        return core.point_impulse - solved(core.point, velocity);
    }
}

template <class F, bool Push>
inline F lock_impulse(const JointRow<F>& row, F speed, const Yield<F>& yield) {
    if constexpr (Push) {
        const F pull =
            clamp((row.value - row.lower) * yield.bias_rate, -yield.max_speed, yield.max_speed);
        return (row.hold - row.mass * (speed + pull)) * yield.mass_scale;
    } else {
        return row.hold - row.mass * speed;
    }
}

/// Each bound is as a contact: a gap may close but not be passed, and an overlap is a spring. At
/// most one of the two can press.
template <class F, bool Push>
inline F limit_impulse(const JointRow<F>& row, F speed, const Yield<F>& yield) {
    const F zero(0.0F);
    const auto bound = [&](F gap, F held, F opening) {
        if constexpr (Push) {
            const MaskOf<F> apart = gap > zero;
            const F bias = select(apart, gap * yield.substeps_per_s,
                                  max(gap * yield.bias_rate, -yield.max_speed));
            return max(held - row.mass * (opening + bias), zero) *
                   select(apart, F(1.0F), yield.mass_scale);
        } else {
            return max(held - row.mass * (opening + max(gap, zero) * yield.substeps_per_s), zero);
        }
    };
    return bound(row.value - row.lower, row.hold, speed) -
           bound(row.upper - row.value, -row.hold, -speed);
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

/// What a spring's impulse takes for each unit of speed. Beside its damper, that is a share of the
/// stretch that the sub-step will add. All of it is the implicit Euler method, which is stable at
/// any stiffness but damps; none is the symplectic one, which keeps the energy. So a spring takes
/// next to none while the sub-steps can follow it, and all once they cannot.
template <class F>
inline F drag_of(const LaneSpring<F>& spring, F response, F substep_s) {
    const F stretch = spring.stiffness * substep_s;
    const F squared_phase = stretch * response;
    return spring.damping +
           stretch * (squared_phase / (squared_phase + F(tuning::half_implicit_squared_phase)));
}

template <class F>
inline F spring_impulse(const JointRow<F>& row, bool by_frequency, F speed, F substep_s) {
    const LaneSpring<F>& spring = row.spring;
    const F one(1.0F);
    const F response = by_frequency ? one : max(row.response, F(0.0F));
    const F drag = drag_of(spring, response, substep_s);
    const F wanted = (speed * drag + (row.value - spring.target) * spring.stiffness) *
                     (by_frequency ? row.mass : one);
    const F impulse = row.spring_impulse - (wanted + row.spring_impulse) / (one + drag * response);
    return clamp(impulse, -spring.max_impulse, spring.max_impulse);
}

template <class F>
inline Vector3<F> spring_impulse(const JointDrive<F>& drive, bool by_frequency,
                                 const Symmetric3<F>& response, const Vector3<F>& velocity,
                                 F substep_s) {
    const LaneSpring<F>& spring = drive.spring;
    const F zero(0.0F);
    const F one(1.0F);
    const F drag = drag_of(spring, by_frequency ? one : max(trace(response), zero), substep_s);
    const Vector3<F> wanted = velocity * drag + drive.error * spring.stiffness;
    Vector3<F> excess;
    if (by_frequency) {
        excess = (solved(drive.response, wanted) + drive.spring_impulse) * (one / (one + drag));
    } else {
        const Symmetric3<F> yield =
            response * drag + Symmetric3<F>{one, one, one, zero, zero, zero};
        excess = solved(factored(yield, trace(yield) * F(response_noise)),
                        wanted + drive.spring_impulse);
    }
    return capped(drive.spring_impulse - excess, spring.max_impulse);
}

/// One pass over the parts of a bundle. Limits come last, so that no drive overcomes them. Springs
/// are real forces, which there is no need to relax.
template <class F, bool Pinned, bool Push>
class PartSolver {
public:
    PartSolver(const SolverData& data, const Joints<F, Pinned>& joints, const LaneMotion<F>& motion)
        : data_(data), joints_(joints), motion_(motion) {}

    void solve() {
        const JointLayout& layout = joints_.layout;
        JointDetail<F>& detail = joints_.detail;
        if constexpr (Pinned) {
            const Vector3<F> impulse = point_impulse<F, Push>(joints_.core, motion_.linear);
            motion_.angular += detail.response.coupling * (impulse - joints_.core.point_impulse);
            joints_.core.point_impulse = impulse;
        }
        for (unsigned i = 0; i < layout.lock_count; ++i) {
            JointRow<F>& row = detail.rows[i];
            change(row, row.hold, lock_impulse<F, Push>(row, speed_of(i), yield_of(i)));
        }
        if constexpr (!Pinned) {
            drive(layout.linear, detail.linear, detail.response.linear, 0);
        }
        drive(layout.angular, detail.angular, detail.response.angular, 3);
        for (unsigned i = layout.lock_count; i < layout.row_count; ++i) {
            drive_row(i);
        }
        for (unsigned i = layout.lock_count; i < layout.row_count; ++i) {
            if (layout.rows[i].limit) {
                JointRow<F>& row = detail.rows[i];
                change(row, row.hold, limit_impulse<F, Push>(row, speed_of(i), yield_of(i)));
            }
        }
    }

private:
    F speed_of(unsigned i) {
        return dot(joints_.detail.rows[i].axis,
                   half_of<F, Pinned>(motion_, joints_.layout.rows[i].freedom));
    }

    [[nodiscard]] Yield<F> yield_of(unsigned i) const {
        const bool turns = Pinned || joints_.layout.rows[i].freedom >= 3;
        return {joints_.core.bias_rate, joints_.core.mass_scale,
                F(turns ? data_.max_pull_spin : data_.max_pull_speed), F(data_.substeps_per_s)};
    }

    void add(const LaneMotion<F>& effect) {
        motion_.angular += effect.angular;
        if constexpr (!Pinned) {
            motion_.linear += effect.linear;
        }
    }

    void change(const JointRow<F>& row, F& impulse, F next) {
        add({row.effect.linear * (next - impulse), row.effect.angular * (next - impulse)});
        impulse = next;
    }

    void change(unsigned freedom, Vector3<F>& impulse, const Vector3<F>& next) {
        add(effect_of<F, Pinned>(joints_.detail.response, freedom, next - impulse));
        impulse = next;
    }

    void drive_row(unsigned i) {
        const DriveLayout& layout = joints_.layout.rows[i].drive;
        JointRow<F>& row = joints_.detail.rows[i];
        if (Push && layout.spring) {
            change(row, row.spring_impulse,
                   spring_impulse(row, layout.by_frequency, speed_of(i), F(data_.substep_s)));
        }
        if (layout.motor) {
            change(row, row.motor_impulse, motor_impulse(row, speed_of(i)));
        }
    }

    void drive(const DriveLayout& layout, JointDrive<F>& part, const Symmetric3<F>& response,
               unsigned freedom) {
        const Vector3<F>& velocity = half_of<F, Pinned>(motion_, freedom);
        if (Push && layout.spring) {
            change(
                freedom, part.spring_impulse,
                spring_impulse(part, layout.by_frequency, response, velocity, F(data_.substep_s)));
        }
        if (layout.motor) {
            change(freedom, part.motor_impulse, motor_impulse(part, response, velocity));
        }
    }

    const SolverData& data_;
    const Joints<F, Pinned>& joints_;
    /// B's less A's, as the parts so far leave it.
    LaneMotion<F> motion_;
};

}  // namespace isostep::kernel
