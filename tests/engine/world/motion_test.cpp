// Bodies in flight, and what a collision must conserve.
#include "fixtures.hpp"

namespace isostep::test {
namespace {

/// The angular momentum about the body's own centre of mass.
Vector spin_momentum(const World& world, BodyId id) {
    const BodyState body = state(world, id);
    const Inertia i = world.mass_properties(id).value().inertia;
    const Vector w = unrotate(body.rotation, body.angular_velocity);
    return rotate(body.rotation, {dot({i.xx, i.xy, i.xz}, w), dot({i.xy, i.yy, i.yz}, w),
                                  dot({i.xz, i.yz, i.zz}, w)});
}

struct Totals {
    Vector momentum;
    Vector angular_momentum;
    double energy = 0;
};

/// For bodies whose centre of mass is their origin.
Totals totals(const World& world) {
    Totals sum;
    for (const BodyState& body : world.bodies()) {
        const Vector momentum = world.mass_properties(body.id).value().mass * body.linear_velocity;
        const Vector spin = spin_momentum(world, body.id);
        sum.momentum = sum.momentum + momentum;
        sum.angular_momentum = sum.angular_momentum + spin + cross(body.position, momentum);
        sum.energy += (dot(momentum, body.linear_velocity) + dot(spin, body.angular_velocity)) / 2;
    }
    return sum;
}

TEST(Motion, AThrownBodyFollowsAParabolaAtEveryRate) {
    for (const auto& [rate, substeps] : {std::pair{60U, 4U}, {30U, 1U}, {240U, 8U}}) {
        World world = make_world({.gravity = {0, -10, 0}, .tick_rate = rate, .substeps = substeps},
                                 {moving(ball(1, {0, 100, 0}), {3, 4, -1})});
        constexpr double t = 2;
        step(world, Tick{2} * rate);
        // A first-order integrator with steps of h is off by g t h / 2.
        const double error = gravity * t / (rate * substeps) / 2 + 2e-3;
        const BodyState body = state(world, 1);
        EXPECT_TRUE(near(body.position, {3 * t, 100 + 4 * t - gravity * t * t / 2, -t}, error));
        EXPECT_TRUE(near(body.linear_velocity, {3, 4 - gravity * t, -1}, 2e-3));
    }
}

TEST(Motion, AFallFarFromTheOriginIsAsExactAsOneBesideIt) {
    const Position far{5e8, 1e8, -7e8};
    World world = make_world(earth, {ball(1, {}), ball(2, far)});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 2).position - far, state(world, 1).position, 1e-5));
}

TEST(Motion, GravityScaleMultipliesGravity) {
    for (const float scale : {0.0F, 0.5F, -2.0F}) {
        BodyDef body = ball(1, {});
        body.gravity_scale = scale;
        World world = make_world(earth, {body});
        step(world, 60);
        EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, -gravity * scale, 0}, 1e-3));
    }
}

TEST(Motion, DampingDecaysVelocityExponentially) {
    BodyDef body = moving(ball(1, {}), {10, 0, 0}, {0, 8, 0});
    body.linear_damping = 0.5F;
    body.angular_damping = 1;
    World world = make_world(space, {body});
    step(world, 120);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {10 * std::exp(-1.0), 0, 0}, 0.02));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {0, 8 * std::exp(-2.0), 0}, 0.02));
}

TEST(Motion, ADampedFallReachesTerminalVelocity) {
    BodyDef body = ball(1, {});
    body.linear_damping = 2;
    World world = make_world(earth, {body});
    step(world, 300);
    EXPECT_NEAR(state(world, 1).linear_velocity.y, -gravity / 2, 0.05);
}

TEST(Motion, ABodySpinsAboutItsCentreOfMass) {
    BodyDef body = moving(ball(1, {}), {}, {0, 0, static_cast<float>(pi)});
    body.shapes[0].position = {2, 0, 0};
    World world = make_world(space, {body});
    step(world, 30);
    // A quarter turn about (2, 0, 0).
    EXPECT_TRUE(near(state(world, 1).position, {2, -2, 0}, 1e-3));
    EXPECT_TRUE(near(rotate(state(world, 1).rotation, {1, 0, 0}), {0, 1, 0}, 1e-3));
}

