// The rules of a client, as a pure state machine: the server's messages and the time go in, and
// events and requests come out. It owns no socket, thread or clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/allowance.hpp"
#include "isostep/audit/witness.hpp"
#include "isostep/session/asset_fetcher.hpp"
#include "isostep/session/datagram_path.hpp"
#include "isostep/session/predictor.hpp"
#include "isostep/session/server_clock.hpp"
#include "isostep/session/thin_world.hpp"
#include "isostep/session_events.hpp"
#include "isostep/session_options.hpp"

namespace isostep {

struct NetworkFigures {
    Duration round_trip{};
    /// The mean difference of a round trip from that.
    Duration jitter{};
    /// The share of the server's datagrams that were lost of late.
    double loss = 0;
    bool uses_udp = false;
    /// How far past the last frame received inputs are usually addressed.
    std::uint32_t lead_ticks = 0;
    /// The world's, and what the prediction has added.
    std::uint32_t input_delay_ticks = 0;
    /// The ticks that the last rollback ran again.
    std::uint32_t rollback_ticks = 0;
    // These count from the join.
    std::uint64_t rollbacks = 0;
    std::uint64_t reconnects = 0;
    /// The frames that a replica has had with an input for its seat, and those where it was
    /// missing.
    std::uint64_t sealed_inputs = 0;
    std::uint64_t missing_inputs = 0;
};

/// One client's stay in one world. It is for one thread at a time.
class Session {
public:
    enum class Phase : std::uint8_t {
        joining,
        /// Waits for a snapshot and its assets or, as a thin client, for the first state.
        loading,
        playing,
        /// Has no connection, and waits to try for one.
        disconnected,
        ended,
    };

    /// The first request, which joins, is then ready. Fails for options that no server would take.
    static Result<Session> create(SessionOptions options);

    // What the game gives it.

    /// Sets what the player does from now on. It is sent once for each tick until it changes.
    Status set_input(const Input& input);
    /// It enters exactly one frame, in order, unless the session ends first. Fails while
    /// `play::max_unsealed_messages` have yet to, or beyond `play::max_messages_per_s`.
    Status send_message(std::string data);
    void set_ready();
    /// `exact` stays as it was.
    Status set_view(const play::View& view);
    /// Brings the predicted world up to date, with at most one rollback. Call it once for each
    /// picture, after all that has arrived has been received.
    SessionEvent predict();
    /// Whether a caller that has no pictures of its own should call that now.
    [[nodiscard]] bool prediction_is_due() const;

    // What the transport gives it, and takes.

    /// Call this before the others. Without it, the session neither steers its lead, nor uses
    /// datagrams, nor reconnects. It must be above 0, and not go back.
    void set_time(Time now);
    /// When it next has something to send, even if nothing arrives.
    [[nodiscard]] Time next_due() const;
    /// Takes the bytes of one `isostep.v1.PlayResponse`. Bytes that break the protocol end the
    /// session with `data_loss`. An ended session ignores everything.
    SessionEvent receive(std::string_view bytes);
    /// The same for one `isostep.v1.Datagram` that has been opened.
    SessionEvent receive_datagram(std::string_view bytes);
    /// Whether more events wait, as when frames can be stepped. Then call `catch_up` before
    /// receiving more.
    [[nodiscard]] bool can_catch_up() const;
    /// Makes one of them.
    SessionEvent catch_up();
    /// The bytes of one `isostep.v1.PlayRequest` with all that there is to say on the stream, if
    /// anything. Ask after `set_input`, so that a tick takes one request.
    std::optional<std::string> take_request();
    /// Whether the next request should go now, even if more messages wait to be received.
    [[nodiscard]] bool request_is_urgent() const;
    /// The same for a datagram, which is to be sealed as `joined().datagrams` says.
    std::optional<std::string> take_datagram();

    /// Whether nothing has come on the stream for `silence_timeout`. Then close the stream and call
    /// `disconnect`.
    [[nodiscard]] bool is_silent() const;
    /// The stream has broken. The session ends, or else waits to reconnect.
    SessionEvent disconnect(Status cause);
    /// Returns true once it has waited long enough. Then open a new stream for its next request.
    bool start_reconnecting();
    /// The last address that a server has sent it to, if any. Open the next stream there.
    [[nodiscard]] const std::string& moved_to() const { return moved_to_; }
    /// Replaces the token that the stream was opened with.
    void renew_token(std::string token);
    /// Makes the next request the last, which gives up the seat.
    void leave();
    /// Ends the session from this side, unless it has ended. An ok status means that the client
    /// left.
    event::Ended end(Status status);

    // What it knows.

