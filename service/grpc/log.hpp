#pragma once

#include <functional>
#include <string>

#include "isostep/server.hpp"

namespace isostep::service {

/// One server's lines on standard error. It keeps spdlog's headers out of the other files.
class Log {
public:
    explicit Log(LogLevel least);

    void write(LogLevel level, const std::string& line) const { write_(level, line); }

private:
    std::function<void(LogLevel, const std::string&)> write_;
};

}  // namespace isostep::service
