#include "isostep/data_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "isostep/compression.hpp"
#include "isostep/format_versions.hpp"
#include "isostep/wire.hpp"
#include "schema.hpp"

namespace isostep {
namespace {

using recording::Database;
using recording::Failure;
using recording::put;
using recording::Value;

/// "ISOD".
constexpr std::uint32_t application_id = 0x4953'4F44;

constexpr std::array<recording::Table, 13> tables{{
    recording::assets_table,
    recording::snapshots_table,
    recording::frames_table,
    {"hosted", "world INTEGER, id TEXT, build BLOB, setup BLOB", "world"},
    {"standings", "world INTEGER, standing BLOB", "world"},
    {"retired", "world INTEGER, time_ms INTEGER", "world"},
    {"unarchived", "world INTEGER, part INTEGER, result BLOB", "world, part"},
    {"snapshot_times", "world INTEGER, part INTEGER, tick INTEGER, time_ms INTEGER",
     "world, part, tick"},
    {"asset_uses", "world INTEGER, part INTEGER, tick INTEGER, id TEXT", "world, id"},
    {"queued", "world INTEGER, part INTEGER, tick INTEGER, place INTEGER, frame BLOB",
     "world, part, tick, place"},
    {"requests", "world INTEGER, slot INTEGER, outcome BLOB", "world, slot"},
    {"reports", "number INTEGER, time_ms INTEGER, report BLOB, evidence BLOB", "number"},
    {"cuts", "world INTEGER, part INTEGER, tick INTEGER", "world"},
}};

/// The system lets go of it however the process ends.
std::shared_ptr<void> lock(const std::filesystem::path& folder) {
    std::error_code error;
    if (std::filesystem::create_directories(folder, error)) {
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all, error);
    }
    const int file =
        error ? -1 : ::open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) {
        throw Failure(Code::unavailable,
                      "cannot be written: " +
                          (error ? error.message() : std::generic_category().message(errno)));
    }
    std::shared_ptr<void> held(nullptr, [file](void* /*nothing*/) { close(file); });
    if (flock(file, LOCK_EX | LOCK_NB) != 0) {
        throw Failure(Code::unavailable,
                      errno == EWOULDBLOCK
                          ? "is in use by another server"
                          : "cannot be locked: " + std::generic_category().message(errno));
    }
    return held;
}

void prepare(Database& database) {
    const bool is_new = database.number("SELECT count(*) FROM sqlite_master") == 0;
    if (!is_new && database.number("PRAGMA application_id") != application_id) {
        throw Failure(Code::failed_precondition, "has an isostep.db that no Isostep server made");
    }
    if (const std::uint64_t version = database.number("PRAGMA user_version");
        !is_new && version != data_folder_format_version) {
        throw Failure(Code::failed_precondition, "has the data format " + std::to_string(version) +
                                                     ", and this build reads " +
                                                     std::to_string(data_folder_format_version));
    }
    database.run("PRAGMA journal_mode = WAL");
    database.run("PRAGMA synchronous = FULL");
    database.run("PRAGMA journal_size_limit = 8388608");
    if (is_new) {
        database.run("BEGIN");
        database.run("PRAGMA application_id = " + std::to_string(application_id));
        database.run("PRAGMA user_version = " + std::to_string(data_folder_format_version));
        for (const recording::Table& table : tables) {
            database.run(table.definition());
        }
        database.run("CREATE INDEX users ON asset_uses (id)");
        database.run("CREATE INDEX ids ON hosted (id)");
        database.run("CREATE INDEX times ON snapshot_times (time_ms)");
        database.run("CREATE INDEX retirements ON retired (time_ms)");
        database.run("COMMIT");
    }
    database.run("PRAGMA temp_store = MEMORY");
    database.run("CREATE TEMP TABLE spared (world INTEGER PRIMARY KEY)");
}

/// It holds the players' resume tokens. SQLite gives its log the same mode.
void create_privately(const std::filesystem::path& path) {
    if (const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        file >= 0) {
        close(file);
    }
}

}  // namespace

PackedSnapshot PackedSnapshot::of(const Save& save, Hash hash) {
    const std::string snapshot = save.snapshot(SnapshotAssets::named);
    return {hash, snapshot.size(), compress(snapshot), save.assets()};
}

Result<DataFolder> DataFolder::open(const std::filesystem::path& folder) {
    return recording::guarded(folder.string(), [&]() -> Result<DataFolder> {
        DataFolder opened;
        opened.lock_ = lock(folder);
        create_privately(folder / "isostep.db");
        opened.database_ =
            std::make_shared<Database>(folder / "isostep.db", Database::Access::create);
        prepare(*opened.database_);
        return opened;
    });
}

