// glTF's two kinds of compression. Both functions may throw a `Refusal`.
#pragma once

#include "level/gltf/value.hpp"
#include "level/level_builder.hpp"

namespace isostep::formats::gltf {

/// `extension` is that of a buffer view.
std::string unpack_meshopt(const Value& extension, std::string_view bytes,
                           const FileLimits& limits);

/// `extension` is that of a primitive.
Mesh unpack_draco(const Value& extension, std::string_view bytes, LevelBuilder& builder);

}  // namespace isostep::formats::gltf
