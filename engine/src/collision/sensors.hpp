// Which shapes are inside which sensors. Sensors have no pairs: each awake proxy looks its overlaps
// up afresh, and those of two resting shapes stand at no cost. A command that changes a resting
// shape wakes what is around it.
#pragma once

#include <vector>

#include "state/entities.hpp"

namespace isostep {

struct Simulation;
struct State;

struct SensorScratch {
    struct alignas(64) Found {
        std::vector<Overlapping> entered;
        std::vector<Slot> left;
        /// The overlaps that the proxy in hand still has.
        std::vector<Slot> lasting;
    };

    std::vector<Found> by_worker;
};

/// A sensor sees a shape of another body that its filter allows. It sees no sensor, and a static
/// one sees nothing static. Of two surfaces neither sees the other.
bool senses(const State& state, Slot sensor_proxy, Slot visitor_proxy);

/// At the end of a step, for the awake proxies and the crossings.
void update_sensors(Simulation& simulation);
/// Ends the overlaps that a body which was changed or destroyed can no longer have.
void end_stale_overlaps(Simulation& simulation, Slot body);

/// Adds an overlap with no event, as loading does.
void add_overlap(State& state, Slot sensor_proxy, Slot visitor_proxy);

}  // namespace isostep
