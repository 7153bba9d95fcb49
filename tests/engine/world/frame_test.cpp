// Ids, batches, frames and scripts.
#include "fixtures.hpp"

namespace isostep::test {
namespace {

TEST(Ids, AnAssignedOneIsAboveEveryIdSeenAndIsNeverReused) {
    World world;
    const CreatedIds ids = command(world, {ball(0, {}), ball(50, {2, 0, 0}), ball(0, {4, 0, 0})});
    ASSERT_EQ(ids.size(), 3U);
    EXPECT_NE(ids[0], 0U);
    EXPECT_EQ(ids[1], 50U);
    EXPECT_GT(ids[2], 50U);

    command(world, {DestroyBody{ids[2]}});
    EXPECT_GT(must(world.create_body({})), ids[2]);
    EXPECT_TRUE(blames(world.apply({{DestroyBody{ids[2]}}}).status(), Code::not_found,
                       "commands[0].destroy_body.id"));
}

TEST(Ids, TheCounterDoesNotWrapAround) {
    World world = make_world(space, {ball(~BodyId{0}, {})});
    const Hash before = world.hash();
    EXPECT_FALSE(world.create_body({}).ok());
    EXPECT_EQ(world.hash(), before);
}

TEST(Ids, BodiesAreListedInIdOrder) {
    const World world = make_world(space, {ball(4'000'000'000, {}), ground(), ball(3, {5, 0, 0})});
    std::vector<BodyId> ids;
    for (const BodyState& body : world.bodies()) {
        ids.push_back(body.id);
    }
    EXPECT_EQ(ids, (std::vector<BodyId>{3, ground_id, 4'000'000'000}));
}

TEST(Batches, ACommandSeesThoseBeforeIt) {
    World world;
    const CreatedIds ids = command(world, {cube(5, {}), ApplyImpulse{5, {2000, 0, 0}},
                                           SeatDef{9, 5}, cube(6, {3, 0, 0}), DestroyBody{6}});
    EXPECT_EQ(ids, (CreatedIds{5, 9, 6}));
    EXPECT_TRUE(near(state(world, 5).linear_velocity, {2, 0, 0}, 1e-5));
    EXPECT_EQ(world.body_count(), 1U);
}

TEST(Batches, OneThatFailsOnItsLastCommandLeavesNoTrace) {
    World world = make_world(earth, stack(3));
    step_until_asleep(world);
    World untouched = must(World::from_snapshot(world.snapshot()));

    const Batch batch{{ball(0, {0, 5, 0}), SeatDef{}, ApplyImpulse{3, {500, 0, 0}},
                       ChangeSettings{Vec3{1, 0, 0}}, DestroyBody{1}, SetVelocity{1, Vec3{}}}};
    EXPECT_TRUE(
        blames(world.apply(batch).status(), Code::not_found, "commands[5].set_velocity.id"));
    EXPECT_TRUE(world.snapshot() == untouched.snapshot());
    EXPECT_EQ(command(world, {ball(0, {0, 5, 0}), SeatDef{}}),
              command(untouched, {ball(0, {0, 5, 0}), SeatDef{}}));
    EXPECT_TRUE(same_run(record(world, 60), record(untouched, 60)));
}

TEST(Frames, ABadBatchFailsAloneAndTheTickGoesOn) {
    const Batch first{{ball(1, {})}};
    const Batch clash{{ball(2, {3, 0, 0}), ball(1, {6, 0, 0})}};
    const Batch last{{ball(3, {9, 0, 0})}};
    World world;
    const TickResult result = must(world.advance({.tick = 1, .batches = {first, clash, last}}));
    ASSERT_EQ(result.batches.size(), 3U);
    EXPECT_EQ(must(result.batches[0]), CreatedIds{1});
    EXPECT_TRUE(
        blames(result.batches[1].status(), Code::already_exists, "commands[1].create_body.id"));
    EXPECT_EQ(must(result.batches[2]), CreatedIds{3});

    World without;
    must(without.advance({.tick = 1, .batches = {first, last}}));
    EXPECT_EQ(world.hash(), without.hash());
}

TEST(Frames, CommandsApplyBeforeTheStep) {
    World world = make_world(space, {ball(1, {})});
    must(world.advance({.tick = 1, .batches = {{{SetVelocity{1, Vec3{60, 0, 0}}}}}}));
    EXPECT_EQ(world.tick(), 1U);
    EXPECT_TRUE(near(state(world, 1).position, {1, 0, 0}, 1e-5));
}

TEST(Frames, OnlyTheNextTicksIsTaken) {
    World world;
    world.step();
    for (const Tick tick : {Tick{0}, Tick{1}, Tick{3}}) {
        EXPECT_EQ(world.advance({.tick = tick, .batches = {{{ball(1, {})}}}}).status().field,
                  "tick");
    }
    EXPECT_EQ(world.tick(), 1U);
    EXPECT_EQ(world.body_count(), 0U);
}

TEST(Scripts, EntriesEnterTheFrameOfTheirTickInTheScenesOrder) {
    const Script script({{5, {DestroyBody{1}}}, {2, {DestroyBody{2}}}, {5, {DestroyBody{3}}}});
    Frame quiet{.tick = 3};
    EXPECT_TRUE(script.add_to(quiet).empty());
    Frame busy{.tick = 5};
    EXPECT_EQ(script.add_to(busy), (std::vector<std::size_t>{0, 2}));
    ASSERT_EQ(busy.batches.size(), 2U);
    EXPECT_EQ(std::get<DestroyBody>(busy.batches[1].commands.at(0).action).id, 3U);
}

}  // namespace
}  // namespace isostep::test
