// Sessions against a real room.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "isostep/testing.hpp"
#include "isostep/wire.hpp"
#include "session/fake_match.hpp"
#include "session/small_arena.hpp"

namespace isostep {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Why = event::Loaded::Cause;
using Player = FakeMatch::Player;

/// It differs on every tick, and its buttons tell the tick after which it was made.
Input circling(Tick tick) {
    return {.move_z = -axis_max,
            .buttons = static_cast<std::uint32_t>(tick),
            .view_yaw = static_cast<std::uint32_t>(tick * 500 % view_turn)};
}

/// Once only, since a shared snapshot can take a replica through a tick again.
std::function<void(World&)> flip_at(Tick tick) {
    return [tick](World& world) mutable {
        if (world.tick() == tick) {
            EXPECT_TRUE(testing::flip_bit(world, ball_of(1), "position.x", 0).ok());
            tick = 0;
        }
    };
}

Player& join_circling(FakeMatch& match, SessionOptions options = {}) {
    Player& player = match.join(std::move(options));
    player.steer = circling;
    return player;
}

std::optional<Input> input_in(const Frame& frame, SeatId seat) {
    for (const SeatInput& each : frame.inputs) {
        if (each.seat_id == seat) {
            return each.input;
        }
    }
    return std::nullopt;
}

void step(FakeMatch& match, Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
        ASSERT_TRUE(match.room().seal().ok());
        match.settle();
    }
}

TEST(Session, AReplicaEqualsAWorldThatIsGivenTheSameInputsDirectly) {
    FakeMatch match(small_arena(), {.clock = Clock::manual, .max_delay_ms = 20});
    const Player& player = join_circling(match, {.seat_id = 2});
    match.settle();
    step(match, 120);

    World direct = *World::create(small_arena());
    for (Tick tick = 1; tick <= 120; ++tick) {
        const std::vector<SeatId> joins(tick == 1 ? 1 : 0, 2);
        ASSERT_TRUE(
            direct.advance({.tick = tick, .joins = joins, .inputs = {{2, circling(tick - 1)}}})
                .ok());
    }
    EXPECT_EQ(player.session.tick(), 120U);
    EXPECT_EQ(player.session.hash(), direct.hash());
    EXPECT_EQ(player.session.body(ball_of(2))->position.x, direct.body(ball_of(2))->position.x);
}

TEST(Session, ATickTakesOneRequest) {
    FakeMatch match(small_arena(), {.clock = Clock::manual});
    const Player& player = join_circling(match);
    match.settle();
    const std::size_t before = player.requests_sent;
    step(match, 50);
    EXPECT_EQ(player.requests_sent - before, 50U);
}

TEST(Session, AnInputHoldsUntilItIsChanged) {
    FakeMatch match(small_arena(), {.clock = Clock::manual});
    Player& player = match.join({.seat_id = 1});
    ASSERT_TRUE(player.session.set_input({.move_x = 5, .data = "hi"}).ok());
    match.settle();
    step(match, 3);
    EXPECT_EQ(player.session.set_input({.move_x = axis_max + 1}).field, "input.move_x");
    step(match, 3);
    ASSERT_EQ(player.all<event::Ticked>().size(), 6U);
    for (const event::Ticked& ticked : player.all<event::Ticked>()) {
        EXPECT_EQ(input_in(ticked.frame, 1).value().move_x, 5);
        EXPECT_EQ(input_in(ticked.frame, 1).value().data, "hi");
    }
}

TEST(Session, ALeadThatCoversTheRoundTripPutsEachInputInItsTickOfARealTimeWorld) {
    FakeMatch match(small_arena(),
                    {.clock = Clock::real_time, .min_delay_ms = 30, .max_delay_ms = 50});
    const Player& player = join_circling(match, {.seat_id = 1, .input_lead_ticks = 8});
    match.run_to(300);
    for (const event::Ticked& ticked : player.all<event::Ticked>()) {
        if (ticked.tick > 40) {
            EXPECT_EQ(input_in(ticked.frame, 1).value().buttons, ticked.tick - 8);
        }
    }
}

