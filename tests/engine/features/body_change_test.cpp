// Motion locks, disabling, changes of type, and the world's bounds.
#include <gmock/gmock.h>

#include "observed.hpp"

namespace isostep::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using enum EventKind;

BodyDef locked(BodyDef body, MotionLocks locks) {
    body.locks = locks;
    return body;
}

TEST(Locks, ABodyHeldInPlaceIsAsFirmAsAWall) {
    const BodyDef post = locked(cube(1, {0, 3, 0}), {true, true, true, true, true, true});
    World world = make_world(earth, {post, cube(2, {0.2, 4.5, 0.1})});
    command(world,
            {ApplyImpulse{1, {900, 900, 900}, Position{1, 2, 3}}, SetVelocity{1, Vec3{1, 1, 1}}});
    step_until_asleep(world);
    EXPECT_TRUE(near(state(world, 1).position, {0, 3, 0}, 0));
    EXPECT_EQ(state(world, 1).rotation.w, 1);
    EXPECT_NEAR(state(world, 2).position.y, 4, 0.002);
}

TEST(Locks, APlanarPileStaysExactlyInItsPlane) {
    std::vector<BodyDef> bodies{ground()};
    for (BodyId id = 1; id <= 8; ++id) {
        const BodyDef body =
            (id % 2 == 0 ? cube : ball)(id, {0.3 * (id % 3), 1.2 * id, 0.05 * id}, {});
        bodies.push_back(locked(body, {.linear_z = true, .angular_x = true, .angular_y = true}));
    }
    World world = make_world(earth, bodies);
    step(world, 240);
    for (BodyId id = 1; id <= 8; ++id) {
        const BodyState body = state(world, id);
        EXPECT_EQ(body.position.z, 0.05 * id);
        EXPECT_EQ(std::pair(body.rotation.x, body.rotation.y), std::pair(0.0F, 0.0F));
        EXPECT_GT(body.position.y, 0.49);
    }
}

TEST(Locks, ABodyFreeAboutOneAxisTurnsByItsMomentAboutThatAxis) {
    // Its principal axes are askew, so this is not the entry of the inverse tensor.
    const Quat tilt = turn({0, 0, 1}, 0.5);
    BodyDef top{.id = 1, .rotation = tilt, .mass = 1.0F, .inertia = Inertia{1, 4, 4.5F}};
    World world = make_world(space, {locked(top, {.angular_x = true, .angular_z = true})});
    command(world, {ApplyImpulse{.id = 1, .angular_impulse = {5, 2, 7}}});
    const double moment = 1 * std::pow(std::sin(0.5), 2) + 4 * std::pow(std::cos(0.5), 2);
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 2 / moment, 0}, 1e-5));
    for (int tick = 0; tick < 60; ++tick) {
        command(world, {ApplyTorque{1, {3, 1, 3}}});
        world.step();
    }
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 3 / moment, 0}, 1e-3));
}

TEST(Locks, ABodyPressedAlongALockedAxisIsNotFlung) {
    BodyDef wall = typed(BodyType::static_body, cube(2, {0, 0, 0.9}));
    wall.rotation = turn({0, 1, 0}, 1e-4);
    World world =
        make_world(space, {wall, locked(cube(1, {}), {false, false, true, true, true, true})});
    step(world, 60);
    EXPECT_LT(length(Vector(state(world, 1).linear_velocity)), 5);
}

TEST(Disabling, ABodyKeepsItsStateAndTouchesNothingUntilItIsEnabled) {
    World world = make_world(earth, stack(2));
    step_until_asleep(world);
    command(world, {ChangeBody{.id = 1, .enabled = false}, SetVelocity{1, Vec3{0, 0, 4}},
                    ApplyForce{1, {1e6, 0, 0}}});
    const BodyState parked = state(world, 1);
    EXPECT_FALSE(parked.enabled || parked.awake);
    EXPECT_EQ(of_kind(events_of(world, 1), contact_end).size(), 2U);
    step_until_asleep(world);
    EXPECT_NEAR(state(world, 2).position.y, 0.5, 0.002);
    EXPECT_TRUE(near(state(world, 1).position, parked.position, 0));
    EXPECT_EQ(must(world.cast_ray({{0, 0.5, -9}, {0, 0, 20}})).value().body_id, 2U);

    command(world, {TeleportBody{1, Position{5, 9, 0}}, ChangeBody{.id = 1, .enabled = true}});
    step(world, 30);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, -5, 4}, 1e-3));
}

