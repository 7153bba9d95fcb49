// Cuts a face of any outline into triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace isostep::formats {

/// Appends two triangles fewer than there are corners, wound as they are. `vertices` has x, y and z
/// of each. A plainly convex face becomes a fan from its first corner, as a renderer draws it, and
/// so does what remains of one that crosses itself or has no area.
void triangulate(std::span<const float> vertices, std::span<const std::uint32_t> corners,
                 std::vector<std::uint32_t>& indices);

}  // namespace isostep::formats
