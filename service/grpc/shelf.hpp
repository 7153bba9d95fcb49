// The recordings that a server shows.
#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "isostep/clip.hpp"

namespace isostep::service {

/// Once it is open, any thread may call it.
class Shelf {
public:
    /// It refuses a file that this build cannot run.
    Status open(const std::vector<std::filesystem::path>& files) {
        for (const std::filesystem::path& file : files) {
            Result<Recording> opened = Recording::open(file);
            const Status status =
                opened.ok() ? clip_of(*opened, {.part = 1}).status() : opened.status();
            if (!status.ok()) {
                return {Code::invalid_argument, status.field, status.message};
            }
            recordings_.push_back(*std::move(opened));
        }
        return {};
    }

    /// Only their names and `info` may be read.
    [[nodiscard]] const std::vector<Recording>& recordings() const { return recordings_; }

    /// They are numbered from 1.
    Result<Clip> clip(std::uint32_t number, const ClipOptions& options,
                      const Execution& execution) {
        if (number == 0 || number > recordings_.size()) {
            return Status{Code::not_found, "recording_number", "names no recording"};
        }
        const std::lock_guard lock(mutex_);
        return clip_of(recordings_[number - 1], options, execution);
    }

private:
    std::mutex mutex_;
    std::vector<Recording> recordings_;
};

}  // namespace isostep::service
