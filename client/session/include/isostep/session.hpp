// The rules of a client, as a pure state machine: the server's messages go in, and events and
// requests come out. It owns no socket, thread or clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/session_events.hpp"
#include "isostep/world.hpp"

namespace isostep {

struct SessionOptions {
    std::string world_id{};
    /// 0 takes any free seat.
    SeatId seat_id = 0;
    /// Takes no seat.
    bool spectator = false;
    play::ClientKind kind = play::ClientKind::replica;
    /// How far past the last tick received an input is addressed; it must cover the round trip of a
    /// real-time world. With 0, an input enters the next tick or, in a real-time world, whichever
    /// tick is open when it arrives.
    std::uint32_t input_lead_ticks = 0;
    /// Where a replica steps.
    Execution execution{};
    std::size_t max_snapshot_bytes = std::size_t{1} << 30U;
    /// Runs after each advance and before its hash. Any change to the world is a desync, which is
    /// what a test of desync handling wants.
    std::function<void(World&)> before_hash{};
};

/// One client's stay in one world. It is for one thread at a time.
class Session {
public:
    enum class Phase : std::uint8_t {
        joining,
        /// Waits for a snapshot or, as a thin client, for the first state.
        loading,
        playing,
        ended,
    };

    /// The first request, which joins, is then ready. Fails for options that no server would take.
    static Result<Session> create(SessionOptions options);

    /// Takes the bytes of one `isostep.v1.PlayResponse`. Bytes that break the protocol end the
    /// session with `data_loss`. An ended session ignores everything.
    Event receive(std::string_view bytes);
    /// Ends the session from this side, unless it has ended. The transport calls it with an ok
    /// status to leave, or with the reason why the stream broke.
    event::Ended end(Status status);

    /// Sets what the player does from now on. It is sent once for each tick until it changes.
    Status set_input(const Input& input);
    /// The bytes of one `isostep.v1.PlayRequest` with all that there is to say, if anything. Ask
    /// after `set_input`, so that a tick takes one request.
    std::optional<std::string> take_request();
    /// Whether the next request should go now, even if more messages wait to be received.
    [[nodiscard]] bool request_is_urgent() const;

    [[nodiscard]] Phase phase() const { return phase_; }
    /// Why the session ended. Ok until then, and after leaving.
    [[nodiscard]] const Status& status() const { return ending_.status; }
    /// The server's answer to the join: the seat, the clock and the tick rate.
    [[nodiscard]] const play::Joined& joined() const { return joined_; }
    [[nodiscard]] Epoch epoch() const { return epoch_; }

    // These describe the state that is held, for either kind of client.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] Hash hash() const { return hash_; }
    [[nodiscard]] std::optional<BodyState> body(BodyId id) const;
    /// In id order.
    [[nodiscard]] std::vector<BodyState> bodies() const;
    /// A replica's world, for queries. A thin client's is empty.
    [[nodiscard]] const World& world() const { return world_; }

private:
    explicit Session(SessionOptions options);

    Event on(const play::Joined& joined);
    Event on(const play::SnapshotStart& start);
    Event on(const play::SnapshotChunk& chunk);
    Event on(const play::TickFrame& message);
    Event on(play::TickState state);
    Event on(const play::DesyncNotice& notice);
    Event on(const play::Closed& closed);

    Event load_snapshot();
    Event advance(const play::TickFrame& message);
    event::Loaded start_playing(Epoch epoch, Tick tick, Hash hash);
    void report_hash();
    void ask_for_snapshot();
    void add_inputs();
    Event fail(const Status& cause);
    [[nodiscard]] bool is_replica() const { return options_.kind == play::ClientKind::replica; }

    SessionOptions options_;
    Phase phase_ = Phase::joining;
    event::Ended ending_;
    play::Joined joined_;

    World world_;
    std::vector<BodyState> thin_bodies_;
    bool has_state_ = false;
    Epoch epoch_ = 0;
    Tick tick_ = 0;
    Hash hash_ = 0;

    /// Of the snapshot that the world came from.
    std::uint32_t snapshot_number_ = 0;
    std::optional<play::SnapshotStart> incoming_;
    std::string incoming_bytes_;

    play::Request request_;
    Input input_;
    /// The last tick that the server has told of. It runs ahead of `tick_` during a reload.
    Tick server_tick_ = 0;
    /// The last tick of this epoch that the game has had an event for.
    Tick told_tick_ = 0;
    /// The last tick for which an input was sent.
    Tick input_tick_ = 0;
};

/// A failure from the number of a gRPC status code. One that `Code` lacks is `unavailable`.
Status failure_from_wire(std::uint32_t code, std::string message);

}  // namespace isostep
