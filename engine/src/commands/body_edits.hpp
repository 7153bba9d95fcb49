// What the commands that make, move and change bodies do. They leave bodies disturbed, so
// `finish_edits` must follow before anything else runs.
#pragma once

#include <span>

#include "assets/asset.hpp"
#include "isostep/commands.hpp"
#include "state/store.hpp"

namespace isostep {

struct Simulation;

void create_body(Simulation& simulation, const BodyDef& def, BodyId id,
                 std::span<const Piece> pieces);
void copy_body(Simulation& simulation, const CopyBody& command, BodyId id);
void destroy_body(Simulation& simulation, BodyId id);
void teleport_body(Simulation& simulation, const TeleportBody& command);
void change_body(Simulation& simulation, const ChangeBody& command);
void change_shape(Simulation& simulation, const ChangeShape& command);

/// Brings the pairs and overlaps up to date. Destroyed bodies go only now, so that no slot is
/// reused while something refers to it.
void finish_edits(Simulation& simulation);

}  // namespace isostep
