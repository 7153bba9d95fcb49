// The tables of a recording. docs/recordings.md describes them. Each row ends with a checksum of
// its other columns, since SQLite notices no change within a value.
#pragma once

#include "database.hpp"

namespace isostep::recording {

/// "ISOS".
inline constexpr std::uint32_t application_id = 0x4953'4F53;
inline constexpr std::uint32_t format_version = 1;
/// A recording holds one.
inline constexpr std::uint64_t the_world = 1;
/// Before it is compressed.
inline constexpr std::uint64_t max_snapshot_bytes = std::uint64_t{1} << 31U;

void create_tables(Database& database);
/// Throws unless it is a recording of this format, and returns how many rows it has.
std::uint64_t check_tables(Database& database);

/// Replaces a row with the same key.
void put(Database& database, const std::string& table, Row row);
/// Calls `visit` with each row of `SELECT * FROM table rest`, after checking it.
void select(Database& database, const std::string& table, const std::string& rest,
            const Row& parameters, const std::function<void(const Row&)>& visit);

}  // namespace isostep::recording
