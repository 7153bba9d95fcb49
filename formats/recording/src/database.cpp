#include "database.hpp"

#include <sqlite3.h>

#include <cstring>
#include <system_error>

namespace isostep::recording {
namespace {

constexpr int busy_timeout_ms = 60'000;

Value column_of(sqlite3_stmt* statement, int index) {
    const int type = sqlite3_column_type(statement, index);
    if (type == SQLITE_INTEGER) {
        return static_cast<std::uint64_t>(sqlite3_column_int64(statement, index));
    }
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, index));
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement, index));
    return {data == nullptr ? std::string_view() : std::string_view(data, size),
            type == SQLITE_TEXT ? Value::Type::text : Value::Type::blob};
}

int bind(sqlite3_stmt* statement, int index, const Value& value) {
    // A null pointer would bind NULL.
    const char* const data = value.bytes.empty() ? "" : value.bytes.data();
    if (value.type == Value::Type::integer) {
        return sqlite3_bind_int64(statement, index, static_cast<sqlite3_int64>(value.number));
    }
    return value.type == Value::Type::text
               ? sqlite3_bind_text64(statement, index, data, value.bytes.size(), SQLITE_STATIC,
                                     SQLITE_UTF8)
               : sqlite3_bind_blob64(statement, index, data, value.bytes.size(), SQLITE_STATIC);
}

}  // namespace

// An absolute path is never taken for a URI or for ":memory:".
Database::Database(const std::filesystem::path& path, Access access) {
    std::error_code ignored;
    const std::u8string name = std::filesystem::absolute(path, ignored).u8string();
    const int writing = SQLITE_OPEN_READWRITE | (access == Access::create ? SQLITE_OPEN_CREATE : 0);
    open({name.begin(), name.end()}, access == Access::read ? SQLITE_OPEN_READONLY : writing);
}

Database::Database() { open(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE); }

Database Database::of_bytes(std::string_view bytes) {
    Database database;
    auto* const copy = static_cast<unsigned char*>(sqlite3_malloc64(bytes.size() + 1));
    if (copy == nullptr) {
        throw std::bad_alloc();
    }
    std::memcpy(copy, bytes.data(), bytes.size());
    const auto size = static_cast<sqlite3_int64>(bytes.size());
    database.check(
        sqlite3_deserialize(database.connection_.get(), "main", copy, size, size,
                            SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_READONLY));
    return database;
}

void Database::open(const std::string& name, int flags) {
    sqlite3* connection = nullptr;
    const int result = sqlite3_open_v2(name.c_str(), &connection, flags, nullptr);
    connection_ = {connection, sqlite3_close_v2};
    check(result);
    sqlite3_busy_timeout(connection, busy_timeout_ms);
    // As SQLite advises for files from elsewhere.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    run("PRAGMA cell_size_check = ON");
}

void Database::check(int result) const {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) {
        return;
    }
    const std::string message = sqlite3_errmsg(connection_.get());
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR) {
        throw Failure(Code::data_loss, "is damaged: " + message);
    }
    if (sqlite3_extended_errcode(connection_.get()) == SQLITE_READONLY_ROLLBACK) {
        throw Failure(Code::unavailable,
                      "was cut off by a crash, and is read-only: copy it and its -journal to a "
                      "writable folder");
    }
    const int number = sqlite3_system_errno(connection_.get());
    const bool is_of_system = number != 0 && (result == SQLITE_CANTOPEN || result == SQLITE_IOERR);
    throw Failure(Code::unavailable, is_of_system
                                         ? message + ": " + std::generic_category().message(number)
                                         : message);
}

sqlite3_stmt* Database::prepared(const std::string& sql) {
    std::shared_ptr<sqlite3_stmt>& kept = statements_[sql];
    if (!kept) {
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
        kept = {statement, sqlite3_finalize};
    }
    return kept.get();
}

void Database::run(const std::string& sql, const Row& parameters,
                   const std::function<void(const Row&)>& visit) {
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared(sql),
                                                                          sqlite3_reset);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        check(bind(statement.get(), static_cast<int>(i) + 1, parameters[i]));
    }
    Row row;
    int result = SQLITE_OK;
    while ((result = sqlite3_step(statement.get())) == SQLITE_ROW) {
        row.clear();
        for (int i = 0; visit && i < sqlite3_column_count(statement.get()); ++i) {
            row.push_back(column_of(statement.get(), i));
        }
        if (visit) {
            visit(row);
        }
    }
    check(result);
}

std::uint64_t Database::number(const std::string& sql, const Row& parameters) {
    std::uint64_t found = 0;
    run(sql, parameters, [&](const Row& row) { found = row.at(0).number; });
    return found;
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

bool Database::try_run(const char* sql) {
    sqlite3_busy_timeout(connection_.get(), 0);
    const int result = sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr);
    sqlite3_busy_timeout(connection_.get(), busy_timeout_ms);
    check(result == SQLITE_BUSY ? SQLITE_OK : result);
    return result != SQLITE_BUSY;
}

std::string Database::bytes() const {
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> data(
        sqlite3_serialize(connection_.get(), "main", &size, 0), sqlite3_free);
    if (!data) {
        throw Failure(Code::resource_exhausted, "is too large for memory");
    }
    return {reinterpret_cast<const char*>(data.get()), static_cast<std::size_t>(size)};
}

}  // namespace isostep::recording
