// Joints give the same hashes, however the step is run and whatever came before.
#include "isostep/testing.hpp"
#include "rigs.hpp"

namespace isostep::test {
namespace {

constexpr Tick ticks = 12;

class Workshop {
public:
    /// Short chains that fall on the ground, a hub whose joints overflow the colours, a net large
    /// enough for all workers to share, and bodies with no joint. All have every kind.
    Workshop() {
        scene_.bodies.push_back(ground());
        for (int i = 0; i < 30; ++i) {
            add_chain(2.0 * i);
        }
        add_hub();
        add_net();
        const JointId some = scene_.joints[3].id;
        scene_.script = {{4, {ChangeJoint{some, HingeJoint{.motor = Motor{3, 100}}}}},
                         {6, {DestroyJoint{some}, DestroyBody{scene_.bodies.back().id}}},
                         {8, {ChangeBody{.id = first_id + 7, .type = BodyType::kinematic}}}};
    }

    [[nodiscard]] const Scene& scene() const { return scene_; }

private:
    static constexpr BodyId first_id = 2000;

    BodyId add(BodyDef body) {
        body.id = next_body_++;
        const auto wobble = [&](BodyId period) {
            return static_cast<float>(body.id % period) / static_cast<float>(period) - 0.5F;
        };
        scene_.bodies.push_back(
            moving(body, {wobble(3), -2, wobble(5)}, {wobble(7), 0, wobble(4)}));
        return body.id;
    }

    void join(BodyId a, BodyId b, Position at) {
        const auto count = static_cast<std::uint32_t>(scene_.joints.size());
        JointDef def = joint(a, b, kinds_[count % kinds_.size()], {at});
        // Not in the order of their making.
        def.id = 1 + count * 1237 % 10'007;
        def.break_force = count % 29 == 28 ? 30 : 0;
        scene_.joints.push_back(def);
    }

    void add_chain(double z) {
        add(ball(0, {-3, 0.6, z}));
        BodyId last = add(cube(0, {0, 0.6, z}));
        for (int i = 1; i < 4; ++i) {
            const BodyId next = add(cube(0, {1.1 * i, 0.6, z}));
            join(last, next, {1.1 * i - 0.55, 0.6, z});
            last = next;
        }
    }

    void add_hub() {
        const BodyId hub = add(weight(0, {-20, 5, 0}, 100));
        for (int i = 0; i < 80; ++i) {
            join(hub, add(link(0, {-19.5, 5, 0.01 * i})), {-19.8, 5, 0.01 * i});
        }
    }

    void add_net() {
        constexpr BodyId side = 30;
        for (BodyId row = 0; row < side; ++row) {
            for (BodyId column = 0; column < side; ++column) {
                const Position at{20 + 0.5 * column, 20 - 0.5 * row, 0};
                const BodyId id = add(link(0, at));
                join(row == 0 ? ground_id : id - side, id, {at.x, at.y + 0.25, 0});
                if (column > 0) {
                    join(id, id - 1, {at.x - 0.25, at.y, 0});
                }
            }
        }
    }

    std::vector<JointKind> kinds_ = every_kind();
    Scene scene_{.settings = earth};
    BodyId next_body_ = first_id;
};

TEST(JointDeterminism, EveryWorkerCountAndWidthGivesOneRun) {
    expect_one_run_on_every_execution(Workshop().scene(), ticks);
}

TEST(JointDeterminism, NoSnapshotRollbackOrShuffleChangesTheRun) {
    const Scene scene = Workshop().scene();
    const Script script(scene);
    const std::vector<Hash> expected = record(scene, ticks);
    World world = must(World::create(scene));
    Save save;
    for (Tick tick = 0; tick < ticks; ++tick) {
        if (tick % 3 == 0) {
            testing::shuffle_derived_state(world, tick);
        } else if (tick % 3 == 1) {
            world = must(World::from_snapshot(world.snapshot()));
        } else {
            world.save(save);
            record(world, 3, script);
            world.restore(save);
        }
        ASSERT_EQ(record(world, 1, script).back(), expected[tick + 1]) << tick;
    }
}

TEST(JointDeterminism, AJointChangesNoBitOfABodyThatItDoesNotReach) {
    const Scene alone{.settings = earth, .bodies = stack(3)};
    Scene beside = alone;
    beside.bodies.push_back(weight(9, {5, 5, 0}));
    beside.joints.push_back(joint(ground_id, 9, BallJoint{}, {{4, 5, 0}}));
    World one = must(World::create(alone));
    World other = must(World::create(beside));
    step(one, 20);
    step(other, 20);
    EXPECT_EQ(one.hash(Section::bodies, {1, 3}), other.hash(Section::bodies, {1, 3}));
}

}  // namespace
}  // namespace isostep::test
