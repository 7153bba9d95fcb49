// What is rigid in each joint: its locks and limits, and the loads that they bear.
#include "rigs.hpp"

namespace isostep::test {
namespace {

JointDef from_post(const JointKind& kind) {
    return {.id = 1, .body_a = post_id, .body_b = 1, .kind = kind};
}

TEST(Pendulum, HasThePeriodOfItsLength) {
    constexpr double start_rad = 0.2;
    const BodyDef bob = weight(1, {2 * std::sin(start_rad), -2 * std::cos(start_rad), 0});
    const auto expect_period = [&](World world, double squared_gyration) {
        const Oscillation swing =
            oscillation_of(world, 3, [&] { return state(world, 1).position.x; });
        EXPECT_NEAR(
            swing.period_s,
            2 * pi * std::sqrt(squared_gyration / (2 * gravity)) * (1 + start_rad * start_rad / 16),
            0.003);
        EXPECT_NEAR(swing.decay, 1, 0.003);
    };
    expect_period(hung(earth, bob, BallJoint{}), 4 + weight_gyration);
    expect_period(hung(earth, bob, HingeJoint{}), 4 + weight_gyration);
    expect_period(rig(earth, {bob}, {from_post(DistanceJoint{})}), 4);
}

TEST(Pendulum, LetGoFromLevelPullsThreeTimesItsWeightAndComesUpLevel) {
    World world = hung(earth, weight(1, {1, 0, 0}, 2), HingeJoint{});
    double pull = 0;
    double height = -1;
    for (int tick = 0; tick < 90; ++tick) {
        world.step();
        pull = std::max(pull, length(joint_state(world).force));
        height = tick > 45 ? std::max(height, state(world, 1).position.y) : height;
    }
    EXPECT_NEAR(pull, 3 * 2 * gravity, 1);
    EXPECT_NEAR(height, 0, 0.02);
}

TEST(Pendulum, SwingsAlikeFarAwayInCentimetresAndOffItsBodysOrigin) {
    World plain = hung(earth, weight(1, {1, 0, 0}), BallJoint{});
    World far =
        rig(earth, {weight(1, {1e7 + 1, 0, 0}), typed(BodyType::static_body, link(2, {1e7, 0, 0}))},
            {joint(2, 1, BallJoint{}, {{1e7, 0, 0}})});
    BodyDef large = weight(1, {100, 0, 0});
    large.shapes[0].geometry = Sphere{10};
    World centimetres = hung({.gravity = {0, -1000, 0}, .length_scale = 100}, large, BallJoint{});
    BodyDef lopsided = weight(1, {0, 0, 0});
    lopsided.shapes[0].position = {1, 0, 0};
    World off_origin = hung(earth, lopsided, BallJoint{});
    for (World* world : {&plain, &far, &centimetres, &off_origin}) {
        step(*world, 60);
    }
    const Vector expected = state(plain, 1).position;
    EXPECT_TRUE(near(state(far, 1).position - 1e7 * east, expected, 1e-4));
    EXPECT_TRUE(near(0.01 * state(centimetres, 1).position, expected, 1e-3));
    EXPECT_TRUE(near(rotate(state(off_origin, 1).rotation, east), expected, 1e-3));
}

TEST(Hinge, TurnsOnlyAboutItsAxis) {
    const Quat frame = turn({0.6, 0, 0.8}, 1);
    World world = hung(space, moving(link(1, {0.25, 0, 0}), {1, 2, 3}, {4, 5, 6}), HingeJoint{},
                       {.rotation = frame});
    step(world, 100);
    const Vector spin = state(world, 1).angular_velocity;
    EXPECT_GT(length(spin), 1);
    EXPECT_LT(length(cross(spin, rotate(frame, south))) / length(spin), 2e-3);
    EXPECT_LT(swing_of(joint_state(world)), 2e-3);
    EXPECT_LT(length(joint_state(world).offset), 1e-3);
}

TEST(Hinge, StopsAtItsLimitsWithoutPassingThem) {
    for (const float spin : {-30.0F, 30.0F}) {
        World world = hung(space, moving(link(1, {}), {}, {0, 0, spin}),
                           HingeJoint{.limit = Limit{-0.3F, 1.1F}});
        for (int tick = 0; tick < 10; ++tick) {
            world.step();
            ASSERT_NEAR(joint_state(world).angle, 0.4, 0.701);
        }
        EXPECT_NEAR(joint_state(world).angle, spin < 0 ? -0.3 : 1.1, 1e-3);
    }
}

TEST(Hinge, HoldsALimitAtHalfATurn) {
    World world = hung(space, link(1, {}), HingeJoint{.limit = Limit{-3.1415927F, 3.1415927F}});
    load(world, 1, {}, south, 120);
    EXPECT_NEAR(std::abs(joint_state(world).angle), pi, 2e-3);
    EXPECT_TRUE(near(joint_state(world).torque, -1 * south, 0.01));
}

// Case P10.
TEST(Hinge, TenLimitedLinksHeldLevelAtOneEndKeepTheirLimits) {
    constexpr auto limit = static_cast<float>(10 * degree);
    Scene scene = chain({.gravity = earth.gravity, .substeps = 8}, 10,
                        HingeJoint{.limit = Limit{-limit, limit}});
    for (JointDef& hinge : scene.joints) {
        hinge.frequency = 120;
    }
    for (BodyDef& body : scene.bodies) {
        body.linear_damping = body.angular_damping = 0.5F;
    }
    World world = must(World::create(scene));
    step(world, 1200);
    for (const JointState& hinge : world.joints()) {
        EXPECT_LT(std::abs(hinge.angle), 12 * degree) << hinge.joint.id;
        EXPECT_LT(length(hinge.offset), 0.02) << hinge.joint.id;
    }
    EXPECT_LT(length(state(world, 10).linear_velocity), 0.05);
}

TEST(Ball, ConeHoldsAnArmOnEverySide) {
    for (const double heading : {0.0, 1.0, 2.5, 4.0}) {
        const Vector pull = 10 * Vector{std::cos(heading), std::sin(heading), 0};
        World world = hung({.gravity = pull.as<float>()}, weight(1, {0, 0, 1}),
                           BallJoint{.cone_limit = 0.5F});
        step(world, 40);
        EXPECT_NEAR(swing_of(joint_state(world)), 0.5, 2e-3);
        EXPECT_TRUE(near(joint_state(world).torque, cross(pull, state(world, 1).position), 0.05));
    }
}

TEST(Ball, TwistStopsAtItsLimitsHoweverItIsSwung) {
    for (const double swing : {0.0, 1.0}) {
        for (const double torque : {-0.05, 0.05}) {
            World world = hung(space, weight(1, {}), BallJoint{.twist_limit = Limit{-0.4F, 0.7F}});
            command(world, {TeleportBody{.id = 1, .rotation = turn(east, swing)}});
            // This axis, midway between the frames' Z axes, is the one that a twist limit acts on.
            load(world, 1, {}, torque * rotate(turn(east, swing / 2), south), 30);
            EXPECT_NEAR(joint_state(world).angle, torque < 0 ? -0.4 : 0.7, 2e-3);
        }
    }
}

TEST(Ball, WithAConeOfNothingIsAHinge) {
    World world = hung(earth, weight(1, {1, 0, 1}), BallJoint{.cone_limit = 0.0F});
    step(world, 30);
    EXPECT_LT(swing_of(joint_state(world)), 2e-3);
    EXPECT_LT(joint_state(world).angle, -1);
}

TEST(Slider, RunsDownASlopeUntilItsLimit) {
    const Quat frame = turn(south, -30 * degree);
    World world = hung(earth, weight(1, {0, 0.5, 0.2}, 3), SliderJoint{.limit = Limit{-1, 4}},
                       {.rotation = frame});
    step(world, 60);
    const Vector normal = rotate(frame, up);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, 5 * rotate(frame, east), 5e-3));
    EXPECT_TRUE(near(joint_state(world).force, 30 * std::cos(30 * degree) * normal, 0.05));
    step(world, 60);
    EXPECT_TRUE(near(joint_state(world).offset, 4 * east, 1e-3));
    EXPECT_TRUE(near(joint_state(world).force, 30 * up, 0.05));
    EXPECT_NEAR(state(world, 1).rotation.w, 1, 1e-6);
}

