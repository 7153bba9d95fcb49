#pragma once

#include <cstdint>
#include <string>

#include "isostep/status.hpp"

namespace isostep::service {

/// The error for a limit: what happened, and the name and value of the limit.
inline Status over_limit(std::string field, const std::string& what, const char* limit_name,
                         std::uint64_t limit) {
    return {Code::resource_exhausted, std::move(field),
            what + " (" + limit_name + " is " + std::to_string(limit) + ")"};
}

}  // namespace isostep::service
