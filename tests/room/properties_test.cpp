// Whatever honest clients and a backend do, in whatever order.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "room/match.hpp"

namespace isostep::test {
namespace {

template <class T>
T pick(T least, T most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(least, most + 1));
}

void act_as_client(Match& match) {
    const auto client = pick<ClientId>(1, match.peers.size());
    switch (pick(0, 4)) {
        case 0:
            match.leave(client);
            break;
        case 1:
            match.ask_for_snapshot(client);
            break;
        case 2:
            if (match[client].loaded()) {
                match.report(client);
            }
            break;
        default:
            match.send_input(client, match.tick() + pick<Tick>(0, 4), pick(-40'000, 40'000));
    }
}

void act_as_backend(Match& match, std::string& snapshot) {
    const auto seat = pick<SeatId>(1, 4);
    switch (pick(0, 6)) {
        case 0:
            RC_ASSERT(match.room.queue(checked({DestroySeat{seat}})).ok());
            break;
        case 1:
            RC_ASSERT(match.room.queue(checked({SeatDef{seat}})).ok());
            break;
        case 2:
            snapshot = match.room.world().snapshot();
            break;
        case 3:
            match.room.pause();
            match.room.reset(*World::from_snapshot(snapshot));
            break;
        case 4:
            match.room.pause();
            break;
        default:
            RC_ASSERT(match.room.resume(match.now).ok() ==
                      (match.room.clock().options().kind != Clock::manual));
    }
    match.flush();
}

// `Match::step` throws if the world refuses a frame, and a `Peer` if it misses or repeats one.
RC_GTEST_PROP(AnyMatch, SealsOnlyValidFramesAndKeepsEveryReplicaEqualWithNoAlarm, ()) {
    using std::chrono::milliseconds;
    Match match(arena(), {static_cast<Clock>(pick(1, 3)), milliseconds(30)});
    std::string snapshot = match.room.world().snapshot();
    match.join(spectator());
    for (int event = 0; event < 150; ++event) {
        const int kind = pick(0, 9);
        if (kind < 3) {
            act_as_client(match);
        } else if (kind < 5) {
            act_as_backend(match, snapshot);
        } else if (kind == 5) {
            match.join(player(pick<SeatId>(0, 4)));
        } else if (kind == 6) {
            match.hold_snapshots = !match.hold_snapshots;
        } else if (match.room.clock().running()) {
            match.wait(milliseconds(pick(0, 60)));
        } else {
            match.step();
        }
    }
    match.hold_snapshots = false;
    match.step(2);

    RC_ASSERT(match.room.audit().desync_count() == 0U);
    for (auto& [id, peer] : match.peers) {
        if (peer.closed()) {
            RC_ASSERT(peer.last<play::Closed>().reason != play::CloseReason::bad_request);
            continue;
        }
        RC_ASSERT(peer.mismatches().empty());
        RC_ASSERT(peer.world().hash() == match.room.world().hash());
        for (const SeatState& seat : match.room.world().seats()) {
            RC_ASSERT(seat.occupied || seat.id != peer.last<play::Joined>().seat_id);
        }
    }
}

RC_GTEST_PROP(AnyBytes, DecodeToARequestThatTheRoomSurvivesOrToAnError, ()) {
    std::string bytes = play::encode(play::Request{.inputs = {{1, 2, {.move_x = 5, .data = "ab"}}},
                                                   .hash_reports = {{1, 1, 0, 42}},
                                                   .snapshot_request = play::SnapshotRequest{1}});
    for (int i = pick(1, 3); i > 0; --i) {
        bytes[pick<std::size_t>(0, bytes.size() - 1)] = static_cast<char>(pick(0, 255));
    }
    const Result<play::Request> request = play::decode_request(bytes);
    if (!request.ok()) {
        RC_ASSERT(request.status().code == Code::invalid_argument);
        return;
    }
    Match match;
    const ClientId other = match.join(player());
    match.send(match.join(player()), *request);
    match.step(3);
    RC_ASSERT(match[other].world().hash() == match.room.world().hash());
}

}  // namespace
}  // namespace isostep::test
