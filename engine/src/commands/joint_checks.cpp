#include "commands/joint_checks.hpp"

#include "state/field_check.hpp"

namespace isostep {
namespace {

// What the values on an axis may be.
constexpr Allowed any_length{};
constexpr Allowed any_distance{.min = 0};
constexpr Allowed any_angle = plus_minus(allowed::half_turn.max);

Status check_number(float value, const Allowed& allowed, const char* name) {
    return within(value, allowed) ? Status{} : number_not_allowed(value, allowed).within(name);
}

Status check_limit(const std::optional<Limit>& limit, const Allowed& allowed, const char* name) {
    if (!limit) {
        return {};
    }
    Status order = check_number(limit->lower, {.max = limit->upper}, "lower");
    if (!order.ok()) {
        order.message = "is above upper: it " + order.message;
    }
    const Status status = first_failure({check_number(limit->lower, allowed, "lower"),
                                         check_number(limit->upper, allowed, "upper"), order});
    return status.ok() ? status : status.within(name);
}

Status check_strength(const Spring& spring) {
    if (spring.frequency > 0 && (spring.stiffness > 0 || spring.damping > 0)) {
        return {Code::invalid_argument, spring.stiffness > 0 ? "stiffness" : "damping",
                "must be 0 when there is a frequency; give frequency and damping_ratio, or else "
                "stiffness and damping"};
    }
    if (spring.frequency == 0 && spring.damping_ratio > 0) {
        return {Code::invalid_argument, "damping_ratio",
                "needs a frequency; with a stiffness, give damping"};
    }
    if (spring.frequency == 0 && spring.stiffness == 0 && spring.damping == 0) {
        return {Code::invalid_argument, "", "must have a frequency, a stiffness or a damping"};
    }
    return {};
}

Status check_spring(const std::optional<Spring>& spring, const Allowed& targets) {
    if (!spring) {
        return {};
    }
    const Status status =
        first_failure({check_strength(*spring), check_number(spring->target, targets, "target")});
    return status.ok() ? status : status.within("spring");
}

Status check_three_axis_spring(const std::optional<Spring>& spring, const char* name) {
    if (!spring) {
        return {};
    }
    const Status status =
        spring->target == 0 ? check_strength(*spring)
                            : Status{Code::invalid_argument, "target",
                                     "must be 0 for a spring on three axes; move a frame instead"};
    return status.ok() ? status : status.within(name);
}

/// For anything with a limit and a spring on one axis.
template <class Axis>
Status check_axis(const Axis& axis, const Allowed& allowed) {
    return first_failure(
        {check_limit(axis.limit, allowed, "limit"), check_spring(axis.spring, allowed)});
}

Status check_axis(const std::optional<JointAxis>& axis, const Allowed& allowed, const char* name) {
    const Status status = axis ? check_axis(*axis, allowed) : Status{};
    return status.ok() ? status : status.within(name);
}

struct Checker {
    Status operator()(std::monostate /*unset*/) const { return {}; }
    Status operator()(const FilterJoint& /*filter*/) const { return {}; }
    Status operator()(const HingeJoint& hinge) const { return check_axis(hinge, any_angle); }
    Status operator()(const SliderJoint& slider) const { return check_axis(slider, any_length); }

    Status operator()(const BallJoint& ball) const {
        return first_failure({check_limit(ball.twist_limit, any_angle, "twist_limit"),
                              check_three_axis_spring(ball.spring, "spring")});
    }

    Status operator()(const DistanceJoint& distance) const {
        return first_failure({check_limit(distance.limit, any_distance, "limit"),
                              check_spring(distance.spring, any_length)});
    }

    Status operator()(const WheelJoint& wheel) const {
        return first_failure({check_axis(wheel.suspension, any_length, "suspension"),
                              check_axis(wheel.steering, any_angle, "steering")});
    }

    Status operator()(const GeneralJoint& general) const {
        return first_failure({check_axis(general.linear_x, any_length, "linear_x"),
                              check_axis(general.linear_y, any_length, "linear_y"),
                              check_axis(general.linear_z, any_length, "linear_z"),
                              check_axis(general.angular_x, any_angle, "angular_x"),
                              check_axis(general.angular_y, any_angle, "angular_y"),
                              check_axis(general.angular_z, any_angle, "angular_z")});
    }

    /// A weld or a motor joint.
    template <class Kind>
    Status operator()(const Kind& kind) const {
        return first_failure({check_three_axis_spring(kind.linear_spring, "linear_spring"),
                              check_three_axis_spring(kind.angular_spring, "angular_spring")});
    }
};

}  // namespace

Status check_joint_kind(const JointKind& kind) {
    const Status status = std::visit(Checker{}, kind);
    return status.ok() ? status
                       : status.within(joint_kind_field(&JointDef::kind).names[kind.index() - 1]);
}

}  // namespace isostep
