// What the commands on joints do. Each wakes both bodies, and may leave one disturbed.
#pragma once

#include "isostep/commands.hpp"
#include "state/store.hpp"

namespace isostep {

struct Simulation;

void create_joint(Simulation& simulation, const JointDef& def, JointId id);
void change_joint(Simulation& simulation, const ChangeJoint& command);
void destroy_joint(Simulation& simulation, Slot joint);

}  // namespace isostep
