// Finds the forces of a vehicle's springs and tyres for one tick. They are solved together, against
// the velocity with which the tick will end. So they are stable at any tick rate, and a car that is
// held on a slope does not creep.
#pragma once

#include "controllers/surroundings.hpp"

namespace isostep {

struct Chassis {
    Vec3d linear_velocity{};
    Vec3d angular_velocity{};
    /// The inverse mass along each world axis.
    Vec3d mobility{};
    Symmetric3<double> inverse_inertia{};
};

/// One direction in which the ground pushes a wheel.
struct TyreRow {
    TyreRow() = default;
    /// `arm` leads from the centre of mass to where the push acts. `start` is last tick's impulse.
    TyreRow(const Chassis& chassis, const Vec3d& along, const Vec3d& arm,
            const Vec3d& ground_velocity, double start);

    /// Of the wheel over the ground.
    [[nodiscard]] double speed(const Chassis& chassis) const {
        return dot(direction, chassis.linear_velocity) + dot(lever, chassis.angular_velocity) -
               ground_speed;
    }

    Vec3d direction{};
    Vec3d lever{};
    // What a unit impulse does to the chassis, and to the row's own speed.
    Vec3d shift{};
    Vec3d turn{};
    double mobility = 0;
    double ground_speed = 0;
    double last_impulse = 0;
    double impulse = 0;
};

/// A wheel on the ground. Impulses are for the whole tick.
struct Tyre {
    TyreRow normal;
    TyreRow forward;
    TyreRow side;
    /// How the ground gives way to an impulse beyond last tick's.
    double ground_mobility = 0;
    /// The spring's impulse is `preload - damping * speed`.
    double preload = 0;
    double damping = 0;
    /// The least speed along the normal that keeps the wheel off its stop.
    double stop_speed = 0;
    double friction = 0;
    /// The drive or the brake seeks this speed, with an impulse between the two bounds.
    double target_speed = 0;
    double min_impulse = 0;
    double max_impulse = 0;
    /// The sideways speed at which the side impulse would equal the load. It is 0 if it does not
    /// roll.
    double side_give = 0;
};

/// Sets each row's impulse, and adds them to the chassis' velocity.
void solve_tyres(Chassis& chassis, std::span<Tyre> tyres);

}  // namespace isostep
