// The first half of a batch: it checks each command against the state as the commands before it
// will have left it, and changes nothing. The second half, in editor.hpp, then cannot fail.
#pragma once

#include "commands/value_checks.hpp"
#include "isostep/scene.hpp"

namespace isostep {

struct Simulation;

/// What admission worked out, in the order in which the commands need it.
struct Plan {
    CreatedIds ids;
    CookedShapes shapes;
    /// Of a scene: all that it and its script use.
    AssetHandles scene_assets;
};

Result<Plan> admit(const Simulation& simulation, const Batch& batch);
/// The scene's bodies, joints and seats, into an empty state. It checks the rest of the scene too.
Result<Plan> admit(const Simulation& simulation, const Scene& scene);

}  // namespace isostep
