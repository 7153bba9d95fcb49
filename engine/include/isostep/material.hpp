// What a surface is made of, and what it collides with.
#pragma once

#include <cstdint>

#include "isostep/allowed.hpp"
#include "isostep/vectors.hpp"

namespace isostep {

/// How a contact mixes the values of its two materials. If both name a rule, the one that is listed
/// first here holds.
enum class Combine : std::uint8_t {
    /// Defers to the other material. If neither names a rule, friction takes the geometric mean and
    /// restitution the maximum.
    unspecified = 0,
    average = 1,
    minimum = 2,
    maximum = 3,
    multiply = 4,
    geometric_mean = 5,
};

struct Material {
    float friction = 0.6F;
    float restitution = 0;
    /// The torque against rolling is at most this times the rolling shape's radius times the normal
    /// force. A contact takes the larger of its two materials' values.
    float rolling_resistance = 0;
    /// For a conveyor: how fast the surface carries what touches it, in the body's axes, m/s.
    Vec3 surface_velocity{};
    Combine friction_combine = Combine::unspecified;
    Combine restitution_combine = Combine::unspecified;
    /// The game's own number for the material. Hits and query results carry it.
    std::uint32_t tag = 0;

    static constexpr auto fields() {
        return FieldList{
            field(1, "friction", &Material::friction, allowed::friction),
            field(2, "restitution", &Material::restitution, allowed::restitution),
            field(3, "rolling_resistance", &Material::rolling_resistance, allowed::friction),
            field(4, "surface_velocity", &Material::surface_velocity, allowed::velocity),
            field(5, "friction_combine", &Material::friction_combine, allowed::combine),
            field(6, "restitution_combine", &Material::restitution_combine, allowed::combine),
            field(7, "tag", &Material::tag)};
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

}  // namespace isostep
