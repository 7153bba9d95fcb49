// Recordings: replaying, seeking and comparing them, their evidence, and files that are damaged.
#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <random>

#include "audit/hearing.hpp"
#include "isostep/file_diff.hpp"
#include "isostep/files.hpp"
#include "isostep/host/recordings.hpp"
#include "isostep/recording_writer.hpp"
#include "isostep/replay.hpp"
#include "snapshot/snapshot.hpp"
#include "support/file_contents.hpp"
#include "support/scratch_folder.hpp"
#include "targets/mischief.hpp"

namespace isostep::test {
namespace {

using ::testing::HasSubstr;
using Path = std::filesystem::path;

class Recordings : public ::testing::Test {
protected:
    /// Of 150 ticks, with a snapshot every 50.
    Path record(const std::string& name, const Scene& scene = crates(),
                const Rules* rules = nullptr) {
        AssetStore store;
        World world = *World::create(scene, {.assets = &store, .rules = rules});
        RecordingWriter writer =
            *RecordingWriter::create(folder.path() / name, {.snapshot_interval_ticks = 50});
        writer.start(1, world);
        hashes = {world.hash()};
        const Script script(scene);
        while (world.tick() < 150) {
            Frame frame{.tick = world.tick() + 1};
            script.add_to(frame);
            frame.rule_commands = world.advance(frame)->rule_commands;
            hashes.push_back(world.hash());
            writer.add(frame, world.hash(), world, store);
            if (world.tick() == 90) {
                unfinished = contents_of(folder.path() / name);
            }
        }
        EXPECT_EQ(writer.finish().to_string(), "ok");
        return folder.path() / name;
    }

    std::string refusal_after(const std::string& sql) {
        const Path path = record("edited");
        sqlite3* database = nullptr;
        sqlite3_open(path.c_str(), &database);
        EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
        sqlite3_close(database);
        return Recording::open(path).status().message;
    }

