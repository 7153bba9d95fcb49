// Turns seats' inputs into forces and velocities, one seat after another in id order.
#pragma once

#include <vector>

#include "state/entities.hpp"

namespace isostep {

struct Simulation;

/// Where a ray or a moving shape meets another shape.
struct CastTouch {
    double distance = 0;
    /// The distance, with its ties broken as in `queries::Impact`.
    double order = 0;
    Position point{};
    Vector3<double> normal{};
    /// The `shape_key`.
    std::uint64_t key = 0;
    std::uint32_t triangle = 0;
    std::uint8_t material = 0;
    Slot body = none;
    Slot shape = none;
};

/// What a character set out to do in this step.
struct Stride {
    std::uint32_t seat_index = 0;
    Slot body = none;
    /// It rises or sinks to other ground, at a speed that must not outlast the step.
    bool changes_level = false;
    /// Another dynamic body is near, so a change of its speed may be a push.
    bool crowded = false;
};

struct ControllerScratch {
    /// The proxies near the body that is being driven.
    std::vector<Slot> nearby;
    std::vector<CastTouch> touches;
    std::vector<Stride> strides;
};

/// Lets each seat's controller act on its body, by the seat's input of this tick.
void drive_seated_bodies(Simulation& simulation);

/// Runs once the bodies have moved.
void settle_characters(Simulation& simulation);

/// Undoes what the seat's controller did to its body, and clears the controller's state.
void release_body(Simulation& simulation, SeatState& seat);

}  // namespace isostep
