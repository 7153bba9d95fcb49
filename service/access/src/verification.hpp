#pragma once

#include <span>

#include "isostep/access/keys.hpp"
#include "isostep/token.hpp"

namespace isostep::service {

std::uint64_t unix_time_s();

/// Checks all but its expiry. A failure is `unauthenticated`, and never quotes the token.
Result<Grant> verify_token(const std::string& token, std::span<const Key> keys,
                           const std::string& audience);

}  // namespace isostep::service
