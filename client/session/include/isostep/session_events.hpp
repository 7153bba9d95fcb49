// What a session tells its game. Each call of a session makes at most one of these.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "isostep/play_messages.hpp"

namespace isostep {

enum class Certainty : std::uint8_t { predicted, confirmed, cancelled };

/// An event as a predicting client learns of it. One that is predicted is later confirmed or
/// cancelled, under the same id.
struct TrackedEvent {
    std::uint64_t id = 0;
    Tick tick = 0;
    Certainty certainty = Certainty::predicted;
    /// It has not been told before: play its sound.
    bool is_new = false;
    std::variant<Event, GameEvent> what{};
};

namespace event {

/// The whole state was replaced, and now agrees with the server's.
struct Loaded {
    enum class Cause : std::uint8_t {
        join,
        /// A desync is healed. The ticks up to the snapshot's have no `Ticked`, and none has two.
        desync,
        /// The backend reset the world. The tick may have gone back.
        reset,
        /// It came back too late to go on from frames, or has become a thin client.
        resume,
    };

    Cause cause = Cause::join;
    Tick tick = 0;
    Hash hash = 0;
};

/// The state moved on by a tick, and agrees with the server's.
struct Ticked {
    Tick tick = 0;
    Hash hash = 0;
    /// Those that `SessionOptions::events` selects, in the engine's order.
    std::vector<Event> events{};
    /// How many more did not fit in a thin client's message. A replica has them all.
    std::uint64_t omitted_events = 0;
    /// What entered the tick, and what came of its batches. A thin client has only the frame's
    /// messages.
    Frame frame{};
    std::vector<Result<CreatedIds>> batch_results{};
    std::vector<GameEvent> game_events{};
};

/// The predicted world has changed.
struct Predicted {
    Tick tick = 0;
    /// How many ticks that had been predicted before were run again.
    std::uint32_t rerun_ticks = 0;
    /// All news since the last of these, of predicted and of confirmed ticks.
    std::vector<TrackedEvent> events{};
};

/// The prediction cannot cover the round trip, so inputs show later; or it can again.
struct PredictionLimited {
    /// The most that is predicted.
    std::uint32_t window_ticks = 0;
    /// Beyond the world's own. 0 once the limit is lifted.
    std::uint32_t added_delay_ticks = 0;
    /// `PredictionOptions::budget` sets the window, and not `max_ticks`.
    bool over_budget = false;
};

/// The connection is lost, or an attempt to get it back has failed. The last state stays readable.
struct Reconnecting {
    Status cause{};
    /// From 1.
    std::uint32_t attempt = 0;
    Duration wait{};
};

/// The client is back, in its seat. The ticks that it missed follow, or else a `Loaded`.
struct Resumed {};

/// The replica's hash is not the server's. Its world stands still until `Loaded`.
struct Desynced {
    /// The first that differs. With a hash interval, it may have had a `Ticked`.
    Tick tick = 0;
    Hash server_hash = 0;
    Hash client_hash = 0;
};

/// The last event.
struct Ended {
    /// Ok only if the client left, or the match is over.
    Status status{};
    /// Absent if the server gave none, as when the connection broke.
    std::optional<play::CloseReason> reason{};
    /// Of a match that has finished.
    std::string result{};
    /// Of a predicting client: the news since the last `Predicted`, which settles every event.
    std::vector<TrackedEvent> events{};
};

}  // namespace event

/// `std::monostate` means that nothing happened that a game can see. The server's five notices
/// are passed on as they come.
using SessionEvent =
    std::variant<std::monostate, event::Loaded, event::Ticked, event::Desynced, event::Ended,
                 play::DesyncNotice, play::InputRejected, play::ClockNotice, play::BecameThin,
                 event::Predicted, event::PredictionLimited, event::Reconnecting, event::Resumed,
                 play::AuditEnded>;

}  // namespace isostep
