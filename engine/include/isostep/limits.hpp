// The bounds on everything that enters a world. Within them, no step overflows a float. Lengths are
// in the world's own unit, which is the metre unless `Settings::length_scale` says otherwise.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isostep::limits {

inline constexpr std::size_t max_bodies = 16'000'000;
inline constexpr std::size_t max_joints = 16'000'000;
/// In these three, each child of a compound counts as a shape.
inline constexpr std::size_t max_shapes = 16'000'000;
inline constexpr std::size_t max_shapes_per_body = 16'384;
inline constexpr std::size_t max_shapes_per_batch = 262'144;
inline constexpr std::size_t max_name_bytes = 1024;
inline constexpr std::size_t max_seats = 1024;
inline constexpr std::size_t max_wheels = 16;
inline constexpr std::size_t max_input_data_bytes = 32;
inline constexpr std::size_t max_player_id_bytes = 128;
inline constexpr std::size_t max_seat_data_bytes = 1024;
inline constexpr std::size_t max_rules_name_bytes = 128;
/// Of a world's game data, and again of its result.
inline constexpr std::size_t max_game_data_bytes = std::size_t{256} << 10U;
/// Of a game message, or a game event.
inline constexpr std::size_t max_game_message_bytes = 1024;
inline constexpr std::size_t max_messages_per_frame = 4096;
/// That the rules issue before one step, and again after it.
inline constexpr std::size_t max_rule_batches = 65'536;
inline constexpr std::size_t max_commands_per_batch = 65'536;
inline constexpr std::size_t max_batches_per_frame = 4096;
inline constexpr std::size_t max_script_entries = 1'000'000;

inline constexpr std::size_t max_hull_points = 65'536;
inline constexpr std::uint32_t max_sides = 64;
inline constexpr std::size_t max_mesh_vertices = 8'000'000;
inline constexpr std::size_t max_mesh_triangles = 8'000'000;
/// Samples along either side of a height field.
inline constexpr std::size_t max_height_field_side = 4097;
inline constexpr std::size_t max_surface_materials = 255;
inline constexpr std::size_t max_asset_bytes = std::size_t{255} << 20U;
inline constexpr std::size_t max_scene_assets = 65'536;

inline constexpr std::size_t max_query_hits = 65'536;
inline constexpr std::size_t max_ignored_bodies = 1024;

inline constexpr std::uint32_t max_tick_rate_hz = 1000;
inline constexpr std::uint32_t max_substeps = 64;
inline constexpr double min_length_scale = 0.01;
inline constexpr double max_length_scale = 1000;
inline constexpr std::uint32_t max_workers = 256;
/// A pool with more workers still uses them all, for different worlds.
inline constexpr std::uint32_t max_workers_per_step = 64;

/// Pairs of shapes, one of them awake, whose fat boxes overlap: this many, and so many more for
/// each shape in the world. A dense pile has about 20 a shape. Only bodies put inside each other by
/// the thousand come near it, and their pairs would grow as the square of their number. Overlaps
/// with sensors count too.
inline constexpr std::size_t max_pairs = 500'000;
inline constexpr std::size_t max_pairs_per_shape = 64;

/// A world position, on each axis.
inline constexpr double max_coordinate_m = 1e9;
/// A radius, a half extent, or an offset within a body. They hold after scaling too.
inline constexpr double min_size_m = 1e-4;
inline constexpr double max_size_m = 1e5;
/// A point of a mesh or a height field within its shape, on each axis, before and after scaling.
inline constexpr double max_surface_coordinate_m = 1e7;
/// The size of a shape's scale, on each axis.
inline constexpr double min_scale = 1e-4;
inline constexpr double max_scale = 1e4;
inline constexpr double min_density_kg_m3 = 1e-9;
inline constexpr double max_density_kg_m3 = 1e10;
/// A mass that comes from density is held to the same bounds.
inline constexpr double min_mass_kg = 1e-6;
inline constexpr double max_mass_kg = 1e12;
inline constexpr double max_inertia_kg_m2 = 1e23;
/// A velocity that is given, on each axis, in m/s or rad/s. The step caps dynamic bodies lower.
inline constexpr double max_velocity = 1e6;
/// A force, torque, impulse or stiffness, on each axis, in SI units.
inline constexpr double max_load = 1e15;
inline constexpr double max_gravity_m_s2 = 1e5;
inline constexpr double max_gravity_scale = 1e3;
inline constexpr double max_damping_per_s = 1e4;
inline constexpr double max_friction = 1e3;
inline constexpr double max_frequency_hz = 1e4;
inline constexpr double max_damping_ratio = 1e3;

}  // namespace isostep::limits
