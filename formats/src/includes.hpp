// The levels and asset files that a scene file names.
#pragma once

#include "isostep/v1/scene_file.pb.h"
#include "level/add_level.hpp"

namespace isostep::formats {

/// Returns them, and leaves only the fields of a `Scene`.
v1::SceneFile take_includes(v1::SceneFile& file);

/// A failure's `field` is a path within the scene file.
Status add_includes(GrowingScene& target, const v1::SceneFile& includes,
                    const std::filesystem::path& folder);

}  // namespace isostep::formats
