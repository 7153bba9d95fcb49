// Probes, metrics, logs, idle worlds and draining.
#include <nlohmann/json.hpp>
#include <sstream>

#include "operations/deployed.hpp"
#include "operations/http_peer.hpp"

namespace isostep {
namespace {

using ::testing::HasSubstr;

constexpr WorldClock real_time{.clock = Clock::real_time};

TEST(Monitoring, MetricsCountWhatHasHappenedAndPassPromtool) {
    const Deployed server;
    ASSERT_TRUE(server.backend().create_world("arena", small_arena()).ok());
    ASSERT_TRUE(server.backend().step_world("arena", 7).ok());
    const Result<Client> client = server.join();
    const std::string response = http_get(server.http, "/metrics");
    for (const char* line :
         {"isostep_tick_duration_seconds_count 7\n", "isostep_worlds{state=\"manual\"} 1\n",
          "isostep_players 1\n", "isostep_desyncs_total 0\n"}) {
        EXPECT_THAT(response, HasSubstr(line));
    }
    const std::optional<std::string> promtool = find_on_path("promtool");
    if (!promtool) {
        GTEST_SKIP() << "promtool is not on PATH";
    }
    const ScratchFolder folder;
    const std::string file =
        folder.write("metrics", response.substr(response.find("\r\n\r\n") + 4));
    const Outcome outcome =
        Process({"/bin/sh", "-c", R"("$0" check metrics <"$1")", *promtool, file}).finish();
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(Monitoring, AFullServerIsAliveButNotReadyAndRefusesWorlds) {
    Deployed server({"--max-worlds", "1"});
    EXPECT_EQ(run_isostep({"health", "--http", server.http, "--ready"}).status, 0);
    ASSERT_TRUE(server.backend().create_world("arena", {}).ok());
    EXPECT_EQ(server.backend().create_world("more", {}).status().code, Code::resource_exhausted);
    const Outcome full = run_isostep({"health", "--http", server.http, "--ready"});
    EXPECT_THAT(full.err, HasSubstr("max_worlds is 1"));
    EXPECT_EQ(full.status, 3);
    EXPECT_EQ(run_isostep({"health", "--http", server.http}).status, 0);
    server.stop();
    EXPECT_EQ(run_isostep({"health", "--http", server.http}).status, 3);
}

TEST(Monitoring, EachLineOfAJsonLogIsAnObject) {
    Deployed server({"--log-format", "json"});
    ASSERT_TRUE(server.backend().create_world("arena", {}).ok());
    std::istringstream log(server.stop().err);
    int about_arena = 0;
    for (std::string line; std::getline(log, line);) {
        const auto object = nlohmann::json::parse(line);
        EXPECT_TRUE(object.contains("time") && object.contains("level") &&
                    object.contains("message"))
            << line;
        about_arena += object.value("world_id", "") == "arena" ? 1 : 0;
    }
    EXPECT_EQ(about_arena, 1);
}

TEST(Limits, BodiesAndConnectionsAreRefusedByName) {
    const Deployed server(
        {"--max-bodies", std::to_string(small_arena().bodies.size()), "--max-connections", "1"});
    Scene larger = small_arena();
    larger.bodies.push_back({.id = 1000});
    EXPECT_THAT(server.backend().create_world("larger", larger).status().message,
                HasSubstr("max_bodies"));
    ASSERT_TRUE(server.backend().create_world("arena", small_arena()).ok());
    EXPECT_THAT(server.backend().apply_commands("arena", create_ball(1000)).status().message,
                HasSubstr("max_bodies"));
    const Result<Client> first = server.join();
    EXPECT_THAT(server.join().status().message, HasSubstr("max_connections"));
}

TEST(Idleness, ARunningWorldIsAbandonedAnEphemeralOneFreedAndAnUnusedAssetDeleted) {
    const Deployed server({"--max-unused-asset-ms", "1"});
    const Backend backend = server.backend();
    ASSERT_TRUE(backend
                    .upload_asset({.geometry = Mesh{.vertices = {-9, 0, -9, 9, 0, -9, 0, 0, 9},
                                                    .indices = {0, 2, 1}}})
                    .ok());
    ASSERT_TRUE(
        backend.create_world("ephemeral", {}, {}, {.idle_timeout_ms = 1, .ephemeral = true}).ok());
    ASSERT_TRUE(backend.create_world("manual", {}, {}, {.idle_timeout_ms = 1}).ok());
    ASSERT_TRUE(backend.create_world("running", {}, real_time, {.idle_timeout_ms = 1}).ok());
    await_that([&] {
        return backend.worlds()->size() == 2 && backend.worlds()->back().abandoned &&
               backend.assets()->empty();
    });
    EXPECT_EQ(backend.world("manual")->state, WorldState::manual);
    EXPECT_EQ(backend.world("running")->state, WorldState::finished);
}

TEST(Draining, SigtermRefusesNewWorldsAndLetsAMatchFinish) {
    Deployed server({"--drain-ms", "300000"});
    const Backend backend = server.backend();
    ASSERT_TRUE(backend.create_world("arena", small_arena(), real_time).ok());
    Result<Client> client = server.join();
    server.process->signal(SIGTERM);
    await_that(
        [&] { return http_get(server.http, "/readyz").find("draining") != std::string::npos; });
    EXPECT_EQ(backend.create_world("more", {}).status().code, Code::unavailable);
    play_to(*client, backend.world("arena")->tick + 20);
    ASSERT_THAT(backend.finish_world("arena", "won").status(), IsOk());
    EXPECT_EQ(await<event::Ended>(*client).result, "won");
    EXPECT_EQ(server.process->finish().status, 0);
}

TEST(Draining, AtTheDeadlineAMatchIsStoredAndItsPlayerResumesAfterTheRestart) {
    const ScratchFolder folder;
    Deployed server({"--data", folder.path().string()});
    ASSERT_TRUE(server.backend().create_world("arena", small_arena(), real_time).ok());
    Result<Client> client = server.join();
    EXPECT_THAT(run_isostep({"drain", "--server", server.address, "--timeout-ms", "50"}).out,
                HasSubstr("players: 1"));
    EXPECT_THAT(await<event::Reconnecting>(*client).cause.message, HasSubstr("stopping"));
    EXPECT_EQ(server.process->finish().status, 0);
    server.start();
    await<event::Resumed>(*client);
    play_to(*client, client->session().tick() + 5);
    EXPECT_EQ(client->session().epoch(), 1U);
}

}  // namespace
}  // namespace isostep
