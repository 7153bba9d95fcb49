// Joints together with sleep, commands and blows.
#include "observed.hpp"

namespace isostep::test {
namespace {

World jointed(const Settings& settings, std::vector<BodyDef> bodies, JointDef joint) {
    bodies.push_back({.id = 9, .type = BodyType::static_body});
    joint.id = 1;
    joint.body_a = 9;
    joint.body_b = 1;
    return must(World::create({settings, std::move(bodies), {joint}}));
}

TEST(JointUse, AWeakJointTakesNoMomentumFromTheBlowThatBreaksIt) {
    for (const JointKind& kind : {JointKind(WeldJoint{}), JointKind(BallJoint{})}) {
        World world = jointed(space, {cube(1, {}), moving(cube(2, {-1.2, 0, 0}), {5, 0, 0})},
                              {.kind = kind, .break_force = 1});
        EXPECT_EQ(of_kind(events_of(world, 20), EventKind::joint_break).size(), 1U);
        EXPECT_NEAR(state(world, 1).linear_velocity.x + state(world, 2).linear_velocity.x, 5, 0.01);
    }
}

TEST(JointUse, AMotorSlowerThanTheSleepSpeedRunsOnUntilItStalls) {
    World world =
        jointed(space, {cube(1, {})},
                {.kind = HingeJoint{.limit = Limit{0, 0.1F}, .motor = Motor{0.02F, 100}}});
    step(world, 240);
    EXPECT_NEAR(world.joint(1).value().angle, 0.08, 0.002);
    step_until_asleep(world);
    EXPECT_NEAR(world.joint(1).value().angle, 0.1, 0.002);
}

TEST(JointUse, ResendingADistanceSpringKeepsItsLength) {
    const DistanceJoint spring{.spring = Spring{1, 1}};
    World world = jointed(earth, {cube(1, {0, -2, 0})}, {.kind = spring});
    for (int tick = 0; tick < 180; ++tick) {
        command(world, {ChangeJoint{1, spring}});
        world.step();
    }
    EXPECT_NEAR(state(world, 1).position.y, -2 - gravity / (4 * pi * pi), 0.005);
}

}  // namespace
}  // namespace isostep::test
