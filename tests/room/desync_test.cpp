// Snapshots, hash reports, reloads and epochs.
#include <gmock/gmock.h>

#include "isostep/testing.hpp"
#include "room/match.hpp"

namespace isostep::test {
namespace {

using play::Closed;
using play::CloseReason;
using play::DesyncNotice;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

void disturb(Peer& peer) { ASSERT_TRUE(testing::flip_bit(peer.world(), 1, "position.x", 0).ok()); }

void step_and_report(Match& match, ClientId client, Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
        match.step();
        match.report(client);
    }
}

TEST(Snapshots, FramesSealedWhileOneIsEncodedFollowIt) {
    Match match;
    match.step(10);
    match.hold_snapshots = true;
    const ClientId client = match.join(player());
    match.step(5);
    EXPECT_THAT(match[client].all<play::TickFrame>(), IsEmpty());
    match.hold_snapshots = false;
    match.flush();
    match.step();
    EXPECT_EQ(match[client].last<play::SnapshotStart>().tick, 10);
    EXPECT_EQ(match[client].world().hash(), match.room.world().hash());
}

TEST(Snapshots, AreSharedByAllWhoJoinWhileOneIsEncoded) {
    Match match;
    match.hold_snapshots = true;
    for (int i = 0; i < 20; ++i) {
        match.join(spectator());
        match.step();
    }
    match.hold_snapshots = false;
    match.flush();
    EXPECT_EQ(match.snapshots_ordered, 1);
    for (auto& [id, peer] : match.peers) {
        EXPECT_EQ(peer.world().hash(), match.room.world().hash());
    }
}

TEST(Snapshots, TheFramesHeldForOneAreBounded) {
    Match match(arena(), {}, {.max_backlog_bytes = 200});
    match.hold_snapshots = true;
    const ClientId overtaken = match.join(player());
    match.step(50);
    EXPECT_THAT(match[overtaken].last<Closed>().message, HasSubstr("max_backlog_bytes"));

    const ClientId next = match.join(player());
    match.hold_snapshots = false;
    match.flush();
    EXPECT_EQ(match[next].world().tick(), 50);
}

TEST(Desyncs, OneFlippedBitIsOneAlarmAtItsTick) {
    Match match;
    const ClientId client = match.join(player(2));
    step_and_report(match, client, 7);
    disturb(match[client]);
    step_and_report(match, client, 5);

    ASSERT_EQ(match[client].all<DesyncNotice>().size(), 1);
    const auto notice = match[client].last<DesyncNotice>();
    EXPECT_EQ(notice.tick, 8);
    EXPECT_EQ(notice.last_agreed_tick, 7);
    EXPECT_EQ(notice.server_hash, match[client].all<play::TickFrame>()[7].hash);
    EXPECT_NE(notice.client_hash, notice.server_hash);
    ASSERT_EQ(match.room.audit().desyncs().size(), 1);
    EXPECT_EQ(match.room.audit().desyncs()[0].seat, 2);
}

TEST(Desyncs, ReportsFromBeforeAReloadRaiseNoSecondAlarmButANewFaultDoes) {
    Match match;
    const ClientId client = match.join(player());
    disturb(match[client]);
    step_and_report(match, client, 1);
    match.step();
    const play::HashReport stale = match[client].report();
    match.ask_for_snapshot(client);
    match.send(client, {.hash_reports = {stale}});
    step_and_report(match, client, 3);
    EXPECT_EQ(match.room.audit().desync_count(), 1);
    EXPECT_THAT(match[client].mismatches(), IsEmpty());

    disturb(match[client]);
    step_and_report(match, client, 1);
    EXPECT_EQ(match.room.audit().desync_count(), 2);
    EXPECT_EQ(match[client].last<DesyncNotice>().tick, 6);
}

TEST(Desyncs, AskingTwiceToReplaceOneSnapshotBringsOne) {
    Match match;
    const ClientId client = match.join(player());
    match.send(client, {.snapshot_request = play::SnapshotRequest{1}});
    match.send(client, {.snapshot_request = play::SnapshotRequest{1}});
    EXPECT_EQ(match[client].loads(), 2);
}

TEST(Desyncs, AClientThatKeepsAskingForSnapshotsIsDropped) {
    Match match(arena(), {}, {.max_reloads_per_minute = 3});
    const ClientId client = match.join(player());
    for (int i = 0; i < 4; ++i) {
        match.ask_for_snapshot(client);
    }
    EXPECT_EQ(match[client].loads(), 4);
    EXPECT_THAT(match[client].last<Closed>().message, HasSubstr("max_reloads_per_minute is 3"));
}

TEST(Desyncs, AReportOfWhatWasNeverIssuedIsABadRequest) {
    const auto closing_message = [](const play::HashReport& report) {
        Match match;
        const ClientId client = match.join(player());
        match.send(client, {.hash_reports = {report}});
        EXPECT_EQ(match.room.audit().desync_count(), 0);
        EXPECT_EQ(match[client].last<Closed>().reason, CloseReason::bad_request);
        return match[client].last<Closed>().message;
    };
    EXPECT_THAT(closing_message({2, 1, 0, 0}), HasSubstr("hash_reports[0].epoch"));
    EXPECT_THAT(closing_message({1, 0, 0, 0}), HasSubstr("hash_reports[0].snapshot_number"));
    EXPECT_THAT(closing_message({1, 1, 1, 0}), HasSubstr("hash_reports[0].tick"));
}

TEST(Audit, KeepsOnlyTheLatestHashesAndDesyncs) {
    Match match(arena(), {}, {.max_desyncs_kept = 2, .max_hash_history_ticks = 5});
    match.step(20);
    const service::AuditLog& audit = match.room.audit();
    EXPECT_EQ(*audit.hash_at(16), world_after(arena(), 16).hash());
    EXPECT_THAT(audit.hash_at(15).status().message, HasSubstr("ticks 16 to 20"));
    EXPECT_EQ(audit.hash_at(21).status().code, Code::out_of_range);

    for (int i = 0; i < 3; ++i) {
        match.send(match.join(spectator()), {.hash_reports = {{1, 1, 15, 0}, {1, 1, 20, 0}}});
    }
    EXPECT_EQ(audit.desync_count(), 3);
    ASSERT_EQ(audit.desyncs().size(), 2);
    EXPECT_EQ(audit.desyncs()[0].number, 2);
    EXPECT_EQ(audit.desyncs()[0].notice.tick, 20);
}

TEST(Epochs, AResetReloadsEveryClientAndAccusesNone) {
    Match match;
    const ClientId replica = match.join(player(1));
    const ClientId thin = match.join(spectator(play::ClientKind::thin));
    match.step(3);
    const play::HashReport old_report = match[replica].report();
    match.send_input(replica, 4, 50);
    ASSERT_TRUE(match.room.queue(checked({DestroyBody{2}})).ok());

    match.room.reset(world_after(arena(), 3));
    match.flush();
    match.send(replica, {.inputs = {{1, 4, {.move_x = 60}}}, .hash_reports = {old_report}});
    EXPECT_EQ(match[thin].last<play::TickState>().epoch, 2);
    step_and_report(match, replica, 1);

    World expected = world_after(arena(), 3);
    ASSERT_TRUE(expected.advance({.tick = 4, .joins = {1}}).ok());
    EXPECT_EQ(match[replica].world().hash(), expected.hash());
    EXPECT_EQ(match.room.audit().desync_count(), 0);
    EXPECT_THAT(match[replica].all<play::InputRejected>(), IsEmpty());
}

TEST(Epochs, ASnapshotOfAnAbandonedTimelineIsNeverSent) {
    Match match;
    match.hold_snapshots = true;
    const ClientId client = match.join(player());
    match.room.reset(world_after(arena(2), 0));
    match.hold_snapshots = false;
    match.flush();
    EXPECT_EQ(match[client].loads(), 1);
    EXPECT_EQ(match[client].world().seats().size(), 2);
}

TEST(Epochs, AResetThatLacksAPlayersSeatDropsThatPlayer) {
    Match match;
    const ClientId client = match.join(player(3));
    match.room.reset(world_after(arena(2), 0));
    match.step();
    EXPECT_EQ(match[client].last<Closed>().reason, CloseReason::seat_destroyed);
}

}  // namespace
}  // namespace isostep::test
