// Bouncing, friction, rolling, resting, and which shapes collide at all.
#include "fixtures.hpp"

namespace isostep::test {
namespace {

/// Ground that falls toward -X, with `body` resting on it.
World slope_world(double angle_rad, BodyDef body, Material material) {
    BodyDef slope = ground(material);
    slope.rotation = body.rotation = turn({0, 0, 1}, angle_rad);
    body.position = rotate(slope.rotation, {0, 0.5, 0}).as<double>();
    body.shapes[0].material = material;
    return make_world(earth, {slope, body});
}

bool collide(const Filter& lower, const Filter& upper) {
    BodyDef floor = ground();
    BodyDef box = cube(1, {0, 0.5, 0});
    floor.shapes[0].filter = lower;
    box.shapes[0].filter = upper;
    World world = make_world(earth, {floor, box});
    step(world, 30);
    return state(world, 1).position.y > 0.4;
}

TEST(Bounce, ABallRisesToRestitutionSquaredOfItsDrop) {
    constexpr double drop = 2;
    const double impact_speed = std::sqrt(2 * gravity * drop);
    for (const float e : {0.5F, 0.8F, 1.0F}) {
        World world =
            make_world(earth, {ground(), ball(1, {0, 0.5 + drop, 0}, {.restitution = e})});
        step(world, 42);  // It lands on tick 38.
        double peak = 0;
        while (state(world, 1).linear_velocity.y > 0) {
            world.step();
            peak = std::max(peak, state(world, 1).position.y - 0.5);
        }
        // The bounce can only happen on a tick, so up to one tick's travel early or late.
        EXPECT_NEAR(peak, e * e * drop, impact_speed * tick_s) << "restitution " << e;
    }
}

TEST(Bounce, WithoutRestitutionABallStaysDown) {
    World world = make_world(earth, {ground(), ball(1, {0, 2.5, 0})});
    step(world, 40);
    for (int tick = 0; tick < 60; ++tick) {
        world.step();
        ASSERT_LT(state(world, 1).position.y, 0.51);
    }
    EXPECT_NEAR(state(world, 1).position.y, 0.5, 0.005);
}

TEST(Friction, ASlidingBoxStopsAfterSpeedSquaredOverTwoMuGInAnyDirection) {
    for (const Vector direction : {Vector{1, 0, 0}, Vector{0.6, 0, -0.8}}) {
        // The two shapes' values mix to their geometric mean, 0.4.
        World world = make_world(
            earth, {ground({.friction = 0.8F}),
                    moving(cube(1, {0, 0.5, 0}, {.friction = 0.2F}), (5 * direction).as<float>())});
        step_until_asleep(world);
        const double distance = 5 * 5 / (2 * 0.4 * gravity);
        EXPECT_TRUE(near(state(world, 1).position, Vector{0, 0.5, 0} + distance * direction,
                         0.02 * distance));
    }
}

TEST(Friction, WithoutItABoxSlidesOn) {
    World world =
        make_world(earth, {ground(), moving(cube(1, {0, 0.5, 0}, {.friction = 0}), {5, 0, 0})});
    step(world, 120);
    EXPECT_TRUE(near(state(world, 1).position, {10, 0.5, 0}, 0.01));
}

TEST(Friction, ABoxHoldsBelowTheAngleOfFrictionAndSlipsAbove) {
    constexpr double margin_rad = 1 * pi / 180;
    for (const float mu : {0.2F, 0.5F, 0.8F}) {
        SCOPED_TRACE(mu);
        World holding = slope_world(std::atan(mu) - margin_rad, cube(1, {}), {.friction = mu});
        const Position start = state(holding, 1).position;
        step(holding, 180);
        EXPECT_TRUE(near(state(holding, 1).position, start, 0.01));

        const double angle = std::atan(mu) + margin_rad;
        World slipping = slope_world(angle, cube(1, {}), {.friction = mu});
        step(slipping, 180);
        const double speed = 3 * gravity * (std::sin(angle) - mu * std::cos(angle));
        EXPECT_NEAR(length(state(slipping, 1).linear_velocity), speed, 0.05 * speed);
    }
}

TEST(Friction, ItStopsABoxThatSpinsOnTheSpot) {
    World world = make_world(earth, {ground(), moving(cube(1, {0, 0.5, 0}), {}, {0, 10, 0})});
    // The torque is mu m g times a lever between 0.38 m (even pressure) and 0.71 m (the corners),
    // and the inertia is m / 6. So it slows by 13.7 to 25.5 rad/s^2.
    step(world, 15);
    EXPECT_NEAR(state(world, 1).angular_velocity.y, 10 - 19.6 / 4, 6.0 / 4);
    step_until_asleep(world);
    EXPECT_TRUE(near(state(world, 1).position, {0, 0.5, 0}, 0.01));
}

TEST(Rolling, ASkiddingBallRollsOnAtFiveSeventhsOfItsSpeed) {
    World world = make_world(earth, {ground(), moving(ball(1, {0, 0.5, 0}), {7, 0, 0})});
    step(world, 180);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {5, 0, 0}, 0.05));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 0, -10}, 0.1));
    EXPECT_NEAR(state(world, 1).position.y, 0.5, 0.005);
}

