// The bounds that several messages share.
#pragma once

#include "isostep/fields.hpp"
#include "isostep/limits.hpp"

namespace isostep::allowed {

inline constexpr Allowed position = plus_minus(limits::max_coordinate_m);
inline constexpr Allowed size = between(limits::min_size_m, limits::max_size_m);
inline constexpr Allowed size_or_zero = between(0, limits::max_size_m);
inline constexpr Allowed offset = plus_minus(limits::max_size_m);
inline constexpr Allowed scale = plus_minus(limits::max_scale);
inline constexpr Allowed density = between(limits::min_density_kg_m3, limits::max_density_kg_m3);
inline constexpr Allowed mass = between(limits::min_mass_kg, limits::max_mass_kg);
inline constexpr Allowed inertia = plus_minus(limits::max_inertia_kg_m2);
inline constexpr Allowed velocity = plus_minus(limits::max_velocity);
inline constexpr Allowed load = plus_minus(limits::max_load);
inline constexpr Allowed strength = between(0, limits::max_load);
inline constexpr Allowed gravity = plus_minus(limits::max_gravity_m_s2);
inline constexpr Allowed gravity_scale = plus_minus(limits::max_gravity_scale);
inline constexpr Allowed damping = between(0, limits::max_damping_per_s);
inline constexpr Allowed friction = between(0, limits::max_friction);
inline constexpr Allowed restitution = between(0, 1);
inline constexpr Allowed speed = between(0, limits::max_velocity);
inline constexpr Allowed frequency = between(0, limits::max_frequency_hz);
inline constexpr Allowed damping_ratio = between(0, limits::max_damping_ratio);
inline constexpr Allowed name = up_to(limits::max_name_bytes);
inline constexpr Allowed body_type = between(1, 3);
inline constexpr Allowed combine = between(0, 5);

}  // namespace isostep::allowed
