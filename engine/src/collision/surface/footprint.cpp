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
    // The three sides at once, once the doubles have taken out the distance to the corners.
    const auto column = [](const std::array<Vec3, 3>& v) {
        return VectorBlock{Column{v[0].x, v[1].x, v[2].x, v[2].x},
                           Column{v[0].y, v[1].y, v[2].y, v[2].y},
                           Column{v[0].z, v[1].z, v[2].z, v[2].z}};
    };
    const auto turned = [&](const VectorBlock& v) {
        return VectorBlock{v.dots(shape.rotation.x), v.dots(shape.rotation.y),
                           v.dots(shape.rotation.z)};
    };
    const auto& [a, b, c] = triangle.corners;
    const Corners outward{cross(b - a, triangle.normal), cross(c - b, triangle.normal),
                          cross(a - c, triangle.normal)};
    const Vec3 offsets =
        narrowed(Vec3d{dot(outward[0], a), dot(outward[1], b), dot(outward[2], c)});
    const VectorBlock n =
        turned(column({narrowed(outward[0]), narrowed(outward[1]), narrowed(outward[2])}));
    const Column scale = 1.0F / sqrt(n.x * n.x + n.y * n.y + n.z * n.z + 1e-36F);
    sides = {{n.x * scale, n.y * scale, n.z * scale},
             Column{offsets.x, offsets.y, offsets.z, offsets.z} * scale};
    corners = turned(column({narrowed(a), narrowed(b), narrowed(c)}));
}

TrianglePolytope::TrianglePolytope(const LocalTriangle& triangle)
    : vertices_(triangle.corners), edges_(triangle_edges) {
    for (std::size_t slot = 0; slot < block_size; ++slot) {
        const float side = slot == 0 ? 1 : -1;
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
    // A bit for each side that all the corners are beyond, and for each that some are.
    std::uint32_t all_beyond = 7;
    std::uint32_t some_beyond = 0;
    for (const Corner& corner : face.polytope->corners_of(face.face)) {
        const Vec3 vertex = face.polytope->vertex(corner.vertex);
        const std::uint32_t beyond = bits_of(triangle.sides.heights_of(vertex) > overhang) & 7U;
        all_beyond &= beyond;
        some_beyond |= beyond;
        clipped_.add(vertex, corner);
    }
    if (all_beyond != 0) {
        clipped_.clear();
        return;
    }
    for_each_bit(some_beyond, [&](std::uint32_t edge) {
        const Plane side = triangle.side(edge);
        clipped_.cut({side.normal, side.offset + overhang}, edge, triangle_edges);
    });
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
