// Commands: every way to change a world. Units are those of body.hpp. A command that changes a body
// wakes it, and an absent optional field leaves its property as it is.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "isostep/assets.hpp"
#include "isostep/game_state.hpp"
#include "isostep/joint.hpp"
#include "isostep/settings.hpp"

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

/// Pushes each dynamic shape near a point away from it, at the shape's nearest point.
struct Explode {
    Position position{};
    /// Shapes within this distance take the whole impulse, m.
    float radius = 0;
    /// Beyond the radius, the impulse fades to nothing over this distance, m.
    float falloff = 0;
    /// On each square metre of a shape's outline as seen from the point, N s/m^2. Negative pulls.
    float impulse_per_area = 0;
    /// Only shapes whose category has one of these bits are pushed.
    std::uint64_t mask = ~std::uint64_t{0};

    static constexpr auto fields() {
        return FieldList{field(1, "position", &Explode::position, allowed::position),
                         field(2, "radius", &Explode::radius, allowed::size_or_zero),
                         field(3, "falloff", &Explode::falloff, allowed::size_or_zero),
                         field(4, "impulse_per_area", &Explode::impulse_per_area, allowed::load),
                         field(5, "mask", &Explode::mask)};
    }
};

struct ChangeBody {
    BodyId id = 0;
    std::optional<std::string> name{};
    /// A body that becomes static loses its velocity.
    std::optional<BodyType> type{};
    std::optional<float> mass{};
    std::optional<Vec3> center_of_mass{};
    std::optional<Inertia> inertia{};
    std::optional<float> linear_damping{};
    std::optional<float> angular_damping{};
    std::optional<float> gravity_scale{};
    std::optional<bool> bullet{};
    std::optional<bool> can_sleep{};
    std::optional<float> sleep_speed{};
    std::optional<MotionLocks> locks{};
    std::optional<bool> fast_spin{};
    std::optional<bool> enabled{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "id", &ChangeBody::id),
            field(2, "name", &ChangeBody::name, allowed::name),
            field(3, "type", &ChangeBody::type, allowed::body_type),
            field(9, "mass", &ChangeBody::mass, allowed::mass),
            field(10, "center_of_mass", &ChangeBody::center_of_mass, allowed::offset),
            field(11, "inertia", &ChangeBody::inertia, allowed::inertia),
            field(12, "linear_damping", &ChangeBody::linear_damping, allowed::damping),
            field(13, "angular_damping", &ChangeBody::angular_damping, allowed::damping),
            field(14, "gravity_scale", &ChangeBody::gravity_scale, allowed::gravity_scale),
            field(15, "bullet", &ChangeBody::bullet),
            field(16, "can_sleep", &ChangeBody::can_sleep),
            field(17, "sleep_speed", &ChangeBody::sleep_speed, allowed::speed),
            field(18, "locks", &ChangeBody::locks),
            field(19, "fast_spin", &ChangeBody::fast_spin),
            field(20, "enabled", &ChangeBody::enabled)};
    }
};

/// Of a compound it changes every child, and of a mesh or a height field material number 0.
struct ChangeShape {
    BodyId body_id = 0;
    /// The shape's number within its body.
    std::uint32_t shape = 0;
    std::optional<float> density{};
    std::optional<float> friction{};
    std::optional<float> restitution{};
    std::optional<Filter> filter{};
    std::optional<float> rolling_resistance{};
    std::optional<Vec3> surface_velocity{};
    /// All of the material. The single properties above apply after it.
    std::optional<Material> material{};
    std::optional<bool> contact_events{};

    static constexpr auto fields() {
        using R = ChangeShape;
        return FieldList{field(1, "body_id", &R::body_id),
                         field(2, "shape", &R::shape),
                         field(3, "density", &R::density, allowed::density),
                         field(4, "friction", &R::friction, allowed::friction),
                         field(5, "restitution", &R::restitution, allowed::restitution),
                         field(6, "filter", &R::filter),
                         field(7, "rolling_resistance", &R::rolling_resistance, allowed::friction),
                         field(8, "surface_velocity", &R::surface_velocity, allowed::velocity),
                         field(9, "material", &R::material),
                         field(10, "contact_events", &R::contact_events)};
    }
};

/// It wakes both bodies.
struct ChangeJoint {
    JointId id = 0;
    /// Replaces the kind with all its limits, springs and motors, unless it is unset.
    JointKind kind{};
    std::optional<JointFrame> frame_a{};
    std::optional<JointFrame> frame_b{};
    std::optional<bool> collide{};
    std::optional<float> break_force{};
    std::optional<float> break_torque{};
    std::optional<float> frequency{};
    std::optional<float> damping_ratio{};

