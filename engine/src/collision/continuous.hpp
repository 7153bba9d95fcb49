// Continuous collision: a body that would pass through another within a tick is stopped at it.
//
// The solver moves every body through the whole tick. Each fast one is then swept from its start
// to its end, and put back where it first met something. It keeps its velocity and loses the rest
// of the tick. The next tick's contact does all else: friction, bounce, waking and events.
#pragma once

#include <memory>
#include <vector>

#include "state/entities.hpp"

namespace isostep {

struct Simulation;

namespace continuous {
struct Lists;
}

/// Two proxies that met at some moment of the step.
struct Crossing {
    Slot sensor = none;
    Slot visitor = none;
};

struct ContinuousScratch {
    ContinuousScratch();
    ContinuousScratch(ContinuousScratch&& other) noexcept;
    ContinuousScratch& operator=(ContinuousScratch&& other) noexcept;
    ~ContinuousScratch();

    /// In no order. `update_sensors` takes them.
    std::vector<Crossing> crossings;
    std::unique_ptr<continuous::Lists> lists;
};

/// Before the solver moves the bodies.
void note_starts(Simulation& simulation);
/// After it has, and before their proxies follow.
void stop_fast_bodies(Simulation& simulation);

}  // namespace isostep