TEST(Distance, RopeIsSlackUntilItIsTaut) {
    World world = rig(earth, {moving(weight(1, {0, 1, 0}, 5), {0, -1, 0})},
                      {from_post(DistanceJoint{.limit = Limit{0, 2}})});
    step(world, 36);
    EXPECT_NEAR(state(world, 1).linear_velocity.y, -7, 1e-3);
    EXPECT_EQ(length(joint_state(world).force), 0);
    step(world, 30);
    EXPECT_TRUE(near(state(world, 1).position, -2 * up, 1e-3));
    EXPECT_TRUE(near(joint_state(world).force, 50 * up, 0.01));
}

TEST(Distance, RodTakesItsLengthAndPushesAsWellAsPulls) {
    World world = rig(earth, {weight(1, {0, 1, 0})}, {from_post(DistanceJoint{.length = 1.5F})});
    step(world, 30);
    EXPECT_TRUE(near(state(world, 1).position, 1.5 * up, 1e-3));
    EXPECT_TRUE(near(joint_state(world).force, 10 * up, 0.01));
}

TEST(Weld, CantileverBearsItsWeightAndMoment) {
    World world = hung(earth, weight(1, {2, 0, 1}, 7), WeldJoint{});
    step(world, 30);
    EXPECT_TRUE(near(state(world, 1).position, {2, 0, 1}, 1e-3));
    EXPECT_TRUE(near(joint_state(world).force, 70 * up, 0.1));
    EXPECT_TRUE(near(joint_state(world).torque, cross({2, 0, 1}, 70 * up), 0.2));
}

