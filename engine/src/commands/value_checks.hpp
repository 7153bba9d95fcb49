// What can be checked of a command without a world, beyond the rules of its field list.
#pragma once

#include <memory>
#include <vector>

#include "isostep/commands.hpp"
#include "state/assets.hpp"

namespace isostep {

using AssetList = std::vector<std::shared_ptr<const Asset>>;

// Both append the cooked hulls to `assets`.

/// For a body whose field list has been checked.
Status check_body(const BodyDef& body, AssetCooker& cooker, AssetList& assets);
/// Checks the field lists too. A path in the status starts at `commands`.
Status check_values(const std::vector<Command>& commands, AssetCooker& cooker, AssetList& assets);

/// The field name of the command's action, such as `destroy_body`.
const char* action_name(const Command& command);

}  // namespace isostep