    ScratchFolder folder;
    std::vector<Hash> hashes;
    /// The file as a crash at tick 90 would have left it.
    std::string unfinished;
};

TEST_F(Recordings, ReplayWithAndWithoutTheirGamesRules) {
    const Mischief rules;
    Scene scene = playground();
    scene.rules = "mischief";
    const Recording recording = *Recording::open(record("game", scene, &rules));
    for (const Rules* given : std::array<const Rules*, 2>{nullptr, &rules}) {
        const Replayed replayed =
            *replay(recording, {.execution = {.simd = Simd::scalar, .rules = given}});
        EXPECT_FALSE(replayed.divergence);
        EXPECT_EQ(replayed.ticks, 150U);
        EXPECT_EQ(replayed.hash, hashes.back());
        EXPECT_EQ(replayed.ran_rules, given != nullptr);
    }
}

TEST_F(Recordings, SeekFromTheLastSnapshot) {
    const Recording recording = *Recording::open(record("a"));
    const Replayed replayed = *replay(recording, {.from = 120, .to = 120});
    EXPECT_EQ(replayed.ticks, 20U);
    EXPECT_EQ(replayed.hash, hashes[120]);
    EXPECT_THAT(replay(recording, {.to = 151}).status().message, HasSubstr("0 to 150"));
}

TEST_F(Recordings, KeepTheirStartThroughACrash) {
    record("a");
    const Recording recording = *Recording::open(folder.write("crashed", unfinished));
    EXPECT_FALSE(recording.info().whole);
    EXPECT_EQ(replay(recording)->hash, hashes[64]);
}

TEST_F(Recordings, AreRefusedWithWhatIsWrong) {
    const std::string whole = contents_of(record("a"));
    const auto refusal = [&](std::string_view bytes) {
        return Recording::open(folder.write("bad", bytes)).status().message;
    };
    EXPECT_THAT(refusal(""), HasSubstr("empty"));
    EXPECT_THAT(refusal("{}"), HasSubstr("no recording"));
    for (const std::size_t size : {std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
        EXPECT_THAT(refusal(whole.substr(0, size)), HasSubstr("cut short"));
    }
    EXPECT_THAT(refusal_after("UPDATE frames SET hash = 1 WHERE tick = 77"),
                HasSubstr("checksum, at tick 77"));
    EXPECT_THAT(refusal_after("DELETE FROM frames WHERE tick = 150"),
                HasSubstr("lacks the frame of tick 150"));
    EXPECT_THAT(refusal_after("DELETE FROM snapshots WHERE tick = 50"), HasSubstr("rows"));
    EXPECT_THAT(refusal_after("CREATE VIEW extra AS SELECT 1"), HasSubstr("altered"));
    EXPECT_THAT(refusal_after("PRAGMA user_version = 9"), HasSubstr("format 9"));
    EXPECT_THAT(refusal_after("PRAGMA application_id = 0"),
                HasSubstr("SQLite database, but no recording"));
}

TEST_F(Recordings, WithAnyByteChangedAreRefusedOrReplayAsBefore) {
    const std::string whole = contents_of(record("a"));
    std::mt19937_64 random(1);
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
        std::string bytes = whole;
        char& byte = bytes[random() % bytes.size()];
        byte = static_cast<char>(byte ^ static_cast<char>(1U << (random() % 8)));
        const Result<Recording> recording = Recording::open(folder.write("bad", bytes));
        const Result<Replayed> replayed = recording.ok() ? replay(*recording) : recording.status();
        refused += replayed.ok() ? 0 : 1;
        EXPECT_TRUE(!replayed.ok() || (!replayed->divergence && replayed->hash == hashes.back()));
    }
    EXPECT_GT(refused, 10);
}

TEST_F(Recordings, AreWrittenOnWhileSomeoneReadsThem) {
    const Path path = folder.path() / "live";
    RecordingWriter writer = *RecordingWriter::create(path, {});
    writer.start(1, World());
    sqlite3* reader = nullptr;
    sqlite3_open(path.c_str(), &reader);
    ASSERT_EQ(sqlite3_exec(reader, "BEGIN; SELECT * FROM parts", nullptr, nullptr, nullptr),
              SQLITE_OK);
    for (Tick tick = 1; tick <= 100; ++tick) {
        writer.add_frame(0, encode_frame({.tick = tick}));
    }
    sqlite3_close(reader);
    EXPECT_EQ(writer.finish().to_string(), "ok");
    EXPECT_EQ(Recording::open(path)->info().parts.at(0).last_tick, 100U);
}

TEST_F(Recordings, NeverReplaceAnotherKindOfFile) {
    const std::string scene = folder.write("scene.json", "{}");
    EXPECT_EQ(RecordingWriter::create(scene, {}).status().code, Code::already_exists);
    EXPECT_EQ(write_snapshot(scene, World().snapshot()).code, Code::already_exists);
    EXPECT_EQ(contents_of(scene), "{}");

    const std::string snapshot = folder.write("snapshot", World().snapshot());
    const Path recording = record("a");
    const std::string recorded = contents_of(recording);
    EXPECT_EQ(write_recording(snapshot, recorded).code, Code::already_exists);
    EXPECT_EQ(write_snapshot(recording, World().snapshot()).code, Code::already_exists);
    EXPECT_EQ(contents_of(recording), recorded);
    EXPECT_THAT(Recording::open(snapshot).status().message, HasSubstr("is a snapshot"));

    const Path pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    EXPECT_THAT(RecordingWriter::create(pipe, {}).status().message, HasSubstr("regular file"));
    EXPECT_THAT(diff_files(pipe, recording).status().message, HasSubstr("regular file"));
    EXPECT_TRUE(std::filesystem::is_fifo(pipe));
}

TEST_F(Recordings, NeverReplaceEvidenceOrOneThatIsBeingWritten) {
    const std::string other = contents_of(record("other"));
    const Path path = folder.path() / "live";
    RecordingWriter writer = *RecordingWriter::create(path, {});
    writer.start(1, World());
    EXPECT_THAT(RecordingWriter::create(path, {}).status().message, HasSubstr("still being"));
    EXPECT_THAT(write_recording(path, other).message, HasSubstr("still being"));
    writer.add_desync({}, "");
    ASSERT_TRUE(writer.finish().ok());
    EXPECT_THAT(RecordingWriter::create(path, {}).status().message, HasSubstr("evidence"));
    EXPECT_THAT(write_recording(path, other).message, HasSubstr("evidence"));
    EXPECT_TRUE(write_recording(path, contents_of(path)).ok());
}

TEST_F(Recordings, KeepTheLinksAndPermissionsOfOneThatTheyReplace) {
    namespace fs = std::filesystem;
    const Path target = record("target");
    const std::string first = contents_of(target);
    const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(target, mode);
    fs::create_symlink(target, folder.path() / "link");
    const Path link = record("link", {});
    EXPECT_EQ(replay(*Recording::open(target))->hash, hashes.back());
    ASSERT_TRUE(write_recording(link, first).ok());
    EXPECT_EQ(contents_of(target), first);
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(fs::status(target).permissions(), mode);
}

TEST_F(Recordings, SayWhichPartsAndTicksCannotBeReplayed) {
    const Recording recording = *Recording::open(record("a"));
    EXPECT_THAT(replay(recording, {.part = 2}).status().message, HasSubstr("has no part 2"));
    EXPECT_EQ(replay(recording, {.from = 9, .to = 8}).status().field, "from");
}

TEST_F(Recordings, BlameAnAssetOnlyIfBothHaveOne) {
    const auto with = [&](const char* name, const Geometry& geometry) {
        return record(name, {.bodies = {{.shapes = {{geometry}}}}});
    };
    const auto hull = [](float size) {
        return Hull{{{0, 0, 0}, {size, 0, 0}, {0, size, 0}, {0, 0, size}}};
    };
    const auto cause = [](const Path& a, const Path& b) {
        return diff_files(a, b)->divergence.value().diagnosis.cause;
    };
    const Path small = with("small", hull(1));
    EXPECT_EQ(cause(small, with("large", hull(2))), Cause::asset);
    EXPECT_EQ(cause(small, with("ball", Sphere{1})), Cause::undecided);
}

TEST_F(Recordings, DifferAtTheFirstTickWhoseFramesDo) {
    Scene nudged = crates();
    nudged.script = {{77, {ApplyImpulse{4, {0, 50, 0}}}}};
    const Path first = record("a");
    EXPECT_FALSE(diff_files(first, record("same"))->divergence);
    const Divergence found = diff_files(first, record("b", nudged))->divergence.value();
    EXPECT_EQ(found.tick, 77U);
    EXPECT_EQ(found.diagnosis.cause, Cause::frames);
    EXPECT_EQ(found.diagnosis.difference_tick, 77U);
    EXPECT_EQ(found.diagnosis.differences.back().section, "frame");
}

TEST_F(Recordings, OfAnotherVersionAreComparedButNotVerified) {
    Scene moved = crates();
    moved.bodies[2].position.z = 1;
    SnapshotContents old = *decode_snapshot(World::create(moved)->snapshot());
    old.simulation_version = simulation_version - 1;
    {
        RecordingWriter writer = *RecordingWriter::create(
            folder.path() / "old", {.build = {.simulation_version = old.simulation_version}});
        writer.start_part(1, 0);
        writer.add_snapshot(old.hash, encode_snapshot(old));
    }
    const Status refusal = replay(*Recording::open(folder.path() / "old")).status();
    EXPECT_EQ(refusal.code, Code::failed_precondition);
    EXPECT_THAT(refusal.message, HasSubstr("no desync"));
    const Diagnosis found =
        diff_files(record("new"), folder.path() / "old")->divergence.value().diagnosis;
    EXPECT_EQ(found.cause, Cause::version);
    ASSERT_EQ(found.differences.size(), 1U);
    EXPECT_EQ(found.differences[0].field, "position.z");
}

TEST_F(Recordings, OfAClientAndItsServerShowTheDesyncAndSoDoesItsEvidence) {
    Hearing hearing;
    RecordingWriter writer = *RecordingWriter::create(folder.path() / "client", {});
    hearing.join({.before_hash = flip_at(40, 2), .recorder = &writer});
    hearing.step(70);
    ASSERT_TRUE(writer.finish().ok());
    const Path server = folder.write(
        "server", *service::recording_of("w", *hearing.room.stretch({}, {}), hearing.execution));
    EXPECT_EQ(replay(*Recording::open(server))->hash, hearing.room.world().hash());

    const Recording client = *Recording::open(folder.path() / "client");
    EXPECT_EQ(client.info().parts.size(), 2U);
    for (const Divergence& found :
         {diff_files(server, folder.path() / "client")->divergence.value(),
          replay(client)->divergence.value()}) {
        EXPECT_EQ(found.tick, 40U);
        EXPECT_EQ(found.diagnosis.differences.at(0).name, "crate 2");
    }

    DesyncReport report = hearing.report();
    report.server_build = this_build();
    const Path evidence =
        folder.write("evidence", *service::evidence_of({report, hearing.filed[0].evidence}));
    const Reproduction own = *reproduce(*Recording::open(evidence));
    EXPECT_EQ(to_hex(own.hash), report.server_hash);
    EXPECT_EQ(own.diagnosis.value().summary(), report.diagnosis.summary());
}

}  // namespace
}  // namespace isostep::test
