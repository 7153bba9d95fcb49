// Bodies and their shapes: how to describe one, and what a world tells of one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isostep/geometry.hpp"

namespace isostep {

/// Never 0. In a definition, 0 asks the world to assign one.
using BodyId = std::uint32_t;

enum class BodyType : std::uint8_t {
    /// Never moves, unless teleported.
    static_body = 1,
    /// Moves at the velocity it is given, and nothing pushes it.
    kinematic = 2,
    dynamic = 3,
};

struct ShapeDef {
    Geometry geometry{};
    Vec3 position{};  ///< Within the body, m.
    Quat rotation{};  ///< Within the body.
    /// Along the shape's own axes. A negative factor mirrors. A sphere, a capsule and a compound
    /// take only one positive factor for all axes.
    Vec3 scale{1, 1, 1};
    /// kg/m^3. Absent, it is that of water.
    std::optional<float> density{};
    Material material{};
    Filter filter{};
    /// A sensor reports the shapes that enter and leave it. It has no mass and stops nothing.
    bool sensor = false;
    /// Its contacts and hits are reported even if `Settings::contact_events` is off.
    bool contact_events = false;

    static constexpr auto fields() {
        return FieldList{geometry_field(&ShapeDef::geometry),
                         field(1, "position", &ShapeDef::position, allowed::offset),
                         field(2, "rotation", &ShapeDef::rotation),
                         field(3, "density", &ShapeDef::density, allowed::density),
                         field(4, "material", &ShapeDef::material),
                         field(5, "filter", &ShapeDef::filter),
                         field(6, "scale", &ShapeDef::scale, allowed::scale),
                         field(7, "sensor", &ShapeDef::sensor),
                         field(8, "contact_events", &ShapeDef::contact_events)};
    }
};

/// The world axes along and about which a dynamic body cannot move.
struct MotionLocks {
    bool linear_x = false;
    bool linear_y = false;
    bool linear_z = false;
    bool angular_x = false;
    bool angular_y = false;
    bool angular_z = false;

    static constexpr auto fields() {
        using R = MotionLocks;
        return FieldList{
            field(1, "linear_x", &R::linear_x),   field(2, "linear_y", &R::linear_y),
            field(3, "linear_z", &R::linear_z),   field(4, "angular_x", &R::angular_x),
            field(5, "angular_y", &R::angular_y), field(6, "angular_z", &R::angular_z)};
    }
};

struct BodyDef {
    BodyId id = 0;
    std::string name{};
    BodyType type = BodyType::dynamic;
    Position position{};  ///< Of the body's origin, m.
    Quat rotation{};
    Vec3 linear_velocity{};   ///< Of the centre of mass, m/s.
    Vec3 angular_velocity{};  ///< In world axes, rad/s.
    /// A shape's number is its index here.
    std::vector<ShapeDef> shapes{};
    /// kg. Each of these three that is absent comes from the shapes, scaled to the mass.
    std::optional<float> mass{};
    std::optional<Vec3> center_of_mass{};  ///< Within the body, m.
    std::optional<Inertia> inertia{};
    float linear_damping = 0;   ///< 1/s
    float angular_damping = 0;  ///< 1/s
    float gravity_scale = 1;
    /// A fast body never passes through a static one. A bullet passes through no body at all.
    bool bullet = false;
    bool can_sleep = true;
    /// The body is ready to sleep once no point of it has been faster for half a second. Absent, it
    /// is 0.05 m/s.
    std::optional<float> sleep_speed{};
    MotionLocks locks{};
    /// For a wheel: it may turn 45 degrees in each sub-step, instead of in each tick.
    bool fast_spin = false;
    /// A disabled body keeps its state, and neither moves, collides nor is found by queries.
    bool enabled = true;

    static constexpr auto fields() {
        return FieldList{
            field(1, "id", &BodyDef::id),
            field(2, "name", &BodyDef::name, allowed::name),
            field(3, "type", &BodyDef::type, allowed::body_type),
            field(4, "position", &BodyDef::position, allowed::position),
            field(5, "rotation", &BodyDef::rotation),
            field(6, "linear_velocity", &BodyDef::linear_velocity, allowed::velocity),
            field(7, "angular_velocity", &BodyDef::angular_velocity, allowed::velocity),
            field(8, "shapes", &BodyDef::shapes, up_to(limits::max_shapes_per_body)),
            field(9, "mass", &BodyDef::mass, allowed::mass),
            field(10, "center_of_mass", &BodyDef::center_of_mass, allowed::offset),
            field(11, "inertia", &BodyDef::inertia, allowed::inertia),
            field(12, "linear_damping", &BodyDef::linear_damping, allowed::damping),
            field(13, "angular_damping", &BodyDef::angular_damping, allowed::damping),
            field(14, "gravity_scale", &BodyDef::gravity_scale, allowed::gravity_scale),
            field(15, "bullet", &BodyDef::bullet),
            field(16, "can_sleep", &BodyDef::can_sleep),
            field(17, "sleep_speed", &BodyDef::sleep_speed, allowed::speed),
            field(18, "locks", &BodyDef::locks),
            field(19, "fast_spin", &BodyDef::fast_spin),
            field(20, "enabled", &BodyDef::enabled)};
    }
};

/// Where a body is and how it moves, in the units of `BodyDef`.
struct BodyState {
    BodyId id = 0;
    std::string name{};
    BodyType type = BodyType::dynamic;
    bool awake = false;
    Position position{};
    Quat rotation{};
    Vec3 linear_velocity{};
    Vec3 angular_velocity{};
    bool enabled = false;

    static constexpr auto fields() {
        return FieldList{field(1, "id", &BodyState::id),
                         field(2, "name", &BodyState::name),
                         field(3, "type", &BodyState::type),
                         field(4, "awake", &BodyState::awake),
                         field(5, "position", &BodyState::position),
                         field(6, "rotation", &BodyState::rotation),
                         field(7, "linear_velocity", &BodyState::linear_velocity),
                         field(8, "angular_velocity", &BodyState::angular_velocity),
                         field(9, "enabled", &BodyState::enabled)};
    }
};

/// All that is needed to draw a body.
struct BodyPose {
    BodyId id = 0;
    Position position{};
    Quat rotation{};
};

struct MassProperties {
    float mass = 0;         ///< kg
    Vec3 center_of_mass{};  ///< Within the body, m.
    Inertia inertia{};
};

}  // namespace isostep