TEST(Session, ALeadThatIsTooShortIsReportedAsLate) {
    FakeMatch match(small_arena(),
                    {.clock = Clock::real_time, .min_delay_ms = 50, .max_delay_ms = 50});
    const Player& player = join_circling(match, {.input_lead_ticks = 2});
    match.run_to(60);
    ASSERT_FALSE(player.all<play::InputRejected>().empty());
    EXPECT_EQ(player.all<play::InputRejected>().back().fault, play::InputFault::late);
    EXPECT_EQ(player.session.phase(), Session::Phase::playing);
}

TEST(Session, WithoutALeadNoInputIsLateInARealTimeWorld) {
    FakeMatch match(small_arena(),
                    {.clock = Clock::real_time, .min_delay_ms = 50, .max_delay_ms = 50});
    const Player& player = join_circling(match, {.seat_id = 1});
    match.run_to(60);
    EXPECT_TRUE(player.all<play::InputRejected>().empty());
    EXPECT_TRUE(input_in(player.all<event::Ticked>().back().frame, 1).has_value());
}

TEST(Session, AFlippedBitIsCaughtAtItsTickAndHealedWhileTheOthersPlayOn) {
    FakeMatch match(small_arena(), {.min_delay_ms = 5, .max_delay_ms = 40});
    const Player& other = join_circling(match, {.seat_id = 1});
    const Player& victim = join_circling(match, {.seat_id = 2, .before_hash = flip_at(70)});
    match.run_to(140);

    const std::vector<event::Desynced> caught = victim.all<event::Desynced>();
    ASSERT_EQ(caught.size(), 1U);
    EXPECT_EQ(caught[0].tick, 70U);
    EXPECT_EQ(caught[0].server_hash, match.server_hash(70));

    ASSERT_EQ(match.room().audit().desyncs().size(), 1U);
    const service::Desync& audited = match.room().audit().desyncs().front();
    EXPECT_EQ(audited.seat, 2U);
    EXPECT_EQ(audited.notice.tick, 70U);
    EXPECT_EQ(audited.notice.last_agreed_tick, 69U);
    EXPECT_EQ(audited.notice.client_hash, caught[0].client_hash);
    EXPECT_EQ(victim.all<play::DesyncNotice>().size(), 1U);

    ASSERT_EQ(victim.all<event::Loaded>().size(), 2U);
    EXPECT_EQ(victim.all<event::Loaded>()[1].cause, Why::desync);
    EXPECT_EQ(victim.session.world().hash(), match.server_hash(victim.session.tick()));
    EXPECT_EQ(other.all<event::Loaded>().size(), 1U);
    for (const event::Ticked& ticked : other.all<event::Ticked>()) {
        EXPECT_TRUE(ticked.tick < 20 || input_in(ticked.frame, 2).has_value()) << ticked.tick;
    }
}

TEST(Session, AThinClientHoldsTheServersBodiesAndDrivesItsSeat) {
    FakeMatch match(small_arena(), {.clock = Clock::manual});
    const Player& thin = join_circling(
        match, {.seat_id = 3, .kind = play::ClientKind::thin, .view = {.exact = true}});
    match.settle();
    step(match, 30);

    const World& world = match.room().world();
    EXPECT_EQ(thin.session.hash(), world.hash());
    ASSERT_EQ(thin.session.bodies().size(), world.body_count());
    for (const BodyState& body : world.bodies()) {
        EXPECT_EQ(wire::encode(thin.session.body(body.id).value()), wire::encode(body));
    }
    EXPECT_FALSE(thin.session.body(99).has_value());
    EXPECT_EQ(world.seats().at(2).input.buttons, 29U);
}

