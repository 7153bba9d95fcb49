// What a data folder and an archive keep.
#include <cstdlib>
#include <future>
#include <nlohmann/json.hpp>
#include <random>

#include "operations/deployed.hpp"

namespace isostep {
namespace {

using ::testing::HasSubstr;
namespace fs = std::filesystem;

struct Durability : ::testing::Test {
    [[nodiscard]] std::vector<std::string> archiving(bool is_stored) const {
        std::vector<std::string> flags{"--archive", archive};
        if (is_stored) {
            flags.insert(flags.end(), {"--data", data});
        }
        return flags;
    }

    ScratchFolder folder;
    std::string data = (folder.path() / "data").string();
    std::string archive = (folder.path() / "archive").string();
};

/// A backend that calls as fast as it can, and remembers what the server has acknowledged.
struct Ledger {
    void work_until_failure(const Backend& backend) {
        // A call that got no reply is made again, with its request id.
        for (;; ++done) {
            const std::string id = std::to_string(done);
            const auto stepped = backend.step_world(
                "manual", 3, {.batches = {create_ball(1000 + done)}, .request_id = id});
            if (!stepped.ok() ||
                !backend.apply_commands("arena", create_ball(1000 + done), id).ok() ||
                !backend.create_world("w" + id, {}, {}, {}, id).ok()) {
                return;
            }
            EXPECT_EQ(stepped->tick, 3 * (done + 1));
            hash = stepped->hash;
        }
    }

    void check(const Deployed& server) const {
        const Backend backend = server.backend();
        const std::uint64_t bodies = small_arena().bodies.size() + done;
        for (const char* id : {"manual", "arena"}) {
            ASSERT_THAT(backend.pause_world(id), IsOk());
            const WorldInfo world = *backend.world(id);
            EXPECT_EQ(world.failure + world.hold, "");
            EXPECT_THAT(world.body_count, ::testing::AnyOf(bodies, bodies + 1)) << id;
            EXPECT_EQ(server.replayed_hash(id), to_hex(world.hash)) << id;
        }
        EXPECT_GE(backend.worlds()->size(), done + 2);
        EXPECT_TRUE(done == 0 || *backend.hash_at("manual", Tick{3} * done) == hash);
        EXPECT_THAT(backend.resume_world("arena"), IsOk());
    }

