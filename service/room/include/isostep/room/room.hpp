// The rules of a match, as a pure state machine: requests and the time go in, deliveries come out.
// It owns no socket, thread or clock. play_service.proto specifies what it says to clients.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isostep/room/allowance.hpp"
#include "isostep/room/asset_feed.hpp"
#include "isostep/room/asset_shelf.hpp"
#include "isostep/room/audit_log.hpp"
#include "isostep/room/batches.hpp"
#include "isostep/room/seating.hpp"
#include "isostep/room/snapshot_feed.hpp"
#include "isostep/room/tick_clock.hpp"
#include "isostep/world.hpp"

namespace isostep::service {

/// What a room starts from.
struct RoomSetup {
    World world{};
    /// Never null. Forks share it.
    std::shared_ptr<const CheckedScript> script = std::make_shared<const CheckedScript>();
    ClockOptions clock{};

    /// Checks the scene and cooks its geometry. The room's batches and resets must use the store of
    /// `execution`.
    static Result<RoomSetup> from_scene(const Scene& scene, const Execution& execution,
                                        const ClockOptions& clock = {});
};

struct TickRecord {
    Tick tick = 0;
    Hash hash = 0;
    /// Encoded.
    std::string frame{};
    std::vector<BatchOutcome> batches{};
    std::vector<Event> events{};
};

/// What has gathered since it was last taken.
struct RoomOutput {
    /// To be sent in order.
    std::vector<Delivery> deliveries{};
    std::vector<Desync> desyncs{};
    /// To be passed to `encode_snapshot`, and the result to `Room::snapshot_encoded`.
    std::optional<Capture> snapshot_order{};
};

class Room {
public:
    Room(RoomSetup setup, const ServiceLimits& limits, Time now);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const std::shared_ptr<const CheckedScript>& script() const { return script_; }
    [[nodiscard]] const TickClock& clock() const { return clock_; }
    [[nodiscard]] const AuditLog& audit() const { return audit_; }
    [[nodiscard]] const BatchQueue& batches() const { return batches_; }
    [[nodiscard]] const ServiceLimits& limits() const { return limits_; }
    [[nodiscard]] std::size_t player_count() const { return seating_.held_count(); }
    [[nodiscard]] std::size_t spectator_count() const { return clients_.size() - player_count(); }

    /// Takes a stream's first request, which holds its `Join`.
    void admit(ClientId id, const play::Request& request, Time now);
    /// Takes a later request. This and `drop` ignore a client that is not in the room.
    void receive(ClientId id, const play::Request& request, Time now);
    /// Tells a client why it must go, and frees its seat. This and `drop_all` leave the world
    /// alone.
    void drop(ClientId id, play::CloseReason reason, const Status& status);
    void drop_all(play::CloseReason reason, const Status& status);
    void snapshot_encoded(const EncodedSnapshot& snapshot);

    /// Returns the batch's place among those that wait for the next frame.
    Result<std::uint32_t> queue(CheckedBatch batch);
    void pause();
    Status resume(Time now);
    /// Starts a new epoch from `world`, and reloads every client. For a clock that is not running.
    void reset(World world);
    /// All who ask during one tick share one save.
    Capture capture();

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

    struct Client {
        play::ClientKind kind;
        /// 0 for a spectator.
        SeatId seat;
        Allowance requests;
        Allowance reloads;
        EventFilter events;
        /// The latest ticks of this epoch that it has sent an input and a report for. A client that
        /// has stopped reading may go on sending, but not for later ticks.
        Tick input_tick = 0;
        std::optional<Tick> report_tick{};
        /// How long a strict clock has waited for it in vain since `input_tick` rose.
        Duration silence{};
        /// Ticks of a real-time clock since either rose.
        std::uint64_t idle_ticks = 0;
        AssetFeed assets{};
        /// Ticks of a running clock since it began to fetch assets, or acknowledged some.
        std::uint64_t fetching_ticks = 0;
        /// A strict clock has timed out while it fetched them, and waits no more until it is done.
        bool excused = false;
        /// It will ask for no asset of a frame up to this.
        Moment passed{};
        // The rest is about a replica's latest snapshot.
        std::uint32_t snapshot_number = 0;
        bool loading = false;
        bool desynced = false;
        Tick last_agreed_tick = 0;
        /// Null once it has reported a hash.
        std::shared_ptr<const AssetHandles> snapshot_assets{};
    };

    // room.cpp: the tick, and what goes to all clients.
    void announce(const TickRecord& record);
    void announce(const play::ClockNotice& notice);
    [[nodiscard]] std::vector<ClientId> awaited_players() const;
    void drop_silent_players();
    void drop_idle_clients();
    Status count_idle_tick(Client& client) const;
    void drop_unseated_players();
    void drop_overtaken_loaders();
    [[nodiscard]] Packet state_packet(const std::vector<Event>& events = {},
                                      const EventFilter& filter = {}) const;
    [[nodiscard]] Tick open_tick() const { return audit_.last_tick() + 1; }
    [[nodiscard]] Moment moment() const { return {audit_.epoch(), audit_.last_tick()}; }

    // room_clients.cpp: what one client asks for.
    Result<SeatId> grant(ClientId id, const play::Join& join);
    void handle(ClientId id, Client& client, const play::Request& request, Time now);
    std::optional<play::InputRejected> accept(Client& client, const play::TickInput& input,
                                              std::size_t index);
    Status compare(ClientId id, Client& client, const play::HashReport& report);
    void load(Client& client);
    void send(ClientId id, Packet packet);
    void send_closed(ClientId id, play::CloseReason reason, const Status& status);

    // room_assets.cpp: the assets that replicas ask for.
    void serve_assets(ClientId id, Client& client, const play::Request& request);
    Status queue_asset(ClientId id, Client& client, const AssetId& asset_id);
    void release_assets();

    ServiceLimits limits_;
    World world_;
    std::shared_ptr<const CheckedScript> script_;
    TickClock clock_;
    AuditLog audit_;
    BatchQueue batches_;
    Seating seating_;
    SnapshotFeed feed_;
    AssetShelf shelf_;
    /// Of the last tick, if one has been taken.
    std::optional<Capture> capture_;
    std::map<ClientId, Client> clients_;
    RoomOutput output_;
};

}  // namespace isostep::service
