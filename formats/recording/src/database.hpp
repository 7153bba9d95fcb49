// The little of SQLite that recordings need. Everything here throws `Failure`.
#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "isostep/status.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace isostep::recording {

class Failure : public std::exception {
public:
    Failure(Code code, std::string message) : status{code, "", std::move(message)} {}
    [[nodiscard]] const char* what() const noexcept override { return status.message.c_str(); }

    Status status;
};

/// Calls `work`. A failure's field is the file's name.
template <class Work>
auto guarded(const std::string& name, const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const Failure& failure) {
        return Status{failure.status.code, name, failure.status.message};
    } catch (const std::bad_alloc&) {
        return Status{Code::resource_exhausted, name, "is too large for memory"};
    }
}

/// It borrows its bytes.
struct Value {
    enum class Type : std::uint8_t { integer, blob, text };

    Value(std::uint64_t integer) : number(integer) {}
    Value(std::string_view data, Type kind = Type::blob) : type(kind), bytes(data) {}
    Value(const std::string& data) : type(Type::blob), bytes(data) {}

    Type type = Type::integer;
    std::uint64_t number = 0;
    std::string_view bytes{};
};
using Row = std::vector<Value>;

/// For one thread at a time.
class Database {
public:
    enum class Access : std::uint8_t { read, write, create };

    Database(const std::filesystem::path& path, Access access);
    /// In memory.
    Database();
    /// A copy in memory of what `bytes` gave, to be read.
    static Database of_bytes(std::string_view bytes);

    /// Runs one statement, and calls `visit` with each row, whose bytes last until that returns.
    void run(const std::string& sql, const Row& parameters = {},
             const std::function<void(const Row&)>& visit = {});
    /// The first column of the last row, or 0.
    std::uint64_t number(const std::string& sql, const Row& parameters = {});
    [[nodiscard]] bool in_transaction() const;
    /// Runs a statement without rows, unless that would have to wait for another connection.
    [[nodiscard]] bool try_run(const char* sql);
    /// As its file would be.
    [[nodiscard]] std::string bytes() const;

private:
    void open(const std::string& name, int flags);
    void check(int result) const;
    sqlite3_stmt* prepared(const std::string& sql);

    std::shared_ptr<sqlite3> connection_;
    std::map<std::string, std::shared_ptr<sqlite3_stmt>> statements_;
};

}  // namespace isostep::recording
