// Rules that are C functions, and replaying.
#include "c/own_world.hpp"
#include "isostep/recording_writer.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

IsostepRules named_rules() {
    auto rules = sized<IsostepRules>();
    rules.name = "c";
    return rules;
}

Scene ruled_scene() {
    Scene scene = ball_over_floor();
    scene.rules = "c";
    return scene;
}

TEST(CRules, TheyActWithinTheTickAndCanFinishIt) {
    IsostepRules rules = named_rules();
    rules.on_message = [](void*, IsostepWorld* world, uint32_t seat, const void* data,
                          size_t size) {
        must(isostep_world_emit_event(world, 3, seat, 0, data, size));
        return isostep_world_finish(world, data, size);
    };
    const OwnWorld world(ruled_scene(), &rules);
    must(isostep_world_send_message(world, 1, "won", 3));
    must(isostep_world_step(world, 50));

    auto info = sized<IsostepWorldInfo>();
    must(isostep_world_info(world, &info));
    EXPECT_EQ(std::tuple(info.tick, info.finished, info.seat_count), std::tuple(1U, 1U, 1U));
    EXPECT_EQ(world.bytes(isostep_world_result), "won");
    const IsostepEvent event = world.list(isostep_world_events).at(0);
    EXPECT_EQ(std::tuple(event.kind, event.game_kind, event.data.size), std::tuple(1000U, 3U, 3U));
}

TEST(CRules, AnEmptyWorldRunsThemAndASceneThatDoesNotNameThemIsRefused) {
    const IsostepRules rules = named_rules();
    auto info = sized<IsostepWorldInfo>();
    auto options = sized<IsostepWorldOptions>();
    options.rules = &rules;
    IsostepWorld* world = nullptr;
    must(isostep_world_create(&options, &world));
    must(isostep_world_info(world, &info));
    must(isostep_world_destroy(world));
    EXPECT_EQ(info.runs_rules, 1U);

    const std::string bytes = encode_scene(ball_over_floor());
    options.scene = {bytes.data(), bytes.size()};
    expect_failure(isostep_world_create(&options, &world), ISOSTEP_INVALID_ARGUMENT, "never run");
}

TEST(CRules, AFailureStopsTheWorldAndNamesTheFunction) {
    IsostepRules rules = named_rules();
    rules.after_step = [](void*, IsostepWorld*) -> IsostepStatus { return ISOSTEP_ABORTED; };
    const OwnWorld world(ruled_scene(), &rules);
    EXPECT_NE(isostep_world_step(world, 1), ISOSTEP_OK);
    EXPECT_THAT(isostep_last_error(), ::testing::HasSubstr("after_step returned 10"));
}

TEST(CRules, TheyCannotStepOrDestroyEitherWorldAndTheirsEndsWithTheCall) {
    struct Handles {
        IsostepWorld* outer;
        IsostepWorld* inner;
    } handles{};
    IsostepRules rules = named_rules();
    rules.user = &handles;
    rules.before_step = [](void* user, IsostepWorld* world) -> IsostepStatus {
        auto& kept = *static_cast<Handles*>(user);
        kept.inner = world;
        expect_failure(isostep_world_step(world, 1), ISOSTEP_FAILED_PRECONDITION, "your own");
        expect_failure(isostep_world_destroy(kept.outer), ISOSTEP_FAILED_PRECONDITION, "in use");
        return ISOSTEP_OK;
    };
    const OwnWorld world(ruled_scene(), &rules);
    handles.outer = world;
    must(isostep_world_step(world, 1));
    std::uint64_t bits = 0;
    expect_failure(isostep_world_random(handles.inner, &bits), ISOSTEP_INVALID_ARGUMENT,
                   "destroyed");
}

TEST(CReplay, ItAgreesWithATrueRecordingAndFindsAFalseHash) {
    const ScratchFolder folder;
    for (const Hash error : {0U, 1U}) {
        const std::string file = (folder.path() / "ä.db").string();
        World world = *World::create(ball_over_floor());
        RecordingWriter writer = *RecordingWriter::create(file, {});
        writer.start(1, world);
        world.step();
        writer.add({.tick = 1}, world.hash() ^ error, world, AssetStore());
        ASSERT_TRUE(writer.finish().ok());

        auto replay = sized<IsostepReplay>();
        must(isostep_replay(file.c_str(), nullptr, &replay));
        EXPECT_EQ(replay.verdict, error == 0 ? ISOSTEP_REPLAY_AGREES : ISOSTEP_REPLAY_DIFFERS);
        EXPECT_EQ(replay.hash, world.hash());
    }
}

}  // namespace
}  // namespace isostep
