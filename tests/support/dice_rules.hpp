// Small rules that use every hook, for tests.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "isostep/rules.hpp"

namespace isostep::test {

/// They log the hooks in the game data, keep the last 64 bytes of that, and now and then kick a
/// seated body. The messages "finish", "throw" and "blunder" make them do so.
class DiceRules : public Rules {
public:
    static constexpr std::uint32_t kick_event = 7;
    static constexpr std::int32_t bot_move = 1234;

    explicit DiceRules(std::uint32_t version = 1) : version_(version) {}

    [[nodiscard]] RulesId id() const override { return {"dice", version_}; }

    void on_start(Game& game) const override { log(game, "start"); }
    void on_leave(Game& game, const SeatState& seat) const override {
        log(game, "leave:" + seat.player_id);
    }
    void on_join(Game& game, const SeatState& seat) const override {
        log(game, "join:" + seat.player_id);
    }

    void on_message(Game& game, const GameMessage& message) const override {
        log(game, message.data);
        if (message.data == "finish") {
            game.apply(Finish{"by seat " + std::to_string(message.seat_id)});
        } else if (message.data == "throw") {
            throw std::runtime_error("out of dice");
        } else if (message.data == "blunder") {
            game.apply(DestroyBody{999'999});
        }
    }

    std::optional<Input> stand_in(Game& /*game*/, const SeatState& /*seat*/) const override {
        return Input{.move_x = bot_move};
    }

    void after_step(Game& game) const override {
        const std::vector<SeatState>& seats = game.world().seats();
        if (seats.empty() || game.random_below(20) != 0) {
            return;
        }
        if (const BodyId body =
                seats[game.random_below(static_cast<std::uint32_t>(seats.size()))].body_id;
            body != 0) {
            const double angle = game.random_between(0, 6.28);
            game.apply(SetVelocity{body, Vec3{static_cast<float>(math::cos(angle)), 2,
                                              static_cast<float>(math::sin(angle))}});
            game.apply(GameEvent{.kind = kick_event, .body_id = body});
        }
    }

private:
    static void log(Game& game, const std::string& word) {
        const std::string all = game.data() + word + " ";
        game.apply(SetGameData{all.substr(all.size() - std::min<std::size_t>(all.size(), 64))});
    }

    std::uint32_t version_;
};

}  // namespace isostep::test