TEST(Weld, EachJointOfABeamBearsWhatLiesBeyondIt) {
    World world = must(World::create(chain(earth, 4, WeldJoint{})));
    step(world, 480);
    for (const JointState& weld : world.joints()) {
        const double beyond = 5 - weld.joint.id;
        EXPECT_TRUE(near(weld.force, beyond * gravity * up, 0.2));
        EXPECT_TRUE(near(weld.torque, beyond * gravity * beyond / 4 * south, 0.2));
    }
    EXPECT_GT(state(world, 4).position.y, -0.05);
}

TEST(General, MovesAsTheJointThatItSpellsOut) {
    constexpr JointAxis driven{Limit{-0.4F, 0.6F}, Spring{.frequency = 1}, Motor{0.5F, 0.2F}};
    const std::vector<std::pair<JointKind, GeneralJoint>> cases{
        {BallJoint{}, {locked, locked, locked}},
        {HingeJoint{driven.limit, driven.spring, driven.motor},
         {locked, locked, locked, locked, locked, driven}},
        {SliderJoint{driven.limit, driven.spring, driven.motor},
         {driven, locked, locked, locked, locked, locked}},
        {WeldJoint{}, {locked, locked, locked, locked, locked, locked}}};
    for (const auto& [kind, general] : cases) {
        const BodyDef body = moving(link(1, {0.3, 0.1, 0.2}), {1, 0, 1}, {1, 2, 3});
        World named = hung(earth, body, kind, {.rotation = turn(up, 0.5)});
        World spelt = hung(earth, body, general, {.rotation = turn(up, 0.5)});
        step(named, 60);
        step(spelt, 60);
        EXPECT_TRUE(near(state(spelt, 1).position, state(named, 1).position, 1e-4));
    }
}

/// A joint's value on each of the six axes, of which at most one angle is not 0.
std::array<double, 6> values_of(const JointState& state) {
    const Quat& q = state.rotation;
    return {state.offset.x,           state.offset.y,           state.offset.z,
            2 * std::atan(q.x / q.w), 2 * std::atan(q.y / q.w), 2 * std::atan(q.z / q.w)};
}

/// Runs a weight on one axis, with the others locked, under a push along or about that axis.
std::array<double, 6> run_on_axis(std::size_t index, const JointAxis& axis, double push) {
    using G = GeneralJoint;
    G general{locked, locked, locked, locked, locked, locked};
    general.*std::array{&G::linear_x,  &G::linear_y,  &G::linear_z,
                        &G::angular_x, &G::angular_y, &G::angular_z}[index] = axis;
    const Quat frame = turn({0, 0.6, 0.8}, 2);
    World world = hung(space, weight(1, {}), general, {.rotation = frame});
    const Vector along = push * rotate(frame, std::array{east, up, south}[index % 3]);
    load(world, 1, index < 3 ? along : Vector{}, index < 3 ? Vector{} : weight_gyration * along,
         60);
    return values_of(joint_state(world));
}

TEST(General, EachAxisHasItsOwnLimitSpringMotorAndLock) {
    const std::vector<std::tuple<JointAxis, double, double>> cases{
        {{.limit = Limit{-0.3F, 2}}, 10, 2},
        {{.limit = Limit{-0.3F, 2}}, -10, -0.3},
        {{.limit = Limit{0.4F, 0.4F}}, -10, 0.4},
        {{.spring = Spring{.frequency = 3, .damping_ratio = 1, .target = -1}}, 0, -1},
        {{.motor = Motor{0.8F, 1000}}, -10, 0.8}};
    for (std::size_t index = 0; index < 6; ++index) {
        for (const auto& [axis, push, expected] : cases) {
            const std::array<double, 6> values = run_on_axis(index, axis, push);
            for (std::size_t i = 0; i < 6; ++i) {
                EXPECT_NEAR(values[i], i == index ? expected : 0, 2e-3) << index << ' ' << i;
            }
        }
    }
}

