// A vehicle's suspension, drive, brakes, steering and grip.
#include "rigs.hpp"

namespace isostep::test {
namespace {

const Controller car{VehicleController{}};
/// Of the default wheels under `chassis`.
constexpr double wheelbase = 2.8;
/// Of the default tyre on the default ground.
const double grip = std::sqrt(1.5 * 0.6);

BodyDef road(Material material = {}) {
    BodyDef body = block(ground_id, {-1000, -1, -1000}, {1000, 0, 1000});
    body.shapes[0].material = material;
    return body;
}

double sag_at(double frequency_hz) { return gravity / std::pow(2 * pi * frequency_hz, 2); }

class VehicleAtRate : public ::testing::TestWithParam<std::uint32_t> {
protected:
    static Rig rig_of(const VehicleController& controller, std::vector<BodyDef> bodies) {
        return {{controller}, std::move(bodies), at_rate(GetParam())};
    }
};

TEST_P(VehicleAtRate, ItSagsByItsSpringsFrequencyWhateverItsMassAndSleeps) {
    for (const float mass : {2.0F, 40'000.0F}) {
        for (const float frequency : {1.5F, 8.0F}) {
            BodyDef body = chassis({0, 0.5, 0});
            body.mass = mass;
            Rig rig = rig_of({.suspension_frequency = frequency}, {road(), body});
            rig.play(3);
            ASSERT_EQ(rig.vehicle().wheels.size(), 4U);
            for (const WheelState& wheel : rig.vehicle().wheels) {
                EXPECT_NEAR(wheel.suspension_length, 0.3 - sag_at(frequency), 0.002);
                EXPECT_NEAR(wheel.load / mass, gravity / 4, 0.05);
                EXPECT_NEAR(rig.body().position.y + wheel.position.y, wheel.radius, 0.001);
                EXPECT_EQ(wheel.ground_body_id, ground_id);
            }
            EXPECT_FALSE(rig.body().awake);
        }
    }
}

TEST_P(VehicleAtRate, ItDrivesStraightToItsTopSpeedBrakesAndReverses) {
    Rig rig = rig_of({.acceleration = 4, .braking = 5, .max_speed = 20}, {road(), chassis()});
    rig.play(2, forward);
    EXPECT_NEAR(rig.vehicle().speed, 8, 0.2);
    rig.play(4, forward);
    EXPECT_TRUE(near(rig.velocity(), {0, 0, -20}, 0.05));
    EXPECT_NEAR(rig.vehicle().wheels[0].spin_speed, 20 / 0.35, 0.2);
    const double start = rig.body().position.z;
    rig.play(4, backward);
    EXPECT_NEAR(start - rig.body().position.z, 20.0 * 20 / (2 * 5), 0.3);
    rig.play(3.5, backward);
    EXPECT_TRUE(near(rig.velocity(), {0, 0, 10}, 0.05));
}

TEST_P(VehicleAtRate, ItTurnsRightOnTheCircleOfItsWheelbase) {
    Rig rig = rig_of({.max_speed = 2, .max_steer = 0.5F}, {road(), chassis()});
    rig.play(3, {.move_x = axis_max, .move_z = -axis_max});
    const BodyState body = rig.body();
    // The centre of mass is half the wheelbase ahead of the rear axle.
    EXPECT_NEAR(length(body.linear_velocity) / -body.angular_velocity.y,
                std::hypot(wheelbase / std::tan(0.5), wheelbase / 2), 0.1);
    EXPECT_NEAR(rig.vehicle().wheels[1].steer_angle,
                -std::atan(wheelbase / (wheelbase / std::tan(0.5) - 0.9)), 1e-4);
    EXPECT_EQ(rig.vehicle().wheels[2].steer_angle, 0);
}

TEST_P(VehicleAtRate, ItSlidesAndStaysUprightInATurnThatIsTooFast) {
    Rig rig = rig_of({}, {road(), moving(chassis(), {0, 0, -30})});
    Vector last = rig.velocity();
    double hardest = 0;
    rig.play(3, {.move_x = axis_max, .move_z = -axis_max}, [&] {
        const Vector change = rig.velocity() - std::exchange(last, rig.velocity());
        hardest = std::max(hardest, std::hypot(change.x, change.z) * GetParam());
        EXPECT_GT(rotate(rig.body().rotation, {0, 1, 0}).y, 0.98);
    });
    EXPECT_NEAR(hardest, grip * gravity, 1.5);
    EXPECT_GT(rig.vehicle().wheels[0].slip, 2);
}

TEST_P(VehicleAtRate, ItHoldsStillOnASlope) {
    for (const double heading : {0.0, pi / 2, 2.5}) {
        BodyDef slope = road();
        slope.rotation = turn({1, 0, 0}, 20 * degree);
        BodyDef body = chassis({0, 0.05, 0});
        body.rotation = turn({0, 1, 0}, heading);
        body.can_sleep = false;
        body.position.y += 0.7;
        Rig rig = rig_of({}, {slope, body});
        rig.play(5, button);
        const Vector start = rig.body().position;
        rig.play(3);
        EXPECT_TRUE(near(rig.body().position, start, 0.005)) << heading;
    }
}

INSTANTIATE_TEST_SUITE_P(Vehicle, VehicleAtRate, ::testing::Values(30U, 60U, 240U),
                         ::testing::PrintToStringParamName());

TEST(Vehicle, OnIceItsWheelsSpinAndItsBrakesAreHeldToTheFriction) {
    const Material ice{.friction = 0.1F, .friction_combine = Combine::minimum, .tag = 9};
    Rig rig(car, {road(ice), chassis()});
    rig.play(4, forward);
    EXPECT_NEAR(rig.vehicle().speed, 4, 0.1);
    EXPECT_GT(rig.vehicle().wheels[3].slip, 5);
    EXPECT_EQ(rig.vehicle().wheels[3].ground_tag, 9U);
    rig.play(2, backward);
    EXPECT_NEAR(rig.vehicle().speed, 2, 0.1);
}

TEST(Vehicle, ItCoastsToAStopAndTheHandbrakeLocksItsRearWheels) {
    const VehicleController controller{.anti_roll = 1, .handbrake_buttons = 8};
    Rig rig({controller}, {road(), moving(chassis(), {0, 0, -10})});
    rig.play(1, button);
    EXPECT_NEAR(rig.velocity().z, -9, 0.02);
    rig.play(1, {.buttons = 8});
    // Half its weight slides, and half coasts.
    EXPECT_NEAR(rig.velocity().z, -9 + (grip * gravity + 1) / 2, 0.1);
    EXPECT_EQ(rig.vehicle().wheels[2].spin_speed, 0);
    EXPECT_NEAR(rig.vehicle().wheels[2].slip, -rig.velocity().z, 0.05);
    EXPECT_GT(rig.vehicle().wheels[0].spin_speed, 5);
    rig.play(5);
    EXPECT_FALSE(rig.body().awake);
    rig.play(0.5, forward);
    EXPECT_NEAR(rig.velocity().z, -4, 0.1);
}

TEST(Vehicle, WheelsWithOnlyPositionsDriveAndSteer) {
    VehicleController truck;
    for (const float z : {-1.5F, 0.0F, 1.5F}) {
        truck.wheels.insert(truck.wheels.end(), {{{-1, -0.2F, z}}, {{1, -0.2F, z}}});
    }
    Rig rig({truck}, {road(), chassis()});
    rig.play(1.5, {.move_x = -axis_max / 2, .move_z = -axis_max / 2});
    EXPECT_GT(rig.body().angular_velocity.y, 0.4);
    EXPECT_GT(rig.vehicle().wheels[0].steer_angle, 0);
    EXPECT_EQ(rig.vehicle().wheels[2].steer_angle, 0);
}

TEST(Vehicle, ACubeStaysOnItsDefaultWheels) {
    Rig rig(car, {road(), cube(driven_id, {0, 1, 0})});
    for (const Input& input : {forward, Input{.move_x = axis_max}, backward}) {
        rig.play(2, input, [&] { EXPECT_GT(rotate(rig.body().rotation, {0, 1, 0}).y, 0.98); });
    }
}

TEST(Vehicle, ItCrossesAMeshWithAKerbAndAHill) {
    const BodyDef level =
        profile(Form::mesh, {{4, 0}, {4, 0.15F}, {9, 0.15F}, {19, 2}, {25, 2}, {35, 0}, {99, 0}});
    Rig rig({VehicleController{.max_speed = 10}}, {level, chassis()});
    rig.play(6, forward);
    EXPECT_TRUE(near(rig.velocity(), {0, 0, -10}, 0.1));
}

TEST(Vehicle, ItsStopsCatchAHardLanding) {
    Rig rig(car, {road(), moving(chassis({0, 0.5, 0}), {0, -8, 0})});
    rig.play(3, {}, [&] { EXPECT_GT(rig.body().position.y, 0.37); });
    EXPECT_FALSE(rig.body().awake);
}

TEST(Vehicle, AsleepItFollowsAPlatformThatStartsAndFallsIfThatGoes) {
    Rig rig(car, {typed(BodyType::kinematic, road()), chassis()});
    rig.play(2);
    ASSERT_FALSE(rig.body().awake);
    command(rig.world, {SetVelocity{ground_id, Vec3{2, 0.5F, 0}}});
    rig.play(2);
    EXPECT_TRUE(near(rig.velocity(), {2, 0.5F, 0}, 0.01));
    command(rig.world, {SetVelocity{ground_id, Vec3{}}});
    rig.play(3);
    ASSERT_FALSE(rig.body().awake);
    command(rig.world, {DestroyBody{ground_id}});
    rig.play(0.5);
    EXPECT_NEAR(rig.velocity().y, -5, 0.01);
}

TEST(Vehicle, ItWeighsOnARaftAndPushesItBack) {
    BodyDef raft = typed(BodyType::dynamic, block(2, {-3, 0, -12}, {3, 0.4, 12}));
    raft.mass = 3000;
    raft.shapes[0].material.friction = 0.6F;
    Rig rig(car, {road({.friction = 0}), raft, chassis({0, 0.4, 0})});
    rig.play(2);
    EXPECT_EQ(rig.world.awake_body_count(), 0U);
    rig.play(1, forward);
    EXPECT_NEAR(rig.world.contacts().at(0).force, 4000 * gravity, 300);
    EXPECT_NEAR(rig.velocity().z, -8, 0.3);
    EXPECT_NEAR(state(rig.world, 2).linear_velocity.z, -rig.velocity().z / 3, 0.02);
}

TEST(Vehicle, ItDrivesOverALightPlankWithoutShootingItAway) {
    BodyDef plank = typed(BodyType::dynamic, block(2, {-1.5, 0, -4}, {1.5, 0.05, -3}));
    plank.mass = 2;
    Rig rig(car, {road(), plank, chassis()});
    rig.play(2, forward, [&] { EXPECT_LT(length(state(rig.world, 2).linear_velocity), 5); });
    EXPECT_LT(rig.body().position.z, -12);
}

}  // namespace
}  // namespace isostep::test
