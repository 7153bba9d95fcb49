// What a data folder holds of a world beside its ticks, and a world as it is rebuilt from all that.
// The field numbers are part of the folder's format.
#pragma once

#include "isostep/data_folder.hpp"
#include "isostep/host/request_log.hpp"
#include "isostep/room/room.hpp"

namespace isostep::service {

struct StoredSetup {
    Clock clock = Clock::manual;
    std::uint32_t strict_timeout_ms = 0;
    MatchSettings match{};
    std::string script{};
    std::vector<AssetId> script_assets{};
    std::string request_id{};

    static StoredSetup of(const Room& room, const std::string& request_id);

    static constexpr auto fields() {
        using R = StoredSetup;
        return FieldList{field(1, "clock", &R::clock),
                         field(2, "strict_timeout_ms", &R::strict_timeout_ms),
                         field(3, "match", &R::match),
                         field(4, "script", &R::script, {.binary = true}),
                         field(5, "script_assets", &R::script_assets),
                         field(6, "request_id", &R::request_id)};
    }
};

/// A world's part in a move between two servers. docs/deployment.md has the steps.
struct Move {
    enum class Stage : std::uint8_t {
        none = 0,
        /// It is never stored, so a restart ends it.
        leaving = 1,
        left = 2,
        arriving = 3,
        arrived = 4,
    };

    Stage stage = Stage::none;
    std::string id{};
    /// Once it has left: where clients are to go.
    std::string address{};

    /// Why the world is held still. Empty if it is not.
    [[nodiscard]] std::string hold() const;

    static constexpr auto fields() {
        return FieldList{field(1, "stage", &Move::stage), field(2, "id", &Move::id),
                         field(3, "address", &Move::address)};
    }
};

struct StoredStanding {
    Epoch epoch = 0;
    Standing room{};
    /// The server stopped with every tick stored, so the epoch can go on.
    bool clean = false;
    bool abandoned = false;
    std::string failure{};
    Move move{};

    static constexpr auto fields() {
        using R = StoredStanding;
        return FieldList{field(1, "epoch", &R::epoch),
                         field(2, "room", &R::room),
                         field(3, "clean", &R::clean),
                         field(4, "abandoned", &R::abandoned),
                         field(5, "failure", &R::failure, {.binary = true}),
                         field(6, "move", &R::move)};
    }
};

/// What a hosted world needs beside its room. A new one has only a request id.
struct WorldPast {
    std::string request_id{};
    /// The last that is stored.
    StoredPlace place{};
    Hash hash = 0;
    std::uint64_t ticks_since_snapshot = 0;
    std::vector<RequestOutcome> requests{};
    bool abandoned = false;
    /// It was stored by another simulation version, so its ticks can go into no earlier record.
    bool is_upgraded = false;
    /// Why it stays as it is stored until the backend resumes it, if it does.
    std::string hold{};
    /// Why it has no state, if it has none.
    std::string failure{};
    Move move{};
};

struct RecoveredWorld {
    RoomSetup setup{};
    WorldPast past{};
};

/// Runs its frames again, and checks every hash. What is wrong with the world itself is no failure,
/// but is in its `past`. `crashes` is how often it has brought the process down.
Result<RecoveredWorld> recover(const StoredWorld& stored, const Result<StoredTail>& tail,
                               int crashes, const Execution& execution);

}  // namespace isostep::service
