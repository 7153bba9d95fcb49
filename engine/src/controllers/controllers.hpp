#pragma once

namespace isostep {

struct Simulation;

/// Lets each seat's controller act on its body, by the seat's input of this tick.
void drive_seated_bodies(Simulation& simulation);

}  // namespace isostep