    [[nodiscard]] Phase phase() const { return phase_; }
    /// Why the session ended. Ok until then, and after leaving or finishing.
    [[nodiscard]] const Status& status() const { return ending_.status; }
    /// The server's answer to the join: the seat, the clock and the tick rate.
    [[nodiscard]] const play::Joined& joined() const { return joined_; }
    [[nodiscard]] const SessionOptions& options() const { return options_; }
    [[nodiscard]] bool is_replica() const { return options_.kind == play::ClientKind::replica; }
    [[nodiscard]] Epoch epoch() const { return epoch_; }
    /// How many assets a replica is waiting for. Its world stands still meanwhile.
    [[nodiscard]] std::size_t missing_assets() const { return assets_.missing_count(); }
    /// In all, on this stream.
    [[nodiscard]] std::uint64_t asset_bytes_received() const { return assets_.received_bytes(); }
    [[nodiscard]] NetworkFigures network() const;
    /// When the server seals a tick, by the time that this is told. Absent until it can tell.
    [[nodiscard]] std::optional<Time> deadline_of(Tick tick) const;
    /// The last tick that an input has been given for.
    [[nodiscard]] Tick input_tick() const { return input_tick_; }

    /// Whether it holds a desync that the server has yet to finish with. It offers that again after
    /// each reconnect, until `play::AuditEnded`.
    [[nodiscard]] bool is_audited() const { return witness_.has_value(); }

    // These describe the confirmed state, for either kind of client.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] Hash hash() const { return hash_; }
    [[nodiscard]] std::optional<BodyState> body(BodyId id) const;
    /// In id order.
    [[nodiscard]] std::vector<BodyState> bodies() const;
    /// A thin client's have no controllers, spawns or inputs.
    [[nodiscard]] const std::vector<SeatState>& seats() const;
    [[nodiscard]] const std::string& game_data() const;
    /// A replica's confirmed world, for queries. A thin client's is empty.
    [[nodiscard]] const World& world() const { return world_; }

    /// The predicted world or, without one, the confirmed.
    [[nodiscard]] const World& predicted_world() const;
    /// For drawing: between the last two ticks, predicted if they are, with corrections smoothed.
    [[nodiscard]] std::optional<BodyPose> pose(BodyId id) const;
    /// Of every enabled body, in id order.
    [[nodiscard]] std::vector<BodyPose> poses() const;

private:
    struct WaitingSnapshot {
        play::SnapshotStart start;
        std::string bytes{};
        bool whole = false;
        /// Known once it is whole.
        std::vector<AssetId> assets{};
    };
    struct WaitingFrame {
        Frame frame;
        Hash hash;
        std::vector<AssetId> assets;
        std::size_t size_bytes;
    };
    /// From losing a connection until the server answers on a new one.
    struct Outage {
        Time since;
        /// Of the confirmed world, if frames can go on from there.
        play::Resume resume;
        std::uint32_t attempts = 0;
        Time next_attempt{};
    };

    Session(SessionOptions options, EventFilter events);

    // receive.cpp: what it does with each message.
    SessionEvent on(const play::Joined& joined);
    SessionEvent on(const play::SnapshotStart& start);
    SessionEvent on(const play::SnapshotChunk& chunk);
    SessionEvent on(const play::TickFrame& message);

    SessionEvent on(const play::ClockNotice& notice);
    SessionEvent on(const play::Pong& pong);
    SessionEvent on(const play::MessagesSealed& sealed);
    SessionEvent on(const play::Closed& closed);
    void take_pong(const play::Pong& pong);
    Status finish_snapshot();
    Status take_frame(const play::TickFrame& message);
    Status queue_frame(const play::TickFrame& message);
    [[nodiscard]] bool takes_frames() const;
    void follow(Epoch epoch, Tick tick);
    event::Loaded start_playing(Epoch epoch, Tick tick, Hash hash);

    // thin.cpp: a thin client's messages.
    SessionEvent on(play::TickState state);
    SessionEvent on(const play::StateDelta& delta);
    SessionEvent on(play::TickNews news);
    SessionEvent on(play::GameNotice notice);
    SessionEvent on(play::SeatsNotice notice);
    SessionEvent on(const play::BecameThin& notice);
    event::Ticked tick_thin(Tick tick, Hash hash);

    // replica.cpp: the snapshot and the frames, once their assets are here, and the prediction.
    SessionEvent load_snapshot();
    SessionEvent advance();
    event::Ticked tell_tick(Frame frame, TickResult result);
    void discard_waiting();
    void keep(const WaitingFrame& sent, const Result<TickResult>& result);
    [[nodiscard]] bool predicts() const {
        return predictor_ && phase_ == Phase::playing && tick_ >= told_tick_;
    }

