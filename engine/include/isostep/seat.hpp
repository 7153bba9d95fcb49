// Seats, and a player's input.
#pragma once

#include <string>

#include "isostep/controller.hpp"
#include "isostep/controller_state.hpp"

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

    bool operator==(const Input& other) const = default;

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

/// Gives each player who joins a seat without a body a copy of a template.
struct Spawn {
    /// Usually a disabled body. It must be dynamic; if it is gone or no longer so, nothing spawns.
    BodyId template_body_id = 0;
    Position position{};
    Quat rotation{};
    /// The body stays when its player leaves, and the next takes it over.
    bool keep_body = false;

    static constexpr auto fields() {
        return FieldList{field(1, "template_body_id", &Spawn::template_body_id),
                         field(2, "position", &Spawn::position, allowed::position),
                         field(3, "rotation", &Spawn::rotation),
                         field(4, "keep_body", &Spawn::keep_body)};
    }
};

namespace allowed {
inline constexpr Allowed player_id = up_to(limits::max_player_id_bytes);
inline constexpr Allowed seat_data = bytes_up_to(limits::max_seat_data_bytes);
}  // namespace allowed

struct SeatDef {
    SeatId id = 0;
    /// The dynamic body that the seat drives, or 0 for none.
    BodyId body_id = 0;
    /// Without one, the seat's input is state and moves nothing.
    std::optional<Controller> controller{};
    std::optional<Spawn> spawn{};
    /// Reserves the seat for this player.
    std::string player_id{};
    /// The game's own bytes, such as a team and a loadout.
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &SeatDef::id),
                         field(2, "body_id", &SeatDef::body_id),
                         field(3, "controller", &SeatDef::controller),
                         field(4, "spawn", &SeatDef::spawn),
                         field(5, "player_id", &SeatDef::player_id, allowed::player_id),
                         field(6, "data", &SeatDef::data, allowed::seat_data)};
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
    std::optional<Spawn> spawn{};
    /// Who is in the seat, or is expected there. It may be empty.
    std::string player_id{};
    std::string data{};
    /// Only `player_id` may take it.
    bool reserved = false;
    /// It is occupied, but its player has lost the connection and may come back.
    bool dropped = false;
    /// It starts anew when the seat gets another body or controller.
    ControllerState controller_state{};

    static constexpr auto fields() {
        using R = SeatState;
        return FieldList{field(1, "id", &R::id),
                         field(2, "body_id", &R::body_id),
                         field(3, "controller", &R::controller),
                         field(4, "occupied", &R::occupied),
                         field(5, "input", &R::input),
                         field(6, "spawn", &R::spawn),
                         field(7, "player_id", &R::player_id, allowed::player_id),
                         field(8, "data", &R::data, allowed::seat_data),
                         field(9, "reserved", &R::reserved),
                         field(10, "dropped", &R::dropped),
                         field(11, "controller_state", &R::controller_state)};
    }
};

}  // namespace isostep
