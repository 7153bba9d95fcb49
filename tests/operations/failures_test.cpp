// A stored world, when the disk, the data, the rules or the release has gone wrong.
#include <sqlite3.h>
#include <sys/resource.h>

#include "isostep/host/stored_world.hpp"
#include "operations/deployed.hpp"
#include "operations/http_peer.hpp"

namespace isostep {
namespace {

using ::testing::HasSubstr;

struct Failures : ::testing::Test {
    /// Recovers the first world as a server would, but from what `edit` leaves of its rows.
    service::RecoveredWorld recover(const std::function<void(StoredWorld&, StoredTail&)>& edit) {
        const DataReader reader(data);
        StoredWorld stored = reader.worlds()->at(0);
        Result<StoredTail> tail = reader.tail(stored.number, store, 100);
        edit(stored, *tail);
        return *service::recover(stored, tail, 0, {.assets = &store});
    }

    void store_arena(int signal) const {
        Deployed server({"--data", data});
        ASSERT_TRUE(server.backend().create_world("arena", small_arena()).ok());
        ASSERT_TRUE(server.backend().step_world("arena", 20).ok());
        server.stop(signal);
    }

    ScratchFolder folder;
    std::string data = (folder.path() / "data").string();
    AssetStore store;
};

void limit_files(const Deployed& server, rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(server.process->id(), RLIMIT_FSIZE, &limit, nullptr), 0);
}

TEST_F(Failures, AFullDiskPausesTheStoredWorldsUntilThereIsRoomAgain) {
    Deployed server({"--data", data});
    const Backend backend = server.backend();
    const WorldClock clock{.clock = Clock::real_time};
    ASSERT_TRUE(backend.create_world("arena", small_arena(), clock).ok());
    ASSERT_TRUE(backend.create_world("ephemeral", small_arena(), clock, {.ephemeral = true}).ok());
    ASSERT_TRUE(backend.apply_commands("arena", create_ball(1000)).ok());

    limit_files(server, 1);
    await_that([&] { return !backend.world("arena")->hold.empty(); });
    EXPECT_THAT(backend.world("arena")->hold, HasSubstr("the data folder cannot be written"));
    EXPECT_EQ(backend.apply_commands("arena", create_ball(1001)).status().code, Code::unavailable);
    EXPECT_EQ(backend.create_world("more", {}).status().code, Code::unavailable);
    EXPECT_EQ(backend.destroy_world("arena").code, Code::unavailable);
    EXPECT_THAT(http_get(server.http, "/readyz"), HasSubstr(" 503 "));
    const Tick held = backend.world("arena")->tick;
    await_that([&, tick = backend.world("ephemeral")->tick] {
        return backend.world("ephemeral")->tick > tick + 20;
    });
    EXPECT_LE(backend.world("arena")->tick, held + 1);

    limit_files(server, RLIM_INFINITY);
    await_that([&] { return backend.world("arena")->tick > held + 5; });
    ASSERT_THAT(backend.pause_world("arena"), IsOk());
    const WorldInfo last = *backend.world("arena");
    server.restart(SIGKILL);
    EXPECT_EQ(last.body_count, small_arena().bodies.size() + 1);
    EXPECT_EQ(server.replayed_hash("arena"), to_hex(last.hash));
}

TEST_F(Failures, AResultIsNotPublishedUntilItIsStored) {
    const Deployed server({"--data", data});
    const Backend backend = server.backend();
    ASSERT_TRUE(backend.create_world("arena", small_arena()).ok());
    limit_files(server, 1);
    EXPECT_EQ(backend.finish_world("arena", "won").status().code, Code::unavailable);
    EXPECT_EQ(backend.world("arena")->result, "");
    limit_files(server, RLIM_INFINITY);
    await_that([&] { return backend.world("arena")->state == WorldState::finished; });
    EXPECT_EQ(backend.world("arena")->result, "won");
}

TEST_F(Failures, ADamagedWorldIsSetAsideWithItsRecordingAndTheOthersStart) {
    Deployed server({"--data", data});
    for (const char* id : {"damaged", "sound"}) {
        ASSERT_TRUE(server.backend().create_world(id, small_arena()).ok());
        ASSERT_TRUE(server.backend().step_world(id, 20).ok());
    }
    server.stop(SIGKILL);
    sqlite3* database = nullptr;
    ASSERT_EQ(sqlite3_open((data + "/isostep.db").c_str(), &database), SQLITE_OK);
    EXPECT_EQ(sqlite3_exec(database,
                           "UPDATE frames SET hash = 7 WHERE tick = 11 AND world = (SELECT "
                           "min(world) FROM hosted)",
                           nullptr, nullptr, nullptr),
              SQLITE_OK);
    sqlite3_close(database);
    server.start();
    const Backend backend = server.backend();
    EXPECT_EQ(backend.world("damaged")->state, WorldState::failed);
    EXPECT_THAT(backend.world("damaged")->failure, HasSubstr("at tick 11"));
    EXPECT_EQ(server.replayed_hash("damaged"), to_hex(*backend.hash_at("sound", 10)));
    EXPECT_EQ(backend.step_world("sound", 1)->tick, 21U);
    EXPECT_THAT(backend.destroy_world("damaged"), IsOk());
}

TEST_F(Failures, AWorldWhoseFramesGiveAnotherHashIsSetAside) {
    store_arena(SIGKILL);
    EXPECT_THAT(
        recover([](StoredWorld&, StoredTail& tail) { tail.frames.at(6).hash ^= 1U; }).past.failure,
        HasSubstr("tick 7 has the hash"));
}

TEST_F(Failures, AfterAnUpgradeACleanlyStoppedWorldGoesOnInANewEpoch) {
    store_arena(SIGTERM);
    const auto world =
        recover([](StoredWorld& stored, StoredTail&) { --stored.build.simulation_version; });
    EXPECT_EQ(world.past.failure + world.past.hold, "");
    EXPECT_EQ(world.setup.world.tick(), 20U);
    EXPECT_EQ(world.setup.comeback->epoch, 2U);
}

TEST_F(Failures, AfterAnUpgradeAWorldWithFramesLeftToRunIsHeld) {
    store_arena(SIGKILL);
    EXPECT_THAT(recover([](StoredWorld& stored, StoredTail&) {
                    --stored.build.simulation_version;
                }).past.hold,
                HasSubstr("its last 20 ticks need simulation version"));
}

TEST_F(Failures, AWorldIsHeldIntactByAServerWithoutItsRules) {
    Deployed server({"--data", data}, ISOSTEP_CRASHING_SERVER);
    ASSERT_TRUE(server.backend().create_world("arena", {.rules = "crashing"}).ok());
    ASSERT_TRUE(server.backend().step_world("arena", 2).ok());
    server.restart(SIGKILL);
    EXPECT_THAT(server.backend().world("arena")->hold, HasSubstr("crashing"));
    EXPECT_EQ(server.backend().step_world("arena", 1).status().code, Code::failed_precondition);
    server.stop();
    server.start(ISOSTEP_CRASHING_SERVER);
    EXPECT_EQ(server.backend().step_world("arena", 1)->tick, 3U);
}

TEST_F(Failures, AHeldWorldIsArchivedAndRetentionLeavesItsHistory) {
    Deployed first({"--data", data}, ISOSTEP_CRASHING_SERVER);
    ASSERT_TRUE(first.backend().create_world("arena", {.rules = "crashing"}).ok());
    ASSERT_TRUE(first.backend().step_world("arena", 2).ok());
    first.stop();

    const std::string archive = (folder.path() / "archive").string();
    Deployed server({"--data", data, "--archive", archive, "--max-data-bytes", "1"});
    const Backend backend = server.backend();
    ASSERT_TRUE(backend.create_world("gone", {}).ok());
    ASSERT_THAT(backend.destroy_world("gone"), IsOk());
    await_that([&] { return !backend.recording("gone").ok(); });
    EXPECT_EQ(server.stop().status, 0);
    const DataReader reader(data);
    EXPECT_EQ(reader.tail(*reader.find("arena"), store, 100)->earlier_hashes.size(), 2U);
    EXPECT_THAT(run_isostep({"audit", "--archive", archive}).out, HasSubstr("arena"));
}

TEST_F(Failures, AWorldThatBringsTheServerDownTwiceIsSetAside) {
    Deployed server({"--data", data}, ISOSTEP_CRASHING_SERVER);
    ASSERT_TRUE(server.backend().create_world("guilty", {.rules = "crashing"}).ok());
    ASSERT_TRUE(
        server.backend().create_world("innocent", small_arena(), {.clock = Clock::real_time}).ok());
    for (int crashes = 0; crashes < 2; ++crashes) {
        EXPECT_EQ(server.backend().world("guilty")->state, WorldState::manual);
        ASSERT_FALSE(server.backend().step_world("guilty", 10).ok());
        EXPECT_EQ(server.process->finish().status, 128 + SIGABRT);
        server.start(ISOSTEP_CRASHING_SERVER);
    }
    EXPECT_THAT(server.backend().world("guilty")->failure,
                HasSubstr("brought the server down 2 times"));
    EXPECT_TRUE(server.backend().recording("guilty").ok());
    EXPECT_EQ(server.backend().world("innocent")->state, WorldState::running);
}

}  // namespace
}  // namespace isostep
