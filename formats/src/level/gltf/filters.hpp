// A glTF file's collision filters, which name systems, as the engine's, which have bits.
#pragma once

#include <map>

#include "level/gltf/document.hpp"

namespace isostep::formats::gltf {

/// Two shapes with the filters that it returns collide just when the file says so, and each
/// collides with any shape that has the default. By the place of each of `used`.
std::map<std::string, Filter> convert_filters(LevelBuilder& builder,
                                              const std::map<std::string, Value>& used);

}  // namespace isostep::formats::gltf
