// The real program, as a script sees it: its output streams and its exit status.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/process.hpp"
#include "isostep/backend.hpp"
#include "isostep/scene_file.hpp"
#include "isostep/world.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* ball = ISOSTEP_SCENES "/ball.json";
constexpr const char* arena = ISOSTEP_SCENES "/arena.json";
constexpr const char* playground = ISOSTEP_SCENES "/playground.json";

Json json_of(Words arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = run_isostep(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    return Json::parse(outcome.out);
}

void expect_bad_input(const Words& arguments, const std::string& error) {
    const Outcome outcome = run_isostep(arguments);
    EXPECT_EQ(outcome.status, 2) << error;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(error));
}

TEST(Run, PrintsEveryFieldOfEveryBodyEvenIfZero) {
    const Json state = json_of({"run", ball, "--ticks", "0"});
    EXPECT_EQ(state["tick"], 0);
    EXPECT_THAT(state["hash"].get<std::string>(), MatchesRegex("[0-9a-f]{16}"));
    EXPECT_EQ(state["bodies"], Json::parse(R"([
        {"id": 1, "name": "ground", "type": "static", "awake": false, "enabled": true,
         "position": {"x": 0, "y": -0.5, "z": 0}, "rotation": {"x": 0, "y": 0, "z": 0, "w": 1},
         "linear_velocity": {"x": 0, "y": 0, "z": 0}, "angular_velocity": {"x": 0, "y": 0, "z": 0}},
        {"id": 2, "name": "ball", "type": "dynamic", "awake": true, "enabled": true,
         "position": {"x": 0, "y": 5, "z": 0}, "rotation": {"x": 0, "y": 0, "z": 0, "w": 1},
         "linear_velocity": {"x": 1, "y": 0, "z": 0}, "angular_velocity": {"x": 0, "y": 0, "z": -2}}
    ])"));
}

TEST(Run, TheBallFallsFreelyForHalfASecond) {
    const Json body = json_of({"run", ball, "--ticks", "30"})["bodies"][1];
    EXPECT_NEAR(body["linear_velocity"]["y"].get<double>(), -10 * 0.5, 1e-3);
    EXPECT_NEAR(body["position"]["y"].get<double>(), 5 - 10 * 0.5 * 0.5 / 2, 0.02);
    EXPECT_NEAR(body["position"]["x"].get<double>(), 0.5, 1e-4);
}

TEST(Run, TheScriptActsInTheFrameOfItsTick) {
    EXPECT_EQ(json_of({"run", ball, "--ticks", "119"})["bodies"].size(), 2U);
    EXPECT_EQ(json_of({"run", ball, "--ticks", "120"})["bodies"].size(), 1U);
}

TEST(Run, NumbersAndHashesAreTheEnginesToTheBit) {
    const Json state = json_of({"run", arena, "--ticks", "40", "--hashes"});
    World world = *World::create(SceneFile::read(arena)->scene());
    ASSERT_EQ(state["hashes"].size(), 41U);
    for (const Json& each : state["hashes"]) {
        if (each["tick"] != 0) {
            world.step();
        }
        EXPECT_EQ(each, Json({{"tick", world.tick()}, {"hash", to_hex(world.hash())}}));
    }
    for (const Json& printed : state["bodies"]) {
        const BodyState body = world.body(printed["id"]).value();
        EXPECT_EQ(printed["position"]["y"].get<double>(), body.position.y);
        EXPECT_EQ(printed["rotation"]["w"].get<float>(), body.rotation.w);
        EXPECT_EQ(printed["angular_velocity"]["x"].get<float>(), body.angular_velocity.x);
    }
}

TEST(Run, AwkwardNumbersAndNamesReadBackUnchanged) {
    const ScratchFolder folder;
    const std::string scene = folder.write("s.json", R"({"bodies": [{"name": "\"\\\u001b[2J\n箱",
        "linear_velocity": [-0, 7.0385306918512091e-26, 1e-45]}]})");
    const Json body = json_of({"run", scene, "--ticks", "0"})["bodies"][0];
    const Json& velocity = body["linear_velocity"];
    EXPECT_EQ(body["name"], "\"\\\x1b[2J\n箱");
    EXPECT_EQ(std::bit_cast<std::uint32_t>(velocity["x"].get<float>()), 1U << 31U);
    EXPECT_EQ(velocity["y"].get<float>(), 7.038531e-26F);
    EXPECT_EQ(velocity["z"].get<float>(), 1e-45F);
    EXPECT_THAT(run_isostep({"run", scene, "--ticks", "0"}).out, HasSubstr(R"(\x1b[2J\x0a箱)"));
}

