// A character is a dynamic body that does not turn and has no friction. The solver bears its weight
// and trades its pushes. The controller stands in for its feet: it sets the velocity over the
// ground, holds it on slopes, and lifts and lowers it over steps.
#pragma once

#include "controllers/controllers.hpp"

namespace isostep {

struct State;

/// The seat has a `CharacterController` and its state. `move` is level, in world axes, and at most
/// of unit length.
void drive_character(Simulation& simulation, SeatState& seat, Slot body,
                     const Vector3<double>& move);

/// Sets `Shape::slides` on all the body's shapes.
void set_sliding(State& state, Slot body, bool slides);

void unlock_rotation(State& state, Slot body, const CharacterState& character);

}  // namespace isostep
