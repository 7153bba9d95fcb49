#include "schema.hpp"

#include <array>
#include <set>

#include "isostep/compression.hpp"
#include "isostep/format_versions.hpp"
#include "isostep/hash.hpp"

namespace isostep::recording {
namespace {

constexpr std::array<Table, 7> tables{{
    {"worlds", "world INTEGER, id TEXT, build BLOB, finished INTEGER, row_count INTEGER", "world"},
    {"scenes", "world INTEGER, scene BLOB", "world"},
    assets_table,
    {"parts", "world INTEGER, part INTEGER, epoch INTEGER, first_tick INTEGER, last_tick INTEGER",
     "world, part"},
    snapshots_table,
    frames_table,
    {"desyncs", "world INTEGER, number INTEGER, report BLOB, transcript BLOB", "world, number"},
}};

/// Over each integer, and the XXH3 of each text and blob, as 8 little-endian bytes.
Hash checksum_of(const Row& row, std::size_t columns) {
    std::string packed;
    for (std::size_t i = 0; i < columns; ++i) {
        const Hash bits =
            row[i].type == Value::Type::integer ? row[i].number : checksum(row[i].bytes);
        for (unsigned shift = 0; shift < 64; shift += 8) {
            packed += static_cast<char>(bits >> shift);
        }
    }
    return checksum(packed);
}

}  // namespace

std::string Table::definition() const {
    return std::string("CREATE TABLE ") + name + " (" + columns +
           ", checksum INTEGER, PRIMARY KEY (" + key + "))";
}

void create_tables(Database& database) {
    database.run("PRAGMA application_id = " + std::to_string(application_id));
    database.run("PRAGMA user_version = " + std::to_string(recording_format_version));
    for (const Table& table : tables) {
        database.run(table.definition());
    }
}

std::uint64_t check_tables(Database& database) {
    if (const std::uint64_t version = database.number("PRAGMA user_version");
        version != recording_format_version) {
        throw Failure(Code::failed_precondition,
                      "has the recording format " + std::to_string(version) +
                          ", and this build reads " + std::to_string(recording_format_version));
    }
    // Nothing of the file's own, such as a view or a trigger, is ever run.
    std::set<std::string> definitions;
    database.run("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL", {},
                 [&](const Row& row) { definitions.emplace(row.at(0).bytes); });
    for (const Table& table : tables) {
        if (definitions.erase(table.definition()) == 0) {
            throw Failure(Code::data_loss, std::string("has been altered: it lacks the table ") +
                                               table.name + " as a recording has it");
        }
    }
    if (!definitions.empty()) {
        throw Failure(Code::data_loss, "has been altered: it has more than a recording's tables");
    }
    std::uint64_t rows = 0;
    for (const Table& table : tables) {
        select(database, table.name, "", {}, [&](const Row& /*row*/) { ++rows; });
    }
    return rows;
}

void put(Database& database, const std::string& table, Row row) {
    row.emplace_back(checksum_of(row, row.size()));
    std::string sql = "INSERT OR REPLACE INTO " + table + " VALUES (?";
    for (std::size_t i = 1; i < row.size(); ++i) {
        sql += ", ?";
    }
    database.run(sql + ")", row);
}

void select(Database& database, const std::string& table, const std::string& rest,
            const Row& parameters, const std::function<void(const Row&)>& visit) {
    database.run("SELECT * FROM " + table + " " + rest, parameters, [&](const Row& row) {
        if (row.back().number != checksum_of(row, row.size() - 1)) {
            const bool has_tick = table == "frames" || table == "snapshots";
            throw Failure(Code::data_loss,
                          "has been altered: a row of its " + table + " fails its checksum" +
                              (has_tick ? ", at tick " + std::to_string(row.at(2).number) : ""));
        }
        visit(row);
    });
}

std::string snapshot_in(const Row& row) {
    Result<std::string> snapshot = Status{Code::data_loss, "", "it has over 2 GiB"};
    if (row.at(4).number <= max_snapshot_bytes) {
        snapshot = decompress(row.at(5).bytes, static_cast<std::size_t>(row.at(4).number));
    }
    if (!snapshot.ok()) {
        throw Failure(Code::data_loss, "has been altered: a snapshot cannot be read: " +
                                           snapshot.status().to_string());
    }
    return *std::move(snapshot);
}

}  // namespace isostep::recording