    std::uint32_t done = 0;
    Hash hash = 0;
};

TEST_F(Durability, KillsAtRandomMomentsLoseNothingAcknowledged) {
    const char* const asked =
        std::getenv("KILLS");  // NOLINT(concurrency-mt-unsafe): no thread yet.
    const int kills = asked == nullptr ? 4 : std::stoi(asked);
    Deployed server({"--data", data, "--max-recovery-ticks", "50", "--log-level", "warning"});
    ASSERT_TRUE(server.backend().create_world("manual", small_arena()).ok());
    ASSERT_TRUE(
        server.backend().create_world("arena", small_arena(), {.clock = Clock::real_time}).ok());
    Result<Client> client = server.join();
    ASSERT_THAT(client.status(), IsOk());
    Ledger ledger;
    std::mt19937 random(1);
    for (int kill = 0; kill < kills && !HasFailure(); ++kill) {
        auto work =
            std::async(std::launch::async, [&] { ledger.work_until_failure(server.backend()); });
        const auto moment =
            std::chrono::steady_clock::now() + std::chrono::microseconds(random() % 400'000);
        while (std::chrono::steady_clock::now() < moment) {
            static_cast<void>(
                client->set_input({.move_x = static_cast<std::int16_t>(random() % 30'000)}));
            EXPECT_FALSE(std::holds_alternative<event::Desynced>(
                client->next_event(std::chrono::milliseconds(1))));
        }
        server.stop(SIGKILL);
        work.get();
        server.start();
        ledger.check(server);
        while (client->session().epoch() != static_cast<Epoch>(kill) + 2) {
            await<event::Ticked>(*client);
        }
        EXPECT_EQ(client->session().joined().seat_id, 1U);
    }
    EXPECT_EQ(server.backend().world("arena")->desync_count, 0U);
    RecordProperty("acknowledged_rounds", static_cast<int>(ledger.done));
}

TEST_F(Durability, ACleanStopKeepsTheEpochQueuedBatchesAndUploadsButNoEphemeralWorld) {
    Deployed server({"--data", data});
    const AssetId asset =
        server.backend()
            .upload_asset({.geometry = Mesh{.vertices = {-9, 0, -9, 9, 0, -9, 0, 0, 9},
                                            .indices = {0, 2, 1}}})
            ->id;
    for (const char* id : {"arena", "destroyed", "ephemeral"}) {
        ASSERT_TRUE(
            server.backend().create_world(id, small_arena(), {}, {.ephemeral = *id == 'e'}).ok());
        ASSERT_TRUE(server.backend().step_world(id, 30).ok());
    }
    ASSERT_THAT(server.backend().destroy_world("destroyed"), IsOk());
    ASSERT_TRUE(server.backend().apply_commands("arena", create_ball(1000))->queued);
    EXPECT_EQ(server.stop(SIGTERM).status, 0);
    server.start();

    const Backend backend = server.backend();
    ASSERT_EQ(backend.worlds()->size(), 1U);
    EXPECT_EQ(backend.world("arena")->epoch, 1U);
    EXPECT_EQ(backend.assets()->at(0).id, asset);
    ASSERT_TRUE(backend.create_world("twin", small_arena()).ok());
    ASSERT_TRUE(backend.step_world("twin", 30).ok());
    EXPECT_EQ(backend.step_world("arena", 30)->hash,
              backend.step_world("twin", 30, {.batches = {create_ball(1000)}})->hash);
}

TEST_F(Durability, ARepeatedRequestIdActsOnceEvenAfterAKill) {
    Deployed server({"--data", data});
    for (int round = 0; round < 4; ++round) {
        const Backend backend = server.backend();
        ASSERT_THAT(backend.create_world("arena", small_arena(), {}, {}, "create").status(),
                    IsOk());
        ASSERT_THAT(backend
                        .apply_commands(
                            "arena", {{BodyDef{.shapes = {{.geometry = Sphere{0.1F}}}}}}, "apply")
                        .status(),
                    IsOk());
        EXPECT_EQ(*backend.send_message("arena", "hello", "send"), 1U);
        EXPECT_EQ(backend.step_world("arena", 10, {.request_id = "step"})->tick, 10U);
        EXPECT_EQ(backend.world("arena")->body_count, small_arena().bodies.size() + 1);
        if (round == 1) {
            server.restart(SIGKILL);
        }
    }
    EXPECT_EQ(
        server.backend().create_world("arena", small_arena(), {}, {}, "another").status().code,
        Code::already_exists);
    EXPECT_THAT(
        server.backend().step_world("arena", 1, {.request_id = "apply"}).status().to_string(),
        HasSubstr("request_id"));
}

TEST_F(Durability, TwoServersCannotOpenOneFolder) {
    const Deployed first({"--data", data});
    const Outcome second = run_isostep({"serve", "--listen", "127.0.0.1:0", "--data", data});
    EXPECT_EQ(second.status, 3);
    EXPECT_THAT(second.err, HasSubstr("in use by another server"));
}

TEST_F(Durability, OnlyItsOwnUserCanReadTheDatabaseInAFolderThatWasThere) {
    fs::create_directory(data);
    const Deployed server({"--data", data});
    for (const char* name : {"/isostep.db", "/isostep.db-wal"}) {
        EXPECT_EQ(fs::status(data + name).permissions(),
                  fs::perms::owner_read | fs::perms::owner_write);
    }
}

TEST_F(Durability, RetentionTakesOldHistoryAndLeavesWhatALiveWorldNeeds) {
    Deployed server({"--data", data, "--max-data-bytes", "1", "--max-recovery-ticks", "100"});
    for (const char* id : {"arena", "gone"}) {
        ASSERT_TRUE(server.backend().create_world(id, small_arena()).ok());
        ASSERT_TRUE(server.backend().step_world(id, 1050).ok());
    }
    const Hash hash = server.backend().world("arena")->hash;
    ASSERT_THAT(server.backend().destroy_world("gone"), IsOk());
    await_that([&] {
        const std::string file = folder.write("recording", *server.backend().recording("arena"));
        const auto replayed = nlohmann::json::parse(run_isostep({"replay", file, "--json"}).out);
        return !server.backend().recording("gone").ok() && replayed.at("verified_ticks") < 1050;
    });
    server.restart(SIGKILL);
    EXPECT_EQ(server.backend().world("arena")->hash, hash);
    EXPECT_EQ(server.replayed_hash("arena"), to_hex(hash));
}

// No release may replace this folder. A new format gets one of its own beside it.
TEST_F(Durability, AFolderOfFormat1Opens) {
    fs::copy(ISOSTEP_ROOT "/tests/operations/data_format_1", data);
    const Deployed server({"--data", data});
    const Backend backend = server.backend();
    EXPECT_EQ(backend.assets()->size(), 1U);
    EXPECT_EQ(backend.world("over")->result, "won");
    EXPECT_EQ(backend.world("paused")->state, WorldState::paused);
    EXPECT_EQ(backend.seats("paused")->at(0).player_id, "ada");
    EXPECT_EQ(backend.step_world("ball", 100, {.request_id = "first"})->tick, 100U);
    EXPECT_NEAR(backend.read_world("ball", {.ids = {2}})->bodies.at(0).position.x, 100.0 / 60,
                1e-4);
    EXPECT_EQ(backend.step_world("ball", 1)->tick, 101U);
    EXPECT_EQ(backend.world("ball")->body_count, 3U) << "one was queued";
}

TEST_F(Durability, TheArchiveKeepsTheResultOfEachResetApart) {
    for (const bool is_stored : {false, true}) {
        fs::remove_all(archive);
        Deployed server(archiving(is_stored));
        const Backend backend = server.backend();
        ASSERT_TRUE(backend.create_world("arena", small_arena()).ok());
        const std::string start = *backend.snapshot("arena");
        for (const char* result : {"1", "2"}) {
            ASSERT_THAT(backend.step_world("arena", 5, {.reset_snapshot = start}).status(), IsOk());
            ASSERT_THAT(backend.finish_world("arena", result).status(), IsOk());
        }
        EXPECT_EQ(server.stop().status, 0);
        EXPECT_THAT(run_isostep({"audit", "--archive", archive, "--json"}).out,
                    ::testing::AllOf(HasSubstr(R"("31")"), HasSubstr(R"("32")")));
    }
}

TEST_F(Durability, TheArchiveHasEachResultRecordingAndDesyncWithOrWithoutADataFolder) {
    for (const bool is_stored : {false, true}) {
        fs::remove_all(archive);
        Deployed server(archiving(is_stored));
        const Backend backend = server.backend();
        ASSERT_TRUE(backend.create_world("arena", small_arena(), {.clock = Clock::real_time}).ok());
        Process bot({fs::path(ISOSTEP_PROGRAM).replace_filename("bot"), server.address, "arena",
                     "1000000", "60"});
        bot.await_line("audited ");
        await_that([&] { return !backend.desyncs()->empty() && !backend.desyncs()->at(0).open; });
        const WorldInfo last = *backend.finish_world("arena", "\x01\xff");
        EXPECT_EQ(server.stop().status, 0);

        const Outcome listed = run_isostep({"audit", "--archive", archive, "--json"});
        EXPECT_EQ(listed.status, 1) << listed.err;
        const auto json = nlohmann::json::parse(listed.out);
        ASSERT_EQ(json.at("worlds").size(), 1U);
        EXPECT_EQ(json.at("worlds").at(0).at("result_hex"), "01ff");
        EXPECT_EQ(json.at("desyncs").size(), 1U);
        EXPECT_THAT(run_isostep({"replay", json.at("worlds").at(0).at("recording")}).out,
                    HasSubstr(to_hex(last.hash)));
        EXPECT_EQ(std::distance(fs::directory_iterator(archive), {}), 4);
        for (const fs::directory_entry& file : fs::directory_iterator(archive)) {
            const Outcome alone = run_isostep({"audit", "--archive", file.path()});
            EXPECT_THAT(alone.out, HasSubstr("arena")) << file << alone.err;
        }
    }
}

}  // namespace
}  // namespace isostep
