#pragma once

namespace isostep {

struct Simulation;

/// Destroys each joint that bore more than it can. It leaves their bodies disturbed.
void break_joints(Simulation& simulation);

}  // namespace isostep