TEST(Rolling, ABallRollsDownASlopeAtFiveSeventhsOfGSinTheta) {
    constexpr double angle = 20 * pi / 180;
    World world = slope_world(angle, ball(1, {}), {});
    step(world, 120);
    const double speed = 2 * 5.0 / 7 * gravity * std::sin(angle);
    EXPECT_NEAR(length(state(world, 1).linear_velocity), speed, 0.01 * speed);
    EXPECT_NEAR(state(world, 1).angular_velocity.z, speed / 0.5, 0.02 * speed);
}

TEST(Resting, EachShapeSettlesAtItsOwnHeight) {
    const Hull wedge{{{-1, -0.2F, -1}, {1, -0.2F, -1}, {0, -0.2F, 1}, {0, 0.4F, 0}}};
    const std::vector<std::pair<ShapeDef, double>> cases{
        {{.geometry = Sphere{0.3F}}, 0.3},
        {{.geometry = Capsule{0.25F, 0.5F}, .rotation = turn({1, 0, 0}, pi / 2)}, 0.25},
        {{.geometry = Box{{0.5F, 0.1F, 0.4F}}, .position = {1, -0.3F, 0}}, 0.4},
        {{.geometry = wedge}, 0.2}};
    for (const auto& [shape, height] : cases) {
        World world =
            make_world(earth, {ground(), {.id = 1, .position = {0, 1, 0}, .shapes = {shape}}});
        step_until_asleep(world);
        EXPECT_TRUE(near(state(world, 1).position, {0, height, 0}, 0.01));
    }
}

TEST(Resting, ATableStandsOnItsFourLegsAndListsTheirContacts) {
    BodyDef table{.id = 1, .position = {0, 1.1, 0}, .shapes = {{.geometry = Box{{1, 0.1F, 1}}}}};
    for (const Vec3 leg : {Vec3{1, -0.5F, 1}, {1, -0.5F, -1}, {-1, -0.5F, 1}, {-1, -0.5F, -1}}) {
        table.shapes.push_back({.geometry = Capsule{0.1F, 0.4F}, .position = leg});
    }
    World world = make_world(earth, {ground(), table});
    step_until_asleep(world);
    EXPECT_TRUE(near(state(world, 1).position, {0, 1, 0}, 0.01));

    const std::vector<ContactState> contacts = world.contacts();
    ASSERT_EQ(contacts.size(), 4U);
    for (std::uint32_t leg = 0; leg < 4; ++leg) {
        const ContactState& c = contacts[leg];
        EXPECT_EQ(std::tuple(c.body_a, c.shape_a, c.body_b, c.shape_b),
                  std::tuple(1U, leg + 1, ground_id, 0U));
        EXPECT_TRUE(near(c.normal, {0, -1, 0}, 1e-3));
        EXPECT_NEAR(c.separation, state(world, 1).position.y - 1, 1e-3);
    }
}

TEST(Resting, ABoxWithItsCentreBeyondAnEdgeTopples) {
    for (const double overhang : {-0.1, 0.1}) {
        World world = make_world(earth, {ground(), cube(1, {100 + overhang, 0.5, 0})});
        step(world, 180);
        EXPECT_EQ(state(world, 1).position.y < 0, overhang > 0);
    }
}

TEST(Resting, BodiesCreatedInsideEachOtherPartGently) {
    World world = make_world(space, {cube(1, {}), cube(2, {0.3, 0, 0})});
    step(world, 60);
    EXPECT_GT(state(world, 2).position.x - state(world, 1).position.x, 0.99);
    EXPECT_LT(length(state(world, 2).linear_velocity), 3);
}

TEST(Filters, EachMaskNeedsABitOfTheOthersCategory) {
    constexpr std::uint64_t top_bit = std::uint64_t{1} << 63U;
    EXPECT_TRUE(collide({}, {}));
    EXPECT_TRUE(collide({.category = top_bit, .mask = 2}, {.category = 6, .mask = top_bit}));
    EXPECT_FALSE(collide({.mask = ~std::uint64_t{2}}, {.category = 2}));
    EXPECT_FALSE(collide({.category = 2}, {.mask = ~std::uint64_t{2}}));
}

TEST(Filters, OnlyASharedGroupOverridesTheBits) {
    EXPECT_TRUE(collide({.mask = 0, .group = 3}, {.mask = 0, .group = 3}));
    EXPECT_FALSE(collide({.group = -3}, {.group = -3}));
    EXPECT_TRUE(collide({.group = -3}, {.group = -4}));
    EXPECT_FALSE(collide({.mask = 0, .group = 3}, {.group = 4}));
}

}  // namespace
}  // namespace isostep::test
