// What a mesh's triangles learn from those that share their vertices.
#pragma once

#include "geometry/surface/mesh_tree.hpp"

namespace isostep::geometry {

/// Of triangles with the same three vertices, in any order, keeps the first.
void drop_repeats(std::size_t vertex_count, std::vector<MeshTriangle>& triangles);

/// Every triangle must have an area.
void mark_bends(std::span<const Vec3> vertices, std::span<MeshTriangle> triangles);

}  // namespace isostep::geometry
