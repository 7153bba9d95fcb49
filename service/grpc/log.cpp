#include "log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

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

}  // namespace

Log::Log(LogLevel least) {
    const auto logger = std::make_shared<spdlog::logger>(
        "isostep", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
    logger->set_level(to_spdlog(least));
    write_ = [logger](LogLevel level, const std::string& line) {
        logger->log(to_spdlog(level), spdlog::string_view_t(line));
    };
}

}  // namespace isostep::service
