// Linked before the engine, this makes it a release in which no joint ever breaks.
#include "dynamics/joints/breaking.hpp"

namespace isostep {

void break_joints(Simulation& /*simulation*/) {}

}  // namespace isostep
