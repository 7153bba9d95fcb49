// Hit events. Only the start of the step knows how fast two shapes closed, and only its end whether
// they met.
#pragma once

#include <vector>

#include "isostep/events.hpp"
#include "state/records.hpp"

namespace isostep {

struct Simulation;

struct HitScratch {
    /// A contact with points that close faster than the hit speed.
    struct Closing {
        std::uint32_t contact = 0;
        Vec3 normal{};
        PerPoint<Position> points{};
        // From each body's centre of mass to the points.
        PerPoint<Vec3> arms_a{};
        PerPoint<Vec3> arms_b{};
        /// 0 for the other points.
        PerPoint<float> speeds{};
    };
    struct alignas(64) Found {
        std::vector<Closing> closing;
    };

    /// By awake body: no point of it is faster.
    std::vector<float> top_speeds;
    std::vector<Found> by_worker;
};

/// Just before the solver.
void note_closing_contacts(Simulation& simulation);
/// Just after it.
void report_hits(Simulation& simulation);

}  // namespace isostep
