// Builds surfaces. The same input gives the same bits on every target.
#pragma once

#include <memory>

#include "geometry/surface.hpp"
#include "isostep/geometry.hpp"
#include "isostep/status.hpp"

namespace isostep {

struct CookedSurface {
    std::shared_ptr<const Surface> surface;
    Aabb bounds{};
    // As in `AssetInfo`.
    std::uint32_t vertex_count = 0;
    std::uint32_t triangle_count = 0;
    std::uint32_t welded_vertices = 0;
    std::uint32_t dropped_triangles = 0;
};

// The input has passed its field list. A path in the status starts within it: `indices[7]`.
Result<CookedSurface> cook_surface(const Mesh& mesh);
Result<CookedSurface> cook_surface(const HeightField& field);

}  // namespace isostep
