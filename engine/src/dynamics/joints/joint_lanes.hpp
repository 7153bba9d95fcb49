#pragma once

#include "dynamics/kernels/kernels.hpp"

namespace isostep {

/// Fills in all of a lane but its bodies' indices.
void place_joint_lane(Simulation& simulation, const ColoredJoint& joint, JointForm form,
                      JointLane& lane);

/// Asks for what the lanes of a bundle will be made from.
void prefetch_joints(const Simulation& simulation, const JointBundle& bundle);

}  // namespace isostep
