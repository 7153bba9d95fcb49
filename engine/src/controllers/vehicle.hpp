// A vehicle is one dynamic body on rays. Its springs and tyres are forces on it and on the ground.
#pragma once

#include "controllers/controllers.hpp"

namespace isostep {

/// The seat has a `VehicleController` and its state.
void drive_vehicle(Simulation& simulation, SeatState& seat, Slot body);

}  // namespace isostep
