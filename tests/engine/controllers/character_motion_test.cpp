// How a character walks, jumps, rides and pushes.
#include "rigs.hpp"

namespace isostep::test {
namespace {

const Controller walker{CharacterController{}};

BodyDef platform(Vec3 linear_velocity = {}, Vec3 angular_velocity = {}) {
    return typed(BodyType::kinematic,
                 moving(block(2, {-5, -1, -5}, {5, 0, 5}), linear_velocity, angular_velocity));
}

BodyDef crate(float mass) {
    BodyDef body = cube(2, {0, 0.5, -1.5});
    body.mass = mass;
    body.locks = {.angular_x = true, .angular_y = true, .angular_z = true};
    return body;
}

TEST(Character, ItReachesItsSpeedAlongItsViewAndBrakes) {
    Rig rig({CharacterController{.speed = 4, .acceleration = 8, .braking = 4}},
            {ground(), person()});
    const Input left{.move_y = axis_max, .move_z = -axis_max, .view_yaw = view_turn / 4};
    rig.play(0.25, left);
    EXPECT_TRUE(near(rig.velocity(), {-2, 0, 0}, 0.01));
    rig.play(1, left);
    EXPECT_TRUE(near(rig.velocity(), {-4, 0, 0}, 0.01));
    const Vector start = rig.feet();
    rig.play(2);
    EXPECT_TRUE(near(rig.feet() - start, {-4.0 * 4 / (2 * 4), 0, 0}, 0.05));
    EXPECT_EQ(rig.body().rotation.w, 1);
}

TEST(Character, ItJumpsToItsHeightOnceForEachPress) {
    for (const std::uint32_t rate : {30U, 60U, 240U}) {
        Rig rig({CharacterController{.jump_height = 1.25F, .jump_buttons = 6}},
                {ground({.restitution = 1}), person()}, at_rate(rate));
        rig.play(0.2, button);
        EXPECT_TRUE(rig.character().grounded);
        for (int press = 0; press < 2; ++press) {
            double highest = 0;
            std::vector<float> landings;
            rig.play(2.5, {.buttons = 4}, [&] {
                highest = std::max(highest, rig.feet().y);
                EXPECT_GT(rig.feet().y, -0.003);
                if (rig.character().landing_speed > 0) {
                    landings.push_back(rig.character().landing_speed);
                }
            });
            EXPECT_NEAR(highest, 1.25, 0.01) << rate;
            ASSERT_EQ(landings.size(), 1U);
            EXPECT_NEAR(landings[0], 5, 0.4);
            rig.play(0.1);
        }
    }
}

TEST(Character, ItCannotJumpInTheAirAndACeilingEndsAJump) {
    Rig rig(walker, {ground(), block(2, {-5, 2.3, -5}, {5, 3, 5}), person()});
    rig.play(0.05, button);
    rig.play(0.05);
    rig.play(0.1, button, [&] { EXPECT_LT(rig.feet().y, 0.57); });
    EXPECT_LT(rig.velocity().y, 0);
    rig.play(0.6);
    EXPECT_TRUE(rig.character().grounded);
}

TEST(Character, AJumpOnASlopeLandsWhereItStarted) {
    Rig rig(walker, {ramp(Form::mesh, 30 * degree), person()});
    rig.play(1, forward);
    rig.play(0.5);
    const Vector start = rig.feet();
    rig.play(1.5, button);
    EXPECT_TRUE(near(rig.feet(), start, 0.005));
}

TEST(Character, AnImpulseThrowsIt) {
    Rig rig(walker, {ground(), person()});
    rig.play(1);
    command(rig.world, {ApplyImpulse{driven_id, {80 * 3, 80 * 2, 0}}});
    rig.play(0.2);
    EXPECT_TRUE(near(rig.feet(), {0.6, 0.2, 0}, 0.01));
    EXPECT_FALSE(rig.character().grounded);
}

TEST(Character, ItRidesAPlatformThatStartsAndTurnsBackAtOnce) {
    Rig rig(walker, {platform(), person()});
    rig.play(1);
    ASSERT_FALSE(rig.body().awake);
    for (const Vec3 velocity : {Vec3{3, 0, 0}, {0, 4, 0}, {-2, -4, 1}, {0.02F, 0, 0}, {}}) {
        command(rig.world, {SetVelocity{2, velocity}});
        rig.play(1, {}, [&] { EXPECT_EQ(rig.character().ground_body_id, 2U); });
        EXPECT_TRUE(near(rig.feet() - state(rig.world, 2).position, {0, 0.5, 0}, 0.005));
    }
}

TEST(Character, ItRidesAPlatformThatIsMovedByTargets) {
    Rig rig(walker, {platform(), person()});
    for (int tick = 0; tick < 120; ++tick) {
        const double swing = std::sin(tick * 0.05);
        command(rig.world, {SetKinematicTarget{2, Position{2 * swing, swing - 0.5, 0}}});
        rig.play(tick_s);
        ASSERT_TRUE(near(rig.feet(), {2 * swing, swing, 0}, 0.005)) << tick;
    }
}

TEST(Character, ItKeepsItsPlaceOnATurntable) {
    Rig rig(walker, {platform({}, {0, 1, 0}), person({3, 0, 0})});
    const auto place = [&] { return unrotate(state(rig.world, 2).rotation, rig.feet()); };
    rig.play(0.5);
    const Vector start = place();
    rig.play(6);
    EXPECT_TRUE(near(place(), start, 0.01));
}

TEST(Character, AJumpKeepsThePlatformsVelocity) {
    Rig rig(walker, {platform({4, 1, 0}), person()});
    rig.play(0.5);
    const Vector start = rig.feet() - state(rig.world, 2).position;
    rig.play(1.5, button);
    EXPECT_TRUE(near(rig.feet() - state(rig.world, 2).position, start, 0.01));
}

TEST(Character, AConveyorCarriesIt) {
    Rig rig(walker, {ground({.surface_velocity = {2, 0, 0}}), person()});
    rig.play(2);
    EXPECT_TRUE(near(rig.velocity(), {2, 0, 0}, 0.001));
    rig.play(1, forward);
    EXPECT_TRUE(near(rig.velocity(), {2, 0, -5}, 0.01));
}

TEST(Character, ItPushesACrateUnlessItsFrictionIsTheGreaterForce) {
    // It pushes with 80 kg x 50 m/s^2, and a crate holds with 6 N for each kg.
    for (const float mass : {5.0F, 300.0F, 1000.0F}) {
        Rig rig(walker, {ground(), crate(mass), person()});
        rig.play(2, forward, [&] { EXPECT_LT(rig.feet().y, 0.01); });
        const double moved = -1.5 - state(rig.world, 2).position.z;
        EXPECT_TRUE(mass * 6 < 4000 ? moved > 4 : moved < 0.1) << mass << " kg went " << moved;
    }
}

TEST(Character, AHeavyBodyOrAKinematicWallPushesIt) {
    for (const BodyType type : {BodyType::dynamic, BodyType::kinematic}) {
        BodyDef pusher = typed(type, moving(block(2, {-1, 0.1, 1}, {1, 2, 2}), {0, 0, -3}));
        pusher.mass = 1e5F;
        pusher.gravity_scale = 0;
        Rig rig(walker, {ground(), pusher, person()});
        rig.play(2);
        EXPECT_TRUE(near(rig.feet(), {0, 0, state(rig.world, 2).position.z - 0.8}, 0.02));
        EXPECT_LT(rig.feet().z, -5);
    }
}

TEST(Character, ItShovesAnIdleCharacterAndIsHeldByOneThatPushesBack) {
    for (const bool resists : {false, true}) {
        Rig rig(walker, {ground(), person(), person({0, 0, -2}, 0.3F, 2)});
        command(rig.world, {SeatDef{2, 2, walker}});
        while (rig.world.tick() < 120) {
            must(rig.world.advance({.tick = rig.world.tick() + 1,
                                    .inputs = {{1, forward}, {2, resists ? backward : Input{}}}}));
        }
        EXPECT_TRUE(near(state(rig.world, 2).position - rig.body().position, {0, 0, -0.6}, 0.02));
        EXPECT_TRUE(resists ? std::abs(rig.feet().z + 0.7) < 0.05 : rig.feet().z < -4)
            << rig.feet().z;
    }
}

TEST(Character, ARaftRecoilsAsItWalks) {
    BodyDef raft = typed(BodyType::dynamic, block(2, {-2, 0, -6}, {2, 0.4, 6}));
    raft.mass = 320;
    raft.shapes[0].material.friction = 0;
    Rig rig(walker, {ground(), raft, person({0, 0.4, 0})});
    rig.play(0.8, forward);
    // They part at 5 m/s, and their momentum stays 0.
    EXPECT_TRUE(near(rig.velocity(), {0, 0, -4}, 0.05));
    EXPECT_TRUE(near(state(rig.world, 2).linear_velocity, {0, 0, 1}, 0.05));
}

TEST(Character, ItWalksOverALightPalletAndSleepsOnIt) {
    BodyDef pallet = typed(BodyType::dynamic, block(2, {-1, 0, -4}, {1, 0.15, -1}));
    pallet.mass = 20;
    Rig rig(walker, {ground(), pallet, person()});
    rig.play(0.5, forward);
    rig.play(2);
    EXPECT_NEAR(rig.feet().y, 0.15, 0.01);
    EXPECT_EQ(rig.character().ground_body_id, 2U);
    EXPECT_TRUE(near(state(rig.world, 2).position, {0, 0.075, -2.5}, 0.3));
    EXPECT_EQ(rig.world.awake_body_count(), 0U);
}

TEST(Character, ItSleepsAndWakesOnInputOrWhenItsGroundGoes) {
    Rig rig(walker, {ground(), person()});
    rig.play(1);
    EXPECT_FALSE(rig.body().awake);
    EXPECT_TRUE(rig.character().grounded);
    rig.play(1, {.move_x = axis_max / 200});
    EXPECT_NEAR(rig.feet().x, 5.0 / 200, 0.001);
    rig.play(1);
    EXPECT_FALSE(rig.body().awake);
    command(rig.world, {DestroyBody{ground_id}});
    rig.play(0.5);
    EXPECT_NEAR(rig.velocity().y, -5, 0.01);
}

}  // namespace
}  // namespace isostep::test
