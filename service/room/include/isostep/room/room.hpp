// The rules of a match, as a pure state machine: requests and the time go in, deliveries come out.
// It owns no socket, thread or clock. play_service.proto specifies what it says to clients.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isostep/room/asset_shelf.hpp"
#include "isostep/room/audit_desk.hpp"
#include "isostep/room/audit_log.hpp"
#include "isostep/room/batches.hpp"
#include "isostep/room/guest.hpp"
#include "isostep/room/history.hpp"
#include "isostep/room/message_queue.hpp"
#include "isostep/room/seating.hpp"
#include "isostep/room/snapshot_feed.hpp"
#include "isostep/room/standing.hpp"
#include "isostep/room/tick_clock.hpp"
#include "isostep/world.hpp"

namespace isostep::service {

/// Where a room left off.
struct Comeback {
    Epoch epoch = 1;
    /// Of the ticks just before the world's, oldest first.
    std::vector<Hash> hashes{};
    Standing standing{};
    std::vector<CheckedBatch> batches{};
};

/// What a room starts from.
struct RoomSetup {
    World world{};
    /// Never null. Forks share it.
    std::shared_ptr<const CheckedScript> script = std::make_shared<const CheckedScript>();
    ClockOptions clock{};
    /// Checked.
    MatchSettings match{};
    /// Its players count as dropped.
    std::optional<Comeback> comeback{};

    /// Checks the scene and cooks its geometry. The room's batches and resets must use the store of
    /// `execution`.
    static Result<RoomSetup> from_scene(const Scene& scene, const Execution& execution,
                                        const ClockOptions& clock = {});
};

/// A room can seal no frame of a world whose rules it lacks.
Status check_can_host(const World& world);

struct TickRecord {
    Tick tick = 0;
    Hash hash = 0;
    /// Encoded, with the rules' commands.
    std::string frame{};
    std::vector<BatchOutcome> batches{};
    std::vector<Event> events{};
    std::vector<GameEvent> game_events{};
    /// Those that the frame names.
    std::vector<AssetId> asset_ids{};
    /// Of connected players.
    std::size_t late_inputs = 0;
};

/// What has gathered since it was last taken.
struct RoomOutput {
    /// To be sent in order.
    std::vector<Delivery> deliveries{};
    std::vector<FiledReport> reports{};
    /// For the server's log: each replica that became a thin client, and why.
    std::vector<std::string> warnings{};
    /// To be passed to `encode_snapshot`, and the result to `Room::snapshot_encoded`.
    std::optional<Capture> snapshot_order{};
    /// To be passed to `examine`, and the result to `Room::examined`.
    std::optional<AuditOrder> audit_order{};
};

class Room {
public:
    Room(RoomSetup setup, const ServiceLimits& limits, Time now);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const std::shared_ptr<const CheckedScript>& script() const { return script_; }
    [[nodiscard]] const TickClock& clock() const { return clock_; }
    [[nodiscard]] const AuditLog& audit() const { return audit_; }
    [[nodiscard]] const BatchQueue& batches() const { return batches_; }
    [[nodiscard]] const MatchSettings& match() const { return match_; }
    [[nodiscard]] const ServiceLimits& limits() const { return limits_; }
    [[nodiscard]] const History<TickRecord>& records() const { return records_; }
    /// Of those that are connected.
    [[nodiscard]] std::size_t player_count() const { return guests_.size() - spectator_count_; }
    [[nodiscard]] std::size_t spectator_count() const { return spectator_count_; }
    /// For its players to be ready.
    [[nodiscard]] bool waiting() const { return start_by_.has_value(); }
    [[nodiscard]] bool finished() const { return world_.game().finished; }
    [[nodiscard]] WorldState state() const;
    [[nodiscard]] Standing standing() const;

    /// Takes a stream's first request, which holds its `Join`. `offer` is what the transport can
    /// give a client that wants datagrams. Each `now` of a request is when it arrived.
    void admit(ClientId id, const play::Request& request, Time now,
               const std::optional<play::DatagramOffer>& offer = {});
    /// Takes a later request. This and `drop` ignore a client that is not in the room.
    void receive(ClientId id, const play::Request& request, Time now,
                 play::Path path = play::Path::stream);
    /// Tells a client why it must go, and frees its seat. A player that can resume keeps it if its
    /// stream has just ended, was too slow or outlived its token. This and `drop_all` leave the
    /// world alone.
    void drop(ClientId id, play::CloseReason reason, const Status& status);
    void drop_all(play::CloseReason reason, const Status& status);
    void snapshot_encoded(const EncodedSnapshot& snapshot);

