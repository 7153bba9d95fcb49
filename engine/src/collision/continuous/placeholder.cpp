#include "collision/continuous.hpp"

namespace isostep {

void note_starts(Simulation&) {}
void stop_fast_bodies(Simulation&) {}

}  // namespace isostep
