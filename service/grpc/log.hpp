#pragma once

#include <memory>
#include <string>

#include "isostep/server.hpp"

namespace spdlog {
class logger;
}

namespace isostep::service {

/// One server's lines on standard error. It keeps spdlog's headers out of the other files.
class Log {
public:
    explicit Log(LogLevel least);

    void write(LogLevel level, const std::string& line) const;

private:
    std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace isostep::service
