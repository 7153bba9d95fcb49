// A game's rules, its data, and seats that spawn bodies.
#include <gmock/gmock.h>

#include <cmath>

#include "observed.hpp"
#include "support/dice_rules.hpp"

namespace isostep::test {
namespace {

using ::testing::HasSubstr;

const DiceRules rules;

Scene dice_scene(std::uint64_t seed = 0) {
    Scene scene{.settings = earth,
                .bodies = {ground(), ball(1, {0, 0.5, 0}), ball(2, {3, 0.5, 0})},
                .rules = "dice"};
    scene.settings.seed = seed;
    scene.seats = {{1, 1, Controller{ForceController{2000}}},
                   {.id = 2, .body_id = 2, .player_id = "bo"}};
    return scene;
}

World dice_world(std::uint64_t seed = 0) {
    return must(World::create(dice_scene(seed), {.rules = &rules}));
}

TickResult advance(World& world, Frame frame) {
    frame.tick = world.tick() + 1;
    return must(world.advance(frame));
}

TEST(Rules, AreCalledInTheirOrderAndSeeWhoComesAndGoes) {
    World world = dice_world();
    advance(world, {.joins = {1, 2}, .assignments = {{1, "al"}}, .messages = {{0, "a"}, {2, "b"}}});
    EXPECT_EQ(world.game().data, "start join:al join:bo a b ");
    advance(world, {.leaves = {1, 2}, .joins = {1}, .assignments = {{1, "cy"}}});
    EXPECT_THAT(world.game().data, ::testing::EndsWith("leave:al leave:bo join:cy "));
    EXPECT_EQ(world.seat(2)->player_id, "bo");
}

TEST(Rules, StandInForAnEmptyOrDroppedSeatOnly) {
    World world = dice_world();
    const auto move_after = [&](Frame frame) {
        frame.inputs = {{1, {.move_x = 5}}};
        advance(world, frame);
        return world.seat(1)->input.move_x;
    };
    EXPECT_EQ(move_after({}), DiceRules::bot_move);
    EXPECT_EQ(move_after({.joins = {1}}), 5);
    EXPECT_EQ(move_after({.drops = {1}}), DiceRules::bot_move);
    EXPECT_EQ(move_after({.resumes = {1}}), 5);
}

TEST(Rules, AWorldWithoutThemFollowsFromTheirCommands) {
    World world = dice_world();
    World follower = must(World::from_snapshot(world.snapshot()));
    EXPECT_TRUE(
        blames(follower.advance({.tick = 1}).status(), Code::failed_precondition, "rule_commands"));
    std::size_t kicks = 0;
    for (Tick tick = 1; tick <= 400; ++tick) {
        Frame frame{.tick = tick, .messages = {{0, tick == 400 ? "finish" : "x"}}};
        const TickResult result = must(world.advance(frame));
        frame.rule_commands = result.rule_commands;
        const TickResult followed = must(follower.advance(must(decode_frame(encode_frame(frame)))));
        ASSERT_EQ(follower.hash(), world.hash()) << tick;
        ASSERT_EQ(followed.game_events.size(), result.game_events.size());
        kicks += result.game_events.size();
    }
    // One tick in 20, to within three standard deviations.
    EXPECT_NEAR(static_cast<double>(kicks), 20, 13);
    EXPECT_EQ(follower.game().result, "by seat 0");
}

TEST(Rules, TheirDataAndDiceAreRolledBackHashedAndInSnapshots) {
    World world = dice_world();
    step(world, 30);
    Save save;
    world.save(save);
    World loaded = must(World::from_snapshot(world.snapshot(), {.rules = &rules}));
    const std::vector<Hash> expected = record(world, 100);
    advance(world, {.messages = {{0, "finish"}}});
    world.restore(save);
    EXPECT_FALSE(world.game().finished);
    EXPECT_TRUE(same_run(record(world, 100), expected));
    EXPECT_TRUE(same_run(record(loaded, 100), expected));

    const Hash before = world.hash(Section::game);
    command(world, {SetGameData{"other"}});
    EXPECT_NE(world.hash(Section::game), before);
    World reseeded = dice_world(1);
    step(reseeded, 130);
    EXPECT_NE(reseeded.hash(Section::bodies), world.hash(Section::bodies));
}

TEST(Rules, AThrowOrABadCommandFailsTheWorldUntilItIsRestored) {
    World world = dice_world();
    Save save;
    world.save(save);
    for (const auto& [message, cause] :
         {std::pair{"throw", "out of dice"}, {"blunder", "there is no body 999999"}}) {
        const Status status = world.advance({.tick = 1, .messages = {{0, message}}}).status();
        EXPECT_TRUE(blames(status, Code::internal, "rules"));
        EXPECT_THAT(status.message, HasSubstr(cause));
        EXPECT_FALSE(world.step());
        world.restore(save);
    }
    EXPECT_TRUE(world.step());
}

TEST(Rules, RunOnlyInAWorldThatNamesThemInTheirVersion) {
    EXPECT_TRUE(blames(World::create(dice_scene()).status(), Code::failed_precondition, "rules"));
    const DiceRules newer(2);
    EXPECT_FALSE(
        must(World::from_snapshot(dice_world().snapshot(), {.rules = &newer})).runs_rules());
    World plain = must(World::create({}, {.rules = &rules}));
    step(plain, 1);
    EXPECT_EQ(plain.game().data, "");
}

/// Notes whether an asset can be named in a query and in a command.
struct Prober : Rules {
    AssetId asset;

