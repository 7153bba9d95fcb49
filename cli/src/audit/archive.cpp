#include "audit/archive.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "isostep/recording.hpp"

namespace isostep::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view result_ending = ".result.json";
constexpr std::string_view report_ending = ".desync";
constexpr std::uintmax_t max_file_bytes = std::uintmax_t{16} << 20U;

Status bad(const fs::path& path, std::string message) {
    return {Code::invalid_argument, path.string(), std::move(message)};
}

Result<std::string> read_bytes(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error || size == 0 || size > max_file_bytes) {
        return bad(path,
                   error ? "cannot be read: " + error.message() : "must have 1 byte to 16 MiB");
    }
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes ? Result(bytes.str()) : bad(path, "cannot be read");
}

Status add_result(const fs::path& path, const std::string& bytes, Archived& archived) {
    const std::string name = path.string();
    // Without its ending, the name is the recording's stem, a dot and the part's number.
    const fs::path recording =
        fs::path(name.substr(0, name.size() - result_ending.size())).replace_extension(".db");
    try {
        const auto json = nlohmann::json::parse(bytes);
        archived.worlds.push_back({json.at("world_id"), json.at("ending"), json.at("unix_time_ms"),
                                   json.at("tick"), json.at("hash"), json.at("result_hex"),
                                   recording.string()});
        return {};
    } catch (const nlohmann::json::exception& error) {
        return bad(path, std::string("is no archived result: ") + error.what());
    }
}

Status add_report(const fs::path& path, const std::string& bytes, Archived& archived) {
    Result<DesyncReport> report = decode_report(bytes);
    if (!report.ok() || report->number == 0) {
        return bad(path, "is no desync's report");
    }
    archived.reports.push_back(*std::move(report));
    return {};
}

Status add_recording(const fs::path& path, Archived& archived) {
    const Result<Recording> recording = Recording::open(path);
    if (!recording.ok()) {
        return recording.status();
    }
    const RecordingInfo& info = recording->info();
    if (info.desync) {
        archived.reports.push_back(info.desync->report);
        return {};
    }
    const RecordingPart& part = info.parts.back();
    const Result<RecordedTick> last = recording->tick(part, part.last_tick);
    if (last.ok()) {
        archived.worlds.push_back({.world_id = info.world_id,
                                   .tick = part.last_tick,
                                   .hash = to_hex(last->hash),
                                   .recording = path.string()});
    }
    return last.status();
}

/// In a folder, the small files say all that the recordings beside them would.
bool is_summary(const fs::path& path) {
    return path.string().ends_with(result_ending) || path.string().ends_with(report_ending);
}

Status add_summary(const fs::path& path, Archived& archived) {
    const Result<std::string> bytes = read_bytes(path);
    const auto add = path.string().ends_with(report_ending) ? add_report : add_result;
    return bytes.ok() ? add(path, *bytes, archived) : bytes.status();
}

}  // namespace

Archived read_archive(const fs::path& path) {
    Archived archived;
    const auto note = [&](Status status) {
        if (!status.ok()) {
            archived.failures.push_back(std::move(status));
        }
    };
    std::error_code error;
    if (!fs::is_directory(path, error)) {
        note(is_summary(path) ? add_summary(path, archived) : add_recording(path, archived));
        return archived;
    }
    for (fs::recursive_directory_iterator next(path, error), end; !error && next != end;
         next.increment(error)) {
        if (next->path().filename().string().starts_with('.') ||
            next->path().filename() == "lost+found") {
            next.disable_recursion_pending();
        } else if (is_summary(next->path())) {
            note(add_summary(next->path(), archived));
        }
    }
    note(error ? bad(path, "cannot be read: " + error.message()) : Status{});
    std::ranges::sort(archived.worlds, {}, [](const ArchivedWorld& each) {
        return std::tie(each.unix_time_ms, each.recording);
    });
    std::ranges::sort(archived.reports, {}, [](const DesyncReport& each) {
        return std::tie(each.unix_time_ms, each.number);
    });
    return archived;
}

}  // namespace isostep::cli
