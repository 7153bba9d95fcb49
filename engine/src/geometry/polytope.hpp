// A cooked convex hull. It never changes, so worlds and threads share it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/convex.hpp"
#include "geometry/placement.hpp"
#include "geometry/polytope_view.hpp"

namespace isostep {

namespace geometry {

struct Polygon {
    /// Outward, of unit length.
    Vec3d normal{};
    /// Anticlockwise, seen from outside.
    std::vector<std::uint32_t> vertices{};
};

}  // namespace geometry

struct Polytope {
    /// The faces must close a convex surface that uses every point, within the limits of the view.
    Polytope(std::span<const Vec3> points, std::span<const geometry::Polygon> faces);

    // The view points into this object.
    Polytope(const Polytope&) = delete;
    Polytope(Polytope&&) = delete;
    Polytope& operator=(const Polytope&) = delete;
    Polytope& operator=(Polytope&&) = delete;
    ~Polytope() = default;

    [[nodiscard]] const geometry::PolytopeView& view() const { return view_; }
    [[nodiscard]] const Solid& solid() const { return solid_; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }

private:
    void add_vertices(std::span<const Vec3> points);
    void add_planes(std::span<const Vec3> points, std::span<const geometry::Polygon> faces);
    void add_edges(std::span<const Vec3> points, std::span<const geometry::Polygon> faces);
    void add_spokes(std::size_t vertex_count);

    geometry::PolytopeView view_;
    Aabb bounds_;
    Solid solid_;
    std::vector<geometry::VectorBlock> vertices_;
    std::vector<geometry::PlaneBlock> planes_;
    std::vector<geometry::Edge> edges_;
    std::vector<std::uint16_t> corner_starts_;
    std::vector<geometry::Corner> corners_;
    std::vector<std::uint16_t> spoke_starts_;
    std::vector<std::uint16_t> spokes_;
};

}  // namespace isostep
