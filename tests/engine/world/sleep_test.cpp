// Stacks stand and sleep, and wake when they should.
#include "fixtures.hpp"
#include "isostep/bench/mixed_pile.hpp"

namespace isostep::test {
namespace {

World sleeping_stack() {
    World world = make_world(earth, stack(3));
    step_until_asleep(world);
    return world;
}

TEST(Stack, TenCubesStandAndFallAsleep) {
    World world = make_world(earth, stack(10));
    step_until_asleep(world);
    for (BodyId id = 1; id <= 10; ++id) {
        EXPECT_TRUE(near(state(world, id).position, {0, id - 0.5, 0}, 0.05));
        EXPECT_TRUE(near(state(world, id).linear_velocity, {}, 0));
    }
}

TEST(Stack, FiveCubesThatNeverSleepDoNotCreep) {
    World world = make_world({.gravity = earth.gravity, .can_sleep = false}, stack(5));
    step(world, 180);
    const Position settled = state(world, 5).position;
    step(world, 600);
    EXPECT_EQ(world.awake_body_count(), 5U);
    EXPECT_TRUE(near(state(world, 5).position, settled, 0.002));
}

TEST(Stack, AMixedPileComesToRestInsideItsPit) {
    World world = must(World::create(bench::mixed_pile(24, 2)));
    step_until_asleep(world, 900);
    for (BodyId id = 1; id <= 24; ++id) {
        EXPECT_TRUE(near(state(world, id).position, {0, 0.5, 0}, 2.7));
        EXPECT_GT(state(world, id).position.y, 0.15);
    }
    for (const ContactState& contact : world.contacts()) {
        EXPECT_GT(contact.separation, -0.01);
    }
}

TEST(Sleep, ItComesAfterHalfASecondBelowTheSleepSpeed) {
    BodyDef lenient = moving(ball(3, {0, 10, 0}), {0.1F, 0, 0});
    lenient.sleep_speed = 0.2F;
    World world = make_world(
        space, {moving(ball(1, {}), {0.04F, 0, 0}), moving(ball(2, {0, 5, 0}), {0.06F, 0, 0}),
                lenient, moving(cube(4, {0, 15, 0}), {}, {0, 0.2F, 0})});
    step(world, 28);
    EXPECT_EQ(world.awake_body_count(), 4U);
    step(world, 5);
    EXPECT_FALSE(state(world, 1).awake);
    EXPECT_TRUE(state(world, 2).awake);
    EXPECT_FALSE(state(world, 3).awake);
    EXPECT_TRUE(state(world, 4).awake) << "its corners move at 0.14 m/s";
}

TEST(Sleep, ASleepingWorldChangesInNothingButItsTick) {
    World world = sleeping_stack();
    const Hash before = world.hash() - world.hash(Section::header);
    step(world, 10);
    EXPECT_EQ(world.hash() - world.hash(Section::header), before);
}

TEST(Sleep, OneRestlessBodyKeepsOnlyItsOwnIslandAwake) {
    std::vector<BodyDef> bodies = stack(3);
    bodies.back().can_sleep = false;
    bodies.push_back(cube(4, {5, 0.5, 0}));
    World world = make_world(earth, bodies);
    step(world, 180);
    EXPECT_EQ(world.awake_body_count(), 3U);
    EXPECT_FALSE(state(world, 4).awake);
}

TEST(Sleep, AnIslandSleepsOnceItsRestlessBodyHasLeft) {
    BodyDef leaver = moving(ball(2, {1, 0.5, 0}), {2, 0, 0});
    leaver.can_sleep = false;
    World world = make_world(earth, {ground(), cube(1, {0, 0.5, 0}), leaver});
    step(world, 120);
    EXPECT_FALSE(state(world, 1).awake);
}

TEST(Waking, AHitWakesTheWholeStack) {
    World world = sleeping_stack();
    command(world, {moving(ball(4, {-2, 2.7, 0}), {8, 0, 0})});
    step(world, 5);
    EXPECT_EQ(world.awake_body_count(), 1U);
    step(world, 7);
    EXPECT_EQ(world.awake_body_count(), 4U);
    EXPECT_GT(state(world, 3).linear_velocity.x, 1);
}

TEST(Waking, AStackFallsAtOnceWhenItsLowestCubeIsDestroyedOrTeleported) {
    for (const Command& removal :
         {Command{DestroyBody{1}}, Command{TeleportBody{1, Position{20, 0.5, 0}}}}) {
        World world = sleeping_stack();
        command(world, {removal});
        step(world, 6);
        EXPECT_NEAR(state(world, 2).linear_velocity.y, -1, 0.1);
        EXPECT_NEAR(state(world, 3).linear_velocity.y, -1, 0.1);
        step_until_asleep(world);
        EXPECT_NEAR(state(world, 2).position.y, 0.5, 0.01);
        EXPECT_NEAR(state(world, 3).position.y, 1.5, 0.01);
    }
}

TEST(Waking, AStackFallsWhenTheStaticGroundGoes) {
    for (const Command& removal :
         {Command{DestroyBody{ground_id}}, Command{TeleportBody{ground_id, Position{0, -50, 0}}},
          Command{ChangeShape{.body_id = ground_id, .filter = Filter{.mask = 0}}}}) {
        World world = sleeping_stack();
        command(world, {removal});
        step(world, 30);
        EXPECT_NEAR(state(world, 3).linear_velocity.y, -5, 0.1) << removal.action.index();
    }
}

TEST(Waking, AKinematicPlatformThatStartsToMoveCarriesItsSleepingLoad) {
    World world = make_world(earth, {typed(BodyType::kinematic, ground()), cube(1, {0, 0.5, 0})});
    step(world, 120);
    ASSERT_FALSE(state(world, 1).awake);
    command(world, {SetVelocity{ground_id, Vec3{1, 0.5F, 0}}});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {1, 0.5, 0}, 0.01));
}

TEST(Waking, AStaticBodyPutIntoASleepingOnePushesItOut) {
    const BodyDef wall = typed(BodyType::static_body, cube(2, {0.8, 0.5, 0}));
    BodyDef far_wall = wall;
    far_wall.position.x = 30;
    for (const std::vector<Command>& commands :
         {std::vector<Command>{wall}, {far_wall, TeleportBody{2, wall.position}}}) {
        World world = make_world(earth, stack(1));
        step_until_asleep(world);
        command(world, commands);
        step(world, 60);
        EXPECT_LT(state(world, 1).position.x, -0.19);
    }
}

}  // namespace
}  // namespace isostep::test
