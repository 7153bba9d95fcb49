// The ragdoll of Box3D's rain benchmark: 14 capsules on 9 ball joints and 4 hinges.
#pragma once

#include "isostep/commands.hpp"

namespace isostep::bench {

inline constexpr std::uint32_t ragdoll_bones = 14;

/// Appends the commands that create one, standing on `feet`. Its bones take the ids from `first_id`
/// on. Its thighs and its lowest spine bone are in the filter group `group`.
void add_ragdoll(Batch& batch, BodyId first_id, const Position& feet, std::int32_t group);

}  // namespace isostep::bench
