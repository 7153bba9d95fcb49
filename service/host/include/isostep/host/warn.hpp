#pragma once

#include <functional>
#include <string>

namespace isostep::service {

/// Takes a line about a desync or a failure, on any thread. The id is empty if it is about no
/// world.
using Warn = std::function<void(const std::string& world_id, const std::string& line)>;

}  // namespace isostep::service
