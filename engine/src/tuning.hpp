// The constants of the step. Changing one changes the simulation version. A length is in metres,
// and is multiplied by `State::metre()` where it is used.
#pragma once

#include "math/scalar.hpp"

namespace isostep::tuning {

/// Shapes this close have contact points, which stop them as they meet.
inline constexpr float speculative_distance_m = 0.02F;
/// How far a moving shape may go before its fat box is replaced.
inline constexpr float fat_margin_m = 0.05F;
/// A contact is tested afresh once a point has moved by the speculative distance, or by this share
/// of the smaller shape's reach if that is less.
inline constexpr float retest_share_of_reach = 0.1F;

/// Shapes that close by this much in a tick have their contact found where they meet: where they
/// overlap by the depth, or by this share of the smaller shape's reach if that is less. So a step
/// lower than the depth is no obstacle.
inline constexpr float min_approach_m = 0.0005F;
inline constexpr float meeting_depth_m = 0.005F;
inline constexpr float meeting_share_of_reach = 0.02F;
inline constexpr unsigned approach_rounds = 3;

/// The most by which a body's contacts look ahead of it. Farther, a fast body would be seen beyond
/// a thin wall that it rests on, or apart from a body that it keeps pace with.
inline constexpr float max_lead_move_m = 0.015F;
inline constexpr float max_lead_sweep_m = 0.04F;
inline constexpr float max_lead_turn_rad = 0.2F;

// These are shares of a shape's inner radius.
/// A shape that moves farther in a tick is fast, and is swept.
inline constexpr float fast_share = 0.5F;
/// The deepest overlap that a sweep lets pass.
inline constexpr float shallow_share = 0.25F;
/// However deep a fast shape starts, its centre stays this far outside.
inline constexpr float guard_share = 0.25F;
/// The most that the look-ahead moves a body, so that it too leaves the centre outside.
inline constexpr float max_lead_share = 0.3F;

/// The longest chain of bullets that stop one behind the other in a tick, each where it should.
inline constexpr unsigned bullet_rounds = 16;

/// Contacts are springs of this frequency and damping, whatever the masses.
inline constexpr float contact_hz = 30;
inline constexpr float contact_damping_ratio = 10;
/// Against a body that does not yield they are stiffer, so that nothing is pressed into the ground.
inline constexpr float anchored_contact_hz = 60;
inline constexpr float anchored_contact_damping_ratio = 5;
/// A spring needs four sub-steps in its period to be stable.
inline constexpr float max_cycles_per_substep = 0.25F;
/// The fastest that an overlap is pushed apart.
inline constexpr float max_push_m_s = 3;

/// Slower impacts do not bounce, or nothing would come to rest.
inline constexpr float bounce_threshold_m_s = 1;
/// A point that ends a sub-step pressed, or within this gap, has met the other shape.
inline constexpr float bounce_gap_m = 0.005F;
inline constexpr unsigned bounce_iterations = 8;

/// The fastest that a joint takes out an error: along an axis, and about one in each tick.
inline constexpr float max_pull_m_s = 100;
inline constexpr float max_pull_turn_rad = 0.1F;
/// Of the angle by which a joint's spring swings on in a sub-step: where it is solved half
/// implicitly, and the most that it may be.
inline constexpr float half_implicit_squared_phase = 0.02F;
inline constexpr float max_spring_squared_phase = 1;

inline constexpr float max_speed_m_s = 400;
/// In a tick. A ball may turn this much in each sub-step, since turning moves none of its surface.
inline constexpr float max_turn_rad = pi / 4;

/// A contact takes a body to give at least this share of its mobility along a locked axis. Else a
/// normal that is almost along that axis would have almost no response, and fling the body.
inline constexpr float min_locked_share = 0.01F;

inline constexpr float time_to_sleep_s = 0.5F;
/// A body that a motor or a conveyor drives has stalled below this share of its sleep speed.
inline constexpr float driven_share_of_sleep_speed = 0.02F;

/// A shape that is inside a sensor leaves it only at this gap, so one at its edge does not flicker.
inline constexpr float sensor_exit_gap_m = 0.001F;

// What absent fields stand for.
inline constexpr float sleep_speed_m_s = 0.05F;
inline constexpr float hit_speed_m_s = 1;
inline constexpr float water_kg_m3 = 1000;

}  // namespace isostep::tuning
