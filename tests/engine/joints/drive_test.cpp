// Springs and motors.
#include "rigs.hpp"

namespace isostep::test {
namespace {

TEST(Spring, HasItsFrequencyWhateverTheMassAndTheArm) {
    constexpr Spring spring{.frequency = 1.5F};
    // One that turns about three axes is implicit, and loses this much in each cycle.
    const double implicit_decay = std::exp(-pi * (2 * pi * 1.5) * tick_s / 4);
    const std::vector<std::pair<JointKind, double>> cases{
        {HingeJoint{.spring = spring}, 1},
        {SliderJoint{.spring = spring}, 1},
        {WeldJoint{.linear_spring = spring}, 1},
        {BallJoint{.spring = spring}, implicit_decay},
        {WeldJoint{.angular_spring = spring}, implicit_decay}};
    for (const float mass : {0.01F, 1000.0F}) {
        for (const auto& [kind, decay] : cases) {
            World world = hung(space, moving(weight(1, {0, -1, 0}, mass), {1, 0, 0}), kind);
            world.step();
            const Oscillation swing =
                oscillation_of(world, 4, [&] { return state(world, 1).position.x; });
            EXPECT_NEAR(swing.period_s, 1 / 1.5, 0.002) << kind.index();
            EXPECT_NEAR(swing.decay, decay, 0.02) << kind.index();
        }
    }
}

TEST(Spring, DiesAwayByItsDampingRatio) {
    constexpr double ratio = 0.1;
    constexpr float omega = 2 * std::numbers::pi_v<float>;
    for (const Spring& spring : {Spring{.frequency = 1, .damping_ratio = 0.1F},
                                 Spring{.stiffness = 5 * omega * omega, .damping = omega}}) {
        // Between 10 kg and 10 kg, it moves a mass of 5 kg.
        World world = rig(
            space, {weight(1, {}, 10), weight(2, {3, 0, 0}, 10)},
            {{.body_a = 1, .body_b = 2, .kind = DistanceJoint{.length = 2.0F, .spring = spring}}});
        const Oscillation swing = oscillation_of(
            world, 3, [&] { return state(world, 2).position.x - state(world, 1).position.x - 2; });
        const double slowing = std::sqrt(1 - ratio * ratio);
        EXPECT_NEAR(swing.period_s, 1 / slowing, 0.003);
        EXPECT_NEAR(swing.decay, std::exp(-2 * pi * ratio / slowing), 0.005);
    }
}

TEST(Spring, StretchesByItsLoadOverItsStiffness) {
    constexpr Spring spring{.stiffness = 200, .damping = 30};
    World world = hung(space, weight(1, {}, 4), WeldJoint{spring, spring});
    load(world, 1, {10, -20, 30}, 50 * Vector{0.6, 0, 0.8}, 120);
    const JointState weld = joint_state(world);
    EXPECT_TRUE(near(weld.offset, {0.05, -0.1, 0.15}, 1e-4));
    EXPECT_TRUE(near(rotate(weld.rotation, up), rotate(turn({0.6, 0, 0.8}, 0.25), up), 1e-3));
}

TEST(Spring, PullsNoHarderThanItsBound) {
    constexpr Spring spring{.frequency = 20, .max_force = 6.0F};
    for (const JointKind& kind : std::vector<JointKind>{SliderJoint{.spring = spring},
                                                        MotorJoint{.linear_spring = spring}}) {
        World world = hung(space, weight(1, {}, 2), kind);
        command(world, {TeleportBody{1, Position{10, 0, 0}}});
        step(world, 60);
        EXPECT_NEAR(state(world, 1).linear_velocity.x, -3, 1e-3);
    }
}

TEST(Spring, OfAnyStiffnessComesToRest) {
    for (const Spring& spring :
         {Spring{.frequency = 1e4F, .target = 0.5F}, Spring{.target = 0.5F, .stiffness = 1e15F}}) {
        World world = hung(space, weight(1, {}), SliderJoint{.spring = spring});
        step(world, 10);
        EXPECT_NEAR(joint_state(world).offset.x, 0.5, 1e-4);
    }
}

TEST(Spring, TurnsABallJointToItsTarget) {
    const Quat target = turn({0.6, 0.8, 0}, 2.5);
    World world = hung(
        space, link(1, {0.25, 0, 0}),
        BallJoint{.spring = Spring{.frequency = 2, .damping_ratio = 1}, .target_rotation = target},
        {.rotation = turn(up, 1)});
    step(world, 120);
    for (const Vector& axis : {east, up}) {
        EXPECT_TRUE(near(rotate(joint_state(world).rotation, axis), rotate(target, axis), 1e-3));
    }
}

TEST(Spring, TakesTheShortWayRoundUnlessALimitIsInIt) {
    for (const bool limited : {false, true}) {
        HingeJoint hinge{.spring = Spring{.frequency = 2, .damping_ratio = 1, .target = 2.5F}};
        if (limited) {
            hinge.limit = {-3, 3};
        }
        World world = hung(space, link(1, {}), hinge);
        command(world, {TeleportBody{.id = 1, .rotation = turn(south, -2.5)}});
        world.step();
        EXPECT_EQ(state(world, 1).angular_velocity.z > 0, limited);
        step(world, 120);
        EXPECT_NEAR(joint_state(world).angle, 2.5, 1e-3);
    }
}

TEST(Spring, WithoutDampingNeverGainsEnergy) {
    // Neither the arm nor the spin lies along an axis of the link.
    World world = hung(space, moving(link(1, {0.2, 0.1, 0.1}), {0, 1, 1}, {9, 3, -4}),
                       BallJoint{.spring = Spring{.frequency = 2}});
    const double start = energy_of(world);
    for (int tick = 0; tick < 1200; ++tick) {
        world.step();
        ASSERT_LT(energy_of(world), 1.05 * start) << tick;
    }
}

TEST(Motor, SpeedsUpByItsTorqueUntilItHasItsSpeed) {
    World world = hung(space, weight(1, {1, 0, 0}, 2), HingeJoint{.motor = Motor{5, 4}});
    step(world, 60);
    EXPECT_NEAR(state(world, 1).angular_velocity.z, 4 / (2 * (1 + weight_gyration)), 5e-3);
    step(world, 120);
    EXPECT_NEAR(state(world, 1).angular_velocity.z, 5, 1e-3);
}

TEST(Motor, StallsAtItsTorque) {
    // The weight's moment is 10 N m.
    for (const float torque : {9.5F, 10.0F, 10.5F}) {
        World world = hung(earth, weight(1, {1, 0, 0}), HingeJoint{.motor = Motor{3, torque}});
        step(world, 12);
        EXPECT_NEAR(state(world, 1).angular_velocity.z, (torque - 10) * 0.2, 2e-3);
        EXPECT_NEAR(joint_state(world).torque.z, torque, 1e-3);
    }
}

TEST(Motor, AtSpeedZeroHoldsWithoutCreeping) {
    for (const JointKind& kind : std::vector<JointKind>{HingeJoint{.motor = Motor{0, 11}},
                                                        BallJoint{.motor = VectorMotor{{}, 11}}}) {
        World world = hung(earth, weight(1, {1, 0, 0}), kind);
        step(world, 300);
        EXPECT_NEAR(state(world, 1).position.y, 0, 1e-3);
    }
}

TEST(Motor, DoesNotOvercomeALimit) {
    World world = hung(space, weight(1, {}), SliderJoint{Limit{0, 1}, {}, Motor{2, 500}});
    step(world, 60);
    EXPECT_NEAR(joint_state(world).offset.x, 1, 5e-3);
    EXPECT_TRUE(near(joint_state(world).force, {}, 0.01));
}

TEST(Motor, WindsADistanceJointIn) {
    World world =
        rig(earth, {weight(1, {0, -3, 0})},
            {{.body_a = post_id, .body_b = 1, .kind = DistanceJoint{.motor = Motor{-1, 1000}}}});
    step(world, 60);
    EXPECT_NEAR(state(world, 1).position.y, -2, 1e-3);
}

TEST(Motor, OnThreeAxesBrakesStraightAgainstTheSpin) {
    World world = hung(space, moving(weight(1, {}, 250), {}, {3, 0, 4}),
                       BallJoint{.motor = VectorMotor{{}, 2}});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).angular_velocity, {1.8, 0, 2.4}, 1e-3));
}