    static constexpr auto fields() {
        using R = ChangeJoint;
        return FieldList{field(1, "id", &R::id),
                         or_unset(joint_kind_field(&R::kind)),
                         field(4, "frame_a", &R::frame_a),
                         field(5, "frame_b", &R::frame_b),
                         field(7, "collide", &R::collide),
                         field(8, "break_force", &R::break_force, allowed::strength),
                         field(9, "break_torque", &R::break_torque, allowed::strength),
                         field(10, "frequency", &R::frequency, allowed::joint_frequency),
                         field(11, "damping_ratio", &R::damping_ratio, allowed::damping_ratio)};
    }
};

struct DestroyJoint {
    JointId id = 0;

    static constexpr auto fields() { return FieldList{field(1, "id", &DestroyJoint::id)}; }
};

/// Wakes every body.
struct ChangeSettings {
    std::optional<Vec3> gravity{};
    std::optional<bool> can_sleep{};
    std::optional<Bounds> bounds{};
    std::optional<bool> contact_events{};
    std::optional<float> hit_speed{};

    static constexpr auto fields() {
        return FieldList{field(1, "gravity", &ChangeSettings::gravity, allowed::gravity),
                         field(4, "can_sleep", &ChangeSettings::can_sleep),
                         field(6, "bounds", &ChangeSettings::bounds),
                         field(7, "contact_events", &ChangeSettings::contact_events),
                         field(8, "hit_speed", &ChangeSettings::hit_speed, allowed::speed)};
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

/// Creates an enabled copy of a body, with its name, shapes and velocity but not its joints.
struct CopyBody {
    BodyId template_body_id = 0;
    /// Of the copy. 0 asks the world to assign one.
    BodyId id = 0;
    std::optional<Position> position{};
    std::optional<Quat> rotation{};

    static constexpr auto fields() {
        return FieldList{field(1, "template_body_id", &CopyBody::template_body_id),
                         field(2, "id", &CopyBody::id),
                         field(3, "position", &CopyBody::position, allowed::position),
                         field(4, "rotation", &CopyBody::rotation)};
    }
};

/// Replaces a seat's input in the tick whose frame or rules give this.
struct SetInput {
    SeatId seat_id = 0;
    Input input{};

    static constexpr auto fields() {
        return FieldList{field(1, "seat_id", &SetInput::seat_id),
                         field(2, "input", &SetInput::input)};
    }
};

struct SetGameData {
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "data", &SetGameData::data, allowed::game_data)};
    }
};

/// Ends the match with this tick. Only the first result stands.
struct Finish {
    std::string result{};

    static constexpr auto fields() {
        return FieldList{field(1, "result", &Finish::result, allowed::game_data)};
    }
};

/// One of the actions above. A `BodyDef`, a `SeatDef` or a `JointDef` creates what it describes,
/// and a `GameEvent` is emitted.
struct Command {
    using Action = std::variant<std::monostate, BodyDef, DestroyBody, TeleportBody, SetVelocity,
                                SetKinematicTarget, ApplyForce, ApplyTorque, ApplyImpulse,
                                ChangeBody, ChangeShape, ChangeSettings, SeatDef, ChangeSeat,
                                DestroySeat, JointDef, ChangeJoint, DestroyJoint, Explode, CopyBody,
                                SetInput, SetGameData, GameEvent, Finish>;
    Action action;

    Command() = default;
    template <class T>
        requires std::is_constructible_v<Action, T>
    Command(T any_action) : action(std::move(any_action)) {}

    static constexpr auto fields() {
        return FieldList{one_of(1, &Command::action, "create_body", "destroy_body", "teleport_body",
                                "set_velocity", "set_kinematic_target", "apply_force",
                                "apply_torque", "apply_impulse", "change_body", "change_shape",
                                "change_settings", "create_seat", "change_seat", "destroy_seat",
                                "create_joint", "change_joint", "destroy_joint", "explode",
                                "copy_body", "set_input", "set_game_data", "emit_event", "finish")};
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

/// The id of each body, seat and joint that a batch created, in the order of its commands.
using CreatedIds = std::vector<std::uint32_t>;

/// Checks all that can be known without a world: numbers, sizes, rotations, geometry, and that the
/// store has each asset that is named. Returns every asset that the batch uses. While those are
/// held, a world with this store applies the batch without cooking.
Result<AssetHandles> check(const Batch& batch, AssetStore& store);

}  // namespace isostep
