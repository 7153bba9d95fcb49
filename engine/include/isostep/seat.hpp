// Seats, the controllers through which they drive bodies, and a player's input.
#pragma once

#include <string>
#include <variant>

#include "isostep/body.hpp"

namespace isostep {

/// Never 0. In a definition, 0 asks the world to assign one.
using SeatId = std::uint32_t;

/// An axis at full deflection.
inline constexpr std::int32_t axis_max = 32'767;
/// A whole turn of the view.
inline constexpr std::int32_t view_turn = 65'536;

/// What a player does on one tick. It holds only integers, so every peer reads it alike.
struct Input {
    std::int32_t move_x = 0;  ///< From -axis_max to axis_max.
    std::int32_t move_y = 0;
    std::int32_t move_z = 0;
    std::uint32_t buttons = 0;
    /// Anticlockwise about +Y, in 1/view_turn of a turn. At 0 the view is along -Z.
    std::uint32_t view_yaw = 0;
    /// Up from level, in the same unit, at most a quarter turn either way.
    std::int32_t view_pitch = 0;
    /// The game's own bytes.
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "move_x", &Input::move_x, plus_minus(axis_max)),
                         field(2, "move_y", &Input::move_y, plus_minus(axis_max)),
                         field(3, "move_z", &Input::move_z, plus_minus(axis_max)),
                         field(4, "buttons", &Input::buttons),
                         field(5, "view_yaw", &Input::view_yaw, between(0, view_turn - 1)),
                         field(6, "view_pitch", &Input::view_pitch, plus_minus(view_turn / 4.0)),
                         field(7, "data", &Input::data, bytes_up_to(limits::max_input_data_bytes))};
    }
};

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

struct Controller {
    std::variant<std::monostate, ForceController> kind{};

    static constexpr auto fields() { return FieldList{one_of(1, &Controller::kind, "force")}; }
};

struct SeatDef {
    SeatId id = 0;
    /// The dynamic body that the seat drives, or 0 for none.
    BodyId body_id = 0;
    /// Without one, the seat's input is state and moves nothing.
    std::optional<Controller> controller{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &SeatDef::id), field(2, "body_id", &SeatDef::body_id),
                         field(3, "controller", &SeatDef::controller)};
    }
};

struct SeatState {
    SeatId id = 0;
    /// Becomes 0 when the body is destroyed.
    BodyId body_id = 0;
    std::optional<Controller> controller{};
    /// Between a frame that joins the seat and one that leaves it.
    bool occupied = false;
    /// The input of the last tick.
    Input input{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &SeatState::id), field(2, "body_id", &SeatState::body_id),
                         field(3, "controller", &SeatState::controller),
                         field(4, "occupied", &SeatState::occupied),
                         field(5, "input", &SeatState::input)};
    }
};

}  // namespace isostep