TEST(MotorJoint, DrivesItsVelocitiesInTheAxesOfFrameA) {
    const Quat frame = turn(up, 1);
    World world = hung(earth, weight(1, {}),
                       MotorJoint{VectorMotor{{1, 2, 0}, 100}, VectorMotor{{0, 0, 3}, 1}},
                       {.rotation = frame});
    step(world, 30);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, rotate(frame, {1, 2, 0}), 1e-4));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, rotate(frame, {0, 0, 3}), 1e-4));
    EXPECT_TRUE(near(joint_state(world).force, 10 * up, 0.01));
}

TEST(MotorJoint, HoldsNothingBeyondItsForce) {
    World world = hung(earth, weight(1, {}), MotorJoint{.linear_motor = VectorMotor{{}, 4}});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, -6 * up, 1e-3));
}

TEST(MotorJoint, DragsABodyAfterAKinematicOne) {
    constexpr Spring spring{.frequency = 4, .damping_ratio = 1};
    World world = rig(space, {link(1, {0.25, 0, 0}), typed(BodyType::kinematic, weight(2, {}))},
                      {joint(2, 1, MotorJoint{.linear_spring = spring, .angular_spring = spring})});
    command(world, {TeleportBody{2, Position{1, 2, 3}, turn(up, pi / 2)}});
    step(world, 180);
    EXPECT_TRUE(near(state(world, 1).position, {1, 2, 2.75}, 1e-3));
}

}  // namespace
}  // namespace isostep::test
