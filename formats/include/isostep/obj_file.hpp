// Wavefront OBJ files, as meshes. docs/scenes.md lists what may be in one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isostep/file_limits.hpp"
#include "isostep/geometry.hpp"
#include "isostep/status.hpp"

namespace isostep {

/// The file's vertices as they stand, and its faces cut into triangles, both in its order. A face
/// takes the one of `materials` that its `usemtl` names, or else the shape's own.
///
/// The `field` of a failure is the place: `level.obj:7`.
Result<Mesh> read_obj(const std::filesystem::path& path,
                      std::vector<SurfaceMaterial> materials = {}, const FileLimits& limits = {});
/// The same for a file's bytes. Errors call the file `name`.
Result<Mesh> parse_obj(const std::string& name, std::string bytes,
                       std::vector<SurfaceMaterial> materials = {}, const FileLimits& limits = {});

}  // namespace isostep