TEST(Session, AResetReloadsEveryClientAndAccusesNone) {
    FakeMatch match(small_arena(), {.clock = Clock::manual, .max_delay_ms = 30});
    const Player& replica = join_circling(match, {.seat_id = 1});
    const Player& thin =
        match.join({.spectator = true, .kind = play::ClientKind::thin, .view = {.exact = true}});
    match.settle();
    step(match, 20);
    // The report of this tick is still on its way when its timeline ends.
    ASSERT_TRUE(match.room().seal().ok());
    match.room().reset(*World::create(small_arena()));
    match.settle();
    step(match, 5);

    for (const Player* player : {&replica, &thin}) {
        EXPECT_EQ(player->all<event::Loaded>().back().cause, Why::reset);
        EXPECT_EQ(player->session.epoch(), 2U);
        EXPECT_EQ(player->session.tick(), 5U);
        EXPECT_EQ(player->session.hash(), match.server_hash(5));
    }
    EXPECT_EQ(match.room().audit().desync_count(), 0U);
    EXPECT_EQ(match.room().world().seats().at(0).input.buttons, 4U);
}

TEST(Session, ARejectedBatchIsTheSameNoOpInAReplica) {
    Scene scene = small_arena();
    scene.script = {{2, {DestroyBody{1}}}, {2, {DestroyBody{2}, DestroyBody{1}}}};
    FakeMatch match(scene, {.clock = Clock::manual});
    const Player& player = match.join({.spectator = true});
    match.settle();
    step(match, 2);
    const auto results = player.all<event::Ticked>().at(1).batch_results;
    EXPECT_TRUE(results.at(0).ok());
    EXPECT_EQ(results.at(1).status().code, Code::not_found);
    EXPECT_TRUE(player.session.body(2).has_value());
}

TEST(Session, AnotherSimulationVersionIsRefusedWithBothNumbers) {
    FakeMatch match(small_arena(), {.clock = Clock::manual});
    Player& player = match.join();
    play::Request request = *play::decode_request(player.session.take_request().value());
    ASSERT_EQ(request.join->simulation_version, simulation_version);
    request.join->simulation_version = 9876;
    player.up.push_back({{}, play::encode(request)});
    match.settle();

    const event::Ended ended = player.all<event::Ended>().at(0);
    EXPECT_EQ(ended.reason, play::CloseReason::refused);
    EXPECT_EQ(ended.status.code, Code::failed_precondition);
    EXPECT_THAT(ended.status.message,
                AllOf(HasSubstr("9876"), HasSubstr(std::to_string(simulation_version))));
}

TEST(Session, UnderAnyDelaysOnlyTheFlippedBitRaisesAnAlarmAndAllConverge) {
    EXPECT_TRUE(rc::check([](std::uint64_t seed, bool strict) {
        const Tick flip_tick = *rc::gen::inRange<Tick>(40, 70);
        FakeMatch match(small_arena(), {.clock = strict ? Clock::strict : Clock::real_time,
                                        .max_delay_ms = *rc::gen::inRange(0U, 120U),
                                        .seed = seed});
        const auto lead = *rc::gen::inRange(0U, 12U);
        const Player& victim =
            join_circling(match, {.input_lead_ticks = lead, .before_hash = flip_at(flip_tick)});
        match.run_to(*rc::gen::inRange<Tick>(1, 70));
        const Player& late = join_circling(match);
        const Player& watcher = match.join(
            {.spectator = true, .kind = play::ClientKind::thin, .view = {.exact = true}});
        match.run_to(110);

        RC_ASSERT(match.room().audit().desync_count() == 1U);
        RC_ASSERT(match.room().audit().desyncs().front().notice.tick == flip_tick);
        RC_ASSERT(victim.all<event::Desynced>().size() == 1U);
        for (const Player* player : {&victim, &late, &watcher}) {
            RC_ASSERT(player->session.status().to_string() == "ok");
            RC_ASSERT(player->session.hash() == match.server_hash(player->session.tick()));
        }
    }));
}

}  // namespace
}  // namespace isostep
