// The demo's match: three predicting players drive cars in real time, each over a bad link of its
// own.
#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "isostep/backend.hpp"
#include "isostep/client.hpp"

namespace isostep::cli {

/// Players are numbered from 0. Player `i` has seat `i + 1`, and drives the body of that number.
class Match {
public:
    static constexpr std::array<std::string_view, 3> names{"ada", "ben", "cleo"};
    static constexpr const char* world_id = "demo";
    static constexpr std::uint32_t loose_bodies = 200;
    static constexpr LinkConditions link{std::chrono::milliseconds(150),
                                         std::chrono::milliseconds(30), 0.05};

    struct Report {
        std::size_t player;
        SessionEvent event;
        NetworkFigures network;
    };
    /// Sees a player's confirmed world between two ticks, on that player's thread.
    using Hook = std::function<void(std::size_t player, World&)>;

    static SeatId seat_of(std::size_t player) { return static_cast<SeatId>(player + 1); }

    Match(std::string address, Hook between_ticks);

    /// Creates the world, which starts once the players have joined.
    Status start();
    /// The next event of any player. Fails if one has lost the match, or it takes far too long.
    Result<Report> next_report();

    [[nodiscard]] const Backend& backend() const { return backend_; }

private:
    /// The whole match takes a few seconds. This leaves room for a machine that is very busy.
    static constexpr std::chrono::seconds max_duration{120};

    void play(std::size_t player, const std::stop_token& stop);
    void post(Report report);

    std::string address_;
    Hook between_ticks_;
    Backend backend_;
    std::chrono::steady_clock::time_point deadline_;
    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<Report> reports_;
    /// Last, so that they end first.
    std::vector<std::jthread> players_;
};

}  // namespace isostep::cli
