// Worlds far from the origin, and in other units.
#include "observed.hpp"
#include "targets/playground.hpp"

namespace isostep::test {
namespace {

/// A stack that a ball knocks over, and a bullet and a pendulum beside it, in units of `metre`.
Scene skittles(float metre, Vector origin) {
    const auto at = [&](Vector place) { return (origin + metre * place).as<double>(); };
    const auto box = [&](Vector half) { return ShapeDef{Box{(metre * half).as<float>()}}; };
    Scene scene{.settings = {.gravity = {0, -10 * metre, 0}, .length_scale = metre}};
    scene.bodies.push_back({.id = 99,
                            .type = BodyType::static_body,
                            .position = at({0, -1, 0}),
                            .shapes = {box({50, 1, 50})}});
    for (BodyId id = 1; id <= 10; ++id) {
        scene.bodies.push_back(
            {.id = id, .position = at({0, id - 0.5, 0}), .shapes = {box({0.5, 0.5, 0.5})}});
    }
    const ShapeDef ball{.geometry = Sphere{0.25F * metre},
                        .material = {.restitution = 0.5F, .rolling_resistance = 0.2F}};
    scene.bodies.push_back({.id = 11,
                            .position = at({5, 3, 0}),
                            .linear_velocity = {2 * metre, -60 * metre, 0},
                            .shapes = {ball}});
    scene.bodies.push_back(
        {.id = 12, .position = at({-5, 4, 5}), .shapes = {ball}, .linear_damping = 2});
    scene.joints.push_back(
        {.body_a = 99, .body_b = 12, .kind = BallJoint{}, .anchor = Pose{at({-6, 5, 5})}});
    return scene;
}

/// Both runs have the same events on the same ticks, and end with their bodies in the same places.
void expect_alike(float metre, Vector origin, double tolerance_m) {
    World plain = must(World::create(skittles(1, {})));
    World other = must(World::create(skittles(metre, origin)));
    EXPECT_EQ(kinds_of(events_of(other, 900)), kinds_of(events_of(plain, 900)));
    EXPECT_EQ(other.awake_body_count(), 0U);
    for (const BodyState& body : plain.bodies()) {
        const Vector place = (1 / metre) * (Vector(state(other, body.id).position) - origin);
        EXPECT_TRUE(near(place, body.position, tolerance_m)) << "body " << body.id;
    }
    EXPECT_NEAR(other.mass_properties(1).value().mass, 1000, 0.01);
}

TEST(LargeWorlds, AStackTenThousandKilometresOutBehavesAsAtTheOrigin) {
    expect_alike(1, {1e7, -1e7, 1e7}, 1e-4);
}

TEST(LargeWorlds, AWorldInCentimetresBehavesAsOneInMetres) { expect_alike(100, {}, 0.005); }

TEST(LargeWorlds, AScaleThatIsAPowerOfTwoChangesNoBitOfTheMotion) { expect_alike(64, {}, 0); }

TEST(LargeWorlds, EveryFeatureStartsAlikeFarFromTheOrigin) {
    const Vector origin{-1e7, 0, 1e7};
    Scene far = playground();
    far.settings.bounds = {};
    World plain = must(World::create(far));
    for (BodyDef& body : far.bodies) {
        body.position = (origin + body.position).as<double>();
    }
    for (JointDef& joint : far.joints) {
        if (joint.anchor) {
            joint.anchor->position = (origin + joint.anchor->position).as<double>();
        }
    }
    World world = must(World::create(far));
    // Until the piles turn chaotic.
    EXPECT_EQ(kinds_of(events_of(world, 45)), kinds_of(events_of(plain, 45)));
    for (const BodyState& body : plain.bodies()) {
        EXPECT_TRUE(near(state(world, body.id).position, origin + body.position, 1e-3)) << body.id;
    }
}

}  // namespace
}  // namespace isostep::test