    // room_audits.cpp: desyncs, and past ticks.
    void examined(Examination examination);
    /// When to call `set_time` and take the output, for an audit that waits in vain.
    [[nodiscard]] std::optional<Time> audit_deadline() const { return desk_.deadline(); }
    void set_time(Time now) { now_ = std::max(now_, now); }
    /// Reports every open desync as it stands.
    void end_audits();
    /// By default, all that is held. `last` may be later than the last tick.
    Result<Stretch> stretch(std::optional<Tick> first, std::optional<Tick> last);
    [[nodiscard]] Tick first_held_tick() const { return journal_.first_tick(); }
    /// All that is held, without a look at the world.
    [[nodiscard]] Stretch whole_journal() const {
        return journal_.stretch(journal_.first_tick(), journal_.last_tick());
    }

    // room_match.cpp: what the backend asks for.
    /// Returns the batch's place among those that wait for the next frame.
    Result<std::uint32_t> queue(CheckedBatch batch);
    /// Returns the tick whose frame will hold it.
    Result<Tick> queue_message(std::string data);
    [[nodiscard]] std::vector<SeatInfo> seats() const;
    Result<SeatInfo> reserve(SeatId seat, const std::string& player_id, const std::string& data);
    Result<SeatInfo> kick(SeatId seat, const std::string& reason);
    void pause();
    Status resume(Time now);
    /// Starts a new epoch from `world`, and reloads every client. For a clock that is not running.
    void reset(World world);
    /// All who ask during one tick share one save.
    Capture capture();
    /// Of a tick within the match's `query_history_ticks`.
    Result<Capture> capture(Tick tick);

    /// When to poll next, unless a request arrives first. Absent if nothing is due by the clock.
    [[nodiscard]] std::optional<Time> deadline() const;
    /// Whether the clock wants a tick now. If so, call `seal`.
    bool poll(Time now);
    /// Seals the open tick, with a step's own batches and inputs if there is one, advances the
    /// world and tells the clients. After a failure the room is fit only for `drop_all`.
    Result<TickRecord> seal(std::vector<CheckedBatch> step_batches = {},
                            const std::map<SeatId, Input>& step_inputs = {});

    RoomOutput take_output();

private:
    // A manual world can tick far faster than any limit by time, and its replicas answer every
    // tick, perhaps long after.
    static constexpr double requests_per_tick = 4;
    static constexpr double max_saved_requests = 1 << 21;

    /// What the thin clients were last told, and what they share in one tick.
    struct ThinNews {
        /// How many full states have been sent since the last tick.
        std::uint32_t full_states = 0;
        std::string game_data{};
        Packet seats{};
        std::map<std::pair<std::uint32_t, std::uint32_t>, Packet> exact_states{};
    };

    [[nodiscard]] SeatInfo info_of(const SeatState& seat) const;

    // room.cpp: the tick.
    void come_back(Comeback comeback);
    void record_tick(Frame& frame, TickResult result, TickRecord& record);
    void announce(const Frame& frame, const TickRecord& record);
    void announce(const play::ClockNotice& notice);
    void conclude();
    [[nodiscard]] Tick open_tick() const { return audit_.last_tick() + 1; }
    [[nodiscard]] Moment moment() const { return {audit_.epoch(), audit_.last_tick()}; }
    [[nodiscard]] std::uint64_t ticks_in(std::uint64_t ms) const {
        return service::ticks_in(ms, world_.settings().tick_rate);
    }

    // room_joins.cpp: clients that come and go.
    [[nodiscard]] Status check_join(const play::Join& join) const;
    Guest& add_guest(ClientId id, SeatId seat, const play::Join& join, Time now);
    [[nodiscard]] bool can_continue(const play::Join& join) const;
    void load(Guest& guest);
    void remove(ClientId id, play::CloseReason reason, const Status& status);
    void remove_player(SeatId seat, play::CloseReason reason, const Status& status);
    void send_closed(ClientId id, play::CloseReason reason, const Status& status);

