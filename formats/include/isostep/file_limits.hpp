// What reading one file may cost. An error names the limit that a file passes.
#pragma once

#include <cstddef>

#include "isostep/limits.hpp"

namespace isostep {

struct FileLimits {
    std::size_t max_bytes = std::size_t{256} << 20U;
    /// JSON objects and lists, each of which takes far more memory than text.
    std::size_t max_containers = 16'000'000;
    std::size_t max_depth = 64;
    std::size_t max_mesh_vertices = limits::max_mesh_vertices;
    std::size_t max_mesh_triangles = limits::max_mesh_triangles;
    /// Cutting a concave face into triangles takes time as the square of its corners.
    std::size_t max_face_corners = 16'384;

    /// Of a level's file with its buffers, unpacked.
    std::size_t max_level_bytes = std::size_t{2} << 30U;
    // These three are of all the levels of a scene. Instances of a mesh count once.
    std::size_t max_level_triangles = 32'000'000;
    /// That are read or made. Three indices count as one.
    std::size_t max_level_vertices = 256'000'000;
    /// Bodies, shapes and joints.
    std::size_t max_level_parts = 2'000'000;
    std::size_t max_height_map_side = 8193;
};

}  // namespace isostep
