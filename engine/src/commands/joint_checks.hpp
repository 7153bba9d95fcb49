// What can be checked of a joint without a world, beyond the rules of its field list.
#pragma once

#include "isostep/joint.hpp"
#include "isostep/status.hpp"

namespace isostep {

/// A path in the status starts at the kind's name: `hinge.limit.lower`. An unset kind passes.
Status check_joint_kind(const JointKind& kind);

}  // namespace isostep
