#include "collision/surface/footprint.hpp"

#include "collision/manifolds/separating_axis.hpp"

namespace isostep::geometry {
namespace {

/// The faces look opposite ways, so no multiple of their normals reaches those between them.
constexpr float flat_spread = 1e6F;
constexpr std::array<Edge, 3> triangle_edges{
    {{0, 1, 0, 1, {}, flat_spread}, {1, 2, 0, 1, {}, flat_spread}, {2, 0, 0, 1, {}, flat_spread}}};
constexpr std::array<std::uint16_t, 3> corner_starts{0, 3, 6};
constexpr std::array<Corner, 6> triangle_corners{{{0, 0}, {1, 1}, {2, 2}, {0, 2}, {2, 1}, {1, 0}}};
constexpr std::array<std::uint16_t, 4> spoke_starts{0, 2, 4, 6};
constexpr std::array<std::uint16_t, 6> spokes{0, 2, 1, 0, 2, 1};

}  // namespace

LocalTriangle::LocalTriangle(const NearTriangle& triangle, const Placement& shape,
                             const Plane& own_plane)
    : plane(own_plane) {
    for (std::size_t from = 0; from < 3; ++from) {
        const Vec3d outward = normalized(cross(triangle.edge(from), triangle.normal));
        corners[from] = shape.unrotate(narrowed(triangle.corners[from]));
        sides[from] = {shape.unrotate(narrowed(outward)),
                       static_cast<float>(dot(outward, triangle.corners[from]))};
    }
}

TrianglePolytope::TrianglePolytope(const LocalTriangle& triangle) : edges_(triangle_edges) {
    for (std::size_t slot = 0; slot < block_size; ++slot) {
        const float side = slot == 0 ? 1 : -1;
        vertices_.set(slot, triangle.corners[slot < 2 ? slot : 2]);
        planes_.normals.set(slot, triangle.plane.normal * side);
        planes_.offsets[slot] = triangle.plane.offset * side;
    }
    for (std::size_t edge = 0; edge < 3; ++edge) {
        edges_[edge].direction = triangle.direction(edge);
    }
}

PolytopeView TrianglePolytope::view() const {
    const Vec3 centre = (vertices_.get(0) + vertices_.get(1) + vertices_.get(2)) * (1.0F / 3);
    return {{&vertices_, 1},  {&planes_, 1}, edges_, corner_starts,
            triangle_corners, spoke_starts,  spokes, centre};
}

Footprint::Footprint(const LocalTriangle& triangle, const FaceOf& face, float overhang)
    : triangle_(&triangle), face_(face) {
    for (const Corner& corner : face.polytope->corners_of(face.face)) {
        clipped_.add(face.polytope->vertex(corner.vertex), corner);
    }
    for (std::uint32_t edge = 0; edge < 3; ++edge) {
        const Plane& side = triangle.sides[edge];
        clipped_.cut({side.normal, side.offset + overhang}, edge, triangle_edges);
    }
    for (const ClippedFace::Point& point : points()) {
        const float height = triangle.plane.height_of(point.position);
        if (height < least_height_) {
            least_height_ = height;
            lowest_ = point.position;
        }
    }
}

Vec3 Footprint::normal_at(const ClippedFace::Point& point) const {
    const Vec3& up = triangle_->plane.normal;
    const Vec3 of_face = -face_.polytope->normal(face_.face);
    const std::uint32_t on_triangle = point.feature >> 16U;
    if ((on_triangle & vertex_feature) != 0) {
        return of_face;
    }
    // Edges that are nearly parallel give a wild normal, and then the face's is the better.
    const Vec3 across = cross(triangle_->direction(on_triangle),
                              face_.polytope->edges[point.feature & 0xffffU].direction);
    const float sine_squared = length_squared(across);
    if (sine_squared < parallel_sine_squared) {
        return of_face;
    }
    const Vec3 of_edges = across * ((dot(across, up) < 0 ? -1.0F : 1.0F) / sqrt(sine_squared));
    return dot(of_edges, up) > dot(of_face, up) ? of_edges : of_face;
}

}  // namespace isostep::geometry
