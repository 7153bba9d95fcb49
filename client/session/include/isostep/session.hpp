// The rules of a client, as a pure state machine: the server's messages go in, and events and
// requests come out. It owns no socket, thread or clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/asset_fetcher.hpp"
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
    /// Those that `event::Ticked` has. All by default.
    EventSelection events{};
    /// Where a replica steps. Given a store there, it fetches only the assets that the store lacks,
    /// and leaves them kept in it for the next match.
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
};

/// One client's stay in one world. It is for one thread at a time.
class Session {
public:
    enum class Phase : std::uint8_t {
        joining,
        /// Waits for a snapshot and its assets or, as a thin client, for the first state.
        loading,
        playing,
        ended,
    };

    /// The first request, which joins, is then ready. Fails for options that no server would take.
    static Result<Session> create(SessionOptions options);

    /// Takes the bytes of one `isostep.v1.PlayResponse`. Bytes that break the protocol end the
    /// session with `data_loss`. An ended session ignores everything.
    SessionEvent receive(std::string_view bytes);
    /// Whether frames that waited for an asset can now be stepped. Then call `catch_up` before
    /// receiving more.
    [[nodiscard]] bool can_catch_up() const;
    /// Steps one of them.
    SessionEvent catch_up();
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
    /// How many assets a replica is waiting for. Its world stands still meanwhile.
    [[nodiscard]] std::size_t missing_assets() const { return assets_.missing_count(); }
    /// In all, since the join.
    [[nodiscard]] std::uint64_t asset_bytes_received() const { return assets_.received_bytes(); }

    // These describe the state that is held, for either kind of client.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] Hash hash() const { return hash_; }
    [[nodiscard]] std::optional<BodyState> body(BodyId id) const;
    /// In id order.
    [[nodiscard]] std::vector<BodyState> bodies() const;
    /// A replica's world, for queries. A thin client's is empty.
    [[nodiscard]] const World& world() const { return world_; }

private:
    struct WaitingSnapshot {
        play::SnapshotStart start;
        std::string bytes{};
        /// Known once it is whole.
        std::vector<AssetId> assets{};

        [[nodiscard]] bool whole() const { return bytes.size() == start.size_bytes; }
    };
    struct WaitingFrame {
        Frame frame;
        Hash hash;
        std::vector<AssetId> assets;
        std::size_t size_bytes;
    };

    Session(SessionOptions options, EventFilter events);

    // receive.cpp: what it does with each message.
    SessionEvent on(const play::Joined& joined);
    SessionEvent on(const play::SnapshotStart& start);
    SessionEvent on(const play::SnapshotChunk& chunk);
    SessionEvent on(const play::TickFrame& message);
    SessionEvent on(play::TickState state);
    SessionEvent on(const play::DesyncNotice& notice);
    SessionEvent on(const play::Closed& closed);
    void follow(Epoch epoch, Tick tick);
    event::Loaded start_playing(Epoch epoch, Tick tick, Hash hash);

    // replica.cpp: the snapshot and the frames, once their assets are here.
    SessionEvent load_snapshot();
    SessionEvent advance();
    void discard_waiting();
    void report_hash();
    void ask_for_snapshot();

    void add_inputs();
    [[nodiscard]] bool is_replica() const { return options_.kind == play::ClientKind::replica; }

    SessionOptions options_;
    EventFilter events_;
    /// Before the world, which may borrow its store.
    AssetFetcher assets_;
    Phase phase_ = Phase::joining;
    event::Ended ending_;
    play::Joined joined_;

    World world_;
    std::vector<BodyState> thin_bodies_;
    bool has_state_ = false;
    Epoch epoch_ = 0;
    Tick tick_ = 0;
    Hash hash_ = 0;

    /// Of the latest snapshot. Unless that waits, the world came from it.
    std::uint32_t snapshot_number_ = 0;
    std::optional<WaitingSnapshot> snapshot_;
    /// Those after `snapshot_`, if there is one, or else after the world's tick.
    std::deque<WaitingFrame> frames_;
    std::size_t frame_bytes_ = 0;

    play::Request request_;
    Input input_;
    /// The last tick that the server has told of. These run ahead of `epoch_` and `tick_` during a
    /// reload or a wait for assets. The epoch is 0 before the first snapshot or state.
    Epoch server_epoch_ = 0;
    Tick server_tick_ = 0;
    /// The last tick of this epoch that the game has had an event for.
    Tick told_tick_ = 0;
    /// The last tick for which an input was sent.
    Tick input_tick_ = 0;
};

/// A failure from the number of a gRPC status code. One that `Code` lacks is `unavailable`.
Status failure_from_wire(std::uint32_t code, std::string message);

}  // namespace isostep
