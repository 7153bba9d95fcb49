// What each command does to a body or to the settings.
#include "fixtures.hpp"

namespace isostep::test {
namespace {

constexpr double cube_mass = 1000;
constexpr double cube_inertia = cube_mass / 6;

TEST(Commands, ACreatedBodyReadsBackWithAUnitRotation) {
    World world;
    BodyDef body = moving(cube(7, {1, 2, 3}), {4, 5, 6}, {0.5F, 0, 0});
    body.name = "crate";
    body.rotation = {0, 3, 0, 4};
    EXPECT_EQ(must(world.create_body(body)), 7U);
    const BodyState read = state(world, 7);
    EXPECT_EQ(std::tuple(read.id, read.name, read.type, read.awake),
              std::tuple(7U, "crate", BodyType::dynamic, true));
    EXPECT_TRUE(near(read.position, {1, 2, 3}, 1e-6));
    EXPECT_TRUE(near({read.rotation.x, read.rotation.y, read.rotation.w}, {0, 0.6, 0.8}, 1e-6));
    EXPECT_TRUE(near(read.linear_velocity, {4, 5, 6}, 0));
    EXPECT_TRUE(near(read.angular_velocity, {0.5, 0, 0}, 0));
}

TEST(Commands, ADestroyedBodyIsGoneWithItsContacts) {
    World world = make_world(earth, stack(1));
    step(world, 5);
    command(world, {DestroyBody{1}});
    EXPECT_FALSE(world.body(1));
    EXPECT_FALSE(world.mass_properties(1));
    EXPECT_EQ(world.body_count(), 1U);
    EXPECT_EQ(world.awake_body_count(), 0U);
    EXPECT_TRUE(world.contacts().empty());
}

TEST(Commands, ATeleportMovesTheOriginAndKeepsWhatItDoesNotName) {
    BodyDef body = moving(cube(1, {}), {1, 2, 3});
    body.shapes[0].position = {2, 0, 0};
    World world = make_world(space, {body});
    command(world, {TeleportBody{.id = 1, .position = Position{5, 6, 7}}});
    command(world, {TeleportBody{.id = 1, .rotation = Quat{0, 0, 2, 2}}});
    EXPECT_TRUE(near(state(world, 1).position, {5, 6, 7}, 1e-5));
    EXPECT_TRUE(near(rotate(state(world, 1).rotation, {1, 0, 0}), {0, 1, 0}, 1e-5));
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {1, 2, 3}, 0));
}

TEST(Commands, SetVelocityKeepsWhatItDoesNotName) {
    World world = make_world(space, {moving(ball(1, {}), {1, 0, 0}, {0, 2, 0})});
    command(world, {SetVelocity{.id = 1, .linear_velocity = Vec3{0, 0, 3}}});
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 2, 0}, 0));
    command(world, {SetVelocity{.id = 1, .angular_velocity = Vec3{}}});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).position, {0, 0, 3}, 1e-4));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {}, 0));
}

TEST(Commands, AKinematicBodyReachesItsTargetInOneStepAndStops) {
    BodyDef body = typed(BodyType::kinematic, cube(1, {}));
    body.shapes[0].position = {1, 0, 0};
    World world = make_world(earth, {body});
    command(world, {SetKinematicTarget{1, Position{0.5, 1, -2}, turn({0, 1, 0}, pi / 2)}});
    EXPECT_TRUE(near(state(world, 1).position, {}, 1e-6));
    for (int tick = 1; tick <= 3; ++tick) {
        world.step();
        EXPECT_TRUE(near(state(world, 1).position, {0.5, 1, -2}, 1e-5));
        EXPECT_TRUE(near(rotate(state(world, 1).rotation, {1, 0, 0}), {0, 0, -1}, 1e-5));
    }
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {}, 0));
}

TEST(Commands, AKinematicTargetPushesWhatIsInTheWay) {
    World world =
        make_world(space, {typed(BodyType::kinematic, cube(1, {})), cube(2, {1.5, 0, 0})});
    for (int tick = 1; tick <= 60; ++tick) {
        command(world, {SetKinematicTarget{1, Position{2 * tick * tick_s, 0, 0}}});
        world.step();
    }
    EXPECT_TRUE(near(state(world, 2).linear_velocity, {2, 0, 0}, 0.05));
}

TEST(Commands, ForcesAndTorquesAddUpAndActForOneStep) {
    World world = make_world(space, {cube(1, {})});
    command(world, {ApplyForce{1, {60'000, 0, 0}}, ApplyForce{1, {0, 0, 120'000}},
                    ApplyTorque{1, {0, 10'000, 0}}});
    for (int tick = 1; tick <= 2; ++tick) {
        world.step();
        EXPECT_TRUE(near(state(world, 1).linear_velocity,
                         tick_s / cube_mass * Vector{60'000, 0, 120'000}, 1e-4));
        EXPECT_TRUE(
            near(state(world, 1).angular_velocity, {0, tick_s * 10'000 / cube_inertia, 0}, 1e-4));
    }
}

TEST(Commands, AForceOffTheCentreAlsoTurnsTheBody) {
    World world = make_world(space, {cube(1, {10, 0, 0})});
    command(world, {ApplyForce{1, {0, 6000, 0}, Position{10.5, 0, 0}}});
    world.step();
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, 0.1, 0}, 1e-5));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 0, tick_s * 3000 / cube_inertia}, 1e-4));
}

TEST(Commands, AnImpulseActsAtOnceThroughTheTurnedInertia) {
    BodyDef body{.id = 1, .position = {10, 0, 0}, .rotation = turn({1, 0, 0}, pi / 2)};
    body.mass = 2;
    body.inertia = Inertia{.xx = 3, .yy = 4, .zz = 5};
    World world = make_world(space, {body});
    command(world, {ApplyImpulse{1, {0, 8, 0}, Position{11, 0, 0}, {0, 5, 0}}});
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, 4, 0}, 1e-5));
    // The body's Y axis lies along the world's Z, and its Z along the world's -Y.
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 5.0 / 5, 8.0 / 4}, 1e-5));
}

