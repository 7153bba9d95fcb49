#include "isostep/trace.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "simulation.hpp"
#include "state/hash_tree.hpp"

namespace isostep {

std::string_view phase_name(TickPhase phase) {
    constexpr std::array<std::string_view, tick_phase_count> names{
        "frame",           "rules_before_step", "controllers", "narrow_phase", "contact_graph",
        "solver",          "continuous",        "broad_phase", "sensors",      "breaks_and_bounds",
        "rules_after_step"};
    return names.at(static_cast<std::size_t>(phase));
}

void Simulation::trace(TickPhase phase) {
    if (phase_hashes && phase_hashes->size() == static_cast<std::size_t>(phase) &&
        rules_failure.ok() && !state.has_too_many_pairs()) {
        phase_hashes->push_back(root_hash(state, workers));
    }
}

TickTrace trace_tick(World& world, const Frame& frame) {
    std::optional<std::vector<Hash>>& hashes = WorldAccess::simulation(world).phase_hashes;
    hashes.emplace();
    Result<TickResult> result = world.advance(frame);
    return {std::move(result), *std::exchange(hashes, std::nullopt)};
}

std::optional<TickPhase> first_differing_phase(const std::vector<Hash>& first,
                                               const std::vector<Hash>& second) {
    const auto index = static_cast<std::size_t>(
        std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first -
        first.begin());
    if (first == second || index >= tick_phase_count) {
        return std::nullopt;
    }
    return static_cast<TickPhase>(index);
}

}  // namespace isostep
