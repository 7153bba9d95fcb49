#include "isostep/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <random>
#include <system_error>

#include "database.hpp"
#include "file_kind.hpp"

namespace isostep {
namespace {

namespace fs = std::filesystem;
using recording::Failure;

std::error_code put(const fs::path& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    if (file) {
        file << bytes;
        file.close();
    }
    return file ? std::error_code() : std::error_code(errno, std::generic_category());
}

/// Writes beside the file that any links lead to, and renames.
std::error_code replace(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    // Renaming would pass over a file that is read-only.
    if (error || !std::ofstream(target, std::ios::app)) {
        return error ? error : std::error_code(errno, std::generic_category());
    }
    const fs::path partial =
        target.parent_path() / (".isostep-" + std::to_string(std::random_device()()));
    error = put(partial, bytes);
    std::error_code ignored;
    if (!error) {
        fs::permissions(partial, fs::status(target, ignored).permissions(), ignored);
        fs::rename(partial, target, error);
    }
    fs::remove(partial, ignored);
    return error;
}

bool holds(const fs::path& path, std::string_view bytes) {
    std::ifstream file(path, std::ios::binary);
    return std::equal(bytes.begin(), bytes.end(), std::istreambuf_iterator<char>(file),
                      std::istreambuf_iterator<char>());
}

Status write(const fs::path& path, std::string_view bytes, void (*require_spare)(const fs::path&)) {
    return recording::guarded(path.string(), [&] {
        std::error_code ignored;
        std::error_code error;
        if (!fs::is_regular_file(path, ignored) || fs::is_empty(path, ignored)) {
            // There is nothing to lose, and it may be a pipe.
            error = put(path, bytes);
            if (error && fs::is_regular_file(path, ignored)) {
                fs::resize_file(path, 0, ignored);
            }
        } else if (!holds(path, bytes)) {
            require_spare(path);
            error = replace(path, bytes);
        }
        if (error) {
            throw Failure(Code::unavailable, "cannot be written: " + error.message());
        }
        return Status{};
    });
}

void require_snapshot(const fs::path& path) {
    if (recording::kind_of(path, false) != recording::FileKind::other ||
        !recording::read_snapshot(path).ok()) {
        throw Failure(Code::already_exists, "exists and is no snapshot, so it is left alone");
    }
}

}  // namespace

Status write_snapshot(const fs::path& path, std::string_view bytes) {
    return write(path, bytes, require_snapshot);
}

Status write_recording(const fs::path& path, std::string_view bytes) {
    return write(path, bytes, recording::require_spare_recording);
}

}  // namespace isostep
