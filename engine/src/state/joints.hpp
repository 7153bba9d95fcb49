// Puts joints into the state and takes them out, with all that is derived from them.
#pragma once

#include "state/state.hpp"

namespace isostep {

/// Both bodies exist. The load is awake if it should be.
Slot add_joint(State& state, const JointDef& record, const JointLoadRecord& load);
/// Replaces the record with one of the same id and bodies.
void replace_joint(State& state, Slot joint, const JointDef& record);
void remove_joint(State& state, Slot joint);

/// Whether the solver has work with the joint, and it binds its bodies into one island.
bool acts(const State& state, const Joint& joint);
/// Wakes the joint's load or puts it to rest, to suit its bodies. Returns whether it did either.
bool settle_load(State& state, Slot joint);

/// Whether a joint keeps the two bodies from colliding.
bool are_kept_apart(const State& state, Slot one, Slot other);

JointState state_of(const State& state, const Joint& joint);

}  // namespace isostep
