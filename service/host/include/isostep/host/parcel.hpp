// A world on its way to another server.
#pragma once

#include "isostep/host/stored_world.hpp"

namespace isostep::service {

/// The field numbers are part of `isostep.v1.ReceiveWorldRequest`.
struct Parcel {
    std::uint32_t simulation_version = 0;
    StoredSetup setup{};
    StoredStanding standing{};
    Hash hash = 0;
    std::vector<Hash> earlier_hashes{};
    /// A frame for each.
    std::vector<std::string> queued{};
    std::vector<std::string> requests{};
    // `pack` fills these in.
    std::string snapshot{};
    std::vector<std::string> assets{};

    static constexpr auto fields() {
        using R = Parcel;
        return FieldList{field(1, "simulation_version", &R::simulation_version),
                         field(2, "setup", &R::setup),
                         field(3, "standing", &R::standing),
                         field(4, "hash", &R::hash),
                         field(5, "earlier_hashes", &R::earlier_hashes),
                         field(6, "queued", &R::queued, {.binary = true}),
                         field(7, "requests", &R::requests, {.binary = true}),
                         field(8, "snapshot", &R::snapshot, {.binary = true}),
                         field(9, "assets", &R::assets, {.binary = true})};
    }
};

/// What a world's turn gives to a move.
struct Departure {
    Move move{};
    // Only while it is `leaving`.
    Parcel parcel{};
    Capture capture{};
    /// Of its script and its queued batches.
    AssetHandles assets{};

    static Departure of(Room& room, Move move, const std::string& request_id, bool paused,
                        const RequestLog& requests);
    /// This is slow.
    [[nodiscard]] std::string pack() const;
};

/// Fails unless this server gets the sender's hash, and has its rules.
Result<RecoveredWorld> unpack(const std::string& world_id, const std::string& bytes,
                              const Execution& execution);

}  // namespace isostep::service
