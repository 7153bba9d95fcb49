// One function for each format, which takes the file's bytes. Each may throw a `Refusal`.
#pragma once

#include <string>

#include "level/level_builder.hpp"

namespace isostep::formats {

Status add_obj(LevelBuilder& builder, std::string bytes);
Status add_gltf(LevelBuilder& builder, std::string bytes);
Status add_png(LevelBuilder& builder, std::string bytes);
Status add_raw(LevelBuilder& builder, std::string bytes);

}  // namespace isostep::formats
