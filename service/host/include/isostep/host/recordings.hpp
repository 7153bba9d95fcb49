// The files that a server makes of what it holds. Each is slow, and touches no world.
#pragma once

#include <string>

#include "isostep/host/desync_registry.hpp"

namespace isostep::service {

/// Fails if an asset that a frame names has gone since.
Result<std::string> recording_of(const std::string& world_id, const Stretch& stretch,
                                 const Execution& execution);
/// Fails if the report has no evidence.
Result<std::string> evidence_of(const DesyncRegistry::Entry& entry);

}  // namespace isostep::service
