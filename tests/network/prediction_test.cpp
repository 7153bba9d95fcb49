// Input timing, prediction and rollback.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "isostep/rules.hpp"
#include "network/simulator.hpp"

namespace isostep::test {
namespace {

using Player = Simulator::Player;

SessionOptions predicting(PredictionOptions prediction = {}) {
    return {.prediction = std::move(prediction)};
}

Input full_right(SeatId /*seat*/, Tick /*tick*/) { return {.move_x = axis_max}; }

/// Of the inputs that are sealed in the next while.
double late_share(Simulator& simulator, const Player& player, Duration time) {
    const NetworkFigures before = player.session.network();
    simulator.run_for(time);
    const NetworkFigures after = player.session.network();
    return static_cast<double>(after.missing_inputs - before.missing_inputs) /
           static_cast<double>(after.sealed_inputs - before.sealed_inputs);
}

TEST(InputTiming, TheLeadFollowsTheRoundTripWhateverTheClientsClock) {
    for (const double drift : {-0.01, 0.01}) {
        Simulator simulator({ball_court(1)});
        Player& player = simulator.join(good_link);
        player.drift = drift;
        for (const Duration round_trip : {40ms, 250ms, 100ms}) {
            player.link.round_trip = round_trip;
            simulator.run_for(9s);
            EXPECT_EQ(late_share(simulator, player, 3s), 0);
            EXPECT_LT(std::chrono::abs(player.session.network().round_trip - round_trip), 8ms);
            // An input leaves half a round trip before its deadline, and at most 2 ticks earlier.
            const double ahead = static_cast<double>(player.session.input_tick()) -
                                 static_cast<double>(simulator.tick());
            EXPECT_NEAR(ahead, round_trip / 2 / 16.667ms + 1, 2);
        }
    }
}

TEST(InputTiming, AMissingInputRepeatsForItsTimeAndIsThenNeutralAndMarked) {
    Simulator simulator({.scene = ball_court(1), .match = {.input_repeat_ms = 100}});
    Player& player = simulator.join(good_link);
    player.steer = full_right;
    simulator.run_for(1s);
    player.partitioned = true;
    simulator.run_for(1s);
    std::vector<std::int32_t> stand_ins;
    for (const Frame& frame : simulator.frames()) {
        if (frame.tick > 50 && frame.inputs.at(0).missing) {
            stand_ins.push_back(frame.inputs[0].input.move_x);
        }
    }
    ASSERT_GT(stand_ins.size(), 50U);
    for (std::size_t i = 0; i < stand_ins.size(); ++i) {
        EXPECT_EQ(stand_ins[i], i < 6 ? axis_max : 0);
    }
}

TEST(InputTiming, SoonAfterAStallOrAnOutageNewInputsCountAgain) {
    for (const bool stall : {true, false}) {
        Simulator simulator({ball_court(1)});
        Player& player = simulator.join(good_link, predicting());
        player.steer = nullptr;
        simulator.run_for(1s);
        bool& fault = stall ? simulator.stalled : player.partitioned;
        fault = true;
        simulator.run_for(2s);
        fault = false;
        simulator.run_for(200ms);
        player.steer = full_right;
        simulator.run_for(200ms);
        EXPECT_EQ(simulator.frames().back().inputs.at(0).input.move_x, axis_max) << stall;
    }
}

TEST(Datagrams, DoNotHideAStreamThatHasDied) {
    Simulator simulator({ball_court(1)});
    Player& player = simulator.join(good_link);
    simulator.run_for(1s);
    // What goes on the stream from now on waits behind this.
    player.connection->down.conditions.round_trip = 1h;
    player.connection->down.send(play::Path::stream, "", simulator.now());
    simulator.run_for(7s);
    EXPECT_EQ(player.all<event::Resumed>().size(), 1U);
}

TEST(Datagrams, PlayersWhoStartTogetherPingOnTheStreamAtDifferentMomentsOfEachSecond) {
    Simulator simulator({ball_court(8)});
    for (int count = 0; count < 8; ++count) {
        simulator.join(good_link).local_time = 2000s;
    }
    simulator.run_for(5s);
    std::set<std::int64_t> moments;
    for (const Player& player : simulator.players()) {
        EXPECT_LE(simulator.now() - player.wrote_stream_at, 1s + player.picture);
        moments.insert(player.wrote_stream_at / 50ms);
    }
    EXPECT_EQ(moments.size(), 8U);
}

TEST(Datagrams, BlockingThemLeavesThePlayToTheStreamAndLiftingTheBlockBringsThemBack) {
    Simulator simulator({ball_court(1)});
    Player& player = simulator.join({80ms, 10ms});
    for (const bool blocked : {true, false, true}) {
        player.udp_blocked = blocked;
        simulator.run_for(2s);
        EXPECT_EQ(player.session.network().uses_udp, !blocked);
        EXPECT_EQ(simulator.room().seats()[0].uses_udp, !blocked);
        EXPECT_LT(late_share(simulator, player, 3s), 0.01);
    }
    EXPECT_EQ(player.all<event::Loaded>().size(), 1U);
    EXPECT_TRUE(player.all<event::Reconnecting>().empty());
}

TEST(Prediction, RightGuessesAreNotRunAgainAndGiveTheServersHashAheadOfTime) {
    Simulator simulator({ball_court(2)});
    Player& player = simulator.join({150ms}, predicting());
    simulator.join(good_link).steer = full_right;
    simulator.run_for(2s);
    const std::uint64_t rollbacks = player.session.network().rollbacks;
    const Tick tick = player.session.predicted_world().tick();
    const Hash hash = player.session.predicted_world().hash();
    EXPECT_GT(tick, simulator.tick());
    simulator.run_for(2s);
    EXPECT_EQ(player.session.network().rollbacks, rollbacks);
    EXPECT_EQ(*simulator.room().audit().hash_at(tick), hash);
}

TEST(Prediction, AnInputShowsInTheNextPredictedTickOrAfterTheWorldsDelay) {
    for (const std::uint32_t delay : {0, 3}) {
        Simulator simulator({.scene = ball_court(1), .match = {.input_delay_ticks = delay}});
        Player& player = simulator.join(bad_link, predicting());
        player.steer = nullptr;
        simulator.run_for(2s);
        const World& world = player.session.predicted_world();
        const Tick before = world.tick();
        ASSERT_TRUE(player.session.set_input({.move_x = axis_max}).ok());
        simulator.run_until([&] { return world.body(1)->linear_velocity.x > 0.01F; });
        EXPECT_EQ(world.tick(), before + 1 + delay);
    }
}

TEST(Prediction, OverItsBudgetItShortensAddsDelayAndSaysSoAndLaterRecovers) {
    // The client's clock moves only when these run.
    struct Costly : Rules {
        Duration cost = 2ms;
        mutable Time spent{};

        [[nodiscard]] RulesId id() const override { return {"costly"}; }
        void before_step(Game& /*game*/) const override { spent += cost; }
    } rules;
    Scene scene = ball_court(2);
    scene.rules = "costly";
    Simulator simulator({.scene = scene, .rules = &rules});
    const Player& player = simulator.join(
        {200ms},
        {.execution = {.rules = &rules},
         .prediction = PredictionOptions{.budget = 9ms, .clock = [&] { return rules.spent; }}});
    simulator.join(good_link);
    simulator.run_for(4s);
    const event::PredictionLimited limited = player.all<event::PredictionLimited>().back();
    EXPECT_TRUE(limited.over_budget);
    EXPECT_EQ(limited.window_ticks, 4U);
    EXPECT_GE(limited.added_delay_ticks, 12U - 4);
    EXPECT_LE(player.session.network().rollback_ticks, 4U);
    EXPECT_EQ(late_share(simulator, player, 1s), 0);

    rules.cost = 100us;
    simulator.run_for(4s);
    EXPECT_EQ(player.all<event::PredictionLimited>().back().added_delay_ticks, 0U);
}

TEST(Prediction, EachEventIsNewOnceAndEndsConfirmedOrCancelled) {
    Scene scene = ball_court(4);
    for (const float side : {-3.0F, 3.0F}) {
        scene.bodies[0].shapes.push_back({Box{{0.5F, 3, 9}}, {4 + 1.5F * side, 0, 0}});
        scene.bodies[0].shapes.push_back({Box{{9, 3, 0.5F}}, {4, 0, side / 2}});
    }
    Simulator simulator({scene});
    const Player& player = simulator.join(bad_link, predicting());
    for (int i = 0; i < 3; ++i) {
        simulator.join(good_link, {.simulates = false});
    }
    simulator.run_for(20s);

    std::map<std::uint64_t, std::vector<TrackedEvent>> stories;
    for (const event::Predicted& predicted : player.all<event::Predicted>()) {
        for (const TrackedEvent& event : predicted.events) {
            stories[event.id].push_back(event);
        }
    }
    std::map<std::pair<Certainty, Certainty>, std::size_t> counts;
    for (const auto& [id, story] : stories) {
        EXPECT_TRUE(story.front().is_new);
        ASSERT_LE(story.size(), story.front().certainty == Certainty::predicted ? 2U : 1U);
        EXPECT_TRUE(story.size() == 1 || !story.back().is_new);
        EXPECT_TRUE(story.back().certainty != Certainty::predicted ||
                    story.back().tick + 30 > player.session.tick());
        ++counts[{story.front().certainty, story.back().certainty}];
    }
    std::size_t real = 0;
    for (const event::Ticked& ticked : player.all<event::Ticked>()) {
        real += ticked.events.size();
    }
    const std::size_t foreseen = counts[{Certainty::predicted, Certainty::confirmed}];
    const std::size_t unforeseen = counts[{Certainty::confirmed, Certainty::confirmed}];
    EXPECT_NEAR(static_cast<double>(foreseen + unforeseen), static_cast<double>(real), 4);
    EXPECT_GT(foreseen, 4 * unforeseen);
    EXPECT_GT((counts[{Certainty::predicted, Certainty::cancelled}]), 0U);
}

TEST(Prediction, TheEndOfAMatchSettlesEveryEventAndLeavesTheConfirmedWorldToDraw) {
    Simulator simulator({ball_court(1)});
    const Player& player = simulator.join({200ms}, predicting());
    simulator.run_for(2s);
    simulator.queue({GameEvent{.kind = 9}, Finish{}});
    simulator.run_for(1s);
    const std::vector<TrackedEvent> last = player.all<event::Ended>().at(0).events;
    ASSERT_EQ(last.size(), 1U);
    EXPECT_EQ(std::get<GameEvent>(last[0].what).kind, 9U);
    EXPECT_EQ(last[0].certainty, Certainty::confirmed);
    EXPECT_EQ(player.session.pose(1)->position.x, simulator.room().world().body(1)->position.x);
}

TEST(Drawing, ACorrectionIsSpreadOutAndPosesMoveBetweenTicks) {
    Simulator simulator({ball_court(2)});
    Player& player = simulator.join({200ms}, predicting());
    player.steer = nullptr;
    simulator.run_for(2s);
    // By the time that the player hears of this, the ball has gone 2 m.
    simulator.queue({SetVelocity{2, Vec3{0, 0, 10}}});
    double last_drawn = 0;
    double last_held = 0;
    double drawn_jump = 0;
    double held_jump = 0;
    std::set<double> drawn;
    for (int picture = 0; picture < 500; ++picture) {
        simulator.run_for(2ms);
        const double z = player.session.pose(2)->position.z;
        const double held = player.session.predicted_world().body(2)->position.z;
        drawn_jump = std::max(drawn_jump, std::abs(z - std::exchange(last_drawn, z)));
        held_jump = std::max(held_jump, std::abs(held - std::exchange(last_held, held)));
        drawn.insert(z);
    }
    EXPECT_GT(held_jump, 1.5);
    EXPECT_LT(drawn_jump, 0.25);
    EXPECT_GT(drawn.size(), 300U);
    EXPECT_NEAR(last_drawn, last_held, 0.15);
}

}  // namespace
}  // namespace isostep::test
