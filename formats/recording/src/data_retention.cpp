// What a data folder lets go of, and in which order. A cut says that a world's rows before a place
// are to go. They go a few at a time, so that no commit is long.
#include <limits>

#include "isostep/data_folder.hpp"
#include "schema.hpp"

namespace isostep {
namespace {

using recording::Database;
using recording::Row;

constexpr std::uint64_t the_end = std::numeric_limits<std::int64_t>::max();

std::optional<StoredPlace> first_place(Database& database, const std::string& sql,
                                       const Row& parameters = {}) {
    std::optional<StoredPlace> place;
    database.run(sql + " LIMIT 1", parameters, [&](const Row& row) {
        place = {row.at(0).number, row.at(1).number, row.at(2).number};
    });
    return place;
}

/// The first to have been retired.
bool cut_world(Database& database, std::uint64_t before_ms) {
    const WorldNumber world = database.number(
        "SELECT world FROM retired WHERE time_ms < ? AND world NOT IN (SELECT world FROM "
        "unarchived) "
        "ORDER BY time_ms LIMIT 1",
        {before_ms});
    if (world != no_world) {
        database.run("DELETE FROM hosted WHERE world = ?", {world});
        database.run("DELETE FROM retired WHERE world = ?", {world});
        recording::put(database, "cuts", {world, the_end, the_end});
    }
    return world != no_world;
}

/// All that comes before the oldest snapshot that is not its world's first.
bool cut_history(Database& database, std::uint64_t before_ms) {
    const std::optional<StoredPlace> place = first_place(
        database,
        "SELECT world, part, tick FROM snapshot_times later WHERE time_ms < ? "
        "AND world NOT IN (SELECT world FROM unarchived) AND world NOT IN spared "
        "AND EXISTS (SELECT 1 FROM snapshot_times "
        "WHERE world = later.world AND (part, tick) < (later.part, later.tick)) ORDER BY time_ms",
        {before_ms});
    if (place) {
        recording::put(database, "cuts", {place->world, place->part, place->tick});
    }
    return place.has_value();
}

bool remove_report(Database& database, std::uint64_t before_ms) {
    database.run(
        "DELETE FROM reports WHERE number = (SELECT min(number) FROM reports) AND time_ms < ?",
        {before_ms});
    return database.number("SELECT changes()") != 0;
}

/// Returns how many rows it has removed. Snapshots go first, so that none is left without its
/// frames.
std::uint64_t carry_out(Database& database, const StoredPlace& cut, std::uint64_t max_rows) {
    const std::string before = " WHERE world = ? AND (part, tick) < (?, ?)";
    for (const std::string table : {"snapshots", "snapshot_times", "frames"}) {
        std::string sql = "DELETE FROM " + table + " WHERE rowid IN (SELECT rowid FROM ";
        database.run(sql.append(table).append(before).append(" ORDER BY part, tick LIMIT ?)"),
                     {cut.world, cut.part, cut.tick, max_rows});
        if (const std::uint64_t removed = database.number("SELECT changes()"); removed != 0) {
            return removed;
        }
    }
    const Row place{cut.world, cut.part, cut.tick};
    std::vector<std::string> assets;
    database.run("DELETE FROM asset_uses" + before + " RETURNING id", place,
                 [&](const Row& row) { assets.emplace_back(row.at(0).bytes); });
    for (const std::string& id : assets) {
        database.run(
            "DELETE FROM assets WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM asset_uses WHERE id = "
            "?1)",
            {recording::Value(id, recording::Value::Type::text)});
    }
    database.run("DELETE FROM cuts WHERE world = ?", {cut.world});
    return assets.size();
}

}  // namespace

bool DataFolder::trim(const Retention& retention, std::uint64_t max_rows) {
    Database& database = *database_;
    const auto choose = [&](std::uint64_t before_ms) {
        return cut_world(database, before_ms) || cut_history(database, before_ms) ||
               remove_report(database, before_ms);
    };
    // Each round counts as some rows, for its queries.
    constexpr std::uint64_t round_rows = 20;
    for (std::uint64_t rows = 0; rows < max_rows; rows += round_rows) {
        if (const auto cut = first_place(database, "SELECT world, part, tick FROM cuts")) {
            rows += carry_out(database, *cut, max_rows - rows);
        } else if (!choose(retention.oldest_ms) &&
                   (size_bytes() <= retention.max_bytes || !choose(the_end))) {
            return false;
        }
    }
    return true;
}

}  // namespace isostep
