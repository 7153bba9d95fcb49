// A UDP packet as it arrives, and its contents as a peer that has the key could make them.
#include "fuzz/targets.hpp"
#include "isostep/room/room.hpp"
#include "isostep/sealed_channel.hpp"
#include "room/arena.hpp"

namespace isostep::fuzz {
namespace {

std::vector<std::string> seeds() {
    play::DatagramWriter datagram(1, 1);
    datagram.add(play::encode(play::Response{play::TickFrame{1, 1, encode_frame({.tick = 1}), 7}}));
    datagram.add(play::encode(play::Response{play::StateDelta{}}));
    std::vector<std::string> packets{datagram.bytes()};
    for (const play::Request& request : std::vector<play::Request>{
             {.join = test::player()},
             {.inputs = {{1, 3, {.move_x = axis_max}}}, .receipt = play::Receipt{1, 1, 1, 2, 1}},
             {.hash_reports = {{1, 1, 1, 7}}, .ping = play::Ping{5, true}},
             {.snapshot_request = play::SnapshotRequest{1}, .messages = {{1, "forfeit"}}},
             {.ready = true, .view = play::View{.radius = 9, .center = Position{1, 2, 3}}}}) {
        packets.push_back(play::encode(request));
    }
    return packets;
}

/// From a replica and a thin client by both paths, and as a newcomer's first.
void give_to_room(const play::Request& request) {
    Time now{};
    service::Room room(*service::RoomSetup::from_scene(test::arena(), {}, {Clock::real_time}), {},
                       now);
    const auto tick = [&] {
        if (const std::optional<service::Capture> order = room.take_output().snapshot_order) {
            room.snapshot_encoded(service::encode_snapshot(*order));
        }
        now = room.deadline().value_or(now);
        require(!room.poll(now) || room.seal().ok(), "no request stops a room");
    };
    for (const service::ClientId client : {1, 2}) {
        play::Join join = test::player();
        join.kind = client == 1 ? play::ClientKind::replica : play::ClientKind::thin;
        join.wants_datagrams = true;
        room.admit(client, {.join = join}, now, play::DatagramOffer{1, client, "key"});
    }
    require(room.player_count() == 2, "the room has its players");
    for (const play::Path path : {play::Path::datagram, play::Path::stream}) {
        tick();
        room.receive(1, request, now, path);
        room.receive(2, request, now, path);
    }
    if (request.join) {
        room.admit(3, request, now);
    }
    tick();
    tick();
}

bool run(std::string_view bytes) {
    const std::string key(SealedChannel::key_bytes, 'k');
    SealedChannel channel(SealedChannel::End::server, SealedChannel::connection_of(bytes), key);
    require(!channel.open(bytes), "a packet that was never sealed does not open");

    const bool is_datagram = play::decode_datagram(bytes).ok();
    const Result<play::Request> request = play::decode_request(bytes);
    if (request.ok()) {
        give_to_room(*request);
    }
    return is_datagram || request.ok();
}

}  // namespace

Target packet_target() { return {"packet", seeds, run}; }

}  // namespace isostep::fuzz
