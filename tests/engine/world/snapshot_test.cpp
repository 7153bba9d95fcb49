// Portable snapshots: a loaded world runs on exactly, and damaged bytes are refused.
#include "fixtures.hpp"
#include "isostep/bench/mixed_pile.hpp"

namespace isostep::test {
namespace {

/// A kinematic block reaches a stack of 3 x 3 x 3 cubes after the stack has fallen asleep.
Scene bulldozer_scene() {
    Scene scene{.settings = earth, .bodies = {ground()}};
    for (BodyId i = 0; i < 27; ++i) {
        const auto digit = [&](BodyId place) { return static_cast<double>(i / place % 3); };
        scene.bodies.push_back(cube(i + 1, {digit(1), digit(3) + 0.5, digit(9)}));
    }
    scene.bodies.push_back(typed(BodyType::kinematic, moving(cube(50, {-5, 0.6, 0.7}), {2, 0, 0})));
    return scene;
}

/// A small world with something in every section of the state.
World varied_world() {
    Scene scene = bench::mixed_pile(4, 1);
    scene.bodies.push_back(typed(BodyType::kinematic, ball(20, {0, 30, 0})));
    scene.seats = {{1, 1, Controller{ForceController{10, 1}}}};
    World world = must(World::create(scene));
    step(world, 40);
    must(world.advance({.tick = 41, .joins = {1}, .inputs = {{1, {.move_x = 9, .data = "x"}}}}));
    command(world, {SetKinematicTarget{20, Position{1, 30, 0}}, ApplyForce{2, {0, 900, 0}}});
    return world;
}

TEST(Snapshots, AWorldReloadedOnEveryTickMatchesAnUnbrokenRun) {
    const std::vector<Hash> expected = record(bulldozer_scene(), 360);
    World world = must(World::create(bulldozer_scene()));
    for (Tick tick = 1; tick <= 360; ++tick) {
        world = must(World::from_snapshot(world.snapshot()));
        ASSERT_EQ(world.hash(), expected[tick - 1]) << "loaded on tick " << tick - 1;
        world.step();
        ASSERT_EQ(world.hash(), expected[tick]) << "on tick " << tick;
    }
    EXPECT_GT(state(world, 10).position.x, 1) << "the block never reached the stack";
}

TEST(Snapshots, WorldsWithDifferentPastsAgreeAfterLoadingOne) {
    World source = must(World::create(bench::mixed_pile(40, 1)));
    step(source, 60);
    const std::string snapshot = source.snapshot();
    const std::vector<Hash> expected = record(source, 90);

    World fresh;
    World larger = must(World::create(bench::mixed_pile(90, 2)));
    step(larger, 50);
    World asleep = make_world({.tick_rate = 30, .substeps = 8}, stack(3));
    step_until_asleep(asleep);
    World varied = varied_world();
    for (World* world : {&fresh, &larger, &asleep, &varied, &source}) {
        ASSERT_TRUE(world->load(snapshot).ok());
        EXPECT_TRUE(world->snapshot() == snapshot);
        EXPECT_TRUE(same_run(record(*world, 90), expected));
    }
}

TEST(Snapshots, TheyCarryPendingCommandsSeatsAndIdCounters) {
    World world = varied_world();
    command(world, {ball(700, {0, 90, 0}), DestroyBody{700}});
    World copy = must(World::from_snapshot(world.snapshot()));
    EXPECT_TRUE(copy.seats().at(0).occupied);
    EXPECT_EQ(command(copy, {BodyDef{}, SeatDef{}}), command(world, {BodyDef{}, SeatDef{}}));
    EXPECT_TRUE(same_run(record(copy, 30), record(world, 30)));
}

TEST(Snapshots, EveryTruncationIsRefusedAndChangesNothing) {
    const std::string snapshot = varied_world().snapshot();
    World world = make_world(earth, stack(1));
    const Hash before = world.hash();
    for (std::size_t size = 0; size < snapshot.size(); ++size) {
        ASSERT_FALSE(world.load(std::string_view(snapshot).substr(0, size)).ok())
            << size << " bytes";
        ASSERT_EQ(world.hash(), before);
    }
}

TEST(Snapshots, EveryFlippedBitIsRefusedAndChangesNothing) {
    const std::string snapshot = varied_world().snapshot();
    World world = make_world(earth, stack(1));
    const Hash before = world.hash();
    for (std::size_t bit = 0; bit < 8 * snapshot.size(); ++bit) {
        std::string altered = snapshot;
        altered[bit / 8] = static_cast<char>(altered[bit / 8] ^ (1 << (bit % 8)));
        ASSERT_FALSE(world.load(altered).ok()) << "bit " << bit << " of " << 8 * snapshot.size();
    }
    EXPECT_EQ(world.hash(), before);
}

TEST(Snapshots, OtherBytesAreRefusedWithAReason) {
    for (const std::string& bytes :
         {std::string("not a snapshot"), std::string(100, '\0'), encode_scene(bulldozer_scene())}) {
        EXPECT_FALSE(World::from_snapshot(bytes).status().message.empty());
    }
}

}  // namespace
}  // namespace isostep::test
