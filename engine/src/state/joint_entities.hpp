// Joints as they lie in a world: each record, followed by what is derived.
#pragma once

#include "state/joint_records.hpp"
#include "state/store.hpp"

namespace isostep {

struct Joint : JointDef {
    Slot slot_a = none;
    Slot slot_b = none;
    Slot load = none;
};

/// Awake while its joint acts and a body of the two is awake.
struct JointLoad : JointLoadRecord {
    Slot joint = none;
    Slot body_a = none;
    Slot body_b = none;
    bool can_break = false;
};

}  // namespace isostep
