// What a game keeps in a world, and what it says there. The engine gives none of it a meaning.
#pragma once

#include <string>

#include "isostep/seat.hpp"

namespace isostep {

namespace allowed {
inline constexpr Allowed game_data = bytes_up_to(limits::max_game_data_bytes);
inline constexpr Allowed game_message = bytes_up_to(limits::max_game_message_bytes);
}  // namespace allowed

/// Peers that run the rules themselves must agree on both.
struct RulesId {
    /// Empty for no rules.
    std::string name{};
    std::uint32_t version = 0;

    bool operator==(const RulesId& other) const = default;

    static constexpr auto fields() {
        return FieldList{field(1, "name", &RulesId::name, up_to(limits::max_rules_name_bytes)),
                         field(2, "version", &RulesId::version)};
    }
};

/// It is hashed, saved and rolled back with the rest of a world.
struct GameState {
    RulesId rules{};
    /// The score and the like.
    std::string data{};
    /// A server stops the clock of a world that has finished.
    bool finished = false;
    std::string result{};

    static constexpr auto fields() {
        return FieldList{field(1, "rules", &GameState::rules),
                         field(2, "data", &GameState::data, allowed::game_data),
                         field(3, "finished", &GameState::finished),
                         field(4, "result", &GameState::result, allowed::game_data)};
    }
};

/// From a player or the backend to the rules, such as a forfeit. It enters exactly one frame.
struct GameMessage {
    /// 0 for the backend. The player may have left since.
    SeatId seat_id = 0;
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "seat_id", &GameMessage::seat_id),
                         field(2, "data", &GameMessage::data, allowed::game_message)};
    }
};

/// Something that the game tells its clients, such as a goal. As a command, it emits itself.
struct GameEvent {
    std::uint32_t kind = 0;
    /// Whom and what it is about, if anything. Neither need exist.
    SeatId seat_id = 0;
    BodyId body_id = 0;
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "kind", &GameEvent::kind),
                         field(2, "seat_id", &GameEvent::seat_id),
                         field(3, "body_id", &GameEvent::body_id),
                         field(4, "data", &GameEvent::data, allowed::game_message)};
    }
};

}  // namespace isostep
