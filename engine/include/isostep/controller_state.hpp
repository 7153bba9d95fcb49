// What a controller keeps from tick to tick. It is hashed, saved and rolled back with its seat.
#pragma once

#include <variant>

#include "isostep/body.hpp"

namespace isostep {

struct CharacterState {
    /// It stands or walks, and may jump.
    bool grounded = false;
    /// 0 in the air.
    BodyId ground_body_id = 0;
    /// Of unit length, or zero in the air. On the edge of a step it may be steep.
    Vec3 ground_normal{};
    /// Of the ground that it is on, or was last on, m/s.
    Vec3 ground_velocity{};
    /// Its own, less that, m/s.
    Vec3 velocity{};
    /// How fast it fell, in the tick in which it lands, and else 0, m/s.
    float landing_speed = 0;
    /// The button has made a jump, and must be let go before the next.
    bool jump_spent = false;
    /// The body's angular locks that the controller set, and takes back when it lets go: 1 for x, 2
    /// for y and 4 for z.
    std::uint32_t added_locks = 0;

    static constexpr auto fields() {
        using R = CharacterState;
        return FieldList{field(1, "grounded", &R::grounded),
                         field(2, "ground_body_id", &R::ground_body_id),
                         field(3, "ground_normal", &R::ground_normal, plus_minus(2)),
                         field(4, "ground_velocity", &R::ground_velocity, allowed::velocity),
                         field(5, "velocity", &R::velocity, allowed::velocity),
                         field(6, "landing_speed", &R::landing_speed, allowed::speed),
                         field(7, "jump_spent", &R::jump_spent),
                         field(8, "added_locks", &R::added_locks, between(0, 7))};
    }
};

struct WheelState {
    /// Of its centre within the body, m.
    Vec3 position{};
    float radius = 0;  ///< m
    /// How far it hangs, from 0 to the suspension's travel, m.
    float suspension_length = 0;
    /// Anticlockwise about the body's +Y, so a right turn is negative, rad.
    float steer_angle = 0;
    /// How far it has rolled forward, from 0 to 2 pi, rad.
    float spin_angle = 0;
    float spin_speed = 0;  ///< rad/s
    /// What it touches, or 0 in the air.
    BodyId ground_body_id = 0;
    /// Of the material there.
    std::uint32_t ground_tag = 0;
    /// How fast the tyre slides over the ground, m/s.
    float slip = 0;
    /// The ground's push along its normal, along the wheel, and to the wheel's right, N.
    float load = 0;
    float forward_force = 0;
    float side_force = 0;

    static constexpr auto fields() {
        using R = WheelState;
        return FieldList{
            field(1, "position", &R::position, allowed::position),
            field(2, "radius", &R::radius, allowed::size_or_zero),
            field(3, "suspension_length", &R::suspension_length, allowed::size_or_zero),
            field(4, "steer_angle", &R::steer_angle, plus_minus(4)),
            field(5, "spin_angle", &R::spin_angle, between(0, 7)),
            field(6, "spin_speed", &R::spin_speed, allowed::velocity),
            field(7, "ground_body_id", &R::ground_body_id),
            field(8, "ground_tag", &R::ground_tag),
            field(9, "slip", &R::slip, allowed::speed),
            field(10, "load", &R::load, allowed::strength),
            field(11, "forward_force", &R::forward_force, allowed::load),
            field(12, "side_force", &R::side_force, allowed::load)};
    }
};

struct VehicleState {
    /// In the controller's order. The default four are front left, front right, rear left and rear
    /// right.
    std::vector<WheelState> wheels{};
    /// Where the steering stands, from -1 for full left to 1 for full right.
    float steering = 0;
    /// Forward over the ground, m/s.
    float speed = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "wheels", &VehicleState::wheels, up_to(limits::max_wheels)),
                         field(2, "steering", &VehicleState::steering, plus_minus(1)),
                         field(3, "speed", &VehicleState::speed, allowed::velocity)};
    }
};

struct ControllerState {
    /// Unset until the controller first acts, and for one that keeps nothing.
    std::variant<std::monostate, CharacterState, VehicleState> kind{};

    static constexpr auto fields() {
        return FieldList{or_unset(one_of(1, &ControllerState::kind, "character", "vehicle"))};
    }
};

}  // namespace isostep
