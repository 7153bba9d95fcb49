#include "isostep/recording.hpp"

#include <algorithm>
#include <utility>

#include "file_kind.hpp"
#include "isostep/wire.hpp"
#include "schema.hpp"

namespace isostep {
namespace {

using recording::Database;
using recording::Failure;
using recording::FileKind;
using recording::Row;
using recording::select;
using recording::the_world;

constexpr const char* at_tick = "WHERE world = ? AND part = ? AND tick = ?";

void require(bool holds, const std::string& fault) {
    if (!holds) {
        throw Failure(Code::data_loss, "has been altered: " + fault);
    }
}

template <class T>
T readable(Result<T> result, const std::string& what) {
    require(result.ok(), what + " cannot be read: " + result.status().to_string());
    return *std::move(result);
}

RecordingPart read_part(Database& database, const Row& row) {
    RecordingPart part{row.at(1).number, row.at(2).number, row.at(3).number, row.at(4).number};
    const Row key{the_world, part.number};
    database.run("SELECT tick FROM snapshots WHERE world = ? AND part = ? ORDER BY tick", key,
                 [&](const Row& each) { part.snapshot_ticks.push_back(each.at(0).number); });
    require(!part.snapshot_ticks.empty() && part.snapshot_ticks.front() == part.first_tick &&
                part.has(part.snapshot_ticks.back()),
            "a part does not start with a snapshot");
    Tick last = part.first_tick;
    database.run("SELECT tick FROM frames WHERE world = ? AND part = ? ORDER BY tick", key,
                 [&](const Row& each) { last += each.at(0).number == last + 1 ? 1 : 0; });
    require(last == part.last_tick, "it lacks the frame of tick " + std::to_string(last + 1));
    return part;
}

void require_recording(const std::filesystem::path& path) {
    switch (recording::kind_of(path)) {
        case FileKind::recording:
            return;
        case FileKind::empty:
            throw Failure(Code::data_loss, "is empty, and so no recording");
        case FileKind::other_database:
            throw Failure(Code::data_loss, "is a SQLite database, but no recording");
        case FileKind::other:
            throw Failure(Code::data_loss, recording::read_snapshot(path).ok()
                                               ? "is a snapshot, and no recording"
                                               : "is no recording");
    }
}

}  // namespace

struct Recording::File {
    Database database;
};

Tick RecordingPart::snapshot_before(Tick tick) const {
    return *std::prev(std::upper_bound(snapshot_ticks.begin(), snapshot_ticks.end(), tick));
}

Result<Recording> Recording::open(const std::filesystem::path& path) {
    return recording::guarded(path.string(), [&]() -> Result<Recording> {
        require_recording(path);
        Recording opened;
        opened.name_ = path.string();
        // Only a connection that may write can undo a commit that a crash has cut off.
        opened.file_ = std::make_shared<File>(
            File{Database(path, recording::has_journal(path) ? Database::Access::write
                                                             : Database::Access::read)});
        // Its writer may still be at work. What has been committed never changes.
        opened.file_->database.run("BEGIN");
        opened.read_info();
        opened.file_->database.run("COMMIT");
        return opened;
    });
}

Result<Recording> Recording::from_bytes(const std::string& name, std::string_view bytes) {
    return recording::guarded(name, [&]() -> Result<Recording> {
        Recording opened;
        opened.name_ = name;
        opened.file_ = std::make_shared<File>(File{Database::of_bytes(bytes)});
        opened.read_info();
        return opened;
    });
}

bool Recording::looks_like_one(const std::filesystem::path& path) {
    const Result<FileKind> kind = recording::guarded(
        path.string(), [&]() -> Result<FileKind> { return recording::kind_of(path, false); });
    return kind.ok() && (*kind == FileKind::recording || *kind == FileKind::other_database);
}

void Recording::read_info() {
    Database& database = file_->database;
    const std::uint64_t rows = recording::check_tables(database);
    std::uint64_t stated_rows = 0;
    select(database, "worlds", "WHERE world = ?", {the_world}, [&](const Row& row) {
        info_.world_id = row.at(1).bytes;
        info_.build =
            readable(wire::decode<Build>(row.at(2).bytes, wire::Unknown::skip), "its build");
        info_.whole = row.at(3).number != 0;
        stated_rows = row.at(4).number;
    });
    select(database, "parts", "WHERE world = ? ORDER BY part", {the_world},
           [&](const Row& row) { info_.parts.push_back(read_part(database, row)); });
    require(rows == stated_rows, "it has " + std::to_string(rows) + " rows, and was written with " +
                                     std::to_string(stated_rows));
    if (info_.parts.empty()) {
        throw Failure(Code::data_loss, "has no tick: its writer stopped before the first snapshot");
    }
    select(database, "desyncs", "WHERE world = ?", {the_world}, [&](const Row& row) {
        info_.desync = {readable(decode_report(row.at(2).bytes), "its report"),
                        readable(play::decode_transcript(row.at(3).bytes), "its transcript")};
    });
}

Result<RecordedTick> Recording::tick(const RecordingPart& part, Tick tick) const {
    return recording::guarded(name_, [&]() -> Result<RecordedTick> {
        std::optional<RecordedTick> found;
        const bool is_first = tick == part.first_tick;
        select(file_->database, is_first ? "snapshots" : "frames", at_tick,
               {the_world, part.number, tick}, [&](const Row& row) {
                   found = {row.at(3).number, std::string(is_first ? "" : row.at(4).bytes)};
               });
        if (!found) {
            throw Failure(Code::out_of_range,
                          "has no tick " + std::to_string(tick) + " in that part");
        }
        return *std::move(found);
    });
}

Result<std::string> Recording::snapshot(const RecordingPart& part, Tick tick) const {
    return recording::guarded(name_, [&]() -> Result<std::string> {
        std::optional<std::string> found;
        select(file_->database, "snapshots", at_tick, {the_world, part.number, tick},
               [&](const Row& row) { found = recording::snapshot_in(row); });
        if (!found) {
            throw Failure(Code::out_of_range, "has no snapshot of tick " + std::to_string(tick));
        }
        return *std::move(found);
    });
}

Result<AssetHandles> Recording::assets(AssetStore& store) const {
    return recording::guarded(name_, [&]() -> Result<AssetHandles> {
        AssetHandles handles;
        select(file_->database, "assets", "", {}, [&](const Row& row) {
            handles.push_back(readable(store.cook(std::string(row.at(1).bytes)), "an asset"));
        });
        return handles;
    });
}

}  // namespace isostep
