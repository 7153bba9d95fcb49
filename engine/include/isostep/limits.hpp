// The bounds on everything that enters a world. Within them, no step overflows a float.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isostep::limits {

inline constexpr std::size_t max_bodies = 16'000'000;
inline constexpr std::size_t max_shapes_per_body = 4096;
inline constexpr std::size_t max_hull_points = 65'536;
inline constexpr std::size_t max_name_bytes = 1024;
inline constexpr std::size_t max_seats = 1024;
inline constexpr std::size_t max_input_data_bytes = 32;
inline constexpr std::size_t max_commands_per_batch = 65'536;
inline constexpr std::size_t max_batches_per_frame = 4096;
inline constexpr std::size_t max_script_entries = 1'000'000;

inline constexpr std::uint32_t max_tick_rate_hz = 1000;
inline constexpr std::uint32_t max_substeps = 64;
inline constexpr std::uint32_t max_workers = 256;
/// A pool with more workers still uses them all, for different worlds.
inline constexpr std::uint32_t max_workers_per_step = 64;

/// Pairs of shapes, one of them awake, whose fat boxes overlap: this many, and so many more for
/// each shape in the world. A dense pile has about 20 a shape. Only bodies put inside each other by
/// the thousand come near it, and their pairs would grow as the square of their number.
inline constexpr std::size_t max_pairs = 500'000;
inline constexpr std::size_t max_pairs_per_shape = 64;

/// A world position, on each axis.
inline constexpr double max_coordinate_m = 1e9;
/// A radius, a half extent, or an offset within a body.
inline constexpr double min_size_m = 1e-4;
inline constexpr double max_size_m = 1e5;
inline constexpr double min_density_kg_m3 = 1e-3;
inline constexpr double max_density_kg_m3 = 1e6;
/// A mass that comes from density is held to the same bounds.
inline constexpr double min_mass_kg = 1e-6;
inline constexpr double max_mass_kg = 1e12;
inline constexpr double max_inertia_kg_m2 = 1e23;
/// A velocity that is given, on each axis, in m/s or rad/s. The step caps dynamic bodies lower.
inline constexpr double max_velocity = 1e6;
/// A force, torque or impulse, on each axis, in SI units.
inline constexpr double max_load = 1e15;
inline constexpr double max_gravity_m_s2 = 1e5;
inline constexpr double max_gravity_scale = 1e3;
inline constexpr double max_damping_per_s = 1e4;
inline constexpr double max_friction = 1e3;

}  // namespace isostep::limits
