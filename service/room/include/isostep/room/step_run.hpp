// One step call on a manual or paused room, taken a tick at a time so that a long one can share its
// thread and be cancelled.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "isostep/room/room.hpp"

namespace isostep::service {

inline constexpr std::size_t max_reported_batches = 8192;

/// Which parts of a world's state to report.
struct PartSelection {
    Selection bodies{};
    Selection joints{};
};

/// Those of a `PartSelection` that exist.
struct Parts {
    std::vector<BodyState> bodies{};
    std::vector<JointState> joints{};
};

Parts select_parts(const World& world, const PartSelection& selection);

/// `isostep.v1.StepWorldRequest`, decoded.
struct StepOrder {
    std::uint64_t ticks = 1;
    std::vector<CheckedBatch> batches{};
    std::vector<SeatInput> inputs{};
    std::optional<World> reset{};
    PartSelection parts{};
    EventFilter events{};
    bool include_profile = false;
    std::string request_id{};
};

struct StepReport {
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    std::vector<BatchOutcome> batches{};
    std::uint64_t omitted_batches = 0;
    Parts parts{};
    EventReport events{};
    std::optional<Profile> profile{};
};

/// Fails while the room's clock is running.
Status check_steppable(const Room& room);

class StepRun {
public:
    /// Checks the whole order, and only then resets the room if it asks for that.
    static Result<StepRun> begin(Room& room, StepOrder order);

    [[nodiscard]] bool done() const { return order_.ticks == 0; }
    /// Seals one tick.
    Result<TickRecord> advance(Room& room);
    StepReport finish(const Room& room) &&;

private:
    StepRun(StepOrder order, std::map<SeatId, Input> inputs);

    /// What is left of it.
    StepOrder order_;
    std::map<SeatId, Input> inputs_;
    StepReport report_;
};

}  // namespace isostep::service