Status DataFolder::transact(const std::function<void()>& work) {
    const auto undo = [this] {
        // SQLite ends the transaction itself after some failures, but not all.
        if (database_->in_transaction()) {
            database_->run("ROLLBACK");
        }
    };
    Status status = recording::guarded("", [&] {
        undo();
        database_->run("BEGIN IMMEDIATE");
        work();
        database_->run("COMMIT");
        return Status{};
    });
    static_cast<void>(recording::guarded("", [&] {
        undo();
        return Status{};
    }));
    return status;
}

std::uint64_t DataFolder::size_bytes() const {
    return (database_->number("PRAGMA page_count") - database_->number("PRAGMA freelist_count")) *
           database_->number("PRAGMA page_size");
}

void DataFolder::add_world(WorldNumber world, const std::string& id, const std::string& setup) {
    put(*database_, "hosted",
        {world, Value(id, Value::Type::text), wire::encode(this_build()), setup});
}

void DataFolder::set_standing(WorldNumber world, const std::string& standing) {
    put(*database_, "standings", {world, standing});
}

void DataFolder::add_snapshot(const StoredPlace& place, const PackedSnapshot& snapshot,
                              std::uint64_t now_ms) {
    const auto [world, part, tick] = place;
    // It was packed aside, and may come after its world, or that part of it, has been trimmed.
    if (database_->number("SELECT count(*) FROM hosted WHERE world = ?", {world}) == 0) {
        return;
    }
    put(*database_, "snapshots",
        {world, part, tick, snapshot.hash, snapshot.size_bytes, snapshot.compressed});
    put(*database_, "snapshot_times", {world, part, tick, now_ms});
    add_assets(place, snapshot.assets);
    database_->run("DELETE FROM queued WHERE world = ? AND (part, tick) <= (?, ?)",
                   {world, part, tick});
}

void DataFolder::add_frame(const StoredPlace& place, Hash hash, const std::string& frame) {
    put(*database_, "frames", {place.world, place.part, place.tick, hash, frame});
}

void DataFolder::add_assets(const StoredPlace& place, const AssetHandles& assets) {
    for (const AssetHandle& asset : assets) {
        const Value id(info_of(*asset).id, Value::Type::text);
        if (database_->number("SELECT count(*) FROM assets WHERE id = ?", {id}) == 0) {
            put(*database_, "assets", {id, bytes_of(*asset)});
        }
        const recording::Row use{place.world, place.part, place.tick, id};
        if (database_->number("SELECT count(*) FROM asset_uses WHERE world = ? AND (part, tick) >= "
                              "(?, ?) AND id = ?",
                              use) == 0) {
            put(*database_, "asset_uses", use);
        }
    }
}

void DataFolder::remove_upload(const AssetId& id) {
    const Value key(id, Value::Type::text);
    database_->run("DELETE FROM asset_uses WHERE world = ? AND id = ?", {no_world, key});
    database_->run(
        "DELETE FROM assets WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM asset_uses WHERE id = ?1)",
        {key});
}

void DataFolder::add_queued(const StoredPlace& place, std::uint64_t index,
                            const std::string& frame) {
    put(*database_, "queued", {place.world, place.part, place.tick, index, frame});
}

void DataFolder::set_request(WorldNumber world, std::uint64_t slot, const std::string& outcome) {
    put(*database_, "requests", {world, slot, outcome});
}

void DataFolder::retire(WorldNumber world, std::uint64_t now_ms) {
    put(*database_, "retired", {world, now_ms});
    for (const std::string table : {"standings", "queued", "requests"}) {
        database_->run("DELETE FROM " + table + " WHERE world = ?", {world});
    }
}

void DataFolder::add_unarchived(WorldNumber world, const StoredResult& result) {
    put(*database_, "unarchived", {world, result.part, result.json});
}

void DataFolder::remove_unarchived(WorldNumber world, const StoredResult& result) {
    database_->run("DELETE FROM unarchived WHERE world = ? AND part = ? AND result = ?",
                   {world, result.part, result.json});
}

void DataFolder::set_spared(WorldNumber world, bool is_spared) {
    database_->run(is_spared ? "INSERT OR IGNORE INTO spared VALUES (?)"
                             : "DELETE FROM spared WHERE world = ?",
                   {world});
}

void DataFolder::add_report(const DesyncReport& report, const std::string& evidence) {
    put(*database_, "reports", {report.number, report.unix_time_ms, encode(report), evidence});
}

}  // namespace isostep
