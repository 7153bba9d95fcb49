// The hash after each phase of a tick, which shows where two peers first part.
#pragma once

#include <string_view>
#include <vector>

#include "isostep/world.hpp"

namespace isostep {

/// In the order in which they run.
enum class TickPhase : std::uint8_t {
    /// Its seats, inputs and batches.
    frame,
    rules_before_step,
    controllers,
    narrow_phase,
    contact_graph,
    solver,
    continuous,
    broad_phase,
    sensors,
    breaks_and_bounds,
    rules_after_step,
};
inline constexpr std::size_t tick_phase_count = 11;

/// As it is spelt above.
std::string_view phase_name(TickPhase phase);

struct TickTrace {
    Result<TickResult> result;
    /// By `TickPhase`. They end before a phase in which the world fails.
    std::vector<Hash> hashes{};
};

/// `World::advance`, with those hashes.
TickTrace trace_tick(World& world, const Frame& frame);

/// The first phase whose hashes differ, or which only one has.
std::optional<TickPhase> first_differing_phase(const std::vector<Hash>& first,
                                               const std::vector<Hash>& second);

}  // namespace isostep
