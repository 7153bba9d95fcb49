// The commands that hunt a desync, and the causes that only another build can provoke.
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/process.hpp"
#include "isostep/backend.hpp"
#include "isostep/scene_file.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

constexpr const char* ball = ISOSTEP_SCENES "/ball.json";
constexpr const char* arena = ISOSTEP_SCENES "/arena.json";

json json_of(std::vector<std::string> arguments, int status = 0) {
    arguments.emplace_back("--json");
    const Outcome outcome = run_isostep(std::move(arguments));
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return json::parse(outcome.out);
}

void await_size(const std::string& path) {
    for (std::error_code absent; std::filesystem::file_size(path, absent) < 100'000 || absent;) {
    }
}

class Commands : public ::testing::Test {
protected:
    [[nodiscard]] std::string file(const char* name) const {
        return (folder_.path() / name).string();
    }

private:
    ScratchFolder folder_;
};

class Live : public Commands {
protected:
    /// Plays 30 ticks of the arena with one bot, and returns the first report.
    json first_desync_of(const char* bot, const char* flip_tick = "0") {
        EXPECT_TRUE(backend.create_world("arena", scene).ok());
        Process player({bot, server.address, "arena", "30", flip_tick});
        player.await_line("joined ");
        EXPECT_TRUE(backend.step_world("arena", 30).ok());
        EXPECT_EQ(player.finish().status, 0);
        return json_of({"audit", "1", "--server", server.address, "--evidence", file("evidence")},
                       1);
    }

    ServerProcess server;
    Backend backend{server.address};
    Scene scene = SceneFile::read(arena)->scene();
};

TEST_F(Commands, RunRecordsWhatReplayVerifiesAndDiffCompares) {
    const json run =
        json_of({"run", ball, "--ticks", "100", "--record", file("a"), "--snapshot", file("last")});
    const json replayed = json_of({"replay", file("a"), "--workers", "2", "--simd", "scalar"});
    EXPECT_EQ(replayed.at("tick"), 100);
    EXPECT_EQ(replayed.at("hash"), run.at("hash"));
    EXPECT_EQ(json_of({"diff", file("a"), file("last")}).at("differences").size(), 0U);

    EXPECT_EQ(
        json_of({"replay", file("a"), "--to", "99", "--snapshot", file("earlier")}).at("tick"), 99);
    const json found = json_of({"diff", file("earlier"), file("last")}, 1);
    EXPECT_EQ(found.at("differences").at(0).at("field"), "tick");
    EXPECT_EQ(found.at("differences").at(1).at("id"), 2);
    EXPECT_EQ(run_isostep({"replay", ball}).status, 2);
    EXPECT_EQ(run_isostep({"diff", ball, file("a")}).status, 2);
}

TEST_F(Commands, ARecordingWhoseWriterWasKilledStillReplays) {
    Process run({ISOSTEP_PROGRAM, "run", ball, "--ticks", "1000000000", "--record", file("a")});
    await_size(file("a"));
    run.signal(SIGKILL);
    run.finish();
    const json replayed = json_of({"replay", file("a")});
    EXPECT_GT(replayed.at("tick"), 0);
    EXPECT_EQ(replayed.at("hash"),
              json_of({"run", ball, "--ticks", replayed.at("tick").dump()}).at("hash"));
}

TEST_F(Commands, AnInterruptedRunFinishesItsRecording) {
    Process run({ISOSTEP_PROGRAM, "run", ball, "--ticks", "1000000000", "--record", file("a")});
    await_size(file("a"));
    run.signal(SIGTERM);
    EXPECT_EQ(run.finish().status, 3);
    EXPECT_EQ(json_of({"replay", file("a"), "--info"}).at("whole"), true);
}

TEST_F(Live, APortThatIsTooLargeIsNotTakenForTheServers) {
    const int port = std::stoi(server.address.substr(server.address.rfind(':') + 1));
    const Outcome outcome =
        run_isostep({"worlds", "--server", "127.0.0.1:" + std::to_string(port + 65536)});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("a port from 1 to 65535"));
}