    [[nodiscard]] RulesId id() const override { return {"prober"}; }

    void before_step(Game& game) const override {
        const bool queried = game.world().query(Query{Overlap{asset}}).ok();
        const bool created = game.try_apply({{BodyDef{.shapes = {{asset}}}}}).ok();
        const std::string& before = game.data();
        game.apply(SetGameData{"-"});
        game.apply(SetGameData{before + (queried ? "q" : "-") + (created ? "c" : "-")});
    }
};

TEST(Rules, SeeOnlyTheAssetsThatShapesUseWhateverElseThePeerHas) {
    AssetStore store;
    Prober prober;
    prober.asset = must(store.add({Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}));
    World world =
        must(World::create({.rules = "prober", .game_data = "so far: long enough for the heap "},
                           {.assets = &store, .rules = &prober}));
    step(world, 1);
    advance(world, {.batches = {{{BodyDef{.position = {9, 0, 0}, .shapes = {{prober.asset}}}}}}});
    EXPECT_EQ(world.game().data, "so far: long enough for the heap --qc");
}

TEST(GameMath, AgreesWithTheCLibrary) {
    for (int i = -400; i <= 400; ++i) {
        const double angle = i * 0.0371;
        EXPECT_NEAR(math::sin(angle), std::sin(angle), 1e-7);
        EXPECT_NEAR(math::cos(angle), std::cos(angle), 1e-7);
        EXPECT_NEAR(math::atan2(i, 30 - i), std::atan2(i, 30 - i), 3e-7);
        EXPECT_NEAR(math::asin(i / 400.0), std::asin(i / 400.0), 3e-7);
        EXPECT_NEAR(math::acos(i / 400.0), std::acos(i / 400.0), 3e-7);
    }
    EXPECT_NEAR(math::to_world(math::rotation_about({0, 3, 0}, pi / 2), {1, 0, 0}).z, -1, 1e-6);
}

Scene spawning_scene(bool keep_body) {
    BodyDef model = cube(9, {});
    model.name = "hero";
    model.enabled = false;
    model.shapes.push_back({Cone{0.5F, 0.5F, 6}, {0, 1, 0}});
    return {.settings = earth,
            .bodies = {ground(), model},
            .seats = {{.id = 1, .spawn = Spawn{9, {4, 0.5, 0}, {}, keep_body}}}};
}

TEST(Spawn, GivesAJoiningPlayerACopyOfTheTemplateAndTakesItAwayAgain) {
    World world = must(World::create(spawning_scene(false)));
    advance(world, {.joins = {1}});
    const BodyId first = world.seat(1)->body_id;
    step(world, 60);
    EXPECT_EQ(state(world, first).name, "hero");
    EXPECT_TRUE(near(state(world, first).position, {4, 0.5, 0}, 0.01));
    EXPECT_EQ(world.mass_properties(first)->mass, world.mass_properties(9)->mass);
    EXPECT_EQ(must(World::from_snapshot(world.snapshot())).hash(), world.hash());

    advance(world, {.leaves = {1}, .joins = {1}});
    EXPECT_FALSE(world.body(first));
    EXPECT_GT(world.seat(1)->body_id, first);
}

TEST(Spawn, AKeptBodyGoesToTheNextPlayerAndALostTemplateSpawnsNothing) {
    World world = must(World::create(spawning_scene(true)));
    advance(world, {.joins = {1}});
    const BodyId first = world.seat(1)->body_id;
    advance(world, {.leaves = {1}, .joins = {1}});
    EXPECT_EQ(world.seat(1)->body_id, first);
    command(world, {DestroyBody{9}, DestroyBody{first}});
    advance(world, {.leaves = {1}, .joins = {1}});
    EXPECT_EQ(world.seat(1)->body_id, 0U);
    EXPECT_TRUE(blames(world.apply({{CopyBody{9}}}).status(), Code::not_found,
                       "commands[0].copy_body.template_body_id"));
}

TEST(CopyBody, StepsExactlyAsABodyThatWasCreatedThere) {
    World copied = make_world(earth, {ground(), cube(1, {0, 0.5, 0})});
    World created = make_world(earth, {ground(), cube(1, {0, 0.5, 0})});
    command(copied, {CopyBody{1, 2, Position{0.3, 2, 0}}});
    command(created, {cube(2, {0.3, 2, 0})});
    EXPECT_TRUE(same_run(record(copied, 60), record(created, 60)));
}

}  // namespace
}  // namespace isostep::test