TEST(Disabling, AStaticFloorLetsGoOfItsSleepersAndAJointOfItsLoad) {
    World world =
        must(World::create({earth,
                            {ground(), cube(1, {0, 0.5, 0}),
                             typed(BodyType::static_body, cube(2, {5, 9, 0})), cube(3, {5, 7, 0})},
                            {{.body_a = 2, .body_b = 3, .kind = DistanceJoint{}}}}));
    step_until_asleep(world);
    command(world,
            {ChangeBody{.id = ground_id, .enabled = false}, ChangeBody{.id = 2, .enabled = false}});
    step(world, 30);
    EXPECT_NEAR(state(world, 1).linear_velocity.y, -5, 1e-3);
    EXPECT_NEAR(state(world, 3).linear_velocity.y, -5, 1e-3);
    command(world, {ChangeBody{.id = 2, .enabled = true}});
    step(world, 120);
    EXPECT_NEAR(state(world, 3).position.y, 7, 0.01);
}

TEST(Types, AStaticBodyThatTurnsDynamicFallsWithItsMassAndItsLoad) {
    World world = make_world(
        earth, {ground(), typed(BodyType::static_body, cube(1, {0, 3, 0})), cube(2, {0, 4, 0})});
    step_until_asleep(world);
    command(world, {ChangeBody{.id = 1, .type = BodyType::dynamic}, ApplyImpulse{1, {0, -1, 0}}});
    EXPECT_FLOAT_EQ(world.mass_properties(1).value().mass, 1000);
    EXPECT_THAT(kinds_of(events_of(world, 1)), ElementsAre(wake));
    step_until_asleep(world);
    EXPECT_NEAR(state(world, 1).position.y, 0.5, 0.005);
    EXPECT_NEAR(state(world, 2).position.y, 1.5, 0.005);
}

TEST(Types, ADynamicBodyThatTurnsStaticStopsAndKinematicKeepsItsPace) {
    World world =
        make_world(earth, {moving(cube(1, {}), {1, 0, 0}), moving(cube(2, {0, 0, 5}), {1, 0, 0})});
    command(world, {ChangeBody{.id = 1, .type = BodyType::static_body},
                    ChangeBody{.id = 2, .type = BodyType::kinematic}});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).position, {}, 0));
    EXPECT_TRUE(near(state(world, 2).position, {1, 0, 5}, 1e-5));
    EXPECT_TRUE(blames(
        world.apply({{ChangeBody{.id = 2, .type = BodyType::static_body}, SetVelocity{2, Vec3{}}}})
            .status(),
        Code::failed_precondition, "commands[1].set_velocity.id"));
}

TEST(Bounds, ABodyThatLeavesIsDisabledOrDestroyedWithOneEvent) {
    for (const BoundsAction action : {BoundsAction::disable, BoundsAction::destroy}) {
        Settings settings = earth;
        settings.bounds = {.lower = {.y = -5}, .action = action};
        World world = make_world(settings, {cube(1, {}), cube(2, {0, 1, 0}), cube(3, {0, 900, 0})});
        step(world, 59);
        const std::vector<Event> events = events_of(world, 3);
        EXPECT_THAT(kinds_of(events), Contains(contact_end));
        const std::vector<Event> left = of_kind(events, out_of_bounds);
        ASSERT_EQ(left.size(), 1U);
        EXPECT_EQ(left[0].body_a, 1U);
        EXPECT_NEAR(left[0].point.y, -5.08, 0.09);
        EXPECT_EQ(of_kind(events_of(world, 60), out_of_bounds).size(), 1U);
        EXPECT_EQ(world.body_count(), action == BoundsAction::destroy ? 1U : 3U);
        EXPECT_EQ(world.awake_body_count(), 1U);
    }
}

TEST(Bounds, ALowerBoundAboveTheUpperIsRefused) {
    const Bounds inside_out{{.y = 1}, {.y = 0}};
    EXPECT_TRUE(blames(World::create({{.bounds = inside_out}}).status(), Code::invalid_argument,
                       "settings.bounds.lower"));
    EXPECT_TRUE(blames(World().apply({{ChangeSettings{.bounds = inside_out}}}).status(),
                       Code::invalid_argument, "commands[0].change_settings.bounds.lower"));
}

}  // namespace
}  // namespace isostep::test
