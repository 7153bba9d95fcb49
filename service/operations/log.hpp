#pragma once

#include <functional>
#include <string>
#include <utility>

#include "isostep/server.hpp"

namespace isostep::service {

/// One server's lines on standard error. It keeps spdlog's headers out of the other files.
class Log {
public:
    Log(LogLevel least, LogFormat format);

    void write(LogLevel level, const std::string& line, const std::string& world_id = "") const {
        write_(level, line, world_id);
    }

private:
    std::function<void(LogLevel, const std::string&, const std::string&)> write_;
};

/// Tells of a fault that is met again and again only when it begins, changes or ends.
class Complaint {
public:
    Complaint(const Log& log, std::string subject) : log_(log), subject_(std::move(subject)) {}

    void update(const Status& status);

private:
    const Log& log_;
    const std::string subject_;
    std::string last_;
};

}  // namespace isostep::service
