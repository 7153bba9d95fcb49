// Bodies that rock on a contact must not gain energy, as they do if the contact's geometry lags
// them.
#include <gtest/gtest.h>

#include <cmath>

#include "isostep/world.hpp"

namespace isostep {
namespace {

float peak_spin(World& world, int ticks) {
    float peak = 0;
    for (int i = 0; i < ticks; ++i) {
        world.step();
        peak = std::max(peak, std::abs(world.body(2)->angular_velocity.z));
    }
    return peak;
}

void expect_no_gain(const BodyDef& support, const BodyDef& rocker) {
    for (const std::uint32_t substeps : {1U, 4U, 8U}) {
        World world = *World::create(
            {.settings = {.substeps = substeps, .can_sleep = false}, .bodies = {support, rocker}});
        const float first = peak_spin(world, 300);
        peak_spin(world, 1200);
        const float last = peak_spin(world, 300);
        EXPECT_LT(last, 1.02F * first) << substeps << " sub-steps";
        EXPECT_GT(last, 0.3F * first) << substeps << " sub-steps";
    }
}

const BodyDef floor_body{
    .type = BodyType::static_body, .position = {0, -1, 0}, .shapes = {{Box{{9, 1, 9}}}}};

TEST(Rocking, AWeightedBallKeepsItsSwing) {
    expect_no_gain(floor_body, {.position = {0, 0.5, 0},
                                .rotation = {0, 0, 0.2F, 1},
                                .shapes = {{Sphere{0.5F}}},
                                .center_of_mass = Vec3{0, -0.3F, 0}});
}

TEST(Rocking, APlankOnALogKeepsItsSwing) {
    expect_no_gain(
        {.type = BodyType::static_body, .rotation = {1, 0, 0, 1}, .shapes = {{Capsule{0.3F, 2}}}},
        {.position = {0, 0.35, 0},
         .angular_velocity = {0, 0, 0.2F},
         .shapes = {{Box{{0.3F, 0.05F, 0.3F}}}}});
}

TEST(Rocking, APendulumOnAKnifeEdgeKeepsItsSwing) {
    const ShapeDef on_edge{.geometry = Box{{0.1F, 0.1F, 0.3F}},
                           .rotation = {0, 0, 0.382683F, 0.92388F}};
    expect_no_gain(floor_body, {.position = {0, 0.141421, 0},
                                .shapes = {on_edge},
                                .center_of_mass = Vec3{0.01F, -0.35F, 0}});
}

}  // namespace
}  // namespace isostep