    // desync.cpp: a replica's hashes, and what it does when one is wrong.
    SessionEvent on(const play::DesyncNotice& notice);
    SessionEvent on(const play::AuditQuestion& question);
    SessionEvent on(const play::AuditEnded& ended);
    [[nodiscard]] bool hash_is_due(Tick tick) const;
    void agree();
    event::Desynced desync(play::Testimony testimony);
    void report_hash(Tick tick, Hash hash);
    void ask_for_snapshot();

    // send.cpp: inputs, pings and datagrams.
    void add_inputs();
    void take_back_inputs_after(Tick tick);
    [[nodiscard]] Tick due_input_tick() const;
    [[nodiscard]] Tick sealed_tick() const;
    [[nodiscard]] bool steers() const;
    [[nodiscard]] bool clock_runs() const {
        return joined_.clock != Clock::manual && !joined_.paused;
    }
    [[nodiscard]] bool uses_udp() const { return datagrams_ && datagrams_->works(); }
    [[nodiscard]] Time next_ping() const;
    [[nodiscard]] Time next_datagram() const;
    [[nodiscard]] std::vector<play::TickInput> inputs_after(Tick tick) const;
    [[nodiscard]] std::optional<play::Receipt> receipt() const;
    [[nodiscard]] play::Ping ping() const;

    // connection.cpp: joining and coming back.
    [[nodiscard]] play::Join make_join() const;
    [[nodiscard]] bool is_connected() const {
        return phase_ == Phase::loading || phase_ == Phase::playing;
    }
    SessionEvent resume(const play::Joined& joined);

    SessionOptions options_;
    EventFilter events_;
    /// Before the worlds, which may borrow its store.
    AssetFetcher assets_;
    Phase phase_ = Phase::joining;
    event::Ended ending_;
    play::Joined joined_;
    /// Those that a call made beside the one that it returned.
    std::deque<SessionEvent> later_events_;

    /// Absent until it is told.
    std::optional<Time> now_;
    ServerClock clock_;
    std::optional<DatagramPath> datagrams_;
    std::optional<Time> pinged_at_;

    /// How long nothing has come on the stream, not counting what the game spent away.
    Duration silence_{};
    std::optional<Outage> outage_;
    NetworkFigures counts_;

    World world_;
    ThinWorld thin_;
    /// For the next `Ticked` of a thin client.
    event::Ticked thin_news_;
    std::optional<Predictor> predictor_;
    Time predicted_at_{};
    Tick predicted_target_ = 0;
    Smoother smoother_;
    bool has_state_ = false;
    /// What the next `Loaded` of this epoch is for.
    event::Loaded::Cause reload_cause_ = event::Loaded::Cause::resume;
    Epoch epoch_ = 0;
    Tick tick_ = 0;
    Hash hash_ = 0;

    /// The last tick whose hash it has found to agree, and the hashes that the server sent for that
    /// and for those since.
    Tick agreed_tick_ = 0;
    std::vector<Hash> server_hashes_;
    audit::Trail trail_;
    std::optional<audit::Witness> witness_;

    /// Of the latest snapshot. Unless that waits, the world came from it.
    std::uint32_t snapshot_number_ = 0;
    std::optional<WaitingSnapshot> snapshot_;
    /// Those after `snapshot_`, if there is one, or else after the world's tick.
    std::deque<WaitingFrame> frames_;
    std::size_t frame_bytes_ = 0;
    /// Those that came before an earlier one.
    std::map<Tick, play::TickFrame> early_frames_;

    std::string moved_to_;
    play::Request request_;
    bool ready_ = false;
    /// Those that have yet to enter a frame. The last may be unsent.
    std::deque<play::NumberedMessage> messages_;
    Allowance message_allowance_{play::max_messages_per_s, 2 * play::max_messages_per_s, {}};
    std::uint64_t last_sequence_ = 0;
    std::uint64_t sent_sequence_ = 0;
    Input input_;
    /// By tick, from the confirmed one on.
    std::map<Tick, Input> inputs_;
    /// Those that were too many for a datagram, and so go on the stream.
    std::vector<play::TickInput> oversized_inputs_;
    /// The last tick that the server has told of. These run ahead of `epoch_` and `tick_` during a
    /// reload or a wait for assets. The epoch is 0 before the first snapshot or state.
    Epoch server_epoch_ = 0;
    Tick server_tick_ = 0;
    /// The last tick that a pong has shown to be sealed.
    Tick ponged_tick_ = 0;
    /// The last tick of this epoch that the game has had an event for.
    Tick told_tick_ = 0;
    /// The last ticks for which an input was given, and sent.
    Tick input_tick_ = 0;
    Tick sent_tick_ = 0;
};

/// A failure from the number of a gRPC status code. One that `Code` lacks is `unavailable`.
Status failure_from_wire(std::uint32_t code, std::string message);

}  // namespace isostep
