#pragma once

#include <span>

#include "simulation.hpp"
#include "tasks/prefetch.hpp"

namespace isostep {

/// Fetches a group's contacts and bodies, a few at each call. A group's own passes are all
/// arithmetic, so the next one's wait for memory can hide behind them.
class Forerunner {
public:
    Forerunner(const Simulation& simulation, const Group& group)
        : state_(simulation.state),
          lanes_(std::span(simulation.schedule.lanes)
                     .subspan(group.first_lane,
                              std::size_t{group.bundle_count()} * simulation.kernels->width)),
          bodies_(
              std::span(simulation.schedule.bodies).subspan(group.first_body, group.body_count)),
          leads_(simulation.leads) {}

    [[nodiscard]] bool done() const { return lanes_.empty() && bodies_.empty(); }

    void fetch_some() {
        for (int count = 0; count < records_per_call && !done(); ++count) {
            std::span<const std::uint32_t>& list = lanes_.empty() ? bodies_ : lanes_;
            if (lanes_.empty()) {
                prefetch(state_.bodies.awake()[list.front()]);
                prefetch(leads_[list.front()]);
            } else if (list.front() != none) {
                prefetch(state_.contacts[list.front()]);
            }
            list = list.subspan(1);
        }
    }

private:
    /// A record spans several cache lines, and a core can await only so many at once.
    static constexpr int records_per_call = 3;

    const State& state_;
    std::span<const std::uint32_t> lanes_;
    std::span<const std::uint32_t> bodies_;
    std::span<const Lead> leads_;
};

}  // namespace isostep
