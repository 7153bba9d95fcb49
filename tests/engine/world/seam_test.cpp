// An edge that a body would not hit must not deflect it.
#include <gtest/gtest.h>

#include <cmath>

#include "isostep/world.hpp"

namespace isostep {
namespace {

constexpr BodyId mover = 1000;

/// Sends the body along a row of flush cubes for three seconds, at its own speed.
void expect_crosses_tiles(BodyDef body, float friction) {
    Scene scene;
    for (int i = 0; i < 70; ++i) {
        scene.bodies.push_back(
            {.type = BodyType::static_body,
             .position = {1.0 * i, -0.5, 0},
             .shapes = {{.geometry = Box{{0.5F, 0.5F, 0.5F}}, .material = {friction}}}});
    }
    body.id = mover;
    scene.bodies.push_back(body);
    World world = *World::create(scene);
    while (world.tick() < 180) {
        world.step();
        ASSERT_LT(std::abs(world.body(mover)->linear_velocity.y), 0.05F)
            << "on tick " << world.tick();
    }
    EXPECT_NEAR(world.body(mover)->position.x, body.position.x + 3 * body.linear_velocity.x, 0.02);
}

class Seams : public ::testing::TestWithParam<float> {};

TEST_P(Seams, ABallRollsOverThem) {
    expect_crosses_tiles({.position = {0, 0.25, 0},
                          .linear_velocity = {GetParam(), 0, 0},
                          .angular_velocity = {0, 0, -GetParam() / 0.25F},
                          .shapes = {{Sphere{0.25F}}}},
                         0.6F);
}

TEST_P(Seams, AFrictionlessBoxSlidesOverThemSquareOrTurned) {
    for (const float turn : {0.0F, 0.2F}) {
        expect_crosses_tiles({.position = {0.1, 0.3, 0},
                              .rotation = {0, turn, 0, 1},
                              .linear_velocity = {GetParam(), 0, 0},
                              .shapes = {{Box{{0.3F, 0.3F, 0.3F}}}}},
                             0);
    }
}

INSTANTIATE_TEST_SUITE_P(Speeds, Seams, ::testing::Values(0.2F, 1.03F, 2.9F, 5.37F, 11.3F, 19.1F));

Vec3 velocity_past_a_cube(double height) {
    World world = *World::create(
        {.settings = {.gravity = {}},
         .bodies = {{.type = BodyType::static_body, .shapes = {{Box{{0.5F, 0.5F, 0.5F}}}}},
                    {.id = mover,
                     .position = {-3.4, height, 0},
                     .linear_velocity = {10, 0, 0},
                     .shapes = {{Sphere{0.25F}}}}}});
    while (world.tick() < 40) {
        world.step();
    }
    return world.body(mover)->linear_velocity;
}

TEST(Edges, ABallThatClearsOneByACentimetreFliesOnAndOneThatDoesNotIsDeflected) {
    EXPECT_EQ(velocity_past_a_cube(0.76).x, 10);
    EXPECT_EQ(velocity_past_a_cube(0.76).y, 0);
    EXPECT_GT(velocity_past_a_cube(0.70).y, 1);
}

}  // namespace
}  // namespace isostep
