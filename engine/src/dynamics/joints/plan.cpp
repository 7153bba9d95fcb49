#include "dynamics/joints/plan.hpp"

#include <algorithm>
#include <array>

#include "dynamics/softness.hpp"

namespace isostep {
namespace {

/// Stands for no bound. Its square is still a float.
constexpr float unbounded = 1e19F;

/// By `Measure`.
constexpr std::array<std::uint8_t, 11> freedoms{0, 1, 2, 0, 3, 4, 3, 5, 3, 4, 5};

constexpr JointAxis locked{.limit = Limit{}};

bool is_locked(const JointAxis& axis) {
    return axis.limit && axis.limit->lower == axis.limit->upper;
}

bool is_locked_at_zero(const JointAxis& axis) { return is_locked(axis) && axis.limit->lower == 0; }

template <class Kind>
JointAxis axis_of(const Kind& kind) {
    return {kind.limit, kind.spring, kind.motor};
}

float squared_strength(float bound) { return bound > 0 ? bound * bound : unbounded * unbounded; }

/// Adds the parts of one kind of joint to a plan.
class Planner {
public:
    Planner(JointPlan& plan, float substep_s)
        : layout_(plan.layout), detail_(plan.detail), substep_s_(substep_s) {
        layout_.form = JointForm::loose;
    }

    void operator()(std::monostate /*unset*/) {}
    void operator()(const FilterJoint& /*filter*/) {}

    void operator()(const BallJoint& ball) {
        pin();
        add_drive(ball.spring, ball.motor, layout_.angular, detail_.angular);
        detail_.target = ball.target_rotation;
        add_row(Measure::twist, {.limit = ball.twist_limit});
        if (ball.cone_limit == 0.0F) {
            lock_swing();
        } else if (ball.cone_limit) {
            add_row(Measure::cone, {.limit = Limit{-unbounded, *ball.cone_limit}});
        }
    }

    void operator()(const HingeJoint& hinge) {
        pin();
        lock_swing();
        add_row(Measure::twist, axis_of(hinge));
    }

    void operator()(const SliderJoint& slider) {
        lock_turn();
        add_row(Measure::along_x, axis_of(slider));
        add_row(Measure::along_y, locked);
        add_row(Measure::along_z, locked);
    }

    /// Points that meet have no line between them, so a rod or a spring of no length acts on all
    /// three axes.
    void operator()(const DistanceJoint& distance) {
        const float length = distance.length.value_or(0);
        JointAxis axis = axis_of(distance);
        if (!axis.limit && !axis.spring && !axis.motor) {
            axis.limit = {length, length};
        }
        if (is_locked_at_zero(axis)) {
            pin();
            return;
        }
        // A rope's ends may pass through each other.
        if (axis.limit && axis.limit->lower == 0) {
            axis.limit->lower = -unbounded;
        }
        if (axis.spring) {
            axis.spring->target += length;
        }
        if (!axis.limit && !axis.motor && axis.spring->target == 0) {
            add_drive(axis.spring, {}, layout_.linear, detail_.linear);
        } else {
            add_row(Measure::distance, axis);
        }
    }

    void operator()(const WeldJoint& weld) {
        add_drive(weld.linear_spring, {}, layout_.linear, detail_.linear);
        add_drive(weld.angular_spring, {}, layout_.angular, detail_.angular);
        if (!weld.linear_spring) {
            pin();
        }
        if (!weld.angular_spring) {
            lock_turn();
        }
    }

    void operator()(const WheelJoint& wheel) {
        add_row(Measure::camber, locked);
        add_row(Measure::spin, {.motor = wheel.motor});
        add_row(Measure::steering, wheel.steering.value_or(locked));
        add_linear_rows(locked, wheel.suspension.value_or(locked), locked);
    }

    void operator()(const MotorJoint& motor) {
        add_drive(motor.linear_spring, motor.linear_motor, layout_.linear, detail_.linear);
        add_drive(motor.angular_spring, motor.angular_motor, layout_.angular, detail_.angular);
    }

