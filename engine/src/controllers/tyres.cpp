#include "controllers/tyres.hpp"

namespace isostep {
namespace {

constexpr int iterations = 6;
/// Of last tick's grip, with which the search starts. Tyres can push against each other without
/// moving the car, and all of it would let that build up.
constexpr double kept_grip = 0.95;
/// For a chassis that is locked along a row.
constexpr double min_mobility = 1e-30;

void set_impulse(Chassis& chassis, TyreRow& row, double impulse) {
    chassis.linear_velocity += row.shift * (impulse - row.impulse);
    chassis.angular_velocity += row.turn * (impulse - row.impulse);
    row.impulse = impulse;
}

double speed_of(const Chassis& chassis, const Tyre& tyre, const TyreRow& row) {
    return row.speed(chassis) + tyre.ground_mobility * (row.impulse - row.last_impulse);
}

// With the speed u that the row would have without its impulse J, and its mobility w, the spring is
// J = preload - damping (u + w J). The stop asks that u + w J is at least its speed.
void solve_spring(Chassis& chassis, Tyre& tyre) {
    TyreRow& row = tyre.normal;
    const double mobility = row.mobility + tyre.ground_mobility;
    const double free_speed = speed_of(chassis, tyre, row) - mobility * row.impulse;
    const double spring =
        (tyre.preload - tyre.damping * free_speed) / (1 + tyre.damping * mobility);
    const double stop = mobility > min_mobility ? (tyre.stop_speed - free_speed) / mobility : 0;
    set_impulse(chassis, row, max(max(spring, stop), 0.0));
}

// Both directions take one mobility, so that a sliding tyre pushes straight against its slip.
void solve_grip(Chassis& chassis, Tyre& tyre) {
    const double load = tyre.normal.impulse;
    const double mobility = max(tyre.forward.mobility, tyre.side.mobility) + tyre.ground_mobility;
    double forward = 0;
    double side = 0;
    if (load > 0 && mobility > min_mobility) {
        const double lag = tyre.target_speed - speed_of(chassis, tyre, tyre.forward);
        forward = clamp(tyre.forward.impulse + lag / mobility, tyre.min_impulse, tyre.max_impulse);
        side = (mobility * tyre.side.impulse - speed_of(chassis, tyre, tyre.side)) * load /
               (mobility * load + tyre.side_give + min_mobility);
    }
    const double size = sqrt(forward * forward + side * side);
    const double limit = tyre.friction * load;
    const double scale = size > limit ? limit / size : 1;
    set_impulse(chassis, tyre.forward, forward * scale);
    set_impulse(chassis, tyre.side, side * scale);
}

}  // namespace

TyreRow::TyreRow(const Chassis& chassis, const Vec3d& along, const Vec3d& arm,
                 const Vec3d& ground_velocity, double start)
    : direction(along),
      lever(cross(arm, along)),
      shift(scaled(along, chassis.mobility)),
      turn(chassis.inverse_inertia * lever),
      mobility(dot(along, shift) + dot(lever, turn)),
      ground_speed(dot(along, ground_velocity)),
      last_impulse(start) {}

void solve_tyres(Chassis& chassis, std::span<Tyre> tyres) {
    for (Tyre& tyre : tyres) {
        set_impulse(chassis, tyre.normal, tyre.normal.last_impulse);
        set_impulse(
            chassis, tyre.forward,
            clamp(tyre.forward.last_impulse * kept_grip, tyre.min_impulse, tyre.max_impulse));
        set_impulse(chassis, tyre.side, tyre.side.last_impulse * kept_grip);
    }
    for (int iteration = 0; iteration < iterations; ++iteration) {
        for (Tyre& tyre : tyres) {
            solve_spring(chassis, tyre);
        }
        for (Tyre& tyre : tyres) {
            solve_grip(chassis, tyre);
        }
    }
}

}  // namespace isostep
