// How joints come, change, sleep and go, and what is refused.
#include "rigs.hpp"

namespace isostep::test {
namespace {

BodyDef sleepy(BodyDef body) {
    body.can_sleep = true;
    return body;
}

JointDef breakable(const JointKind& kind, float force, float torque) {
    JointDef def = joint(post_id, 1, kind);
    def.break_force = force;
    def.break_torque = torque;
    return def;
}

/// Steps, and counts the events that say that joint 1 broke.
int breaks_within(World& world, Tick ticks) {
    int count = 0;
    for (Tick i = 0; i < ticks; ++i) {
        world.step();
        for (const Event& event : world.events()) {
            if (event.kind == EventKind::joint_break && event.joint_id == 1 &&
                event.body_a == post_id && event.body_b == 1) {
                ++count;
            }
        }
    }
    return count;
}

TEST(Breaking, HappensOnceTheForceOrTheTorqueIsPassed) {
    // The weld bears 10 N and 20 N m.
    const std::vector<std::tuple<float, float, int>> cases{
        {12, 24, 0}, {12, 0, 0}, {9, 0, 1}, {0, 18, 1}, {9, 18, 1}};
    for (const auto& [force, torque, breaks] : cases) {
        World world = rig(earth, {weight(1, {2, 0, 0})}, {breakable(WeldJoint{}, force, torque)});
        EXPECT_EQ(breaks_within(world, 30), breaks) << force << ' ' << torque;
        EXPECT_EQ(world.joint(1).has_value(), breaks == 0);
        EXPECT_EQ(state(world, 1).position.y > -0.01, breaks == 0);
    }
}

TEST(Breaking, NoticesABlowThatIsOverWithinASubstep) {
    World world = rig(space, {weight(1, {0, -1, 0})}, {breakable(BallJoint{}, 1000, 0)});
    // Stopped in 1/240 s, these take 720 N and 1,200 N.
    command(world, {ApplyImpulse{1, {0, -3, 0}}});
    EXPECT_EQ(breaks_within(world, 10), 0);
    command(world, {ApplyImpulse{1, {0, -5, 0}}});
    EXPECT_EQ(breaks_within(world, 1), 1);
}

TEST(ChangeJoint, SetsAMotorAndReplacesAKind) {
    World world = hung(earth, sleepy(weight(1, {1, 0, 0})), HingeJoint{.motor = Motor{0, 100}});
    step_until_asleep(world);
    command(world, {ChangeJoint{1, HingeJoint{.motor = Motor{1, 100}}}});
    step(world, 30);
    EXPECT_NEAR(joint_state(world).angle, 0.5, 0.01);
    command(world, {ChangeJoint{1, WeldJoint{}}});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).position, east, 2e-3));
    command(world, {ChangeJoint{.id = 1, .frame_a = JointFrame{{0, 0.1F, 0}}}});
    step(world, 30);
    EXPECT_TRUE(near(state(world, 1).position, {1, 0.1, 0}, 2e-3));
}

TEST(ChangeJoint, ThatChangesNothingDisturbsNothing) {
    const HingeJoint hinge{.limit = Limit{-0.1F, 0.1F}};
    World changed = must(World::create(chain(earth, 3, hinge)));
    World left = must(World::create(chain(earth, 3, hinge)));
    for (int tick = 0; tick < 30; ++tick) {
        command(changed, {ChangeJoint{2, hinge}});
        changed.step();
        left.step();
    }
    EXPECT_TRUE(near(state(changed, 3).position, state(left, 3).position, 0));
}

TEST(Joints, GiveByTheirFrequency) {
    JointDef soft = joint(post_id, 1, BallJoint{});
    soft.frequency = 5;
    World world = rig(earth, {weight(1, {})}, {soft});
    step(world, 120);
    EXPECT_NEAR(state(world, 1).position.y, -gravity / std::pow(2 * pi * 5, 2), 1e-4);
}

TEST(Joints, FollowAStaticBodyThatIsMovedOrSetFree) {
    World world = hung(earth, sleepy(weight(1, {0, -1, 0})), WeldJoint{});
    step_until_asleep(world);
    command(world, {TeleportBody{post_id, Position{0.2, 0, 0}, turn(south, 0.3)}});
    step(world, 30);
    EXPECT_TRUE(near(state(world, 1).position, {0.2 + std::sin(0.3), -std::cos(0.3), 0}, 2e-3));
    command(world, {ChangeBody{.id = post_id, .type = BodyType::dynamic}});
    step(world, 60);
    EXPECT_NEAR(state(world, 1).linear_velocity.y, -gravity, 0.01);
}

World hanging_pair() {
    return rig(earth, {sleepy(weight(1, {0, -1, 0})), sleepy(weight(2, {0, -2, 0}))},
               {joint(post_id, 1, BallJoint{}), joint(1, 2, BallJoint{}, {{0, -1, 0}})});
}

