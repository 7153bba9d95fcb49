// Moves joints' plans and loads between memory and a bundle.
#pragma once

#include "dynamics/kernels/joint_bundle.hpp"

namespace isostep::kernel {

/// The floats of a `JointLoadRecord`: its force and torque, and then for each of the six freedoms
/// the impulse of the point, lock or limit, of the spring, and of the motor.
template <class F>
class LoadNumbers {
public:
    static constexpr unsigned force = 0;
    static constexpr unsigned torque = 3;
    static constexpr unsigned holds = 6;
    static constexpr unsigned springs = 12;
    static constexpr unsigned motors = 18;
    static constexpr unsigned count = 24;

    F& operator[](unsigned index) { return numbers_[index]; }

    [[nodiscard]] Vector3<F> vector(unsigned first) const {
        return {numbers_[first], numbers_[first + 1], numbers_[first + 2]};
    }

    void set(unsigned first, const Vector3<F>& vector) {
        numbers_[first] = vector.x;
        numbers_[first + 1] = vector.y;
        numbers_[first + 2] = vector.z;
    }

    void load(const JointCore<F>& core) {
        for (unsigned first = 4; first < count; first += 4) {
            const Quad<F> four = F::gather([&](unsigned l) { return core.loads[l] + first; });
            set(first, xyz(four));
            numbers_[first + 3] = four.w;
        }
    }

