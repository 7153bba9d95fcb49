// Writes a scene file.
#pragma once

#include <filesystem>
#include <string>

#include "isostep/scene.hpp"

namespace isostep::formats {

/// As `SceneFile::write`. `source` is the name of the file that it came from.
Status write_scene(const Scene& scene, const std::string& source,
                   const std::filesystem::path& path);

}  // namespace isostep::formats
