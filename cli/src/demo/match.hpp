// The demo's match: three replicas of a pile of bodies, each over its own connection.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/backend.hpp"
#include "isostep/client.hpp"

namespace isostep::cli {

/// Players are numbered from 0. Player `i` has seat `i + 1`, and rolls a ball through the pile.
class Match {
public:
    static constexpr std::array<std::string_view, 3> names{"ada", "ben", "cleo"};
    static constexpr const char* world_id = "demo";

    /// Hears of a player's events, and sees its world between each advance and its hash.
    struct Hooks {
        std::function<void(std::size_t player, const SessionEvent&)> on_event;
        std::function<void(std::size_t player, World&)> before_hash;
    };

    static SeatId seat_of(std::size_t player);
    static BodyId ball_of(std::size_t player);

    Match(std::string address, Hooks hooks);

    /// Creates the world, joins every player and starts the clock.
    Status start();
    /// Plays until every replica holds the next tick. The clock is strict, so none gets further.
    Status play_tick();

    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const Session& session(std::size_t player) const;
    [[nodiscard]] const Backend& backend() const { return backend_; }

private:
    /// The whole match takes a few seconds. This leaves room for a machine that is very busy.
    static constexpr std::chrono::seconds max_duration{120};

    Status poll(std::size_t player);
    Status steer(std::size_t player);

    std::string address_;
    Hooks hooks_;
    Backend backend_;
    std::vector<Client> clients_;
    std::chrono::steady_clock::time_point deadline_;
    Tick tick_ = 0;
};

}  // namespace isostep::cli