    /// What has overflowed is stored as 0.
    void store(const JointCore<F>& core) const {
        const auto finite = [](F x) { return select(abs(x) < F(1e30F), x, F(0.0F)); };
        for (unsigned first = 0; first < count; first += 4) {
            const F* const four = numbers_ + first;
            F::scatter([&](unsigned l) { return core.loads[l] + first; },
                       Quad<F>{finite(four[0]), finite(four[1]), finite(four[2]), finite(four[3])});
        }
    }

private:
    F numbers_[count]{};
};

/// Returns the way from the body's origin to its centre of mass, where it is expected.
template <class F>
inline Quad<F> load_side(const SolverData& data, JointSide<F>& side) {
    const auto mass = [&](unsigned l) { return data.masses + side.read[l]; };
    side.mobility = xyz(F::gather([&](unsigned l) { return mass(l)->mobility; }));
    side.inverse_inertia =
        as_tensor(F::gather([&](unsigned l) { return mass(l)->inverse_inertia; }),
                  F::gather([&](unsigned l) { return mass(l)->inverse_inertia + 4; }));
    return F::gather([&](unsigned l) { return mass(l)->center; });
}

template <class F>
inline void load_core(const SolverData& data, const JointLane* lanes, JointCore<F>& core) {
    for (unsigned l = 0; l < F::width; ++l) {
        core.loads[l] = lanes[l].load;
        core.a.read[l] = lanes[l].read_a;
        core.b.read[l] = lanes[l].read_b;
        core.a.write[l] = lanes[l].write_a;
        core.b.write[l] = lanes[l].write_b;
    }
    const Quad<F> center_a = load_side(data, core.a);
    const Quad<F> center_b = load_side(data, core.b);
    core.inverse_mass = center_a.w + center_b.w;
    core.offset = xyz(F::gather([&](unsigned l) { return &lanes[l].offset; })) +
                  (xyz(center_b) - xyz(center_a));

    const auto center_of = [&](const JointSide<F>& side) {
        return xyz(F::gather([&](unsigned l) { return data.poses[side.read[l]].center; }));
    };
    const Quad<F> a = F::gather([&](unsigned l) { return &lanes[l].core.anchor_a; });
    const Quad<F> b = F::gather([&](unsigned l) { return &lanes[l].core.anchor_b; });
    core.anchor_a = xyz(a) - center_of(core.a);
    core.anchor_b = xyz(b) - center_of(core.b);
    core.bias_rate = a.w;
    core.mass_scale = b.w;
    core.point_impulse =
        xyz(F::gather([&](unsigned l) { return lanes[l].load + LoadNumbers<F>::holds; }));
}

/// Along an axis, a frequency becomes a stiffness by the bodies' masses alone. One that followed
/// their arms would change as they turn, and could feed their motion.
template <class F, class PlanOf>
inline LaneSpring<F> load_spring(const PlanOf& plan_of, const DriveLayout& layout, unsigned freedom,
                                 const JointCore<F>& core) {
    if (!layout.spring) {
        return {};
    }
    const Quad<F> numbers = F::gather([&](unsigned l) { return &plan_of(l)->spring; });
    const F mass = layout.by_frequency && freedom < 3 ? F(1.0F) / core.inverse_mass : F(1.0F);
    return {numbers.x * mass, numbers.y * mass, numbers.z, numbers.w};
}

template <class F>
inline void load_row(const JointLane* lanes, unsigned i, const RowLayout& layout, bool locks,
                     const JointCore<F>& core, LoadNumbers<F>& stored, JointRow<F>& row) {
    const F zero(0.0F);
    const auto plan_of = [&](unsigned l) { return lanes[l].detail->rows + i; };
    const Quad<F> numbers = F::gather(plan_of);
    row.lower = numbers.x;
    row.upper = numbers.y;
    row.speed = numbers.z;
    row.max_motor_impulse = numbers.w;
    row.spring = load_spring(plan_of, layout.drive, layout.freedom, core);
    row.hold = locks || layout.limit ? stored[LoadNumbers<F>::holds + layout.freedom] : zero;
    row.spring_impulse =
        layout.drive.spring ? stored[LoadNumbers<F>::springs + layout.freedom] : zero;
    row.motor_impulse = layout.drive.motor ? stored[LoadNumbers<F>::motors + layout.freedom] : zero;
}

template <class F, class PlanOf>
inline void load_drive(const PlanOf& plan_of, unsigned freedom, const DriveLayout& layout,
                       const JointCore<F>& core, const LoadNumbers<F>& stored,
                       JointDrive<F>& drive) {
    if (!layout.spring && !layout.motor) {
        return;
    }
    const Quad<F> motor = F::gather(plan_of);
    drive.velocity_in_frame = xyz(motor);
    drive.max_motor_impulse = motor.w;
    drive.spring = load_spring(plan_of, layout, freedom, core);
    drive.spring_impulse =
        layout.spring ? stored.vector(LoadNumbers<F>::springs + freedom) : Vector3<F>{};
    drive.motor_impulse =
        layout.motor ? stored.vector(LoadNumbers<F>::motors + freedom) : Vector3<F>{};
}

template <class F>
[[gnu::flatten, gnu::noinline]] void load_detail(const JointLane* lanes, const JointLayout& layout,
                                                 const JointCore<F>& core, JointDetail<F>& detail) {
    detail.frame_a = as_rotation(F::gather([&](unsigned l) { return &lanes[l].frame_a; }));
    detail.frame_b = as_rotation(F::gather([&](unsigned l) { return &lanes[l].frame_b; }));
    if (layout.angular.spring) {
        detail.target =
            as_rotation(F::gather([&](unsigned l) { return &lanes[l].detail->target; }));
    }
    if (layout.breaks) {
        const Quad<F> strength = F::gather([&](unsigned l) { return lanes[l].detail->strength; });
        detail.breaking_force = strength.x;
        detail.breaking_torque = strength.y;
        detail.borne = {};
    }
    LoadNumbers<F> stored;
    stored.load(core);
    for (unsigned i = 0; i < layout.row_count; ++i) {
        load_row(lanes, i, layout.rows[i], i < layout.lock_count, core, stored, detail.rows[i]);
    }
    load_drive([&](unsigned l) { return &lanes[l].detail->linear; }, 0, layout.linear, core, stored,
               detail.linear);
    load_drive([&](unsigned l) { return &lanes[l].detail->angular; }, 3, layout.angular, core,
               stored, detail.angular);
}

template <class F>
inline void store_load(const SolverData& data, const JointCore<F>& core) {
    LoadNumbers<F> numbers;
    numbers.set(LoadNumbers<F>::force, core.point_impulse * F(data.substeps_per_s));
    numbers.set(LoadNumbers<F>::holds, core.point_impulse);
    numbers.store(core);
}

template <class F>
[[gnu::flatten, gnu::noinline]] void store_load(const JointLayout& layout, const JointCore<F>& core,
                                                const JointDetail<F>& detail) {
    using Numbers = LoadNumbers<F>;
    Numbers numbers;
    numbers.set(Numbers::force, detail.borne.linear);
    numbers.set(Numbers::torque, detail.borne.angular);
    if (layout.form == JointForm::pinned) {
        numbers.set(Numbers::holds, core.point_impulse);
    }
    for (unsigned i = 0; i < layout.row_count; ++i) {
        const unsigned freedom = layout.rows[i].freedom;
        numbers[Numbers::holds + freedom] = detail.rows[i].hold;
        numbers[Numbers::springs + freedom] = detail.rows[i].spring_impulse;
        numbers[Numbers::motors + freedom] = detail.rows[i].motor_impulse;
    }
    // No row has a drive on a freedom that a drive of three axes has.
    const auto set_drive = [&](const DriveLayout& has, unsigned freedom,
                               const JointDrive<F>& drive) {
        if (has.spring || has.motor) {
            numbers.set(Numbers::springs + freedom, drive.spring_impulse);
            numbers.set(Numbers::motors + freedom, drive.motor_impulse);
        }
    };
    set_drive(layout.linear, 0, detail.linear);
    set_drive(layout.angular, 3, detail.angular);
    numbers.store(core);
}

}  // namespace isostep::kernel
