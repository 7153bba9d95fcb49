// What a session tells its game. Each call of a session makes at most one of these.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "isostep/play_messages.hpp"

namespace isostep {
namespace event {

/// The whole state was replaced, and now agrees with the server's.
struct Loaded {
    enum class Cause : std::uint8_t {
        join,
        /// A desync is healed. The ticks up to the snapshot's have no `Ticked`, and none has two.
        desync,
        /// The backend reset the world. The tick may have gone back.
        reset,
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
    /// What entered the tick, and what came of its batches. Both are empty for a thin client.
    Frame frame{};
    std::vector<Result<CreatedIds>> batch_results{};
};

/// The replica's hash is not the server's. Its world stands still until `Loaded`.
struct Desynced {
    Tick tick = 0;
    Hash server_hash = 0;
    Hash client_hash = 0;
};

/// The last event.
struct Ended {
    /// Ok only if the client left.
    Status status{};
    /// Absent if the server gave none, as when the connection broke.
    std::optional<play::CloseReason> reason{};
};

}  // namespace event

/// `std::monostate` means that nothing happened that a game can see. The server's three notices
/// are passed on as they come.
using SessionEvent =
    std::variant<std::monostate, event::Loaded, event::Ticked, event::Desynced, event::Ended,
                 play::DesyncNotice, play::InputRejected, play::ClockNotice>;

}  // namespace isostep