TEST(Joints, SleepAndWakeWithBothTheirBodies) {
    World world = hanging_pair();
    step_until_asleep(world);
    EXPECT_TRUE(near(joint_state(world).force, 20 * up, 0.01));
    command(world, {ApplyImpulse{2, {1, 0, 0}}});
    step(world, 20);
    EXPECT_EQ(world.awake_body_count(), 2);
    EXPECT_GT(state(world, 1).position.x, 0.01);
}

TEST(Joints, GoWithTheirBodyAndDropWhatHungFromIt) {
    for (const Command& cut : {Command(DestroyBody{1}), Command(DestroyJoint{2})}) {
        World world = hanging_pair();
        step_until_asleep(world);
        command(world, {cut});
        EXPECT_FALSE(world.joint(2));
        EXPECT_EQ(world.joint(1).has_value(), world.body(1).has_value());
        step(world, 60);
        EXPECT_NEAR(state(world, 2).linear_velocity.y, -gravity, 0.01);
    }
}

TEST(Joints, KeepTheirBodiesFromCollidingUnlessAsked) {
    for (const auto& [kind, collide] : std::vector<std::pair<JointKind, bool>>{
             {FilterJoint{}, false}, {SliderJoint{}, false}, {SliderJoint{}, true}}) {
        JointDef def = joint(1, 2, kind);
        def.collide = collide;
        World world = rig(space, {cube(1, {}), moving(cube(2, {-2, 0, 0}), {4, 0, 0})}, {def});
        step(world, 60);
        EXPECT_NEAR(state(world, 2).linear_velocity.x, collide ? 2 : 4, 0.01);
    }
}

TEST(JointInput, ThatMakesNoSenseIsRefusedByName) {
    constexpr Spring both{.frequency = 1, .stiffness = 1};
    constexpr Spring aimed{.frequency = 1, .target = 4};
    constexpr JointAxis wide{.limit = Limit{-4, 0}};
    const std::vector<std::pair<JointKind, std::string>> cases{
        {HingeJoint{.limit = Limit{1, 0.5F}}, "hinge.limit.lower"},
        {HingeJoint{.limit = Limit{0, 3.2F}}, "hinge.limit.upper"},
        {HingeJoint{.spring = aimed}, "hinge.spring.target"},
        {SliderJoint{.limit = Limit{1, -1}}, "slider.limit.lower"},
        {SliderJoint{.spring = both}, "slider.spring.stiffness"},
        {SliderJoint{.spring = Spring{.frequency = 1, .damping = 1}}, "slider.spring.damping"},
        {SliderJoint{.spring = Spring{.damping_ratio = 1}}, "slider.spring.damping_ratio"},
        {SliderJoint{.spring = Spring{}}, "slider.spring"},
        {SliderJoint{.motor = Motor{1, -1}}, "slider.motor.max_force"},
        {BallJoint{.cone_limit = 3.2F}, "ball.cone_limit"},
        {BallJoint{.twist_limit = wide.limit}, "ball.twist_limit.lower"},
        {BallJoint{.spring = aimed}, "ball.spring.target"},
        {DistanceJoint{.limit = Limit{-1, 1}}, "distance.limit.lower"},
        {WeldJoint{.angular_spring = both}, "weld.angular_spring.stiffness"},
        {WheelJoint{.steering = wide}, "wheel.steering.limit.lower"},
        {MotorJoint{.linear_spring = aimed}, "motor.linear_spring.target"},
        {GeneralJoint{.linear_x = wide, .angular_y = wide}, "general.angular_y.limit.lower"}};
    World world = hung(earth, weight(1, {}), BallJoint{});
    const Hash before = world.hash();
    for (const auto& [kind, field] : cases) {
        const JointDef def{.body_a = post_id, .body_b = 1, .kind = kind};
        EXPECT_TRUE(blames(world.apply({{def}}).status(), Code::invalid_argument,
                           "commands[0].create_joint." + field));
        EXPECT_TRUE(blames(world.apply({{ChangeJoint{1, kind}}}).status(), Code::invalid_argument,
                           "commands[0].change_joint." + field));
    }
    EXPECT_EQ(world.hash(), before);
    EXPECT_EQ(world.apply({{ChangeJoint{1, cases[0].first}}}).status().message,
              "is above upper: it must be at most 0.5, not 1");
}

TEST(JointInput, NeedsTwoBodiesThatExist) {
    World world = rig(earth, {weight(1, {})}, {});
    const auto status = [&](BodyId a, BodyId b) {
        return world.apply({{joint(a, b, BallJoint{})}}).status();
    };
    EXPECT_TRUE(blames(status(7, 1), Code::not_found, "commands[0].create_joint.body_a"));
    EXPECT_TRUE(blames(status(1, 1), Code::invalid_argument, "commands[0].create_joint.body_b"));
}

}  // namespace
}  // namespace isostep::test