TEST(Run, EveryWorkerCountAndSimdPathPrintsTheSame) {
    for (const char* scene : {ball, arena, playground}) {
        const std::string expected = run_isostep({"run", scene, "--ticks", "150", "--hashes"}).out;
        ASSERT_THAT(expected, AllOf(StartsWith("0 "), HasSubstr("\ntick 150  hash ")));
        for (const Simd simd : available_simd()) {
            for (const char* workers : {"1", "2", "4", "7"}) {
                const Outcome outcome =
                    run_isostep({"run", scene, "--ticks", "150", "--hashes", "--workers", workers,
                                 "--simd", std::string(simd_name(simd))});
                EXPECT_EQ(outcome.out, expected) << simd_name(simd) << ", " << workers;
            }
        }
    }
}

TEST(Run, PrintsEachJointWithWhatItBears) {
    EXPECT_EQ(json_of({"run", ball, "--ticks", "0"})["joints"], Json::array());
    const Json weld = json_of({"run", playground, "--ticks", "20"})["joints"][4];
    EXPECT_EQ(weld["id"], 5);
    EXPECT_EQ(weld["kind"], "weld");
    EXPECT_EQ(weld["body_b"], 16);
    // The weight of 10 kg.
    EXPECT_NEAR(weld["force"]["y"].get<double>(), 100, 1);
}

TEST(Run, EventsComeWithTheirTicksInEitherForm) {
    const Json events = json_of({"run", ball, "--ticks", "120", "--events"})["events"];
    // A fall of 4.5 m takes 57 ticks, and ends at 9.5 m/s.
    const auto hit = std::find_if(events.begin(), events.end(),
                                  [](const Json& event) { return event["kind"] == "hit"; });
    ASSERT_NE(hit, events.end());
    EXPECT_NEAR((*hit)["tick"].get<double>(), 57, 1);
    EXPECT_NEAR((*hit)["speed"].get<double>(), 9.5, 0.2);
    EXPECT_EQ((*hit)["body_b"], 2);
    EXPECT_EQ(events.back()["kind"], "contact_end");

    const std::string text = run_isostep({"run", ball, "--ticks", "120", "--events"}).out;
    EXPECT_THAT(text, HasSubstr((*hit)["tick"].dump() + " hit            body 1 shape 0  body 2"));
    EXPECT_FALSE(json_of({"run", ball, "--ticks", "120"}).contains("events"));
}

TEST(Run, AProfileHasPhasesThatAddUpAndTheLastTicksCounters) {
    const Json state = json_of({"run", playground, "--ticks", "30", "--profile"});
    double sum = 0;
    for (const auto& [phase, ms] : state["phases_ms"].items()) {
        sum += phase == "total" ? 0 : ms.get<double>();
    }
    EXPECT_GT(sum, 0);
    EXPECT_NEAR(sum, state["phases_ms"]["total"].get<double>(), 0.01);
    EXPECT_EQ(state["counters"]["bodies"], state["bodies"].size());
    EXPECT_THAT(run_isostep({"run", ball, "--ticks", "1", "--profile"}).out, HasSubstr("solver "));
}

TEST(Run, WarnsOfDroppedTrianglesAndGoesOn) {
    const ScratchFolder folder;
    std::ignore = folder.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nf 1 2 2\n");
    const std::string scene = folder.write(
        "s.json", R"({"bodies": [{"type": "static", "shapes": [{"mesh": {"file": "m.obj"}}]}]})");
    const Outcome outcome = run_isostep({"run", scene, "--ticks", "1", "--json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(Json::parse(outcome.out)["tick"], 1);
    EXPECT_THAT(outcome.err, AllOf(StartsWith("isostep: warning: "),
                                   HasSubstr("dropped 1 of the 2 triangles of m.obj")));
}

TEST(Run, ABadSceneIsExit2WithItsFileLineAndField) {
    const ScratchFolder folder;
    const auto expect_refused = [&](const std::string& json, const std::string& error) {
        const std::string scene = folder.write("s.json", json);
        expect_bad_input({"run", scene, "--ticks", "9", "--hashes"}, "isostep: " + scene + error);
    };
    expect_refused("{\n\"bodys\": []}", ":2: bodys: is an unknown key; did you mean \"bodies\"?");
    expect_refused("{\"settings\":\n{\"tick_rate\": 0}}", ":2: settings.tick_rate: ");
    expect_refused(R"({"bodies": [{"id": 4}], "script": [
                       {"tick": 7, "commands": [{"destroy_body":
                           {"id": 4}}]},
                       {"tick": 3, "commands": [{"destroy_body": {"id": 4}}]}]})",
                   ":3: script[0].commands[0].destroy_body.id: ");
    expect_bad_input({"run", folder.path() / "none.json", "--ticks", "1"}, "none.json: cannot be");
}

