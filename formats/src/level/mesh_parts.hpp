// Takes a mesh apart.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isostep/geometry.hpp"
#include "level/transform.hpp"

namespace isostep::formats {

using TriangleList = std::vector<std::uint32_t>;

/// Each part has those triangles, and only their vertices.
std::vector<Mesh> parts_of(const Mesh& mesh, std::span<const TriangleList> lists);

/// The sets of triangles that hang together by corners at equal places.
std::vector<TriangleList> connected_pieces(const Mesh& mesh);

glm::dvec3 vertex_of(const Mesh& mesh, std::size_t index);
void move_vertices(Mesh& mesh, const Matrix& transform);
void append(Mesh& mesh, const Mesh& more);

}  // namespace isostep::formats
