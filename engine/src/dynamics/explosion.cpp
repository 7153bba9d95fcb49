#include "dynamics/explosion.hpp"

namespace isostep {

void explode(Simulation&, const Explode&) {}

}  // namespace isostep
