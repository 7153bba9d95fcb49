#include "observed.hpp"

namespace isostep::test {
namespace {

/// The friction coefficient that the stopping of a sliding slab shows.
double friction_between(const Material& floor, const Material& slab) {
    const BodyDef slider{.id = 1,
                         .position = {0, 0.1, 0},
                         .linear_velocity = {8, 0, 0},
                         .shapes = {{.geometry = Box{{1, 0.1F, 1}}, .material = slab}}};
    World world = make_world(earth, {ground(floor), slider});
    step(world, 30);
    return (8 - state(world, 1).linear_velocity.x) / (gravity * 0.5);
}

TEST(Combining, EachRuleGivesItsFriction) {
    const std::pair<Combine, double> rules[]{
        {Combine::unspecified, 0.4}, {Combine::average, 0.5},   {Combine::minimum, 0.2},
        {Combine::maximum, 0.8},     {Combine::multiply, 0.16}, {Combine::geometric_mean, 0.4}};
    for (const auto& [rule, expected] : rules) {
        const Material ruling{.friction = 0.2F, .friction_combine = rule};
        EXPECT_NEAR(friction_between(ruling, {.friction = 0.8F}), expected, 0.005);
        EXPECT_NEAR(friction_between({.friction = 0.8F}, ruling), expected, 0.005);
    }
}

TEST(Combining, OfTwoRulesTheFirstListedHolds) {
    EXPECT_NEAR(friction_between({.friction = 0.2F, .friction_combine = Combine::maximum},
                                 {.friction = 0.8F, .friction_combine = Combine::minimum}),
                0.2, 0.005);
}

TEST(Combining, RestitutionFollowsItsOwnRule) {
    const Material floor{.restitution = 0.2F, .restitution_combine = Combine::average};
    World world = make_world(
        space, {ground(floor), moving(ball(1, {0, 1, 0}, {.restitution = 0.8F}), {0, -4, 0})});
    step(world, 30);
    EXPECT_NEAR(state(world, 1).linear_velocity.y, 4 * 0.5, 0.01);
}

TEST(Rolling, ABallSlowsAtTheRateThatItsResistanceGives) {
    // The torque c r m g acts on I + m r^2 = 1.4 m r^2.
    for (const float radius : {0.1F, 0.5F}) {
        const BodyDef roller{
            .id = 1,
            .position = {0, radius, 0},
            .linear_velocity = {3, 0, 4},
            .angular_velocity = {4 / radius, 0, -3 / radius},
            .shapes = {{.geometry = Sphere{radius}, .material = {.rolling_resistance = 0.14F}}}};
        World world = make_world(earth, {ground(), roller});
        step(world, 150);
        EXPECT_TRUE(near(state(world, 1).linear_velocity, {1.5, 0, 2}, 0.02)) << radius;
        step_until_asleep(world, 200);
        EXPECT_TRUE(near(state(world, 1).position, {7.5, radius, 10}, 0.1)) << radius;
    }
}

TEST(Rolling, ABallStaysOnASlopeBelowItsResistanceAndRollsAboveIt) {
    const auto distance_on = [](float slope) {
        World world = make_world({.gravity = {10 * slope, -10, 0}, .can_sleep = false},
                                 {ground({.rolling_resistance = 0.1F}), ball(1, {0, 0.5, 0})});
        step(world, 300);
        return state(world, 1).position.x;
    };
    EXPECT_LT(distance_on(0.09F), 0.005);
    EXPECT_NEAR(distance_on(0.13F), 0.5 * (10 * 0.03 / 1.4) * 25, 0.1);
}

TEST(Rolling, ItStopsABallThatSpinsOnTheSpot) {
    World world = make_world(
        earth,
        {ground(), moving(ball(1, {0, 0.5, 0}, {.rolling_resistance = 0.1F}), {}, {0, 5, 0})});
    step(world, 30);
    // The torque c r m g on 0.4 m r^2.
    EXPECT_NEAR(state(world, 1).angular_velocity.y, 5 - 0.5 * 0.1 * gravity / (0.4 * 0.5), 0.05);
}

TEST(Conveyors, ACubeSpeedsUpByFrictionUntilItKeepsPace) {
    BodyDef belt = ground({.surface_velocity = {3, 0, 0}});
    belt.rotation = turn({0, 1, 0}, pi / 2);
    World world = make_world(earth, {belt, cube(1, {0, 0.5, 0})});
    step(world, 15);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, 0, -0.6 * gravity / 4}, 0.03));
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, 0, -3}, 0.001));
}

TEST(Conveyors, OneThatStartsWakesWhatSleepsOnIt) {
    World world = make_world(earth, stack(1));
    step_until_asleep(world);
    command(world, {ChangeShape{.body_id = ground_id, .surface_velocity = Vec3{1, 0, 0}}});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {1, 0, 0}, 0.001));
}

TEST(Conveyors, OneSlowerThanTheSleepSpeedCarriesItsLoadUntilThatStalls) {
    World world =
        make_world(earth, {ground({.surface_velocity = {0.03F, 0, 0}}), cube(1, {0, 0.5, 0}),
                           typed(BodyType::static_body, cube(2, {1.15, 0.5, 0}, {.friction = 0}))});
    step(world, 240);
    EXPECT_NEAR(state(world, 1).position.x, 0.12, 0.002);
    step_until_asleep(world);
    EXPECT_NEAR(state(world, 1).position.x, 0.15, 0.002);
}

TEST(Rolling, AResistanceThatRoundsToNothingIsTheSameOnEveryWidth) {
    const Material rough{.rolling_resistance = 0.05F};
    const Scene scene{.settings = earth,
                      .bodies = {ground(), moving(ball(1, {0, 0.5, 0}, rough), {2, 0, 0}),
                                 moving(ball(2, {0, 0.5, 3}, rough), {2, 0, 0})},
                      .script = {{10,
                                  {ChangeShape{.body_id = 1,
                                               .rolling_resistance =
                                                   std::numeric_limits<float>::denorm_min()}}}}};
    expect_one_run_on_every_execution(scene, 15);
}

TEST(Conveyors, ABodyWithAMovingSurfaceDrivesItselfTheOtherWay) {
    World world =
        make_world(earth, {ground(), cube(1, {0, 0.5, 0}, {.surface_velocity = {1, 0, 0}})});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {-1, 0, 0}, 0.001));
}

}  // namespace
}  // namespace isostep::test
