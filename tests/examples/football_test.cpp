// The football example: its rules, its bots, and that both are deterministic.
#include "football.hpp"

#include "engine/world/fixtures.hpp"

namespace isostep::test {
namespace {

using football::Match;
using football::match_of;
using football::Team;

const football::Football rules;

World start(const Scene& scene = football::scene()) {
    return must(World::create(scene, {.rules = &rules}));
}

TickResult advance(World& world, Frame frame = {}) {
    frame.tick = world.tick() + 1;
    return must(world.advance(frame));
}

/// Four players who do nothing.
World idle_match(const Match& match = {}) {
    World world = start(football::scene(4, match));
    advance(world, {.joins = {1, 2, 3, 4}});
    return world;
}

TEST(Football, BotsAloneScoreAndFinishAMatch) {
    World world = start();
    std::uint32_t goals = 0;
    std::uint32_t kick_offs = 0;
    while (!world.game().finished) {
        for (const GameEvent& event : advance(world).game_events) {
            goals += event.kind == football::goal_event ? 1 : 0;
            kick_offs += event.kind == football::kick_off_event ? 1 : 0;
        }
    }
    const Match result = match_of(world.game().result);
    EXPECT_EQ(result.winner == Team::red ? result.red_goals : result.blue_goals, 3U);
    EXPECT_EQ(result.red_goals + result.blue_goals, goals);
    EXPECT_EQ(kick_offs, goals);
}

TEST(Football, AGoalCountsOnceTheWholeBallIsOverTheLine) {
    World world = idle_match();
    command(world, {TeleportBody{football::ball_id, Position{0, 1, -30.9}}});
    EXPECT_TRUE(advance(world).game_events.empty());
    command(world, {TeleportBody{football::ball_id, Position{0, 1, -31.1}}});
    const std::vector<GameEvent> events = advance(world).game_events;
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].body_id, football::blue_goal_id);
    step(world, 10);
    EXPECT_EQ(match_of(world.game().data).red_goals, 1U);
    EXPECT_EQ(match_of(world.game().data).blue_goals, 0U);
    EXPECT_NEAR(state(world, football::ball_id).position.z, 0, 1);
}

TEST(Football, TimeRunsOutOnADraw) {
    World world = idle_match({.duration_s = 2});
    while (!world.game().finished) {
        advance(world);
    }
    EXPECT_EQ(world.tick(), 120U);
    EXPECT_EQ(match_of(world.game().result).winner, Team::none);
}

TEST(Football, AForfeitGivesTheMatchToTheOtherTeam) {
    World world = idle_match();
    advance(world, {.messages = {{3, "hello"}, {0, "forfeit"}}});
    EXPECT_FALSE(world.game().finished);
    advance(world, {.messages = {{3, "forfeit"}}});
    EXPECT_TRUE(world.game().finished);
    EXPECT_EQ(match_of(world.game().result).winner, Team::blue);
}

TEST(Football, ABotStandsInUntilADroppedPlayerIsBack) {
    World world = idle_match();
    step(world, 60);
    advance(world, {.drops = {2}});
    EXPECT_EQ(world.seat(1)->input, Input{});
    EXPECT_NE(world.seat(2)->input, Input{});
    advance(world, {.resumes = {2}});
    EXPECT_EQ(world.seat(2)->input, Input{});
}

TEST(Football, AnOverturnedCarIsPutBackOnItsWheels) {
    World world = idle_match();
    const BodyId car = world.seat(1)->body_id;
    command(world, {TeleportBody{car, {}, turn({0, 0, 1}, pi)}});
    step(world, 150);
    EXPECT_GT(rotate(state(world, car).rotation, {0, 1, 0}).y, 0.99);
}

TEST(Football, RollbacksAcrossAGoalGiveTheSameHashes) {
    World straight = start(football::scene(2, {.goals_to_win = 1}));
    World world = start(football::scene(2, {.goals_to_win = 1}));
    Save save;
    while (!straight.game().finished) {
        world.save(save);
        // A wrong guess at seat 1's input.
        advance(world, {.joins = {1}, .inputs = {{1, {.move_z = axis_max}}}});
        step(world, 11);
        world.restore(save);
        ASSERT_TRUE(same_run(record(world, 10), record(straight, 10))) << world.tick();
    }
    EXPECT_NE(match_of(world.game().result).winner, Team::none);
}

TEST(Football, AWorldWithoutTheRulesFollowsFromTheirCommands) {
    World server = start(football::scene(4, {.goals_to_win = 1}));
    World viewer = must(World::from_snapshot(server.snapshot()));
    ASSERT_FALSE(viewer.runs_rules());
    while (!server.game().finished) {
        const TickResult result = advance(server);
        const TickResult followed = advance(viewer, {.rule_commands = result.rule_commands});
        ASSERT_EQ(viewer.hash(), server.hash()) << server.tick();
        ASSERT_EQ(followed.game_events.size(), result.game_events.size());
    }
    EXPECT_EQ(viewer.game().result, server.game().result);
}

}  // namespace
}  // namespace isostep::test