    /// The twist has no meaning once the swing is half a turn. So a joint that turns only about X
    /// or Y has its axes renamed, until that one is Z.
    void operator()(const GeneralJoint& general) {
        constexpr JointAxis free{};
        std::array linear{general.linear_x.value_or(free), general.linear_y.value_or(free),
                          general.linear_z.value_or(free)};
        std::array angular{general.angular_x.value_or(free), general.angular_y.value_or(free),
                           general.angular_z.value_or(free)};
        if (is_locked_at_zero(angular[0]) != is_locked_at_zero(angular[1]) &&
            is_locked_at_zero(angular[2])) {
            while (is_locked_at_zero(angular[2])) {
                // What was Y becomes X, Z becomes Y, and X becomes Z.
                constexpr Quat renaming{0.5F, 0.5F, 0.5F, 0.5F};
                std::rotate(linear.begin(), linear.begin() + 1, linear.end());
                std::rotate(angular.begin(), angular.begin() + 1, angular.end());
                detail_.frame_a = detail_.frame_a * renaming;
                detail_.frame_b = detail_.frame_b * renaming;
            }
        }
        add_row(Measure::swing_x, angular[0]);
        add_row(Measure::swing_y, angular[1]);
        add_row(Measure::twist, angular[2]);
        add_linear_rows(linear[0], linear[1], linear[2]);
    }

private:
    void pin() { layout_.form = JointForm::pinned; }

    void lock_swing() {
        add_row(Measure::swing_x, locked);
        add_row(Measure::swing_y, locked);
    }

    void lock_turn() {
        lock_swing();
        add_row(Measure::twist, locked);
    }

    void add_linear_rows(const JointAxis& x, const JointAxis& y, const JointAxis& z) {
        if (is_locked_at_zero(x) && is_locked_at_zero(y) && is_locked_at_zero(z)) {
            pin();
            return;
        }
        add_row(Measure::along_x, x);
        add_row(Measure::along_y, y);
        add_row(Measure::along_z, z);
    }

    void add_row(Measure measure, const JointAxis& axis) {
        if (!axis.limit && !axis.spring && !axis.motor) {
            return;
        }
        RowLayout row{measure, freedoms[static_cast<std::size_t>(measure)], false, {}};
        RowPlan numbers{};
        if (axis.limit) {
            numbers.lower = axis.limit->lower;
            numbers.upper = axis.limit->upper;
        }
        std::uint32_t index = layout_.row_count++;
        if (is_locked(axis)) {
            for (; index > layout_.lock_count; --index) {
                layout_.rows[index] = layout_.rows[index - 1];
                detail_.rows[index] = detail_.rows[index - 1];
            }
            ++layout_.lock_count;
        } else {
            const Motor motor = axis.motor.value_or(Motor{});
            row.limit = axis.limit.has_value();
            row.drive = layout_of(axis.spring, axis.motor.has_value());
            numbers.speed = motor.speed;
            numbers.max_motor_impulse = motor.max_force * substep_s_;
            numbers.spring = numbers_of(axis.spring);
        }
        layout_.rows[index] = row;
        detail_.rows[index] = numbers;
        if (measure >= Measure::swing_x && measure <= Measure::cone) {
            layout_.swings = true;
        }
    }

    void add_drive(const std::optional<Spring>& spring, const std::optional<VectorMotor>& motor,
                   DriveLayout& layout, DrivePlan& numbers) const {
        const VectorMotor given = motor.value_or(VectorMotor{});
        layout = layout_of(spring, motor.has_value());
        numbers = {given.velocity, given.max_force * substep_s_, numbers_of(spring)};
    }

    static DriveLayout layout_of(const std::optional<Spring>& spring, bool motor) {
        return {spring.has_value(), spring && spring->frequency > 0, motor};
    }

    [[nodiscard]] SpringPlan numbers_of(const std::optional<Spring>& spring) const {
        if (!spring) {
            return {};
        }
        // Of each pair, one is 0.
        const float omega = 2 * pi * spring->frequency;
        return {(spring->stiffness + omega * omega) * substep_s_,
                (spring->damping + 2 * spring->damping_ratio * omega) * substep_s_, spring->target,
                spring->max_force ? *spring->max_force * substep_s_ : unbounded};
    }

    JointLayout& layout_;
    DetailPlan& detail_;
    float substep_s_;
};

}  // namespace

JointPlan plan_of(const JointDef& joint, float substep_s) {
    const Softness soft = softness(joint.frequency, joint.damping_ratio, substep_s);
    JointPlan plan{};
    plan.core = {joint.frame_a.position, soft.bias_rate, joint.frame_b.position, soft.mass_scale};
    plan.detail.frame_a = joint.frame_a.rotation;
    plan.detail.frame_b = joint.frame_b.rotation;
    std::visit(Planner(plan, substep_s), joint.kind);

    JointLayout& layout = plan.layout;
    layout.breaks = joint.break_force > 0 || joint.break_torque > 0;
    if (layout.form == JointForm::pinned && layout.row_count == 0 && !layout.angular.spring &&
        !layout.angular.motor && !layout.breaks) {
        layout.form = JointForm::point;
    }
    plan.detail.strength[0] = squared_strength(joint.break_force);
    plan.detail.strength[1] = squared_strength(joint.break_torque);
    return plan;
}

}  // namespace isostep
