// Reads what a server has archived. docs/storage.md has the files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isostep/desync_report.hpp"

namespace isostep::cli {

struct ArchivedWorld {
    std::string world_id{};
    std::string ending{};
    std::uint64_t unix_time_ms = 0;
    Tick tick = 0;
    std::string hash{};
    std::string result_hex{};
    /// The name of its recording.
    std::string recording{};

    static constexpr auto fields() {
        using R = ArchivedWorld;
        return FieldList{field(1, "world_id", &R::world_id),
                         field(2, "ending", &R::ending),
                         field(3, "unix_time_ms", &R::unix_time_ms),
                         field(4, "tick", &R::tick),
                         field(5, "hash", &R::hash),
                         field(6, "result_hex", &R::result_hex),
                         field(7, "recording", &R::recording)};
    }
};

/// The oldest are first.
struct Archived {
    std::vector<ArchivedWorld> worlds{};
    std::vector<DesyncReport> reports{};
    /// Of each file that could not be read.
    std::vector<Status> failures{};
};

/// `path` is one file, or a folder, whose folders are read too.
Archived read_archive(const std::filesystem::path& path);

}  // namespace isostep::cli
