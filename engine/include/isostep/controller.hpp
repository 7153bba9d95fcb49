// How a seat's input moves its body. docs/controllers.md is the manual.
#pragma once

#include <variant>

#include "isostep/body.hpp"

namespace isostep {

/// Turns the move axes by the view's yaw, cuts them to unit length, and pushes and rolls the body
/// that way.
struct ForceController {
    /// On the centre of mass at full deflection, N.
    float force = 0;
    /// At full deflection, about the level axis that rolls a ball toward the move, N m.
    float torque = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "force", &ForceController::force, allowed::load),
                         field(2, "torque", &ForceController::torque, allowed::load)};
    }
};

namespace allowed {
inline constexpr Allowed acceleration = between(0, limits::max_velocity);
}  // namespace allowed

/// Walks the body by `move_x` and `move_z`, turned by the view's yaw. It keeps the body from
/// turning, and its shapes from rubbing and bouncing. The first solid shape finds the ground.
struct CharacterController {
    /// Over the ground at full deflection. Absent, it is 5 m/s.
    std::optional<float> speed{};
    /// On the ground. Times the mass, it is the force with which it pushes. Absent, it is 50 m/s^2.
    std::optional<float> acceleration{};
    /// On the ground, while the move axes are at rest. Absent, it is 40 m/s^2.
    std::optional<float> braking{};
    /// Absent, it is 10 m/s^2.
    std::optional<float> air_acceleration{};
    /// The steepest ground that it stands on, rad.
    float max_slope = 0.7853982F;
    /// The highest step that it walks up, and stays on the ground down. Absent, it is 0.3 m.
    std::optional<float> step_height{};
    /// Absent, it is 1 m.
    std::optional<float> jump_height{};
    /// Any of these bits of `Input::buttons` jumps.
    std::uint32_t jump_buttons = 1;

    static constexpr auto fields() {
        using R = CharacterController;
        return FieldList{field(1, "speed", &R::speed, allowed::speed),
                         field(2, "acceleration", &R::acceleration, allowed::acceleration),
                         field(3, "braking", &R::braking, allowed::acceleration),
                         field(4, "air_acceleration", &R::air_acceleration, allowed::acceleration),
                         field(5, "max_slope", &R::max_slope, between(0, 1.5)),
                         field(6, "step_height", &R::step_height, allowed::size_or_zero),
                         field(7, "jump_height", &R::jump_height, allowed::size_or_zero),
                         field(8, "jump_buttons", &R::jump_buttons)};
    }
};

/// A ray along its body's -Y, with a spring and a tyre. It is in front if its z is below the mean
/// of all the wheels'.
struct Wheel {
    /// Of its centre within the body, with the spring fully pressed, m.
    Vec3 position{};
    /// Absent, these two are the vehicle's.
    std::optional<float> radius{};
    std::optional<float> friction{};
    /// Absent, it steers if it is in front.
    std::optional<bool> steers{};
    bool drives = true;
    /// Whether the handbrake locks it. Absent, it does unless the wheel is in front.
    std::optional<bool> handbrake{};

    static constexpr auto fields() {
        return FieldList{field(1, "position", &Wheel::position, allowed::offset),
                         field(2, "radius", &Wheel::radius, allowed::size),
                         field(3, "friction", &Wheel::friction, allowed::friction),
                         field(4, "steers", &Wheel::steers),
                         field(5, "drives", &Wheel::drives),
                         field(6, "handbrake", &Wheel::handbrake)};
    }
};

/// Drives the body toward its -Z. `move_x` steers, and `-move_z` drives, brakes and reverses.
struct VehicleController {
    /// Without any, it has four, near the lower corners of the body's first solid shape.
    std::vector<Wheel> wheels{};
    /// Absent, it is 0.35 m.
    std::optional<float> wheel_radius{};
    /// How far a wheel hangs below its position with no load. Absent, it is 0.3 m.
    std::optional<float> suspension_travel{};
    /// Of the body's bounce on all its springs, Hz.
    float suspension_frequency = 1.5F;
    float suspension_damping_ratio = 0.5F;
    /// Of the tyres. It mixes with the ground's as a material's does.
    float friction = 1.5F;
    /// The drive's force over the mass. Absent, it is 8 m/s^2.
    std::optional<float> acceleration{};
    /// The brakes' force over the mass. Absent, it is 8 m/s^2.
    std::optional<float> braking{};
    /// How it slows with neither. Absent, it is 1 m/s^2.
    std::optional<float> coasting{};
    /// Absent, it is 30 m/s.
    std::optional<float> max_speed{};
    /// Absent, it is 10 m/s.
    std::optional<float> max_reverse_speed{};
    /// Of a steered wheel midway between left and right, rad.
    float max_steer = 0.6F;
    /// rad/s
    float steer_speed = 3;
    /// The tyres push this share of the way from the ground up to the centre of mass. At 1, they
    /// neither roll nor pitch the body.
    float anti_roll = 0.5F;
    /// Any of these bits of `Input::buttons` pulls the handbrake.
    std::uint32_t handbrake_buttons = 1;

    static constexpr auto fields() {
        using R = VehicleController;
        return FieldList{
            field(1, "wheels", &R::wheels, up_to(limits::max_wheels)),
            field(2, "wheel_radius", &R::wheel_radius, allowed::size),
            field(3, "suspension_travel", &R::suspension_travel, allowed::size_or_zero),
            field(4, "suspension_frequency", &R::suspension_frequency, allowed::frequency),
            field(5, "suspension_damping_ratio", &R::suspension_damping_ratio,
                  allowed::damping_ratio),
            field(6, "friction", &R::friction, allowed::friction),
            field(7, "acceleration", &R::acceleration, allowed::acceleration),
            field(8, "braking", &R::braking, allowed::acceleration),
            field(9, "coasting", &R::coasting, allowed::acceleration),
            field(10, "max_speed", &R::max_speed, allowed::speed),
            field(11, "max_reverse_speed", &R::max_reverse_speed, allowed::speed),
            field(12, "max_steer", &R::max_steer, between(0, 1.5)),
            field(13, "steer_speed", &R::steer_speed, allowed::speed),
            field(14, "anti_roll", &R::anti_roll, between(0, 1)),
            field(15, "handbrake_buttons", &R::handbrake_buttons)};
    }
};

struct Controller {
    std::variant<std::monostate, ForceController, CharacterController, VehicleController> kind{};

    static constexpr auto fields() {
        return FieldList{one_of(1, &Controller::kind, "force", "character", "vehicle")};
    }
};

}  // namespace isostep
