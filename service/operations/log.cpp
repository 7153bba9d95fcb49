#include "operations/log.hpp"

#include <poll.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <unistd.h>

#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "isostep/printable.hpp"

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

/// Even with every byte escaped, a line stays under 4 KB.
constexpr std::size_t max_message_bytes = 1800;

std::string as_text(const std::string& message, std::size_t dropped) {
    return dropped == 0
               ? message
               : message + " (" + std::to_string(dropped) + " lines before this were dropped)";
}

/// An object without its opening brace.
std::string json_members(const std::string& message, const std::string& world_id,
                         std::size_t dropped) {
    nlohmann::json object{{"message", message}};
    if (!world_id.empty()) {
        object["world_id"] = world_id;
    }
    if (dropped != 0) {
        object["dropped_lines"] = dropped;
    }
    return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace).substr(1);
}

/// Drops a line instead of waiting for standard error's reader, since a world's turn may be the
/// writer. spdlog's own asynchronous logger would move that wait to the server's exit.
class ImpatientLogger {
public:
    ImpatientLogger(LogLevel least, LogFormat format) : format_(format) {
        logger_.set_level(to_spdlog(least));
        if (format == LogFormat::json) {
            logger_.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)",
                                spdlog::pattern_time_type::utc);
        }
    }

    void write(LogLevel level, const std::string& line, const std::string& world_id) {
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
        const std::string message = printable(line).substr(0, max_message_bytes);
        const std::size_t dropped = std::exchange(dropped_, 0);
        const std::string whole = format_ == LogFormat::json
                                      ? json_members(message, world_id, dropped)
                                      : as_text(message, dropped);
        logger_.log(to_spdlog(level), spdlog::string_view_t(whole));
    }

private:
    const LogFormat format_;
    std::mutex mutex_;
    spdlog::logger logger_{"isostep", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
    std::size_t dropped_ = 0;
};

}  // namespace

Log::Log(LogLevel least, LogFormat format)
    : write_([logger = std::make_shared<ImpatientLogger>(least, format)](
                 LogLevel level, const std::string& line, const std::string& world_id) {
          logger->write(level, line, world_id);
      }) {}

void Complaint::update(const Status& status) {
    const std::string text = status.ok() ? "" : status.to_string();
    if (std::exchange(last_, text) != text) {
        log_.write(status.ok() ? LogLevel::info : LogLevel::warning,
                   subject_ + ": " + (status.ok() ? "the fault has passed" : text));
    }
}

}  // namespace isostep::service