TEST(Commands, AChangedBodyMovesLikeOneCreatedThatWay) {
    BodyDef wanted = moving(cube(1, {0, 2, 0}), {1, 0, 0}, {1, 2, 0});
    World changed = make_world(earth, {ground(), wanted});
    wanted.name = "renamed";
    wanted.mass = 5;
    wanted.inertia = Inertia{.xx = 1, .yy = 1.5F, .zz = 2};
    wanted.linear_damping = 0.25F;
    wanted.angular_damping = 0.5F;
    wanted.gravity_scale = 2;
    wanted.bullet = true;
    wanted.can_sleep = false;
    wanted.sleep_speed = 1;
    command(changed,
            {ChangeBody{
                1, "renamed", {}, 5.0F, {}, wanted.inertia, 0.25F, 0.5F, 2.0F, true, false, 1.0F}});
    World created = make_world(earth, {ground(), wanted});
    EXPECT_TRUE(same_run(record(changed, 60), record(created, 60)));
}

TEST(Commands, MovingTheCentreOfMassLeavesTheBodyInPlace) {
    World world = make_world(space, {cube(1, {1, 2, 3})});
    command(world, {ChangeBody{.id = 1, .center_of_mass = Vec3{0.25F, 0, 0}}});
    world.step();
    EXPECT_TRUE(near(state(world, 1).position, {1, 2, 3}, 1e-6));
    EXPECT_TRUE(near(world.mass_properties(1).value().center_of_mass, {0.25, 0, 0}, 0));
}

TEST(Commands, ANewDensityChangesOnlyAMassThatCameFromDensity) {
    BodyDef weighed = cube(2, {5, 0, 0});
    weighed.mass = 7;
    World world = make_world(space, {cube(1, {}), weighed});
    command(world, {ChangeShape{.body_id = 1, .density = 250.0F},
                    ChangeShape{.body_id = 2, .density = 250.0F}});
    EXPECT_NEAR(world.mass_properties(1).value().mass, 250, 1e-3);
    EXPECT_EQ(world.mass_properties(2).value().mass, 7);
}

TEST(Commands, ANewFrictionReachesAContactThatAlreadyExists) {
    for (const BodyId id : {BodyId{1}, ground_id}) {
        World world = make_world(earth, {ground(), moving(cube(1, {0, 0.5, 0}), {5, 0, 0})});
        step(world, 20);
        command(world, {ChangeShape{.body_id = id, .friction = 0.0F}});
        step(world, 60);
        EXPECT_NEAR(state(world, 1).linear_velocity.x, 5 - 0.6 * gravity * 20 * tick_s, 0.05);
    }
}

TEST(Commands, ANewRestitutionMakesABallBounce) {
    World world = make_world(space, {ground(), moving(ball(1, {0, 1, 0}), {0, -4, 0})});
    command(world, {ChangeShape{.body_id = 1, .restitution = 0.5F}});
    step(world, 30);
    EXPECT_NEAR(state(world, 1).linear_velocity.y, 2, 0.02);
}

TEST(Commands, ANewFilterMakesShapesThatAlreadyOverlapCollide) {
    BodyDef ghost = cube(1, {0, 0.3, 0});
    ghost.shapes[0].filter.mask = 0;
    World world = make_world(space, {ground(), ghost});
    step_until_asleep(world);
    command(world, {ChangeShape{.body_id = 1, .filter = Filter{}}});
    step(world, 60);
    EXPECT_GT(state(world, 1).position.y, 0.49);
}

TEST(Commands, NewSettingsWakeEveryBody) {
    World world = make_world(earth, stack(2));
    step_until_asleep(world);
    command(world, {ChangeSettings{.gravity = Vec3{0, 5, 0}}});
    step(world, 60);
    EXPECT_NEAR(state(world, 2).linear_velocity.y, 5, 0.1);
    command(world, {ChangeSettings{.can_sleep = false}});
    EXPECT_FALSE(world.settings().can_sleep);
    EXPECT_EQ(world.settings().gravity.y, 5);
}

TEST(Commands, EachThatChangesABodyWakesItsIsland) {
    const Vec3 push{1, 0, 0};
    for (const Command& each : std::vector<Command>{
             TeleportBody{2, Position{0.01, 1.5, 0}}, SetVelocity{2, push}, ApplyForce{2, push},
             ApplyTorque{2, push}, ApplyImpulse{2, push}, ChangeBody{.id = 2, .mass = 5.0F},
             ChangeShape{.body_id = 2, .friction = 0.1F}}) {
        World world = make_world(earth, stack(2));
        step_until_asleep(world);
        command(world, {each});
        step(world, 2);
        EXPECT_EQ(world.awake_body_count(), 2U) << "action " << each.action.index();
    }
}

}  // namespace
}  // namespace isostep::test
