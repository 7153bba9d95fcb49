// Joints under abuse. Loading a snapshot checks every stored number, so one that loads has no NaN.
#include <random>

#include "rigs.hpp"

namespace isostep::test {
namespace {

void expect_sound_run(World& world, Tick ticks) {
    for (Tick tick = 0; tick < ticks; ++tick) {
        world.step();
        const Status status = World::from_snapshot(world.snapshot()).status();
        ASSERT_TRUE(status.ok()) << status.to_string();
    }
}

TEST(JointStress, NoAbuseOfAnyKindLeavesAnUnsoundState) {
    constexpr MotionLocks all_locks{true, true, true, true, true, true};
    const std::vector<std::vector<Command>> abuses{
        {ApplyImpulse{2, {1e15F, -1e15F, 1e15F}, Position{1e9, 0, 0}}},
        {TeleportBody{2, Position{1e9, -1e9, 1e9}}},
        {TeleportBody{.id = 2, .rotation = Quat{1, 0, 0, 0}}},
        {TeleportBody{.id = 2, .rotation = Quat{0, 0, 1, 0}}},
        {TeleportBody{.id = 2, .rotation = turn(east, pi / 2)}},
        {ChangeBody{.id = 1, .mass = 1e-6F}, ChangeBody{.id = 2, .mass = 1e12F}},
        {ChangeBody{.id = 1, .locks = all_locks}, TeleportBody{1, Position{1, 1, 1}}},
        {ChangeBody{.id = 2, .type = BodyType::kinematic},
         SetVelocity{2, Vec3{1e6F, 0, 0}, Vec3{0, 1e6F, 0}}},
        {ChangeBody{.id = 2, .inertia = Inertia{1e-15F, 1e-15F, 1e-15F}},
         ChangeJoint{.id = 2, .frame_b = JointFrame{{1e5F, 1e5F, 1e5F}}}}};
    for (const JointKind& kind : every_kind()) {
        for (std::size_t index = 0; index < abuses.size(); ++index) {
            SCOPED_TRACE(::testing::Message() << "kind " << kind.index() << ", abuse " << index);
            World world = must(World::create(chain(earth, 3, kind)));
            command(world, abuses[index]);
            expect_sound_run(world, 6);
        }
    }
}

TEST(JointStress, ABodyTakenFarAwayOrHalfATurnRoundComesBack) {
    const std::vector<TeleportBody> moves{{1, Position{30, 40, -20}},
                                          {.id = 1, .rotation = Quat{1, 0, 0, 0}},
                                          {.id = 1, .rotation = Quat{0, 1, 0, 0}},
                                          {.id = 1, .rotation = Quat{0, 0, 1, 0}}};
    for (const TeleportBody& move : moves) {
        for (const JointKind& kind :
             std::vector<JointKind>{WeldJoint{}, HingeJoint{.limit = Limit{-0.01F, 0.01F}},
                                    SliderJoint{.limit = Limit{-0.001F, 0.001F}}}) {
            World world = must(World::create(chain(space, 1, kind)));
            command(world, {move});
            step(world, 120);
            EXPECT_TRUE(near(state(world, 1).position, 0.25 * east, 5e-3)) << kind.index();
            EXPECT_LT(swing_of(joint_state(world)), 5e-3) << kind.index();
        }
    }
}

TEST(JointStress, ARodOfNoLengthIsABallJoint) {
    World rod = hung(earth, weight(1, {1, 0, 0}), DistanceJoint{});
    World ball = hung(earth, weight(1, {1, 0, 0}), BallJoint{});
    step(rod, 60);
    step(ball, 60);
    EXPECT_TRUE(near(state(rod, 1).position, state(ball, 1).position, 1e-6));
}

TEST(JointStress, ATinyWeightOnALongArmIsHeld) {
    BodyDef bead = weight(1, {1.2, 0, 1.6});
    bead.shapes[0].geometry = Sphere{0.01F};
    World world = hung(earth, bead, WeldJoint{});
    step(world, 120);
    EXPECT_TRUE(near(state(world, 1).position, bead.position, 5e-3));
}

TEST(JointStress, AChainWithAMassRatioOfTenThousandGainsNoEnergy) {
    for (const JointKind& kind : std::vector<JointKind>{BallJoint{}, HingeJoint{}, WeldJoint{}}) {
        Scene scene = chain(earth, 5, kind);
        scene.bodies[4].mass = 10'000;
        World world = must(World::create(scene));
        // What the heavy link would gain by falling 10 cm.
        const double slack = 10'000 * gravity * 0.1;
        for (int tick = 0; tick < 300; ++tick) {
            world.step();
            ASSERT_LT(energy_of(world), slack) << kind.index() << ' ' << tick;
        }
        expect_sound_run(world, 1);
    }
}

TEST(JointStress, ALongChainNeverGainsEnergy) {
    const std::vector<JointKind> kinds{BallJoint{}, BallJoint{0.3F, Limit{-0.2F, 0.2F}},
                                       HingeJoint{}, HingeJoint{.limit = Limit{-0.2F, 0.2F}},
                                       WeldJoint{}};
    for (const JointKind& kind : kinds) {
        World world = must(World::create(chain(earth, 20, kind)));
        command(world, {SetVelocity{20, Vec3{0, 0, 1}}});
        for (int tick = 0; tick < 600; ++tick) {
            world.step();
            // A hundredth of what its fall can give it.
            ASSERT_LT(energy_of(world), 10) << kind.index() << ' ' << tick;
        }
    }
}

/// Five links of unequal mass, on frames that point anywhere, all flung.
Scene flung_chain(const JointKind& kind, std::uint32_t seed) {
    std::mt19937 random(seed);
    const auto draw = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    Scene scene = chain(space, 5, kind);
    for (std::size_t i = 0; i < 5; ++i) {
        BodyDef& body = scene.bodies[i];
        body.linear_velocity = {draw(), draw(), draw()};
        body.angular_velocity = {5 * draw(), 5 * draw(), 5 * draw()};
        body.mass = 1.7F + 1.3F * draw();
        if (seed % 2 == 0) {
            body.inertia = Inertia{0.01F, 0.01F, 0.01F};
        }
        scene.joints[i].anchor->rotation = {draw(), draw(), draw(), draw()};
    }
    return scene;
}

TEST(JointStress, AFlungChainOfAnyJointWithoutAMotorGainsNoEnergy) {
    constexpr Limit limit{-0.3F, 0.4F};
    constexpr JointAxis limited{limit};
    std::vector<JointKind> kinds{
        BallJoint{},
        BallJoint{2.8F, limit},
        HingeJoint{},
        SliderJoint{limit},
        WeldJoint{},
        WheelJoint{limited, limited},
        GeneralJoint{locked, locked, locked, {}, locked, locked},
        GeneralJoint{limited, limited, limited, limited, limited, limited}};
    for (const Spring& spring : {Spring{.frequency = 1, .damping_ratio = 0.2F},
                                 Spring{.frequency = 1000}, Spring{.stiffness = 1e7F}}) {
        const JointAxis sprung{.spring = spring};
        kinds.insert(kinds.end(), {BallJoint{.spring = spring}, HingeJoint{.spring = spring},
                                   SliderJoint{.spring = spring}, DistanceJoint{.spring = spring},
                                   WeldJoint{spring, spring}, WheelJoint{sprung, sprung}});
    }
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        for (std::uint32_t seed = 0; seed < 2; ++seed) {
            World world = must(World::create(flung_chain(kinds[index], seed)));
            const double start = energy_of(world);
            for (int i = 0; i < 30; ++i) {
                step(world, 10);
                ASSERT_LT(energy_of(world), start) << "kind " << index << ", seed " << seed;
            }
        }
    }
}

TEST(JointStress, AHubBearsHundredsOfJoints) {
    std::vector<BodyDef> bodies{weight(1, {}, 1000)};
    std::vector<JointDef> joints{joint(post_id, 1, WeldJoint{})};
    for (BodyId id = 2; id <= 301; ++id) {
        const Position top{0.05 * std::cos(id * pi / 150), 0, 0.05 * std::sin(id * pi / 150)};
        bodies.push_back(weight(id, {top.x, -1, top.z}));
        joints.push_back(joint(1, id, BallJoint{}, {top}));
    }
    World world = rig(earth, bodies, joints);
    step(world, 30);
    EXPECT_TRUE(near(joint_state(world).force, 1300 * gravity * up, 5));
    for (BodyId id = 2; id <= 301; ++id) {
        ASSERT_TRUE(near(joint_state(world, id).force, gravity * up, 0.05)) << id;
    }
}

}  // namespace
}  // namespace isostep::test
