#include "log.hpp"

#include <poll.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <unistd.h>

#include <mutex>
#include <utility>

namespace isostep::service {
namespace {

spdlog::level::level_enum to_spdlog(LogLevel level) {
    switch (level) {
        case LogLevel::debug:
            return spdlog::level::debug;
        case LogLevel::info:
            return spdlog::level::info;
        case LogLevel::warning:
            return spdlog::level::warn;
        case LogLevel::error:
            return spdlog::level::err;
        case LogLevel::off:
            break;
    }
    return spdlog::level::off;
}

/// Drops a line instead of waiting for standard error's reader, since a world's turn may be the
/// writer. spdlog's own asynchronous logger would move that wait to the server's exit.
class ImpatientLogger {
public:
    explicit ImpatientLogger(LogLevel least) { logger_.set_level(to_spdlog(least)); }

    void write(LogLevel level, const std::string& line) {
        if (!logger_.should_log(to_spdlog(level))) {
            return;
        }
        const std::lock_guard lock(mutex_);
        // A pipe that is writable has room for 4 KB, which is more than any line.
        pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
        if (poll(&stream, 1, 0) != 1 || stream.revents != POLLOUT) {
            ++dropped_;
            return;
        }
        const std::size_t dropped = std::exchange(dropped_, 0);
        const std::string whole = dropped == 0 ? line
                                               : line + " (" + std::to_string(dropped) +
                                                     " lines before this were dropped)";
        logger_.log(to_spdlog(level), spdlog::string_view_t(whole));
    }

private:
    std::mutex mutex_;
    spdlog::logger logger_{"isostep", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
    std::size_t dropped_ = 0;
};

}  // namespace

Log::Log(LogLevel least)
    : write_([logger = std::make_shared<ImpatientLogger>(least)](
                 LogLevel level, const std::string& line) { logger->write(level, line); }) {}

}  // namespace isostep::service
