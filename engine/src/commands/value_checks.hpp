// What can be checked of a command without a world, beyond the rules of its field list.
#pragma once

#include <vector>

#include "assets/cooker.hpp"
#include "isostep/commands.hpp"

namespace isostep {

/// The shapes of the bodies to be created, body by body.
struct CookedShapes {
    std::vector<Piece> pieces;
    std::vector<std::uint32_t> counts;
};

/// Against `limits::max_shapes`.
Status check_shape_count(std::size_t count);
/// Of one batch.
Status check_new_shape_count(std::size_t count);

// These are for values whose field list has been checked.

/// Appends its shapes to `cooked`.
Status check_body(const BodyDef& body, Cooker& cooker, CookedShapes& cooked);
Status check_joint(const JointDef& joint);
/// A path in the status starts at `bounds`.
Status check_bounds(const Bounds& bounds);

/// Checks the field lists too. A path in the status starts at `commands`.
Status check_values(const std::vector<Command>& commands, Cooker& cooker, CookedShapes& cooked);

/// The field name of the command's action, such as `destroy_body`.
const char* action_name(const Command& command);

}  // namespace isostep
