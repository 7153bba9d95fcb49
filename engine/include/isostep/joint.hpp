// Joints. Each holds a frame on body B to a frame on body A, and leaves it some freedom. Axes are
// those of frame A. A value on an axis is in metres and newtons along it, and in radians and newton
// metres about it.
#pragma once

#include <optional>
#include <variant>

#include "isostep/body.hpp"

namespace isostep {

/// Never 0. In a definition, 0 asks the world to assign one.
using JointId = std::uint32_t;

namespace allowed {
inline constexpr Allowed half_turn = between(0, 3.1415927);
inline constexpr Allowed joint_frequency = between(0.1, limits::max_frequency_hz);
}  // namespace allowed

/// Within a body.
struct JointFrame {
    Vec3 position{};  ///< From the body's origin, m.
    Quat rotation{};

    static constexpr auto fields() {
        return FieldList{field(1, "position", &JointFrame::position, allowed::offset),
                         field(2, "rotation", &JointFrame::rotation)};
    }
};

/// In the world.
struct Pose {
    Position position{};  ///< m
    Quat rotation{};

    static constexpr auto fields() {
        return FieldList{field(1, "position", &Pose::position, allowed::position),
                         field(2, "rotation", &Pose::rotation)};
    }
};

/// Equal bounds lock the axis. An angle's are within half a turn of 0.
struct Limit {
    float lower = 0;
    float upper = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "lower", &Limit::lower, allowed::offset),
                         field(2, "upper", &Limit::upper, allowed::offset)};
    }
};

/// Give a frequency and a damping ratio, which hold whatever the masses, or else a stiffness and a
/// damping.
struct Spring {
    float frequency = 0;  ///< Hz
    float damping_ratio = 0;
    /// Where it rests, on one axis. A spring on several axes rests where the frames meet.
    float target = 0;
    float stiffness = 0;  ///< N/m
    float damping = 0;    ///< N s/m
    /// Absent, it has no bound.
    std::optional<float> max_force{};

    static constexpr auto fields() {
        return FieldList{field(1, "frequency", &Spring::frequency, allowed::frequency),
                         field(2, "damping_ratio", &Spring::damping_ratio, allowed::damping_ratio),
                         field(3, "target", &Spring::target, allowed::offset),
                         field(4, "stiffness", &Spring::stiffness, allowed::strength),
                         field(5, "damping", &Spring::damping, allowed::strength),
                         field(6, "max_force", &Spring::max_force, allowed::strength)};
    }
};

/// Drives one axis at a speed. At speed 0 it is dry friction.
struct Motor {
    float speed = 0;
    /// About an axis, this is a torque.
    float max_force = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "speed", &Motor::speed, allowed::velocity),
                         field(2, "max_force", &Motor::max_force, allowed::strength)};
    }
};

/// Drives three axes at a velocity, with one bound on the length of its force or torque.
struct VectorMotor {
    Vec3 velocity{};
    float max_force = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "velocity", &VectorMotor::velocity, allowed::velocity),
                         field(2, "max_force", &VectorMotor::max_force, allowed::strength)};
    }
};

/// One freedom of a joint. With none of the three it is free.
struct JointAxis {
    std::optional<Limit> limit{};
    std::optional<Spring> spring{};
    std::optional<Motor> motor{};

    static constexpr auto fields() {
        return FieldList{field(1, "limit", &JointAxis::limit),
                         field(2, "spring", &JointAxis::spring),
                         field(3, "motor", &JointAxis::motor)};
    }
};

/// The frames share a point, and turn freely.
struct BallJoint {
    /// The greatest angle between the frames' Z axes.
    std::optional<float> cone_limit{};
    /// About Z.
    std::optional<Limit> twist_limit{};
    std::optional<Spring> spring{};
    /// Where the spring rests: frame B seen from frame A.
    Quat target_rotation{};
    std::optional<VectorMotor> motor{};

    static constexpr auto fields() {
        return FieldList{field(1, "cone_limit", &BallJoint::cone_limit, allowed::half_turn),
                         field(2, "twist_limit", &BallJoint::twist_limit),
                         field(3, "spring", &BallJoint::spring),
                         field(4, "target_rotation", &BallJoint::target_rotation),
                         field(5, "motor", &BallJoint::motor)};
    }
};

/// Frame B turns about Z.
struct HingeJoint {
    std::optional<Limit> limit{};
    std::optional<Spring> spring{};
    std::optional<Motor> motor{};

    static constexpr auto fields() {
        return FieldList{field(1, "limit", &HingeJoint::limit),
                         field(2, "spring", &HingeJoint::spring),
                         field(3, "motor", &HingeJoint::motor)};
    }
};

/// Frame B moves along X, and does not turn.
struct SliderJoint {
    std::optional<Limit> limit{};
    std::optional<Spring> spring{};
    std::optional<Motor> motor{};

    static constexpr auto fields() {
        return FieldList{field(1, "limit", &SliderJoint::limit),
                         field(2, "spring", &SliderJoint::spring),
                         field(3, "motor", &SliderJoint::motor)};
    }
};

/// Acts on the distance between the frames' origins. With none of `limit`, `spring` and `motor` it
/// is a rod. A limit from 0 makes a rope.
struct DistanceJoint {
    /// Of the rod, or of the spring at rest before its target is added, m. Absent, it becomes the
    /// distance at the time of the command; a change keeps the length that the joint has.
    std::optional<float> length{};
    std::optional<Limit> limit{};
    std::optional<Spring> spring{};
    std::optional<Motor> motor{};

    static constexpr auto fields() {
        return FieldList{field(1, "limit", &DistanceJoint::limit),
                         field(2, "spring", &DistanceJoint::spring),
                         field(3, "motor", &DistanceJoint::motor),
                         field(4, "length", &DistanceJoint::length, allowed::size_or_zero)};
    }
};