TEST(Program, BadUsageIsExit2AndNamesTheFlag) {
    expect_bad_input({}, "Usage:");
    expect_bad_input({"fly", "away"}, "\"fly\" was not expected (see isostep --help)");
    expect_bad_input({"demo", "--fast"}, "--fast");
    expect_bad_input({"run", ball}, "--ticks is required");
    expect_bad_input({"run", "--ticks", "1"}, "SCENE is required");
    for (const char* count : {"-1", "1.5", "ten", "0x10", "99999999999999999999"}) {
        expect_bad_input({"run", ball, "--ticks", count}, "--ticks: must be a whole number");
    }
    expect_bad_input({"run", ball, "--ticks", "1", "--workers", "0"}, "--workers: must be");
    expect_bad_input({"run", ball, "--ticks", "1", "--simd", "mmx"}, "--simd: must be one of auto");
    expect_bad_input({"bench", "pyramid"}, "large_pyramid");
    expect_bad_input({"bench", "--repeat", "0"}, "--repeat: must be");
    expect_bad_input({"serve", "--listen", "127.0.0.1:99999"}, "listen");
    expect_bad_input({"serve", "--log-level", "loud"}, "--log-level: must be one of debug");
    expect_bad_input({"serve", "--data", ""}, "--data: must name a folder");
    expect_bad_input({"serve", "--archive", ""}, "--archive: must name a folder");
}

TEST(Program, HelpAndVersionGoToStandardOutput) {
    const Outcome version = run_isostep({"--version"});
    EXPECT_EQ(version.status, 0);
    EXPECT_THAT(version.out, MatchesRegex("isostep [0-9.]+\nsimulation version [0-9]+\n"
                                          "([a-z ]+ format [0-9]+\n){3}"));
    const Outcome help = run_isostep({"run", "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("--hashes"));
}

TEST(Program, OutputThatCannotBeWrittenIsExit3) {
    const Outcome outcome =
        Process({"/bin/sh", "-c", R"("$0" run "$1" --ticks 1 >&-)", ISOSTEP_PROGRAM, ball})
            .finish();
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
}

TEST(Bench, PrintsAListWithTheTimeAndTheHash) {
    const Json list = json_of({"bench", "large_pyramid", "--workers", "2"});
    ASSERT_EQ(list.size(), 1U);
    EXPECT_EQ(list[0]["name"], "large_pyramid");
    EXPECT_EQ(list[0]["workers"], 2);
    EXPECT_GT(list[0]["phases_ms"]["solver"].get<double>(), 0);
    const double hash_ms = list[0]["hash_ms"].get<double>();
    EXPECT_GT(hash_ms, 0);
    EXPECT_LT(hash_ms, list[0]["total_ms"].get<double>());
    EXPECT_GT(list[0]["total_ms"].get<double>(), list[0]["phases_ms"]["total"].get<double>());
    EXPECT_EQ(list[0]["figures"]["mean_awake_bodies"], 5050);
    EXPECT_EQ(list[0]["counters"]["bodies"], 5051);
    EXPECT_THAT(list[0]["hash"].get<std::string>(), MatchesRegex("[0-9a-f]{16}"));
}

TEST(Serve, StopsCleanlyOnEitherSignal) {
    for (const int signal : {SIGINT, SIGTERM}) {
        ServerProcess server;
        server.process.signal(signal);
        const Outcome outcome = server.process.finish();
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out, MatchesRegex("listening on 127.0.0.1:[1-9][0-9]*\n"));
    }
}

TEST(Serve, GoesOnWhenItsLogIsNotReadAndWhenItIsClosed) {
    ServerProcess server;
    const Backend backend(server.address);
    // Each line of the log has the id, so these are twice what a pipe holds.
    const std::string id(120, 'w');
    for (int i = 0; i < 1000; ++i) {
        ASSERT_TRUE(backend.create_world(id + std::to_string(i), {}).ok()) << i;
    }
    server.process.close_err();
    EXPECT_TRUE(backend.create_world("last", {}).ok());
    server.process.signal(SIGTERM);
    EXPECT_EQ(server.process.finish().status, 0);
}

TEST(Serve, APortThatIsTakenIsExit3) {
    const ServerProcess first;
    const Outcome second = run_isostep({"serve", "--listen", first.address});
    EXPECT_EQ(second.status, 3);
    EXPECT_EQ(second.out, "");
    EXPECT_THAT(second.err, HasSubstr(first.address));
}

TEST(Demo, ShowsOneDesyncCaughtAndHealed) {
    const Outcome outcome = run_isostep({"demo"});
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(outcome.out,
                AllOf(::testing::ContainsRegex("\n 200 [0-9a-f ]+ DESYNC\n"),
                      ::testing::ContainsRegex("\n 360 [0-9a-f ]+ match\n"),
                      HasSubstr("Cause    outside_change"), HasSubstr("position.x  (1 ulp apart)"),
                      Not(HasSubstr("FAIL")), Not(HasSubstr("\x1b"))));
}

TEST(Examples, TheDroppedBallRestsOnTheFloor) {
    Process example({ISOSTEP_DROP_BALL});
    // Half the floor's thickness, and the ball's radius.
    EXPECT_NEAR(std::stod(example.await_line("asleep at y = ")), 0.5 + 0.5, 0.005);
    EXPECT_EQ(example.finish().status, 0);
}

}  // namespace
}  // namespace isostep
