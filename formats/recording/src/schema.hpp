// The tables of a recording. docs/recordings.md describes them. Each row ends with a checksum of
// its other columns, since SQLite notices no change within a value.
#pragma once

#include "database.hpp"

namespace isostep::recording {

/// "ISOS".
inline constexpr std::uint32_t application_id = 0x4953'4F53;
/// A recording holds one.
inline constexpr std::uint64_t the_world = 1;
/// Before it is compressed.
inline constexpr std::uint64_t max_snapshot_bytes = std::uint64_t{1} << 31U;

struct Table {
    const char* name;
    /// Without the checksum.
    const char* columns;
    const char* key;

    [[nodiscard]] std::string definition() const;
};

// A data folder has these too.
inline constexpr Table assets_table{"assets", "id TEXT, content BLOB", "id"};
inline constexpr Table snapshots_table{
    "snapshots",
    "world INTEGER, part INTEGER, tick INTEGER, hash INTEGER, size_bytes INTEGER, snapshot BLOB",
    "world, part, tick"};
inline constexpr Table frames_table{
    "frames", "world INTEGER, part INTEGER, tick INTEGER, hash INTEGER, frame BLOB",
    "world, part, tick"};

void create_tables(Database& database);
/// Throws unless it is a recording of this format, and returns how many rows it has.
std::uint64_t check_tables(Database& database);

/// Replaces a row with the same key.
void put(Database& database, const std::string& table, Row row);
/// Calls `visit` with each row of `SELECT * FROM table rest`, after checking it.
void select(Database& database, const std::string& table, const std::string& rest,
            const Row& parameters, const std::function<void(const Row&)>& visit);
/// Of a row of `snapshots`.
std::string snapshot_in(const Row& row);

}  // namespace isostep::recording
