// Meshes and height fields to test with.
#pragma once

#include <array>
#include <functional>

#include "isostep/geometry.hpp"

namespace isostep::terrains {

using Height = std::function<float(float x, float z)>;

inline float level(float /*x*/, float /*z*/) { return 0; }

/// Square, with `cells` on a side. `height` is given x and z from the middle.
HeightField field(std::uint32_t cells, float spacing, const Height& height = level);
/// Where a field's shape goes for its middle to be at the body's origin.
Vec3 centring(const HeightField& field);

/// The same triangles, holes included, as `Hit::triangle` numbers them. Each has its own vertices.
Mesh mesh_of(const HeightField& field, const Vec3& offset = {});
/// About the origin.
Mesh mesh(std::uint32_t cells, float spacing, const Height& height = level);

void add_triangle(Mesh& mesh, const std::array<Vec3, 3>& corners);
/// From `corner` along both sides.
void add_parallelogram(Mesh& mesh, const Vec3& corner, const Vec3& side, const Vec3& other_side);
void add_box(Mesh& mesh, const Vec3& lower, const Vec3& upper);

Vec3 corner_of(const Mesh& mesh, std::size_t triangle, std::size_t corner);

}  // namespace isostep::terrains
