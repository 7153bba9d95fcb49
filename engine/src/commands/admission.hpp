// The first half of a batch: it checks each command against the state as the commands before it
// will have left it, and changes nothing. The second half, in editor.hpp, then cannot fail.
#pragma once

#include "commands/value_checks.hpp"
#include "isostep/scene.hpp"

namespace isostep {

struct State;

/// What admission worked out, in the order in which the commands need it.
struct Plan {
    CreatedIds ids;
    /// One for each hull.
    AssetList assets;
};

Result<Plan> admit(const State& state, const Batch& batch);
/// The scene's bodies and then its seats, into an empty state. It checks the rest of the scene too.
Result<Plan> admit(const State& state, const Scene& scene);

}  // namespace isostep
