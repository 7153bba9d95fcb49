#include "engine/world/fixtures.hpp"
#include "isostep/testing.hpp"

namespace isostep::test {
namespace {

constexpr float pressure = 2000;

Vector momentum(const World& world, BodyId id) {
    return world.mass_properties(id).value().mass * Vector(state(world, id).linear_velocity);
}

TEST(Explosions, EachShapeTakesTheImpulseOnItsOutline) {
    struct Case {
        ShapeDef shape;
        double area;
    };
    const Mesh sheet{{0, -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1}, {0, 1, 2, 0, 2, 3}};
    const std::vector<Case> cases{
        {{Sphere{0.5F}}, pi / 4},
        {{Capsule{0.5F, 1}}, pi / 4 + 2},
        {{Capsule{0.5F, 1}, {}, turn({0, 0, 1}, pi / 2)}, pi / 4},
        {{Box{{1, 2, 3}}}, 24},
        {{Box{{1, 2, 1}}, {}, turn({0, 1, 0}, pi / 4)}, 8 * std::sqrt(2.0)},
        {{Cylinder{1, 2, 4}}, 8},
        {{Cone{1, 2, 6}, {}, turn({0, 0, 1}, pi / 2)}, 1.5 * std::sqrt(3.0)},
        {{sheet, {}, {}, {1, 2, 1}}, 8}};
    for (const Position& place : {Position{}, Position{1e7, 1e7, -1e7}}) {
        for (const Case& each : cases) {
            World world = make_world(
                space, {{.id = 1, .position = place, .shapes = {each.shape}, .mass = 900}});
            command(world, {Explode{{place.x - 5, place.y, place.z}, 5, 0, pressure}});
            EXPECT_TRUE(near(momentum(world, 1), {pressure * each.area, 0, 0}, 0.05));
        }
    }
}

TEST(Explosions, TheImpulseFadesBeyondTheRadiusAndANegativeOnePulls) {
    for (const float signed_pressure : {pressure, -pressure}) {
        World world = make_world(space, {cube(1, {2.5, 0, 0}), cube(2, {0, -3.5, 0}),
                                         cube(3, {0, 0, 5.5}), cube(4, {-6.6, 0, 0})});
        step_until_asleep(world);
        command(world, {Explode{{}, 2, 4, signed_pressure}});
        EXPECT_TRUE(near(momentum(world, 1), {signed_pressure, 0, 0}, 0.01));
        EXPECT_TRUE(near(momentum(world, 2), {0, -0.75 * signed_pressure, 0}, 0.01));
        EXPECT_TRUE(near(momentum(world, 3), {0, 0, 0.25 * signed_pressure}, 0.01));
        EXPECT_EQ(world.awake_body_count(), 3U);
    }
}

TEST(Explosions, APushAtTheNearestPointSpinsTheBody) {
    World world = make_world(space, {cube(1, {})});
    command(world, {Explode{{-2, 0.3, 0}, 5, 0, pressure}});
    const double inertia = 1000.0 / 6;
    EXPECT_TRUE(near(momentum(world, 1), {pressure, 0, 0}, 0.01));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 0, -0.3 * pressure / inertia}, 1e-5));
}

TEST(Explosions, OneWithinAShapePushesThroughTheCentreOfMassUnlessItIsThere) {
    World world = make_world(space, {cube(1, {0, 0.2, 0}), cube(2, {})});
    command(world, {Explode{{}, 0, 0, pressure}});
    EXPECT_TRUE(near(momentum(world, 1), {0, pressure, 0}, 0.01));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {}, 1e-6));
    EXPECT_TRUE(near(momentum(world, 2), {}, 0));
}

TEST(Explosions, OnePushesOnlyTheSolidShapesOfLiveDynamicBodiesInItsMask) {
    std::vector<BodyDef> bodies;
    for (BodyId id = 1; id <= 7; ++id) {
        bodies.push_back(ball(id, {2.0 * id, 0, 0}));
    }
    bodies[0].type = BodyType::static_body;
    bodies[1].type = BodyType::kinematic;
    bodies[2].shapes[0].filter.category = 2;
    bodies[3].shapes[0].sensor = true;
    bodies[4].enabled = false;
    World world = make_world(space, bodies);
    step_until_asleep(world);
    command(world, {DestroyBody{6}, ball(8, {-3, 0, 0}), Explode{{}, 20, 0, pressure, 1}});
    for (const BodyState& body : world.bodies()) {
        EXPECT_EQ(length(body.linear_velocity) > 0, body.id >= 7) << body.id;
    }
    EXPECT_EQ(world.awake_body_count(), 2U);
}

TEST(Explosions, TheSumOverManyShapesDoesNotDependOnTheTrees) {
    Compound ring;
    for (int child = 0; child < 40; ++child) {
        ring.children.push_back(
            {Sphere{0.1F}, Vector{std::cos(child), 0.01 * child, std::sin(child)}.as<float>()});
    }
    const auto hash_after_blast = [&](std::uint64_t seed) {
        World world = make_world(space, {{.id = 1, .shapes = {{ring}}}, ball(2, {0, 3, 0})});
        testing::shuffle_derived_state(world, seed);
        command(world, {Explode{{0.1, -0.5, 0.3}, 1, 9, pressure}});
        step(world, 2);
        return world.hash();
    };
    for (std::uint64_t seed = 1; seed < 6; ++seed) {
        EXPECT_EQ(hash_after_blast(seed), hash_after_blast(0));
    }
}

TEST(Explosions, TheStrongestLeavesAFiniteStateAndABadOneIsRefused) {
    World world =
        make_world(space, {{.id = 1, .shapes = {{Box{{1e5F, 1, 1e5F}}}}}, ball(2, {1, 4, 0})});
    command(world, {Explode{{9, 3, 0}, 1e5F, 1e5F, 1e15F}});
    step(world, 2);
    EXPECT_TRUE(World::from_snapshot(world.snapshot()).ok());
    EXPECT_TRUE(blames(world.apply({{Explode{{}, -1}}}).status(), Code::invalid_argument,
                       "commands[0].explode.radius"));
}

}  // namespace
}  // namespace isostep::test
