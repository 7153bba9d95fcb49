// Commands: every way to change a world. Units are those of body.hpp. A command that changes a body
// wakes it, and an absent optional field leaves its property as it is.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "isostep/body.hpp"
#include "isostep/seat.hpp"
#include "isostep/status.hpp"

namespace isostep {

struct DestroyBody {
    BodyId id = 0;

    static constexpr auto fields() { return FieldList{field(1, "id", &DestroyBody::id)}; }
};

/// Puts a body of any type somewhere else at once. It keeps its velocity.
struct TeleportBody {
    BodyId id = 0;
    std::optional<Position> position{};
    std::optional<Quat> rotation{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &TeleportBody::id),
                         field(2, "position", &TeleportBody::position, allowed::position),
                         field(3, "rotation", &TeleportBody::rotation)};
    }
};

/// For a dynamic or kinematic body.
struct SetVelocity {
    BodyId id = 0;
    std::optional<Vec3> linear_velocity{};
    std::optional<Vec3> angular_velocity{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "id", &SetVelocity::id),
            field(2, "linear_velocity", &SetVelocity::linear_velocity, allowed::velocity),
            field(3, "angular_velocity", &SetVelocity::angular_velocity, allowed::velocity)};
    }
};

/// Moves a kinematic body to a pose over the next step, pushing what is in its way, and stops it
/// there.
struct SetKinematicTarget {
    BodyId id = 0;
    std::optional<Position> position{};
    std::optional<Quat> rotation{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &SetKinematicTarget::id),
                         field(2, "position", &SetKinematicTarget::position, allowed::position),
                         field(3, "rotation", &SetKinematicTarget::rotation)};
    }
};

/// Pushes a dynamic body throughout the next step.
struct ApplyForce {
    BodyId id = 0;
    Vec3 force{};  ///< In world axes, N.
    /// Where it acts, in the world. Absent means the centre of mass.
    std::optional<Position> point{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &ApplyForce::id),
                         field(2, "force", &ApplyForce::force, allowed::load),
                         field(3, "point", &ApplyForce::point, allowed::position)};
    }
};

/// Turns a dynamic body throughout the next step.
struct ApplyTorque {
    BodyId id = 0;
    Vec3 torque{};  ///< In world axes, N m.

    static constexpr auto fields() {
        return FieldList{field(1, "id", &ApplyTorque::id),
                         field(2, "torque", &ApplyTorque::torque, allowed::load)};
    }
};

/// Changes a dynamic body's momentum at once.
struct ApplyImpulse {
    BodyId id = 0;
    Vec3 impulse{};  ///< In world axes, N s.
    /// Where it acts, in the world. Absent means the centre of mass.
    std::optional<Position> point{};
    Vec3 angular_impulse{};  ///< In world axes, N m s.

    static constexpr auto fields() {
        return FieldList{
            field(1, "id", &ApplyImpulse::id),
            field(2, "impulse", &ApplyImpulse::impulse, allowed::load),
            field(3, "point", &ApplyImpulse::point, allowed::position),
            field(4, "angular_impulse", &ApplyImpulse::angular_impulse, allowed::load)};
    }
};

struct ChangeBody {
    BodyId id = 0;
    std::optional<std::string> name{};
    std::optional<float> mass{};
    std::optional<Vec3> center_of_mass{};
    std::optional<Inertia> inertia{};
    std::optional<float> linear_damping{};
    std::optional<float> angular_damping{};
    std::optional<float> gravity_scale{};
    std::optional<bool> bullet{};
    std::optional<bool> can_sleep{};
    std::optional<float> sleep_speed{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "id", &ChangeBody::id),
            field(2, "name", &ChangeBody::name, allowed::name),
            field(9, "mass", &ChangeBody::mass, allowed::mass),
            field(10, "center_of_mass", &ChangeBody::center_of_mass, allowed::offset),
            field(11, "inertia", &ChangeBody::inertia, allowed::inertia),
            field(12, "linear_damping", &ChangeBody::linear_damping, allowed::damping),
            field(13, "angular_damping", &ChangeBody::angular_damping, allowed::damping),
            field(14, "gravity_scale", &ChangeBody::gravity_scale, allowed::gravity_scale),
            field(15, "bullet", &ChangeBody::bullet),
            field(16, "can_sleep", &ChangeBody::can_sleep),
            field(17, "sleep_speed", &ChangeBody::sleep_speed, allowed::speed)};
    }
};

struct ChangeShape {
    BodyId body_id = 0;
    /// The shape's number within its body.
    std::uint32_t shape = 0;
    std::optional<float> density{};
    std::optional<float> friction{};
    std::optional<float> restitution{};
    std::optional<Filter> filter{};

    static constexpr auto fields() {
        return FieldList{field(1, "body_id", &ChangeShape::body_id),
                         field(2, "shape", &ChangeShape::shape),
                         field(3, "density", &ChangeShape::density, allowed::density),
                         field(4, "friction", &ChangeShape::friction, allowed::friction),
                         field(5, "restitution", &ChangeShape::restitution, allowed::restitution),
                         field(6, "filter", &ChangeShape::filter)};
    }
};

/// Wakes every body.
struct ChangeSettings {
    std::optional<Vec3> gravity{};
    std::optional<bool> can_sleep{};

    static constexpr auto fields() {
        return FieldList{field(1, "gravity", &ChangeSettings::gravity, allowed::gravity),
                         field(4, "can_sleep", &ChangeSettings::can_sleep)};
    }
};

struct ChangeSeat {
    SeatId id = 0;
    /// 0 detaches the seat from its body.
    std::optional<BodyId> body_id{};
    std::optional<Controller> controller{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &ChangeSeat::id), field(2, "body_id", &ChangeSeat::body_id),
                         field(3, "controller", &ChangeSeat::controller)};
    }
};

struct DestroySeat {
    SeatId id = 0;

    static constexpr auto fields() { return FieldList{field(1, "id", &DestroySeat::id)}; }
};

/// One of the actions above. A `BodyDef` or a `SeatDef` creates what it describes.
struct Command {
    using Action =
        std::variant<std::monostate, BodyDef, DestroyBody, TeleportBody, SetVelocity,
                     SetKinematicTarget, ApplyForce, ApplyTorque, ApplyImpulse, ChangeBody,
                     ChangeShape, ChangeSettings, SeatDef, ChangeSeat, DestroySeat>;
    Action action;

    Command() = default;
    template <class T>
        requires std::is_constructible_v<Action, T>
    Command(T any_action) : action(std::move(any_action)) {}

    static constexpr auto fields() {
        return FieldList{one_of(1, &Command::action, "create_body", "destroy_body", "teleport_body",
                                "set_velocity", "set_kinematic_target", "apply_force",
                                "apply_torque", "apply_impulse", "change_body", "change_shape",
                                "change_settings", "create_seat", "change_seat", "destroy_seat")};
    }
};

/// Commands that apply in order, whole or not at all.
struct Batch {
    std::vector<Command> commands{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "commands", &Batch::commands, up_to(limits::max_commands_per_batch))};
    }
};

/// The id of each body and seat that a batch created, in the order of its commands.
using CreatedIds = std::vector<std::uint32_t>;

/// Checks all that can be known without a world: numbers, sizes, rotations and hulls.
Status check(const Batch& batch);

}  // namespace isostep
