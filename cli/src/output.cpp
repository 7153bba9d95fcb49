#include "output.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "isostep/file_diff.hpp"
#include "isostep/printable.hpp"

namespace isostep::cli {

Exit fail(Exit exit, const Status& status) {
    std::fputs(("isostep: " + printable(status.to_string()) + "\n").c_str(), stderr);
    return exit;
}

Exit fail_call(const Status& status) {
    const bool is_ours = status.code == Code::unavailable || status.code == Code::internal ||
                         status.code == Code::data_loss || status.code == Code::aborted ||
                         status.code == Code::resource_exhausted;
    return fail(is_ours ? Exit::failure : Exit::bad_input, status);
}

void warn(const Status& status) {
    std::fputs(("isostep: warning: " + printable(status.to_string()) + "\n").c_str(), stderr);
}

Status write_file(const std::string& path, std::string_view bytes) {
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error) &&
        std::filesystem::file_size(path, error) > 0 && !is_recording_or_snapshot(path)) {
        return {Code::already_exists, path,
                "exists and is no snapshot or recording, so it is left alone"};
    }
    std::ofstream file(path, std::ios::binary);
    file << bytes;
    file.close();
    return file ? Status{}
                : Status{Code::unavailable, path,
                         "cannot be written: " + std::generic_category().message(errno)};
}

void flush_output() {
    if (std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    }
}

}  // namespace isostep::cli
