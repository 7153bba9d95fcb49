#include "file_kind.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>

#include "schema.hpp"

namespace isostep::recording {
namespace {

std::uint64_t big_endian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) {
        number = (number << 8U) | static_cast<unsigned char>(byte);
    }
    return number;
}

}  // namespace

bool has_journal(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::path(path) += "-journal", ignored);
}

// The offsets are those of "Database File Format", section 1.3, in SQLite's documentation.
FileKind kind_of(const std::filesystem::path& path, bool check_size) {
    constexpr std::string_view magic("SQLite format 3\0", 16);
    constexpr std::size_t header_bytes = 100;
    std::error_code error;
    if (std::filesystem::is_other(path, error)) {
        throw Failure(Code::invalid_argument, "must be a regular file, not a pipe or a device");
    }
    const std::uint64_t size = std::filesystem::file_size(path, error);
    std::ifstream file;
    if (!error) {
        file.open(path, std::ios::binary);
        error = file ? error : std::error_code(errno, std::generic_category());
    }
    if (error) {
        throw Failure(Code::not_found, "cannot be read: " + error.message());
    }
    std::string header(header_bytes, '\0');
    file.read(header.data(), header_bytes);
    const std::string_view view = header;
    if (!view.starts_with(magic)) {
        return size == 0 ? FileKind::empty : FileKind::other;
    }
    if (size >= header_bytes && big_endian(view.substr(68, 4)) != application_id) {
        return FileKind::other_database;
    }
    const std::uint64_t page_bytes = big_endian(view.substr(16, 2));
    const std::uint64_t whole =
        std::max<std::uint64_t>(page_bytes * big_endian(view.substr(28, 4)), header_bytes);
    if (check_size && size < whole && !has_journal(path)) {
        throw Failure(Code::data_loss, "is cut short: it has " + std::to_string(size) +
                                           " bytes, of at least " + std::to_string(whole));
    }
    return FileKind::recording;
}

Result<Inventory> read_snapshot(const std::filesystem::path& path) {
    if (std::filesystem::file_size(path) > max_snapshot_bytes) {
        return Status{Code::resource_exhausted, "snapshot", "has over 2 GiB"};
    }
    std::ifstream file(path, std::ios::binary);
    return Inventory::of_snapshot(std::string(std::istreambuf_iterator<char>(file), {}));
}

void require_spare_recording(const std::filesystem::path& path) {
    const auto refuse_if = [](bool holds, const std::string& reason) {
        if (holds) {
            throw Failure(Code::already_exists, reason + ", so it is left alone");
        }
    };
    const FileKind kind = kind_of(path, false);
    if (kind == FileKind::empty) {
        return;
    }
    refuse_if(kind != FileKind::recording, "exists and is no recording");
    try {
        Database database(path, Database::Access::write);
        refuse_if(!database.try_run("BEGIN IMMEDIATE"), "is still being recorded");
        refuse_if(database.number("SELECT count(*) FROM desyncs") != 0, "is a desync's evidence");
    } catch (const Failure& failure) {
        // One that is too damaged to tell is of no use.
        if (failure.status.code != Code::data_loss) {
            throw;
        }
    }
}

}  // namespace isostep::recording
