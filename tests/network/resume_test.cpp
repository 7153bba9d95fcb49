// Joining late, dropping out and coming back.
#include <gmock/gmock.h>

#include <set>

#include "network/simulator.hpp"

namespace isostep::test {
namespace {

using Player = Simulator::Player;

/// The ticks whose frames name the seat in one of their lists.
std::vector<Tick> ticks_with(const std::vector<Frame>& frames, std::vector<SeatId> Frame::* list,
                             SeatId seat) {
    std::vector<Tick> ticks;
    for (const Frame& frame : frames) {
        if (std::ranges::count(frame.*list, seat) > 0) {
            ticks.push_back(frame.tick);
        }
    }
    return ticks;
}

std::vector<Frame> frames_of(const Player& player) {
    std::vector<Frame> frames;
    for (const event::Ticked& ticked : player.all<event::Ticked>()) {
        frames.push_back(ticked.frame);
    }
    return frames;
}

TEST(Dropping, APlayerWhoVanishesOnFullThrottleLeavesOnOneTickForAll) {
    Simulator simulator(
        {.scene = ball_court(3), .match = {.resume_grace_ms = 1000, .spectator_delay_ms = 500}});
    Player& lost = simulator.join({60ms, 10ms, 0.02});
    simulator.join({20ms});
    simulator.join(bad_link, {.prediction = PredictionOptions{}});
    simulator.join({300ms, 40ms, 0.05}, {.spectator = true});
    simulator.run_for(2s);
    simulator.cut(lost);
    lost.partitioned = true;
    simulator.run_for(4s);

    const std::vector<Tick> leaves = ticks_with(simulator.frames(), &Frame::leaves, lost.seat());
    ASSERT_EQ(leaves.size(), 1U);
    EXPECT_EQ(leaves[0], ticks_with(simulator.frames(), &Frame::drops, lost.seat()).at(0) + 60);
    for (std::size_t i = 1; i < 4; ++i) {
        const Player& other = simulator.players()[i];
        EXPECT_EQ(ticks_with(frames_of(other), &Frame::leaves, lost.seat()), leaves);
        EXPECT_EQ(other.session.world().seat(lost.seat())->input, Input{});
        EXPECT_EQ(other.session.world().hash(),
                  *simulator.room().audit().hash_at(other.session.tick()));
    }
    lost.partitioned = false;
    simulator.run_until([&] { return lost.session.phase() == Session::Phase::ended; });
    EXPECT_THAT(lost.session.status().message, ::testing::HasSubstr("resume_grace_ms"));
}

// The simulator itself checks that no tick is missing or repeated.
TEST(Resuming, GoesOnFromFramesIfTheyAreHeldAndFromASnapshotIfNot) {
    for (const std::size_t history : {4096, 100}) {
        Simulator simulator({.scene = ball_court(1), .limits = {.max_history_ticks = history}});
        simulator.before_tick = [&] {
            const auto id = static_cast<BodyId>(1000 + simulator.tick());
            simulator.queue(
                {BodyDef{.id = id, .position = {id % 7 * 2.0, 3, 9}, .shapes = {{Sphere{0.2F}}}}});
            simulator.queue({DestroyBody{id - 5}});
        };
        simulator.run_to(500);
        Player& player = simulator.join(bad_link, {.prediction = PredictionOptions{}});
        simulator.run_to(600);
        ASSERT_TRUE(player.session.send_message("sent as the line broke").ok());
        simulator.cut(player);
        player.partitioned = true;
        simulator.run_to(900);
        EXPECT_EQ(simulator.room().seats()[0].presence, Presence::dropped);
        player.partitioned = false;
        simulator.run_to(1500);

        const std::vector<event::Loaded> loads = player.all<event::Loaded>();
        ASSERT_EQ(loads.size(), history == 100 ? 2U : 1U);
        EXPECT_GE(loads[0].tick, 500U);
        EXPECT_EQ(loads.back().cause,
                  history == 100 ? event::Loaded::Cause::resume : event::Loaded::Cause::join);
        EXPECT_EQ(player.all<event::Resumed>().size(), 1U);
        EXPECT_GT(player.session.tick(), 1480U);
        EXPECT_EQ(ticks_with(simulator.frames(), &Frame::joins, 1).size(), 1U);
        EXPECT_EQ(ticks_with(simulator.frames(), &Frame::resumes, 1).size(), 1U);
        EXPECT_EQ(std::ranges::count_if(simulator.frames(),
                                        [](const Frame& frame) { return !frame.messages.empty(); }),
                  1);
    }
}

TEST(Resuming, ThoseCutOffTogetherComeBackAtDifferentTimesAndEverMoreSlowlyUntilTheyGiveUp) {
    Simulator simulator({ball_court(8)});
    for (int i = 0; i < 8; ++i) {
        simulator.join(good_link,
                       {.simulates = false, .reconnect_timeout = 20s, .silence_timeout = 1s});
    }
    simulator.run_for(1s);
    simulator.stalled = true;
    simulator.run_for(30s);
    std::set<Duration> first_waits;
    for (const Player& player : simulator.players()) {
        const std::vector<event::Reconnecting> attempts = player.all<event::Reconnecting>();
        ASSERT_GE(attempts.size(), 6U);
        EXPECT_GT(attempts[5].wait, 4 * attempts[0].wait);
        first_waits.insert(attempts[0].wait);
        EXPECT_EQ(player.session.status().code, Code::unavailable);
    }
    EXPECT_GE(first_waits.size(), 7U);
}

TEST(Resuming, AStoredTokenTakesTheSeatFromItsOldConnectionAndLeavingGivesItUp) {
    Simulator simulator({ball_court(1)});
    const Player& old = simulator.join(good_link);
    simulator.run_for(1s);
    const Player& stranger = simulator.join(good_link);
    Player& restarted =
        simulator.join(good_link, {.resume_token = old.session.options().resume_token});
    simulator.run_for(1s);
    EXPECT_EQ(old.all<event::Ended>().at(0).reason, play::CloseReason::replaced);
    EXPECT_EQ(stranger.session.status().code, Code::resource_exhausted);
    EXPECT_TRUE(restarted.playing());
    simulator.leave(restarted);
    EXPECT_EQ(simulator.room().seats()[0].presence, Presence::empty);
}

TEST(Spectators, ADelayedOneIsSentNothingNewerThanItsDelayUntilTheMatchIsOver) {
    Simulator simulator({.scene = ball_court(1), .match = {.spectator_delay_ms = 2000}});
    simulator.run_for(1s);
    const Player& replica = simulator.join(good_link, {.spectator = true});
    const Player& thin =
        simulator.join(good_link, {.spectator = true, .kind = play::ClientKind::thin});
    simulator.run_for(1900ms);
    EXPECT_FALSE(replica.playing() || thin.playing());
    simulator.run_for(2s);
    for (const Player* spectator : {&replica, &thin}) {
        EXPECT_NEAR(static_cast<double>(simulator.tick() - spectator->session.tick()), 121, 1);
    }
    simulator.queue({Finish{}});
    simulator.run_for(100ms);
    EXPECT_EQ(replica.session.tick(), simulator.tick());
    EXPECT_EQ(thin.session.tick(), simulator.tick());
}

}  // namespace
}  // namespace isostep::test
