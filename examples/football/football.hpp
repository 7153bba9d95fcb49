// Football with cars. Seats with odd ids play for red, toward -Z, and the others for blue.
#pragma once

#include <string_view>

#include "isostep/rules.hpp"

namespace football {

enum class Team : std::uint8_t { none = 0, red = 1, blue = 2 };

inline Team team_of(isostep::SeatId seat) { return seat % 2 == 1 ? Team::red : Team::blue; }

inline constexpr isostep::BodyId ball_id = 2;
/// The sensors that red and blue defend.
inline constexpr isostep::BodyId red_goal_id = 3;
inline constexpr isostep::BodyId blue_goal_id = 4;

/// The kinds of `GameEvent`. A goal's `body_id` is its sensor, and its `seat_id` is the last to
/// touch the ball, of either team.
inline constexpr std::uint32_t kick_off_event = 1;
inline constexpr std::uint32_t goal_event = 2;

/// The `GameMessage` with which a player gives up the match for the team.
inline constexpr std::string_view forfeit_message = "forfeit";

/// The game data, and at the end the result, in protobuf wire format. A scene may set the limits.
struct Match {
    std::uint32_t goals_to_win = 3;
    std::uint32_t duration_s = 180;
    std::uint32_t red_goals = 0;
    std::uint32_t blue_goals = 0;
    /// The cars stand still until this tick.
    isostep::Tick kick_off_tick = 0;
    isostep::SeatId last_touch = 0;
    /// In the result. It is none for a draw.
    Team winner = Team::none;

    static constexpr auto fields() {
        using isostep::field;
        return isostep::FieldList{field(1, "goals_to_win", &Match::goals_to_win),
                                  field(2, "duration_s", &Match::duration_s),
                                  field(3, "red_goals", &Match::red_goals),
                                  field(4, "blue_goals", &Match::blue_goals),
                                  field(5, "kick_off_tick", &Match::kick_off_tick),
                                  field(6, "last_touch", &Match::last_touch),
                                  field(7, "winner", &Match::winner)};
    }
};

/// Reads game data or a result. Throws if the bytes are neither.
Match match_of(std::string_view bytes);

/// With no arguments, it is the scene of pitch.json.
isostep::Scene scene(std::uint32_t players = 4, const Match& match = {});

class Football : public isostep::Rules {
public:
    [[nodiscard]] isostep::RulesId id() const override { return {"football", 1}; }

    void on_start(isostep::Game& game) const override;
    void on_message(isostep::Game& game, const isostep::GameMessage& message) const override;
    std::optional<isostep::Input> stand_in(isostep::Game& game,
                                           const isostep::SeatState& seat) const override;
    void before_step(isostep::Game& game) const override;
    void after_step(isostep::Game& game) const override;
};

/// Drives behind the ball and pushes it at the goal. It reads nothing but the world, so it can
/// stand in for a seat, or play one from a client.
isostep::Input bot_input(const isostep::World& world, const isostep::SeatState& seat);

}  // namespace football
