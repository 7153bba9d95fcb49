// Continuous collision: a body that would pass through another within a tick is stopped at it.
#pragma once

#include <vector>

#include "state/entities.hpp"

namespace isostep {

struct Simulation;

/// Two proxies that met at some moment of the step.
struct Crossing {
    Slot sensor = none;
    Slot visitor = none;
};

struct ContinuousScratch {
    /// In no order, and maybe repeated. `update_sensors` takes them.
    std::vector<Crossing> crossings;
};

/// Before the solver moves the bodies.
void note_starts(Simulation& simulation);
/// After it has, and before their proxies follow.
void stop_fast_bodies(Simulation& simulation);

}  // namespace isostep
