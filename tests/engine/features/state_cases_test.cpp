// Faults that users of other engines have met with snapshots and rollback, each on a scene with
// every shape and joint.
#include <array>

#include "engine/world/awkward_tasks.hpp"
#include "isostep/testing.hpp"
#include "observed.hpp"
#include "targets/playground.hpp"

namespace isostep::test {
namespace {

using namespace playground_ids;

World playground_at(Tick tick) {
    World world = must(World::create(playground()));
    step(world, tick);
    return world;
}

/// The playground, and far from it a floor with `bodies` on it.
Scene playground_with(std::vector<BodyDef> bodies) {
    Scene scene = playground();
    bodies.push_back(ground({.friction = 0.1F}));
    for (BodyDef& body : bodies) {
        body.position.z += 150;
        scene.bodies.push_back(body);
    }
    return scene;
}

TEST(EveryFeature, OneRunOnEveryWorkerCountAndInstructionSet) {
    expect_one_run_on_every_execution(playground(), 150);
}

TEST(EveryFeature, OneRunOnTaskSystemsThatRunInlineInReverseLateOrOnFreshThreads) {
    // Enough bodies on the terrain, in the sensor and in flight for those phases to fork.
    Scene scene = playground();
    const std::vector<ShapeDef> shapes = solid_shapes();
    for (std::uint32_t i = 0; i < 300; ++i) {
        const std::uint32_t row = i / 10 % 10;
        const std::uint32_t layer = i / 100;
        scene.bodies.push_back({.position = {1.3 * (i % 10) - 6, 2.2 + 1.3 * layer, 1.3 * row - 6},
                                .linear_velocity = {0, -20, 0},
                                .shapes = {shapes[i % shapes.size()]},
                                .bullet = i % 9 == 0});
    }
    const std::vector<Hash> expected = record(scene, 20);
    for (const AwkwardTasks::Order order : AwkwardTasks::orders) {
        AwkwardTasks tasks(order);
        EXPECT_TRUE(same_run(record(scene, 20, {&tasks}), expected)) << static_cast<int>(order);
        EXPECT_GT(tasks.widest_fork(), 1U);
    }
}

TEST(EveryFeature, ShufflingDerivedStateBeforeEveryTickChangesNothing) {
    World straight = playground_at(0);
    World shuffled = playground_at(0);
    while (straight.tick() < 240) {
        testing::shuffle_derived_state(shuffled, straight.tick());
        straight.step();
        shuffled.step();
        ASSERT_TRUE(observe(shuffled) == observe(straight)) << "tick " << straight.tick();
    }
}

TEST(EveryFeature, S1AWorldReloadedOnEveryTickMatchesAnUnbrokenRun) {
    std::vector<BodyDef> bodies{
        typed(BodyType::kinematic, moving(cube(200, {-4, 0.6, 0}), {2, 0, 0}))};
    for (BodyId i = 0; i < 27; ++i) {
        const BodyId row = i / 3 % 3;
        const BodyId layer = i / 9;
        bodies.push_back(cube(201 + i, {i % 3 - 1.0, layer + 0.5, row - 1.0}));
    }
    World straight = must(World::create(playground_with(bodies)));
    World reloaded = must(World::create(playground_with(bodies)));
    while (straight.tick() < 360) {
        ASSERT_TRUE(reloaded.load(reloaded.snapshot()).ok()) << "tick " << straight.tick();
        straight.step();
        reloaded.step();
        ASSERT_TRUE(observe(reloaded) == observe(straight)) << "tick " << straight.tick();
    }
    EXPECT_GT(state(straight, 204).position.x, 1);
}

TEST(EveryFeature, S2GoingBackSevenTicksOnEveryTickGivesTheSameEventsAndHits) {
    World straight = playground_at(0);
    World world = playground_at(0);
    std::vector<std::string> seen{""};
    std::array<Save, 8> saves;
    world.save(saves[0]);
    for (Tick now = 1; now <= 120; ++now) {
        straight.step();
        seen.push_back(observe(straight));
        world.restore(saves[(now - std::min<Tick>(now, 8)) % saves.size()]);
        while (world.tick() < now) {
            world.step();
            world.save(saves[world.tick() % saves.size()]);
            ASSERT_TRUE(observe(world) == seen[world.tick()]) << world.tick() << " from " << now;
        }
    }
}

TEST(EveryFeature, S3ARestoreUndoesSleepingAndMovingAway) {
    World world = must(World::create(
        playground_with({cube(201, {0, 0.5, 0}), moving(cube(202, {-7, 0.5, 0.2}), {7, 0, 0})})));
    step(world, 45);
    ASSERT_FALSE(state(world, 201).awake);
    Save early;
    world.save(early);
    const std::vector<Hash> expected = record(world, 240);
    ASSERT_GT(state(world, 201).position.x, 0.2);
    for (BodyId round = 0; round < 4; ++round) {
        ASSERT_FALSE(state(world, 201).awake || state(world, 202).awake);
        command(world, {TeleportBody{201 + round % 2, Position{90, 0.5, 90}},
                        TeleportBody{first_link + round, Position{9, 9, 9}}});
        step(world, Tick{20} * round);
        world.restore(early);
        EXPECT_TRUE(same_run(record(world, 240), expected)) << "round " << round;
    }
}

TEST(EveryFeature, S4WorldsWithDifferentPastsAgreeAfterLoadingOneSnapshot) {
    World source = playground_at(50);
    const std::string snapshot = source.snapshot();
    const std::vector<Hash> expected = record(source, 120);
    std::array<World, 4> worlds{World(), playground_at(10), playground_at(300),
                                make_world(earth, stack(5))};
    command(worlds[1], {DestroyBody{gantry}, DestroyBody{terrain}});
    for (World& world : worlds) {
        step(world, 3);
        ASSERT_TRUE(world.load(snapshot).ok());
        EXPECT_TRUE(same_run(record(world, 120), expected));
    }
}

TEST(EveryFeature, S5ARestoreUndoesSpawnsDeletionsAndChangesAndGivesTheSameIds) {
    const std::vector<Command> commands{
        BodyDef{.position = {0, 4, 0}, .shapes = {{Cone{0.3F, 0.5F, 5}}, {dumbbell()}}},
        JointDef{.body_a = first_loose, .body_b = first_loose + 1, .kind = DistanceJoint{}},
        DestroyBody{first_link + 1}, DestroyBody{2},
        ChangeShape{.body_id = terrain, .friction = 0.05F}};
    World plain = playground_at(50);
    const std::vector<Hash> without = record(plain, 90);
    World commanded = playground_at(50);
    const CreatedIds ids = command(commanded, commands);
    const std::vector<Hash> with = record(commanded, 90);

    World world = playground_at(50);
    Save save;
    world.save(save);
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(command(world, commands), ids);
        EXPECT_TRUE(same_run(record(world, 90), with));
        world.restore(save);
        EXPECT_TRUE(same_run(record(world, 90), without));
        world.restore(save);
    }
}

TEST(EveryFeature, S6TheOrderOfCreationChangesNothing) {
    Scene scene = playground();
    const std::vector<Hash> expected = record(scene, 300);
    std::reverse(scene.bodies.begin(), scene.bodies.end());
    std::reverse(scene.joints.begin(), scene.joints.end());
    EXPECT_TRUE(same_run(record(scene, 300), expected));
}

}  // namespace
}  // namespace isostep::test