    // room_requests.cpp: what one client asks for.
    /// It may remove the guest.
    void answer(Guest& guest, const play::Request& request, Time now, play::Path path);
    Status handle(Guest& guest, const play::Request& request, Time now, play::Path path);
    void accept_inputs(Guest& guest, const std::vector<play::TickInput>& inputs, play::Path path);
    std::optional<play::InputRejected> accept(Guest& guest, const play::TickInput& input,
                                              std::size_t index, play::Path path);
    Status accept_messages(Guest& guest, const std::vector<play::NumberedMessage>& messages,
                           Time now);
    Status handle_replica(Guest& guest, const play::Request& request, Time now);
    Status take_report(Guest& guest, const play::HashReport& report);

    // room_audits.cpp: hashes that differ.
    void compare(Guest& guest, const play::HashReport& report);
    void record_desync(const Guest& guest, const play::DesyncNotice& notice);
    [[nodiscard]] Result<AuditOrder> order_for(Tick tick) const;
    [[nodiscard]] std::vector<PeerHash> peers_of(const Guest& desynced,
                                                 const play::DesyncNotice& notice) const;
    Status take_audit(Guest& guest, const play::Request& request, Time now);
    void take_testimony(Guest& guest, const play::Testimony& testimony);
    void take_audit_output();

    // room_stragglers.cpp: clients that do not keep up.
    [[nodiscard]] std::vector<ClientId> awaited_players() const;
    void drop_silent_players();
    void watch_guests();
    Status count_idle_tick(Guest& guest) const;
    [[nodiscard]] bool count_tick_behind(Guest& guest) const;
    void drop_unseated_players();
    void drop_overtaken_guests();

    // room_delivery.cpp: the two paths to a client.
    void send(const Guest& guest, Packet packet);
    /// For what shows the world at `tick`, which a delayed spectator gets later.
    void show(Guest& guest, Tick tick, Packet packet);
    void release_delayed(Guest& guest, Tick until);
    [[nodiscard]] bool uses_udp(const Guest& guest) const;
    void take_ping(Guest& guest, const play::Ping& ping, Time now, play::Path path);
    void take_receipt(Guest& guest, const play::Receipt& receipt);
    [[nodiscard]] Packet pong_for(std::optional<Guest::HeardPing>& ping) const;
    play::DatagramWriter begin_datagram(Guest& guest);
    void send(Guest& guest, const play::DatagramWriter& datagram);
    void answer_pings(Guest& guest);
    void send_frames(Guest& guest);
    void stream_frames(Guest& guest);
    void fill_gap(Guest& guest, Tick wanted_tick);

    // room_thin.cpp: thin clients.
    void make_thin(Guest& guest, play::ThinCause cause, const Status& reason);
    void send_first_state(Guest& guest);
    /// Returns the notices of what has changed.
    std::vector<Packet> refresh_thin_news();
    void send_state(Guest& guest, const Frame& frame, const TickRecord& record, bool edited);
    void send_delta(Guest& guest);
    [[nodiscard]] Packet exact_state(const std::vector<Event>& events,
                                     const EventFilter& filter) const;

    // room_assets.cpp: the assets that replicas ask for.
    Status serve_assets(Guest& guest, const play::Request& request);
    Status queue_asset(Guest& guest, const AssetId& asset_id);
    void release_assets();

    ServiceLimits limits_;
    MatchSettings match_;
    World world_;
    std::shared_ptr<const CheckedScript> script_;
    TickClock clock_;
    /// The latest time that it has been told.
    Time now_;
    /// Present while it waits for its players.
    std::optional<Time> start_by_;
    /// It is to wait for them before its clock next runs.
    bool awaits_players_;
    /// As they were when the match finished.
    std::optional<std::vector<SeatInfo>> final_seats_;
    AuditLog audit_;
    Journal journal_;
    AuditDesk desk_;
    BatchQueue batches_;
    MessageQueue messages_;
    Seating seating_;
    SnapshotFeed feed_;
    AssetShelf shelf_;
    History<SealedFrame> frames_;
    History<TickRecord> records_;
    /// Of the ticks before the last.
    History<Capture> captures_;
    /// Of the last tick, if one has been taken.
    std::optional<Capture> capture_;
    StateTable table_;
    ThinNews thin_news_;
    std::map<ClientId, Guest> guests_;
    std::size_t spectator_count_ = 0;
    RoomOutput output_;
};

/// What a call that needs more ticks gets from a world that has finished.
Status finished_status();

}  // namespace isostep::service