/// The frames are one. A spring stands in for the rigid hold on its three axes.
struct WeldJoint {
    std::optional<Spring> linear_spring{};
    std::optional<Spring> angular_spring{};

    static constexpr auto fields() {
        return FieldList{field(1, "linear_spring", &WeldJoint::linear_spring),
                         field(2, "angular_spring", &WeldJoint::angular_spring)};
    }
};

/// A is the chassis and B the wheel, which rides along Y, steers about Y, and spins about its own
/// Z.
struct WheelJoint {
    /// Absent, it is rigid.
    std::optional<JointAxis> suspension{};
    /// Absent, the wheel points straight ahead. Steer with the target of a spring.
    std::optional<JointAxis> steering{};
    /// The drive, or at speed 0 the brake.
    std::optional<Motor> motor{};

    static constexpr auto fields() {
        return FieldList{field(1, "suspension", &WheelJoint::suspension),
                         field(2, "steering", &WheelJoint::steering),
                         field(3, "motor", &WheelJoint::motor)};
    }
};

/// Holds nothing rigidly. Its motors drive frame B's velocity relative to frame A, and its springs
/// pull the frames together.
struct MotorJoint {
    std::optional<VectorMotor> linear_motor{};
    std::optional<VectorMotor> angular_motor{};
    std::optional<Spring> linear_spring{};
    std::optional<Spring> angular_spring{};

    static constexpr auto fields() {
        return FieldList{field(1, "linear_motor", &MotorJoint::linear_motor),
                         field(2, "angular_motor", &MotorJoint::angular_motor),
                         field(3, "linear_spring", &MotorJoint::linear_spring),
                         field(4, "angular_spring", &MotorJoint::angular_spring)};
    }
};

/// Only keeps its bodies from colliding.
struct FilterJoint {
    static constexpr auto fields() { return FieldList<>{}; }
};

/// Each axis is free unless it is given. The angle about Z is the twist, and those about X and Y
/// are the parts of the swing of Z.
struct GeneralJoint {
    std::optional<JointAxis> linear_x{};
    std::optional<JointAxis> linear_y{};
    std::optional<JointAxis> linear_z{};
    std::optional<JointAxis> angular_x{};
    std::optional<JointAxis> angular_y{};
    std::optional<JointAxis> angular_z{};

    static constexpr auto fields() {
        using R = GeneralJoint;
        return FieldList{
            field(1, "linear_x", &R::linear_x),   field(2, "linear_y", &R::linear_y),
            field(3, "linear_z", &R::linear_z),   field(4, "angular_x", &R::angular_x),
            field(5, "angular_y", &R::angular_y), field(6, "angular_z", &R::angular_z)};
    }
};

using JointKind = std::variant<std::monostate, BallJoint, HingeJoint, SliderJoint, DistanceJoint,
                               WeldJoint, WheelJoint, MotorJoint, FilterJoint, GeneralJoint>;

/// The field list's entry for a `JointKind`.
template <class Owner>
constexpr auto joint_kind_field(JointKind Owner::* member) {
    return one_of(20, member, "ball", "hinge", "slider", "distance", "weld", "wheel", "motor",
                  "filter", "general");
}

struct JointDef {
    JointId id = 0;
    BodyId body_a = 0;
    BodyId body_b = 0;
    JointKind kind{};
    JointFrame frame_a{};
    JointFrame frame_b{};
    /// Puts both frames here, with the bodies as they are now, in place of the two above.
    std::optional<Pose> anchor{};
    /// Whether the two bodies still collide.
    bool collide = false;
    /// The joint is destroyed, with an event, once it bears more than either. 0 means never.
    float break_force = 0;   ///< N
    float break_torque = 0;  ///< N m
    /// What is rigid in a joint is a stiff spring of this frequency, Hz. The step cuts it to a
    /// quarter of the rate of sub-steps.
    float frequency = 60;
    float damping_ratio = 2;

    static constexpr auto fields() {
        using R = JointDef;
        return FieldList{field(1, "id", &R::id),
                         field(2, "body_a", &R::body_a),
                         field(3, "body_b", &R::body_b),
                         field(4, "frame_a", &R::frame_a),
                         field(5, "frame_b", &R::frame_b),
                         field(6, "anchor", &R::anchor),
                         field(7, "collide", &R::collide),
                         field(8, "break_force", &R::break_force, allowed::strength),
                         field(9, "break_torque", &R::break_torque, allowed::strength),
                         field(10, "frequency", &R::frequency, allowed::joint_frequency),
                         field(11, "damping_ratio", &R::damping_ratio, allowed::damping_ratio),
                         joint_kind_field(&R::kind)};
    }
};

/// Where a joint stands and what it bears.
struct JointState {
    /// With its id, its frames in place of an anchor, and a distance joint's length.
    JointDef joint{};
    /// Frame B seen from frame A. A slider's travel is `offset.x`.
    Vec3 offset{};
    Quat rotation{};
    /// About Z, from -pi to pi: a hinge's angle, or a ball joint's twist.
    float angle = 0;
    /// What it did to body B as the last tick that solved it ended, in world axes. The torque is
    /// about frame B's origin.
    Vec3 force{};
    Vec3 torque{};

    static constexpr auto fields() {
        using R = JointState;
        return FieldList{field(1, "joint", &R::joint),       field(2, "offset", &R::offset),
                         field(3, "rotation", &R::rotation), field(4, "angle", &R::angle),
                         field(5, "force", &R::force),       field(6, "torque", &R::torque)};
    }
};

}  // namespace isostep
