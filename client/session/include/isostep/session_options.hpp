// How a client joins a world, and what it does there.
#pragma once

#include <functional>
#include <string>

#include "isostep/play_messages.hpp"
#include "isostep/recorder.hpp"
#include "isostep/world.hpp"

namespace isostep {

inline constexpr std::uint32_t max_prediction_ticks = 1024;

struct PredictionOptions {
    /// The most that the predicted world runs ahead of the confirmed one.
    std::uint32_t max_ticks = 32;
    /// For the re-run of one update. The prediction is kept so short that it fits.
    Duration budget = std::chrono::milliseconds(8);
    /// Measures that. A `Client` fills it in; without one, there is no budget.
    std::function<Time()> clock{};
    /// In this time a correction fades to a third.
    Duration smoothing = std::chrono::milliseconds(100);
    /// A larger one shows at once.
    double max_smoothed_m = 4;
};

struct SessionOptions {
    std::string world_id{};
    /// 0 takes any free seat.
    SeatId seat_id = 0;
    /// Takes no seat.
    bool spectator = false;
    play::ClientKind kind = play::ClientKind::replica;
    /// How far past the last tick received an input is addressed. With 0, the session finds the
    /// least that is in time. One that is never told the time then addresses the next tick or, in a
    /// real-time world, whichever is open when the input arrives.
    std::uint32_t input_lead_ticks = 0;
    /// Those that `event::Ticked` has. All by default.
    EventSelection events{};
    /// Where a replica steps. Given a store there, it fetches only the assets that the store lacks,
    /// and leaves them kept in it for the next match. Given the game's rules, it runs them.
    Execution execution{};
    std::size_t max_snapshot_bytes = std::size_t{1} << 30U;
    /// Of the assets that it fetches and keeps. It drops the oldest to make room, and ends if one
    /// snapshot and the frames that wait need more.
    std::uint64_t max_fetched_bytes = std::uint64_t{2} << 30U;
    /// Of the frames that wait for an asset.
    std::size_t max_waiting_bytes = std::size_t{256} << 20U;
    /// Runs after each advance and before its hash. Any change to the world is a desync, which is
    /// what a test of desync handling wants.
    std::function<void(World&)> before_hash{};

    /// Needed for a reserved seat.
    std::string player_id{};
    /// For a replica with a seat. Without it, the client shows confirmed ticks only.
    std::optional<PredictionOptions> prediction{};
    /// What it is sent as a thin client.
    play::View view{};
    /// Lets the server make a thin client of a replica that keeps desyncing or falling behind.
    bool may_become_thin = true;
    /// A replica that does not simulate only passes frames on, as a relay or a load test would.
    bool simulates = true;
    /// Says that the player is ready as soon as the world is loaded. Otherwise call `set_ready`.
    bool ready_when_loaded = true;
    /// 16 to 64 secret random bytes, with which the player keeps the seat over a lost connection. A
    /// `Client` makes them up if there are none. Store them to take the seat back after a restart.
    std::string resume_token{};
    /// How long it tries to come back. With 0 it does not, and keeps no seat.
    Duration reconnect_timeout = std::chrono::seconds(30);
    /// A connection on which nothing comes for so long counts as lost.
    Duration silence_timeout = std::chrono::seconds(5);

    /// For the report of a desync: the device, the system, the app's build.
    std::vector<Label> labels{};
    /// A replica saves its world before each tick, and so can tell the server where and why it
    /// desynced. Without this, a report has only the tick.
    bool testifies = true;
    /// A replica hashes one tick in so many, but at least two a second. After a desync it runs
    /// those between again, to find the first that differs.
    std::uint32_t hash_interval_ticks = 1;
    /// Borrowed. It is told of a replica's snapshots and confirmed ticks, which are then all
    /// hashed.
    Recorder* recorder = nullptr;
    /// Like `before_hash`, but it runs once the hash has agreed.
    std::function<void(World&)> after_hash{};

    // What the transport can do. A `Client` fills these in.
    bool has_datagrams = false;
    std::function<Result<std::string>(std::string_view bytes, std::size_t plain_bytes)>
        decompress{};
};

}  // namespace isostep
