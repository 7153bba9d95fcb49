#include "commands/joint_checks.hpp"

namespace isostep {

Status check_joint_kind(const JointKind&) { return {}; }

}  // namespace isostep
