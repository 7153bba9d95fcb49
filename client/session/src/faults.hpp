// The failures with which a session ends when a message is at fault.
#pragma once

#include <cstdint>
#include <string>

#include "isostep/status.hpp"

namespace isostep {

/// The server has broken the protocol.
inline Status fault(std::string field, const std::string& message) {
    return {Code::data_loss, std::move(field), message + " (in a message from the server)"};
}

inline Status fault(const Status& cause) { return fault(cause.field, cause.message); }

/// The server has sent more than `SessionOptions` allows.
inline Status over_limit(const char* field, const std::string& what, const char* limit_name,
                         std::uint64_t limit) {
    return {Code::resource_exhausted, field,
            what + ", and " + limit_name + " is " + std::to_string(limit)};
}

}  // namespace isostep
