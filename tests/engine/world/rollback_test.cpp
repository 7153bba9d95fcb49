// Saves in memory: a restored world runs on exactly, whatever happened in between.
#include <array>
#include <latch>
#include <thread>

#include "fixtures.hpp"
#include "isostep/bench/mixed_pile.hpp"

namespace isostep::test {
namespace {

TEST(Rollback, ACubeWakesASleepingOneAlikeAfterEachRestore) {
    const Scene scene{.settings = earth,
                      .bodies = {ground({.friction = 0.1F}), cube(1, {0, 0.5, 0}),
                                 moving(cube(2, {-7, 0.5, 0.2}), {7, 0, 0})}};
    World world = must(World::create(scene));
    step(world, 45);
    ASSERT_FALSE(state(world, 1).awake);
    Save early;
    world.save(early);
    const std::vector<Hash> expected = record(world, 240);
    ASSERT_GT(state(world, 1).position.x, 0.2);

    for (BodyId round = 0; round < 4; ++round) {
        ASSERT_EQ(world.awake_body_count(), 0U);
        command(world, {TeleportBody{1 + round % 2, Position{90, 0.5, 90}}});
        step(world, Tick{20} * round);
        world.restore(early);
        EXPECT_TRUE(same_run(record(world, 240), expected)) << "round " << round;
    }
}

TEST(Rollback, ItUndoesSpawnsDeletionsAndChangesAndGivesTheSameIdsAgain) {
    const Scene scene = bench::mixed_pile(20, 4);
    BodyDef rock = bench::mixed_pile(4, 9).bodies[3];
    rock.id = 0;
    rock.name = "rock";
    rock.position = {0, 5, 0};
    const std::vector<Command> commands{rock, DestroyBody{4}, SeatDef{.body_id = 1},
                                        ChangeShape{.body_id = 21, .friction = 0.05F}};
    const auto at_tick_50 = [&] {
        World world = must(World::create(scene));
        step(world, 50);
        return world;
    };
    World plain = at_tick_50();
    const std::vector<Hash> without = record(plain, 90);
    World commanded = at_tick_50();
    const CreatedIds ids = command(commanded, commands);
    const std::vector<Hash> with = record(commanded, 90);

    World world = at_tick_50();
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

/// A stack and a row of hinged balls that never sleep, so no contact or joint comes or goes. A
/// restore then keeps the solver's plan.
Scene steady_scene(std::uint32_t cubes) {
    Scene scene{.settings = earth, .bodies = stack(cubes)};
    scene.settings.can_sleep = false;
    for (BodyId id = 11; id <= 13; ++id) {
        scene.bodies.push_back(ball(id, {2.0 * id, 9, 0}));
        scene.joints.push_back({.id = id,
                                .body_a = id == 11 ? ground_id : id - 1,
                                .body_b = id,
                                .kind = HingeJoint{},
                                .anchor = Pose{{2.0 * id - 1, 9, 0}}});
    }
    return scene;
}

TEST(Rollback, ItUndoesAChangeThatAltersOnlyHowASteadyWorldIsSolved) {
    World world = must(World::create(steady_scene(4)));
    step(world, 20);
    Save save;
    world.save(save);
    const std::vector<Hash> expected = record(world, 10);
    const std::vector<Command> changes{
        ChangeJoint{.id = 12, .kind = HingeJoint{.motor = Motor{1, 1e5F}}},
        ChangeJoint{.id = 12, .kind = BallJoint{}},
        ChangeBody{.id = 12, .type = BodyType::kinematic},
        ChangeBody{.id = 2, .type = BodyType::kinematic},
        ChangeBody{.id = 2, .locks = MotionLocks{.angular_x = true}},
        ChangeShape{.body_id = 3, .restitution = 0.5F}};
    for (std::size_t i = 0; i < changes.size(); ++i) {
        world.restore(save);
        command(world, {changes[i]});
        step(world, 3);
        world.restore(save);
        EXPECT_TRUE(same_run(record(world, 10), expected)) << "change " << i;
    }
    ThreadPool pool(3);
    world.save(save);
    const std::vector<Hash> later = record(world, 10);
    ASSERT_TRUE(world.set_execution({.tasks = &pool, .simd = Simd::scalar}).ok());
    world.restore(save);
    EXPECT_TRUE(same_run(record(world, 10), later));
}

TEST(Rollback, ASteadyWorldTakesOnTheSaveOfAnotherWithAsManyChangesBehindIt) {
    Scene other = steady_scene(4);
    other.joints.back().body_a = 11;
    World source = must(World::create(steady_scene(4)));
    World world = must(World::create(other));
    step(source, 5);
    step(world, 5);
    Save save;
    source.save(save);
    world.restore(save);
    EXPECT_TRUE(same_run(record(world, 10), record(source, 10)));
}

TEST(Rollback, ManySavesCanBeHeldAndRestoredInAnyOrder) {
    World world = must(World::create(bench::mixed_pile(20, 5)));
    std::array<Save, 7> saves;
    std::vector<std::vector<Hash>> stretches;
    for (Save& save : saves) {
        world.save(save);
        stretches.push_back(record(world, 25));
    }
    for (const std::size_t i : {3U, 0U, 6U, 2U, 5U, 5U, 1U, 4U}) {
        world.restore(saves[i]);
        EXPECT_EQ(world.tick(), 25 * i);
        EXPECT_EQ(saves[i].tick(), 25 * i);
        EXPECT_TRUE(same_run(record(world, 25), stretches[i])) << "save " << i;
    }
}

TEST(Rollback, ASaveOutlivesItsWorldAndFitsAnyOther) {
    Save save;
    std::vector<Hash> expected;
    {
        World source = must(World::create(bench::mixed_pile(20, 6)));
        step(source, 40);
        source.save(save);
        expected = record(source, 40);
    }
    // The same layout and history of saves, with other contents.
    World other = must(World::create(bench::mixed_pile(20, 7)));
    step(other, 40);
    Save own;
    other.save(own);
    other.restore(save);
    EXPECT_TRUE(same_run(record(other, 40), expected));
}

TEST(Rollback, AnEmptySaveHoldsANewWorld) {
    const Save save;
    EXPECT_TRUE(save.empty());
    EXPECT_TRUE(save.snapshot() == World().snapshot());
    World world = make_world(earth, stack(2));
    step(world, 5);
    world.restore(save);
    EXPECT_EQ(world.hash(), World().hash());
}

TEST(Rollback, OtherThreadsReadASaveWhileItsWorldRunsOn) {
    World world = must(World::create(bench::mixed_pile(60, 8)));
    step(world, 40);
    Save save;
    world.save(save);
    const std::string snapshot = world.snapshot();
    World reference = must(World::from_snapshot(snapshot));
    const std::vector<Hash> expected = record(reference, 10);

    std::latch start(3);
    const auto read = [&] {
        start.arrive_and_wait();
        for (int round = 0; round < 5; ++round) {
            EXPECT_TRUE(save.snapshot() == snapshot);
            World fork;
            fork.restore(save);
            EXPECT_TRUE(same_run(record(fork, 10), expected));
        }
    };
    const std::jthread first(read);
    const std::jthread second(read);
    start.arrive_and_wait();
    Save later;
    for (BodyId id = 1; id <= 40; ++id) {
        command(world, {DestroyBody{id}, ChangeShape{.body_id = 61, .friction = 0.1F}});
        world.step();
        world.save(later);
    }
}

TEST(Sharing, ThreadsMayQueryOneWorldAtOnce) {
    ThreadPool pool(2);
    World world = must(World::create(bench::mixed_pile(300, 8), {&pool}));
    step(world, 30);
    using Answers = std::tuple<Hash, std::string, std::string, BodyId>;
    std::array<Answers, 3> answers;
    {
        std::vector<std::jthread> readers;
        readers.reserve(answers.size());
        for (Answers& each : answers) {
            readers.emplace_back([&] {
                each = {world.hash(), world.snapshot(), contact_bits(world),
                        must(world.cast_ray({{0, 50, 0}, {0, -60, 0}})).value().body_id};
            });
        }
    }
    EXPECT_TRUE(answers[0] == answers[1] && answers[1] == answers[2]);
}

}  // namespace
}  // namespace isostep::test
