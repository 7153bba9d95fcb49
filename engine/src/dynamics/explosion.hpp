#pragma once

#include "isostep/commands.hpp"

namespace isostep {

struct Simulation;

/// Wakes what it pushes. It passes over the bodies that its batch has destroyed.
void explode(Simulation& simulation, const Explode& blast);

}  // namespace isostep
