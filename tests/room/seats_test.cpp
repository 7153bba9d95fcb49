// Joining, leaving and inputs.
#include <gmock/gmock.h>

#include "room/match.hpp"

namespace isostep::test {
namespace {

using play::Closed;
using play::CloseReason;
using play::InputFault;
using play::InputRejected;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Seats, AJoinAndALeaveEachEnterTheNextFrameOnce) {
    Match match;
    const ClientId watcher = match.join(spectator());
    const ClientId client = match.join(player(2));
    match.step();
    EXPECT_THAT(match[watcher].last_frame().joins, ElementsAre(2));
    match.step();
    EXPECT_THAT(match[watcher].last_frame().joins, IsEmpty());

    match.leave(client);
    match.step();
    EXPECT_THAT(match[watcher].last_frame().leaves, ElementsAre(2));
    match.step();
    EXPECT_THAT(match[watcher].last_frame().leaves, IsEmpty());
    EXPECT_FALSE(match.room.world().seats()[1].occupied);
    EXPECT_THAT(match[watcher].mismatches(), IsEmpty());
}

TEST(Seats, AnyFreeSeatIsTheLeastThatNobodyHolds) {
    Match match;
    match.join(player(1));
    match.join(player(3));
    EXPECT_EQ(match[match.join(player())].last<play::Joined>().seat_id, 2);
    EXPECT_THAT(match[match.join(player())].last<Closed>().message, HasSubstr("no seat is free"));
}

TEST(Seats, ABadJoinIsRefusedWithItsField) {
    Match match(arena(), {}, {.max_clients = 2});
    match.join(player(1));
    const auto refusal = [&](const play::Join& join) {
        const auto closed = match[match.join(join)].last<Closed>();
        EXPECT_EQ(closed.reason, CloseReason::refused);
        return closed.message;
    };
    EXPECT_EQ(refusal(player(1)), "join.seat_id: another player holds seat 1");
    EXPECT_EQ(refusal(player(9)), "join.seat_id: there is no seat 9");
    EXPECT_THAT(refusal({.seat_id = 2, .spectator = true}), HasSubstr("join.seat_id"));
    EXPECT_THAT(refusal(spectator(static_cast<play::ClientKind>(7))), HasSubstr("join.kind"));
    EXPECT_THAT(refusal({.simulation_version = 9000}),
                AllOf(HasSubstr("client's is 9000"),
                      HasSubstr("server's is " + std::to_string(simulation_version))));
    match.join(spectator());
    EXPECT_THAT(refusal(spectator()), HasSubstr("max_clients is 2"));
    EXPECT_EQ(match.room.player_count(), 1);
}

TEST(Seats, APlayerWhoLeavesBeforeAnyTickIsInNoFrame) {
    Match match;
    match.leave(match.join(player(1)));
    EXPECT_EQ(match.step().hash, world_after(arena(), 1).hash());
}

TEST(Seats, ASeatThatChangesHandsWithinATickIsLeftAndJoined) {
    Match match;
    const ClientId first = match.join(player(1));
    match.step();
    match.send_input(first, 2, 100);
    match.leave(first);
    const ClientId second = match.join(player(1));
    match.step();
    const Frame frame = match[second].last_frame();
    EXPECT_THAT(frame.leaves, ElementsAre(1));
    EXPECT_THAT(frame.joins, ElementsAre(1));
    EXPECT_THAT(frame.inputs, IsEmpty());
}

TEST(Seats, APlayerWhoseSeatIsDestroyedIsToldAndTheRestPlayOn) {
    Match match;
    const ClientId loser = match.join(player(1));
    const ClientId other = match.join(player(2));
    match.send_input(loser, 2, 100);
    ASSERT_TRUE(match.room.queue(checked({DestroySeat{1}})).ok());
    match.step(3);
    EXPECT_EQ(match[loser].last<Closed>().reason, CloseReason::seat_destroyed);
    EXPECT_EQ(match[loser].last<Closed>().last_tick, 1);
    EXPECT_EQ(match[other].world().hash(), match.room.world().hash());
}

TEST(Seats, ASeatOccupiedInASnapshotStaysSoIsNotAwaitedAndCanBeTaken) {
    World world = world_after(arena(), 0);
    ASSERT_TRUE(world.advance({.tick = 1, .joins = {1}}).ok());
    Match match({.world = *World::from_snapshot(world.snapshot()), .clock = {Clock::strict}}, {});
    match.wait(std::chrono::milliseconds(20));
    world.step();
    EXPECT_EQ(match.room.world().hash(), world.hash());

    const ClientId client = match.join(player());
    match.step();
    EXPECT_THAT(match[client].last_frame().leaves, ElementsAre(1));
    EXPECT_THAT(match[client].last_frame().joins, ElementsAre(1));
}

TEST(Inputs, AnEarlyInputWaitsForItsTickAndTheLastOneSentWins) {
    Match match;
    const ClientId client = match.join(player(2));
    match.send_input(client, 3, 1);
    match.send_input(client, 3, 77);
    match.step(2);
    EXPECT_THAT(match[client].last_frame().inputs, IsEmpty());
    match.step();
    EXPECT_EQ(match.room.world().seats()[1].input.move_x, 77);
    match.step();
    EXPECT_EQ(match.room.world().seats()[1].input.move_x, 0);
}

TEST(Inputs, TickZeroMeansTheOpenTick) {
    Match match;
    const ClientId client = match.join(player(1));
    match.step(5);
    match.send_input(client, 0, 9);
    match.step();
    EXPECT_EQ(match.room.world().seats()[0].input.move_x, 9);
}

TEST(Inputs, ALateInputIsDroppedAndItsSenderLearnsTheOpenTick) {
    Match match;
    const ClientId client = match.join(player(1));
    match.step(5);
    match.send_input(client, 5, 9);
    match.step();
    EXPECT_THAT(match[client].last_frame().inputs, IsEmpty());
    EXPECT_EQ(match[client].last<InputRejected>().fault, InputFault::late);
    EXPECT_EQ(match[client].last<InputRejected>().open_tick, 6);
}

TEST(Inputs, TheLeadIsLimited) {
    Match match(arena(), {}, {.max_input_lead_ticks = 10});
    const ClientId client = match.join(player(1));
    match.send_input(client, 11, 1);
    EXPECT_THAT(match[client].all<InputRejected>(), IsEmpty());
    match.send_input(client, 12, 1);
    match.send_input(client, ~Tick{0}, 1);
    EXPECT_EQ(match[client].all<InputRejected>().size(), 2);
    EXPECT_EQ(match[client].last<InputRejected>().fault, InputFault::early);
    EXPECT_THAT(match[client].last<InputRejected>().message, HasSubstr("max_input_lead_ticks"));
}

TEST(Inputs, AnInvalidInputIsNamedAndTheRestOfItsRequestCounts) {
    Match match;
    const ClientId client = match.join(player(1));
    match.send(client,
               {.inputs = {{1, 2, {}}, {1, 3, {.move_z = 40'000}}, {1, 1, {.buttons = 5}}}});
    EXPECT_THAT(match[client].last<InputRejected>().message, HasSubstr("inputs[1].input.move_z"));
    match.step();
    EXPECT_EQ(match.room.world().seats()[0].input.buttons, 5);

    match.send(client, {.inputs = {{.epoch = 0}}});
    EXPECT_THAT(match[client].last<InputRejected>().message, HasSubstr("inputs[0].epoch"));
    const ClientId watcher = match.join(spectator());
    match.send_input(watcher, 0, 1);
    EXPECT_EQ(match[watcher].last<InputRejected>().fault, InputFault::invalid);
}

TEST(Requests, ASecondJoinClosesTheStream) {
    Match match;
    const ClientId client = match.join(player(1));
    match.send(client, {.join = player(2)});
    EXPECT_EQ(match[client].last<Closed>().reason, CloseReason::bad_request);
    EXPECT_EQ(match.room.player_count(), 0);
}

TEST(Requests, AFlooderIsDroppedAndAClientAtTheLimitIsNot) {
    Match match(arena(), {}, {.max_requests_per_s = 100});
    const ClientId flooder = match.join(player(1));
    const ClientId steady = match.join(player(2));
    for (int i = 0; i < 2000; ++i) {
        match.now += std::chrono::milliseconds(10);
        match.send(steady, {});
        match.send(flooder, {});
        match.send(flooder, {});
    }
    EXPECT_EQ(match[flooder].last<Closed>().reason, CloseReason::flooding);
    EXPECT_THAT(match[flooder].last<Closed>().message, HasSubstr("max_requests_per_s is 100"));
    EXPECT_FALSE(match[steady].closed());
}

TEST(Requests, AnsweringEveryTickOfALongStepIsNoFlood) {
    Match match(arena(), {}, {.max_requests_per_s = 1});
    const ClientId client = match.join(player(1));
    match.step(500);
    for (int i = 0; i < 1000; ++i) {
        match.report(client);
    }
    EXPECT_FALSE(match[client].closed());
}

TEST(ThinClients, GetEveryBodyAndTheHashAtOnceAndAfterEachTick) {
    Match match;
    match.step(4);
    const ClientId thin = match.join({.kind = play::ClientKind::thin, .view = {.exact = true}});
    match.step(2);
    const auto states = match[thin].all<play::TickState>();
    ASSERT_EQ(states.size(), 3);
    for (Tick i = 0; i < 3; ++i) {
        EXPECT_EQ(states[i].tick, 4 + i);
        EXPECT_EQ(states[i].hash, *match.room.audit().hash_at(4 + i));
    }
    ASSERT_EQ(states[2].bodies.size(), 4);
    EXPECT_EQ(states[2].bodies[0].position.y, match.room.world().body(1)->position.y);
    EXPECT_EQ(match.snapshots_ordered, 0);

    match.send(thin, {.snapshot_request = play::SnapshotRequest{}});
    EXPECT_EQ(match[thin].last<Closed>().message, "snapshot_request: is for replicas only");
}

TEST(Frames, AreEncodedOnceForAllReplicas) {
    Match match;
    match.join(player());
    match.join(spectator());
    ASSERT_TRUE(match.room.seal().ok());
    const auto deliveries = match.room.take_output().deliveries;
    ASSERT_EQ(deliveries.size(), 2);
    EXPECT_EQ(std::get<service::Packet>(deliveries[0].content).bytes,
              std::get<service::Packet>(deliveries[1].content).bytes);
}

}  // namespace
}  // namespace isostep::test
