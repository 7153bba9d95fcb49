// Levels through the real program.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/process.hpp"
#include "client/hosted.hpp"
#include "isostep/scene_file.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

using ::testing::HasSubstr;

TEST(Import, ALevelAndTheSceneThatItWritesHaveOneHashHereAndOnAServer) {
    const ScratchFolder folder;
    const std::string level =
        folder.write("a.obj", "v 0 0 0\nv 300 0 0\nv 0 200 100\nf 1 2 3\nl 1 2\n");
    const std::string scene = (folder.path() / "a.json").string();
    const Outcome made =
        run_isostep({"import", level, "--units", "cm", "--up", "z", "-o", scene, "--json"});
    ASSERT_EQ(made.status, 0) << made.err;
    const auto report = nlohmann::json::parse(made.out);
    EXPECT_EQ(report.at("triangles"), 1);
    EXPECT_EQ(report.at("upper"), R"({"x": 3, "y": 1, "z": 0})"_json);
    EXPECT_THAT(report.at("notes").at(0).at("reason").get<std::string>(), HasSubstr("lines"));

    const ServerProcess server;
    const Outcome created = run_isostep(
        {"worlds", "create", "a", level, "--units", "cm", "--up", "z", "--server", server.address});
    EXPECT_THAT(created.err, HasSubstr("lines and curves are left out"));
    EXPECT_THAT(run_isostep({"run", scene, "--ticks", "0"}).out,
                HasSubstr(to_hex(Backend(server.address).world("a")->hash)));
    EXPECT_EQ(run_isostep({"check", level, "--ticks", "2"}).status, 0);
}

TEST(Import, ABrokenLevelOrOptionIsBadInputAndWritesNothing) {
    const ScratchFolder folder;
    const std::string scene = (folder.path() / "a.json").string();
    const Outcome outcome = run_isostep({"import", folder.write("a.glb", "glTF"), "-o", scene});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("a.glb: byte 4: the file ends"));
    for (const char* scale : {"0", "nan", "1,5"}) {
        EXPECT_EQ(run_isostep({"import", std::string(ISOSTEP_LEVELS) + "/yard.gltf", "--scale",
                               scale, "-o", scene})
                      .status,
                  2);
    }
    EXPECT_FALSE(std::filesystem::exists(scene));
}

TEST(Import, APredictingCharacterWalksThroughTheExamplesDoorWithNoDesync) {
    const Hosted hosted(SceneFile::read(ISOSTEP_LEVELS "/match.json")->scene(),
                        {.clock = Clock::real_time});
    Client client = *hosted.join({.prediction = PredictionOptions{}});
    ASSERT_TRUE(client.set_input({.move_x = 500, .move_z = -axis_max}).ok());
    while (client.session().world().body(1)->position.z > -4) {
        ASSERT_LT(await<event::Ticked>(client).tick, 3000U);
    }
    EXPECT_GT(client.session().world().joint(1)->angle * client.session().world().joint(1)->angle,
              1);
    EXPECT_EQ(hosted.backend.world("arena")->desync_count, 0U);
}

}  // namespace
}  // namespace isostep
