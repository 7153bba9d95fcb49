// The second half of a batch: it carries out commands that have been admitted.
#pragma once

#include "commands/admission.hpp"

namespace isostep {

struct Simulation;

void carry_out(Simulation& simulation, const Batch& batch, const Plan& plan);
void carry_out(Simulation& simulation, const Scene& scene, const Plan& plan);

}  // namespace isostep
