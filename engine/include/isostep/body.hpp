// Bodies and their shapes: how to describe one, and what a world tells of one.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "isostep/limits.hpp"
#include "isostep/vectors.hpp"

namespace isostep {

/// Never 0. In a definition, 0 asks the world to assign one.
using BodyId = std::uint32_t;

/// The bounds that several messages share.
namespace allowed {
inline constexpr Allowed position = plus_minus(limits::max_coordinate_m);
inline constexpr Allowed size = between(limits::min_size_m, limits::max_size_m);
inline constexpr Allowed offset = plus_minus(limits::max_size_m);
inline constexpr Allowed density = between(limits::min_density_kg_m3, limits::max_density_kg_m3);
inline constexpr Allowed mass = between(limits::min_mass_kg, limits::max_mass_kg);
inline constexpr Allowed inertia = plus_minus(limits::max_inertia_kg_m2);
inline constexpr Allowed velocity = plus_minus(limits::max_velocity);
inline constexpr Allowed load = plus_minus(limits::max_load);
inline constexpr Allowed gravity = plus_minus(limits::max_gravity_m_s2);
inline constexpr Allowed gravity_scale = plus_minus(limits::max_gravity_scale);
inline constexpr Allowed damping = between(0, limits::max_damping_per_s);
inline constexpr Allowed friction = between(0, limits::max_friction);
inline constexpr Allowed restitution = between(0, 1);
inline constexpr Allowed speed = between(0, limits::max_velocity);
inline constexpr Allowed name = up_to(limits::max_name_bytes);
inline constexpr Allowed body_type = between(1, 3);
}  // namespace allowed

enum class BodyType : std::uint8_t {
    /// Never moves, unless teleported.
    static_body = 1,
    /// Moves at the velocity it is given, and nothing pushes it.
    kinematic = 2,
    dynamic = 3,
};

struct Sphere {
    float radius = 0;  ///< m

    static constexpr auto fields() {
        return FieldList{field(1, "radius", &Sphere::radius, allowed::size)};
    }
};

/// Lies along the shape's Y axis.
struct Capsule {
    float radius = 0;       ///< m
    float half_height = 0;  ///< From the middle to the centre of either cap, m.

    static constexpr auto fields() {
        return FieldList{field(1, "radius", &Capsule::radius, allowed::size),
                         field(2, "half_height", &Capsule::half_height, allowed::size)};
    }
};

struct Box {
    Vec3 half_extents{};  ///< m

    static constexpr auto fields() {
        return FieldList{field(1, "half_extents", &Box::half_extents, allowed::size)};
    }
};

/// The convex hull of some points, which must span a volume.
struct Hull {
    std::vector<Vec3> points{};  ///< m

    static constexpr auto fields() {
        return FieldList{field(1, "points", &Hull::points,
                               {-limits::max_size_m, limits::max_size_m, limits::max_hull_points})};
    }
};

using Geometry = std::variant<std::monostate, Sphere, Capsule, Box, Hull>;

struct Material {
    /// A contact takes the geometric mean of its two shapes' values.
    float friction = 0.6F;
    /// A contact takes the larger of its two shapes' values.
    float restitution = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "friction", &Material::friction, allowed::friction),
                         field(2, "restitution", &Material::restitution, allowed::restitution)};
    }
};

/// Two shapes collide if each one's mask has a bit of the other's category. A shared group
/// overrides that: a positive one always collides and a negative one never does.
struct Filter {
    std::uint64_t category = 1;
    std::uint64_t mask = ~std::uint64_t{0};
    std::int32_t group = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "category", &Filter::category), field(2, "mask", &Filter::mask),
                         field(3, "group", &Filter::group)};
    }
};

struct ShapeDef {
    Geometry geometry{};
    Vec3 position{};       ///< Within the body, m.
    Quat rotation{};       ///< Within the body.
    float density = 1000;  ///< kg/m^3
    Material material{};
    Filter filter{};

    static constexpr auto fields() {
        return FieldList{one_of(20, &ShapeDef::geometry, "sphere", "capsule", "box", "hull"),
                         field(1, "position", &ShapeDef::position, allowed::offset),
                         field(2, "rotation", &ShapeDef::rotation),
                         field(3, "density", &ShapeDef::density, allowed::density),
                         field(4, "material", &ShapeDef::material),
                         field(5, "filter", &ShapeDef::filter)};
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
    /// Asks for continuous collision against moving bodies. Stored; the step does not act on it.
    bool bullet = false;
    bool can_sleep = true;
    /// The body is ready to sleep once no point of it has been faster for half a second, m/s.
    float sleep_speed = 0.05F;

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
            field(17, "sleep_speed", &BodyDef::sleep_speed, allowed::speed)};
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

    static constexpr auto fields() {
        return FieldList{field(1, "id", &BodyState::id),
                         field(2, "name", &BodyState::name),
                         field(3, "type", &BodyState::type),
                         field(4, "awake", &BodyState::awake),
                         field(5, "position", &BodyState::position),
                         field(6, "rotation", &BodyState::rotation),
                         field(7, "linear_velocity", &BodyState::linear_velocity),
                         field(8, "angular_velocity", &BodyState::angular_velocity)};
    }
};

struct MassProperties {
    float mass = 0;         ///< kg
    Vec3 center_of_mass{};  ///< Within the body, m.
    Inertia inertia{};
};

}  // namespace isostep
