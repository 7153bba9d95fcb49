#pragma once

namespace isostep {

struct State;

/// Gives each kinematic body that has a target the velocity that takes it there in one tick.
void aim_at_targets(State& state);

/// Puts those bodies exactly on their targets, at rest, and forgets the targets.
void stop_at_targets(State& state);

}  // namespace isostep