TEST_F(Commands, CheckEndsOnTheHashOfAPlainRun) {
    EXPECT_EQ(json_of({"check", arena, "--ticks", "50", "--no-players"}).at("hash"),
              json_of({"run", arena, "--ticks", "50"}).at("hash"));
    EXPECT_TRUE(json_of({"check", arena, "--ticks", "50"}).at("divergence").is_null());
}

TEST_F(Live, WorldsAreMadeSteppedDownloadedAndDestroyed) {
    const auto worlds = [&](std::vector<std::string> words, int status = 0) {
        words.insert(words.begin(), {"worlds", "--server", server.address});
        return json_of(std::move(words), status);
    };
    EXPECT_EQ(worlds({"create", "w", ball, "--clock", "real_time", "--paused"}).at("state"),
              "paused");
    const json stepped = worlds({"step", "w", "--ticks", "100"});
    worlds({"download", "w", file("w")});
    EXPECT_EQ(json_of({"replay", file("w")}).at("hash"), stepped.at("hash"));
    EXPECT_EQ(worlds({"resume", "w"}).at("state"), "running");
    EXPECT_EQ(worlds({"pause", "w"}).at("state"), "paused");
    EXPECT_EQ(worlds({}).size(), 1U);
    worlds({"destroy", "w"});
    EXPECT_EQ(run_isostep({"worlds", "--server", server.address, "pause", "w"}).status, 2);
    EXPECT_EQ(json_of({"audit", "--server", server.address}).at("desyncs").size(), 0U);
}

TEST_F(Live, AReportOutlastsItsWorldAndItsEvidenceReproducesIt) {
    const json report = first_desync_of(ISOSTEP_BOT, "20");
    EXPECT_EQ(report.at("diagnosis").at("differences").at(0).at("field"), "position.x");
    ASSERT_TRUE(backend.destroy_world("arena").ok());
    const Outcome listed = run_isostep({"audit", "--server", server.address});
    EXPECT_EQ(listed.status, 1);
    EXPECT_THAT(listed.out, HasSubstr("outside_change: 1 in 1 world\n  app        bot (all 1)"));
    const json replayed = json_of({"replay", file("evidence")}, 1);
    EXPECT_EQ(replayed.at("agrees_with"), "server");
    EXPECT_EQ(replayed.at("reproduced"), true);
    EXPECT_EQ(json_of({"replay", file("evidence"), "--snapshot", file("state")}, 1), replayed);
    EXPECT_EQ(run_isostep({"diff", file("evidence"), file("state")}).status, 0);
    EXPECT_EQ(run_isostep({"replay", file("evidence"), "--to", "20"}).status, 2);
}

TEST_F(Live, AClientThatFusesMultiplyAndAddIsFoundInTheSolver) {
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("fma") || !__builtin_cpu_supports("avx2")) {
        GTEST_SKIP() << "this processor cannot run that client";
    }
#endif
    const json report = first_desync_of(ISOSTEP_FUSED_BOT);
    EXPECT_EQ(report.at("diagnosis").at("cause"), "arithmetic");
    EXPECT_EQ(report.at("diagnosis").at("phase"), "solver");
    EXPECT_EQ(report.at("client_build").at("fuses_multiply_add"), true);
    EXPECT_FALSE(report.at("diagnosis").at("differences").empty());
}

TEST_F(Live, AClientOfAnEarlierReleaseIsFoundInThePhaseThatChanged) {
    scene.bodies.push_back({.id = 900, .type = BodyType::static_body, .position = {0, 9, 0}});
    scene.bodies.push_back({.id = 901, .position = {0, 9, 0}, .shapes = {{Sphere{0.5F}}}});
    scene.joints.push_back({.body_a = 900, .body_b = 901, .kind = BallJoint{}, .break_force = 1});
    const json report = first_desync_of(ISOSTEP_EARLIER_BOT);
    EXPECT_EQ(report.at("diagnosis").at("cause"), "version");
    EXPECT_EQ(report.at("diagnosis").at("phase"), "breaks_and_bounds");
}

}  // namespace
}  // namespace isostep