TEST(Motion, ATumblingBodyFlipsAndKeepsItsAngularMomentum) {
    // A spin about the axis of middle inertia is unstable.
    World world = make_world(
        space,
        {{.id = 1, .angular_velocity = {0.2F, 3, 0}, .shapes = {{.geometry = Box{{1, 2, 3}}}}}});
    const Totals start = totals(world);
    double least_alignment = 1;
    for (int tick = 1; tick <= 360; ++tick) {
        world.step();
        const Totals now = totals(world);
        ASSERT_TRUE(near(now.angular_momentum, start.angular_momentum,
                         0.03 * length(start.angular_momentum)))
            << "on tick " << tick;
        ASSERT_LE(now.energy, 1.01 * start.energy) << "on tick " << tick;
        least_alignment = std::min(least_alignment, rotate(state(world, 1).rotation, {0, 1, 0}).y);
    }
    EXPECT_LT(least_alignment, -0.9);
}

TEST(Motion, AKinematicBodyIgnoresGravityAndWhatItHits) {
    World world = make_world(
        earth, {ground(), typed(BodyType::kinematic, moving(cube(1, {0, 0.6, 0}), {2, 0, 0})),
                cube(2, {2, 0.5, 0}), typed(BodyType::static_body, cube(3, {-1, 0.5, 0}))});
    step(world, 120);
    EXPECT_TRUE(near(state(world, 1).position, {4, 0.6, 0}, 1e-4));
    EXPECT_NEAR(state(world, 2).position.x, 5, 0.05);
    EXPECT_TRUE(near(state(world, 3).position, {-1, 0.5, 0}, 0));
}

TEST(Collision, AHeadOnOneFollowsNewtonsLawOfRestitution) {
    for (const float e : {0.0F, 0.5F, 1.0F}) {
        BodyDef light = moving(ball(1, {-1, 0, 0}, {.restitution = e}), {4, 0, 0});
        BodyDef heavy = moving(ball(2, {1, 0, 0}), {-1, 0, 0});
        light.mass = 1;
        heavy.mass = 3;
        World world = make_world(space, {light, heavy});
        step(world, 60);
        const double centre = (1 * 4 + 3 * -1) / 4.0;
        EXPECT_TRUE(near(state(world, 1).linear_velocity, {centre - e * 5 * 0.75, 0, 0}, 0.05));
        EXPECT_TRUE(near(state(world, 2).linear_velocity, {centre + e * 5 * 0.25, 0, 0}, 0.05));
        EXPECT_TRUE(near(totals(world).momentum, {1, 0, 0}, 1e-4));
    }
}

TEST(Collision, AGlancingOneConservesBothMomentaAndGainsNoEnergy) {
    for (const Geometry& geometry :
         std::vector<Geometry>{Sphere{0.5F}, Capsule{0.4F, 0.3F}, Box{{0.5F, 0.4F, 0.6F}}}) {
        SCOPED_TRACE(geometry.index());
        BodyDef striker = moving(cube(1, {-2, 0.4, 0.2}, {.restitution = 0.3F}), {3, 0, 0});
        striker.rotation = turn({0.6, 0, 0.8}, 0.5);
        World world = make_world(space, {striker, {.id = 2, .shapes = {{.geometry = geometry}}}});
        const Totals before = totals(world);
        step(world, 60);
        const Totals after = totals(world);
        EXPECT_GT(length(state(world, 2).linear_velocity), 1);
        EXPECT_TRUE(near(after.momentum, before.momentum, 1e-4 * length(before.momentum)));
        EXPECT_TRUE(near(after.angular_momentum, before.angular_momentum,
                         0.05 * length(before.angular_momentum)));
        EXPECT_LT(after.energy, before.energy);
    }
}

}  // namespace
}  // namespace isostep::test
