// Wheel joints, on a small car that faces along X.
#include "rigs.hpp"

namespace isostep::test {
namespace {

constexpr BodyId chassis_id = 10;
constexpr float wheel_radius = 0.4F;
constexpr double wheelbase = 2.4;

constexpr JointAxis suspension{Limit{-0.25F, 0.25F}, Spring{.stiffness = 10'000, .damping = 1500}};

/// Wheels 1 and 2 are in front.
Scene car(float chassis_mass, float wheel_mass, const WheelJoint& kind) {
    BodyDef road = ground({.friction = 1});
    road.shapes[0].geometry = Box{{1000, 1, 1000}};
    Scene scene{.settings = earth,
                .bodies = {road,
                           {.id = chassis_id,
                            .position = {0, 0.6, 0},
                            .shapes = {{.geometry = Box{{1.5F, 0.15F, 0.6F}}}},
                            .mass = chassis_mass}}};
    for (BodyId id = 1; id <= 4; ++id) {
        const Position hub{(id <= 2 ? 0.5 : -0.5) * wheelbase, wheel_radius,
                           id % 2 == 0 ? 0.8 : -0.8};
        scene.bodies.push_back(
            {.id = id,
             .position = hub,
             .shapes = {{.geometry = Sphere{wheel_radius}, .material = {.friction = 1}}},
             .mass = wheel_mass,
             .fast_spin = true});
        scene.joints.push_back(joint(chassis_id, id, kind, {hub}));
    }
    return scene;
}

WheelJoint driven(double speed_m_s, float torque) {
    return {.suspension = suspension,
            .motor = Motor{static_cast<float>(-speed_m_s / wheel_radius), torque}};
}

TEST(Wheel, SuspensionSagsByTheWeightOverItsStiffnessAndSleeps) {
    World world = must(World::create(car(400, 15, {suspension})));
    step_until_asleep(world);
    // Friction may hold the wheels against each other sideways, so only the sum of that is known.
    Vector sum;
    for (const JointState& wheel : world.joints()) {
        EXPECT_TRUE(near(wheel.offset, 0.1 * up, 2e-3));
        EXPECT_NEAR(wheel.force.y, -1000, 15);
        sum = sum + wheel.force;
    }
    EXPECT_TRUE(near(sum, -4000 * up, 15));
}

TEST(Wheel, WithoutSuspensionIsRigid) {
    World world = must(World::create(car(400, 15, {})));
    step(world, 60);
    EXPECT_LT(length(joint_state(world).offset), 2e-3);
}

TEST(Wheel, DriveSpeedsTheCarUpByItsTorque) {
    World world = must(World::create(car(400, 15, driven(10, 100))));
    step(world, 120);
    // A rolling ball has the inertia of 1.4 times its mass.
    const double acceleration = 4 * 100 / wheel_radius / (400 + 4 * 1.4 * 15);
    EXPECT_NEAR(state(world, chassis_id).linear_velocity.x, 2 * acceleration, 0.05);
    step(world, 240);
    EXPECT_TRUE(near(state(world, chassis_id).linear_velocity, 10 * east, 0.05));
}

TEST(Wheel, SteeringTurnsTheCarAboutWhereItsAxlesMeet) {
    constexpr double radius = 12;
    Scene scene = car(400, 15, driven(3, 30));
    for (const BodyId id : {1U, 2U}) {
        const double angle = std::atan(wheelbase / (radius + scene.bodies[id + 1].position.z));
        const Spring spring{
            .target = static_cast<float>(angle), .stiffness = 1e5F, .damping = 1e3F};
        scene.joints[id - 1].kind = WheelJoint{suspension, JointAxis{Limit{-0.6F, 0.6F}, spring}};
    }
    World world = must(World::create(scene));
    step(world, 600);
    const BodyState chassis = state(world, chassis_id);
    EXPECT_NEAR(length(chassis.linear_velocity) / chassis.angular_velocity.y,
                std::hypot(radius, wheelbase / 2), 0.2);
}

TEST(Wheel, RunsTrueAtTwoHundredKilometresAnHour) {
    Scene scene = car(400, 15, driven(55, 300));
    for (BodyId id = 1; id <= 4; ++id) {
        // A disc's inertia, which is not the same about all axes.
        scene.bodies[id + 1].inertia = Inertia{0.65F, 0.65F, 1.2F};
    }
    World world = must(World::create(scene));
    step(world, 600);
    command(world, {ApplyImpulse{.id = 1, .angular_impulse = {3, 3, 0}}});
    step(world, 120);
    EXPECT_NEAR(length(state(world, chassis_id).linear_velocity), 55, 0.3);
    EXPECT_LT(length(state(world, chassis_id).angular_velocity), 0.02);
    for (const JointState& wheel : world.joints()) {
        EXPECT_LT(swing_of(wheel), 0.5 * degree);
        EXPECT_TRUE(near(wheel.offset, 0.1 * up, 0.01));
    }
}

// Case P9.
TEST(Wheel, AHeavyBlockDroppedOnALightCarAddsNoEnergy) {
    for (const JointAxis& axis :
         {JointAxis{.spring = Spring{.frequency = 4, .damping_ratio = 0.7F}},
          JointAxis{Limit{-0.25F, 0.25F}, Spring{.frequency = 4, .damping_ratio = 0.7F}},
          JointAxis{Limit{-0.1F, 0.1F}, Spring{.frequency = 10}}}) {
        Scene scene = car(1, 1, {axis});
        scene.bodies.push_back(cube(11, {0.2, 0.75 + 5 + 0.5, 0.1}));
        scene.bodies.back().mass = 200;
        World world = must(World::create(scene));
        const double start = energy_of(world);
        for (int tick = 0; tick < 400; ++tick) {
            world.step();
            ASSERT_LT(energy_of(world), 1.05 * start) << tick;
        }
        EXPECT_LT(energy_of(world), 0.3 * start);
    }
}

}  // namespace
}  // namespace isostep::test
