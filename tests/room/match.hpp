// A room and its clients, under a clock that the test moves.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "isostep/room/room.hpp"
#include "room/arena.hpp"
#include "room/peer.hpp"

namespace isostep::test {

using service::ClientId;

/// That of every room in these tests, as a server has one for all its worlds.
inline AssetStore& server_store() {
    static AssetStore store;
    return store;
}

class Match {
public:
    explicit Match(const Scene& scene = arena(), const service::ClockOptions& clock = {},
                   const ServiceLimits& limits = {})
        : Match(*service::RoomSetup::from_scene(scene, {.assets = &server_store()}, clock),
                limits) {}
    Match(service::RoomSetup setup, const ServiceLimits& limits)
        : room(std::move(setup), limits, {}) {}

    ClientId join(const play::Join& join) {
        const ClientId id = peers.size() + 1;
        peers.try_emplace(id);
        room.admit(id, {.join = join}, now);
        flush();
        return id;
    }

    void send(ClientId id, const play::Request& request) {
        room.receive(id, request, now);
        flush();
    }

    void send_input(ClientId id, Tick tick, std::int32_t move_x) {
        send(id, {.inputs = {{room.audit().epoch(), tick, {.move_x = move_x}}}});
    }

    void report(ClientId id) { send(id, {.hash_reports = {peers.at(id).report()}}); }

    void ask_for_snapshot(ClientId id) {
        const std::uint32_t held = peers.at(id).report().snapshot_number;
        send(id, {.snapshot_request = play::SnapshotRequest{held}});
    }

    void leave(ClientId id) {
        room.drop(id, play::CloseReason::left, {});
        flush();
    }

    /// Seals some ticks, and returns the last. Throws if the world refuses a frame.
    service::TickRecord step(Tick ticks = 1) {
        service::TickRecord record;
        for (Tick i = 0; i < ticks; ++i) {
            record = *room.seal();
            flush();
        }
        return record;
    }

    /// Moves the time on, as a host that is never late would.
    void wait(service::Duration duration) {
        const service::Time end = now + duration;
        poll();
        while (room.clock().deadline() && *room.clock().deadline() <= end) {
            now = std::max(now, *room.clock().deadline());
            poll();
        }
        now = end;
    }

    void poll() {
        if (room.poll(now)) {
            step();
        }
        flush();
    }

    /// Delivers what the room has to say. Snapshots are encoded at once, unless they are held.
    void flush() {
        service::RoomOutput output = room.take_output();
        for (const service::Delivery& delivery : output.deliveries) {
            const auto* packet = std::get_if<service::Packet>(&delivery.content);
            peers.at(delivery.client)
                .take(packet ? *play::decode_response(packet->joined())
                             : play::Response{std::get<play::Closed>(delivery.content)});
        }
        if (output.snapshot_order) {
            ++snapshots_ordered;
            order = std::move(output.snapshot_order);
        }
        if (order && !hold_snapshots) {
            room.snapshot_encoded(service::encode_snapshot(*std::exchange(order, std::nullopt)));
            flush();
        }
    }

    Peer& operator[](ClientId id) { return peers.at(id); }
    [[nodiscard]] Tick tick() const { return room.world().tick(); }

    service::Room room;
    service::Time now{};
    std::map<ClientId, Peer> peers;
    bool hold_snapshots = false;
    std::optional<service::Capture> order;
    int snapshots_ordered = 0;
};

inline service::CheckedBatch checked(std::vector<Command> commands) {
    return *service::CheckedBatch::make({std::move(commands)}, server_store());
}

}  // namespace isostep::test
