// The slow part of a desync's audit, which runs off the tick.
#pragma once

#include <memory>
#include <optional>

#include "isostep/audit/inquiry.hpp"
#include "isostep/room/journal.hpp"

namespace isostep::service {

struct AuditOrder {
    /// Of the desync, within its room.
    std::uint64_t number = 0;
    /// It ends with the tick that differs.
    Stretch stretch{};
    Hash client_hash = 0;
    Build client_build{};
};

/// With its report, all that reproduces a desync.
struct Evidence {
    /// Of the tick before. It only names its assets.
    std::string snapshot{};
    Hash snapshot_hash = 0;
    std::string frame{};
    Hash hash = 0;
    /// Those of both.
    AssetHandles assets{};
    /// An encoded `play::Transcript`.
    std::string transcript{};
};

struct Examination {
    std::uint64_t number = 0;
    /// Why there is no inquiry.
    Status failure{};
    std::optional<audit::Inquiry> inquiry{};
    Evidence evidence{};
};

/// Runs the tick again. It touches neither the room nor its world. `execution` is the world's.
Examination examine(const AuditOrder& order, const Execution& execution);

}  // namespace isostep::service