TEST(General, TurnsRightRoundAboutAnyOneAxis) {
    for (std::size_t index = 3; index < 6; ++index) {
        const std::array<double, 6> values = run_on_axis(index, {.motor = Motor{7, 1000}}, 0);
        for (std::size_t i = 0; i < 6; ++i) {
            EXPECT_NEAR(values[i], i == index ? 7 - 2 * pi : 0, 2e-3) << index << ' ' << i;
        }
    }
}

TEST(General, SlidesAlongOneAxisAndTurnsAboutAnother) {
    constexpr JointAxis driven{.motor = Motor{1, 1000}};
    World world =
        hung(space, weight(1, {}), GeneralJoint{locked, driven, locked, driven, locked, locked});
    step(world, 10);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, up, 1e-4));
    EXPECT_TRUE(near(state(world, 1).angular_velocity, east, 1e-4));
}

TEST(Joints, KeepMomentumAndAngularMomentum) {
    constexpr Spring spring{.frequency = 2, .damping_ratio = 0.2F};
    constexpr VectorMotor motor{{1, 0, 1}, 0.5F};
    const std::vector<JointKind> kinds{
        BallJoint{},
        BallJoint{0.5F, Limit{-0.2F, 0.2F}, spring, {}, motor},
        HingeJoint{.motor = Motor{2, 1}},
        SliderJoint{.spring = spring},
        DistanceJoint{.length = 0.2F, .spring = spring},
        WeldJoint{},
        WheelJoint{.suspension = JointAxis{.spring = spring}},
        MotorJoint{motor, motor, spring, spring},
        GeneralJoint{.linear_y = locked, .angular_x = JointAxis{.limit = Limit{-0.2F, 0.2F}}}};
    const auto momenta = [](const World& world) {
        std::pair<Vector, Vector> sums;
        for (const BodyId id : {1U, 2U}) {
            const BodyState body = state(world, id);
            const double mass = world.mass_properties(id)->mass;
            sums.first = sums.first + mass * body.linear_velocity;
            sums.second = sums.second + mass * (cross(body.position, body.linear_velocity) +
                                                weight_gyration * body.angular_velocity);
        }
        return sums;
    };
    for (const JointKind& kind : kinds) {
        World world = rig(space,
                          {moving(weight(1, {-0.2, 0, 0}, 3), {0, -0.2F, 0.1F}, {1, 2, 0}),
                           moving(weight(2, {0.2, 0.1, 0}), {0.3F, 0.6F, 0}, {0, -1, 3})},
                          {joint(1, 2, kind)});
        const auto before = momenta(world);
        step(world, 120);
        EXPECT_TRUE(near(momenta(world).first, before.first, 1e-4)) << kind.index();
        EXPECT_TRUE(near(momenta(world).second, before.second, 0.01 * length(before.second)))
            << kind.index();
    }
}

TEST(Joints, HonourMotionLocks) {
    BodyDef bob = weight(1, {1, 0, 0.5});
    bob.locks = {.linear_z = true, .angular_x = true, .angular_y = true};
    for (const JointKind& kind : std::vector<JointKind>{BallJoint{}, HingeJoint{}}) {
        // A frame that is turned about Z, but not exactly.
        const Pose anchor{.rotation = {1e-7F, 0, 0.6F, 0.8F}};
        World flat = hung(earth, bob, kind, anchor);
        World hinged = hung(earth, weight(1, {1, 0, 0}), HingeJoint{});
        step(flat, 60);
        step(hinged, 60);
        EXPECT_EQ(state(flat, 1).position.z, 0.5);
        EXPECT_TRUE(near(state(flat, 1).position - 0.5 * south, state(hinged, 1).position, 5e-3));
    }
}

TEST(Joints, FollowAKinematicBodyWithoutSlowingIt) {
    const BodyDef crank = typed(BodyType::kinematic, moving(link(2, {}), {1, 0, 0}, {0, 0, 2}));
    World world = rig(earth, {weight(1, {1, 0, 0}, 100), crank}, {joint(2, 1, WeldJoint{})});
    step(world, 60);
    EXPECT_TRUE(near(state(world, 2).linear_velocity, east, 0));
    EXPECT_TRUE(near(state(world, 1).position, {1 + std::cos(2), std::sin(2), 0}, 2e-3));
}

}  // namespace
}  // namespace isostep::test
