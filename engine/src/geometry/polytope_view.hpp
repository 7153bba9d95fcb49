// A convex polytope as the collision routines see it, whoever owns the data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "geometry/blocks.hpp"

namespace isostep::geometry {

/// By Euler's formula, this keeps the number of a vertex or a face within a byte.
inline constexpr std::size_t max_polytope_vertices = 128;
inline constexpr std::size_t max_polytope_faces = 2 * max_polytope_vertices - 4;
inline constexpr std::size_t max_polytope_edges = 3 * max_polytope_vertices - 6;

/// Seen from outside and going from tail to head, the face `left` is on the left.
struct Edge {
    std::uint8_t tail = 0;
    std::uint8_t head = 0;
    std::uint8_t left = 0;
    std::uint8_t right = 0;
    /// From tail to head, of unit length.
    Vec3 direction{};
    /// The secant of half the angle between the two faces' normals.
    float spread = 1;
};

/// A vertex of a face, and the edge that leads on from it, anticlockwise seen from outside.
struct Corner {
    std::uint16_t vertex = 0;
    std::uint16_t edge = 0;
};

struct PolytopeView {
    std::span<const VectorBlock> vertices{};
    std::span<const PlaneBlock> planes{};
    std::span<const Edge> edges{};
    /// Where each face's run of `corners` starts, and where the last one ends.
    std::span<const std::uint16_t> corner_starts{};
    std::span<const Corner> corners{};
    /// Where each vertex's run of `spokes` starts, and where the last one ends.
    std::span<const std::uint16_t> spoke_starts{};
    /// The edges that meet at a vertex.
    std::span<const std::uint16_t> spokes{};
    /// A ball that lies inside. The larger it is, the fewer axes a collision has to try.
    Vec3 centre{};
    float inner_radius = 0;

    [[nodiscard]] std::size_t vertex_count() const { return spoke_starts.size() - 1; }
    [[nodiscard]] std::size_t face_count() const { return corner_starts.size() - 1; }

    [[nodiscard]] Vec3 vertex(std::size_t index) const {
        return vertices[index / block_size].get(index % block_size);
    }

    [[nodiscard]] Vec3 normal(std::size_t face) const {
        return planes[face / block_size].normals.get(face % block_size);
    }

    [[nodiscard]] Plane plane(std::size_t face) const {
        return {normal(face), planes[face / block_size].offsets[face % block_size]};
    }

    [[nodiscard]] std::span<const Corner> corners_of(std::size_t face) const {
        return corners.subspan(corner_starts[face], corner_starts[face + 1] - corner_starts[face]);
    }

    [[nodiscard]] std::span<const std::uint16_t> spokes_of(std::size_t index) const {
        return spokes.subspan(spoke_starts[index], spoke_starts[index + 1] - spoke_starts[index]);
    }

    /// The greatest dot product of a vertex with `direction`.
    [[nodiscard]] float extent_along(const Vec3& direction) const {
        return greatest_over(vertices,
                             [&](const VectorBlock& block) { return block.dots(direction); });
    }

    /// The vertex that has it.
    [[nodiscard]] Peak support(const Vec3& direction) const {
        return peak(vertices, [&](const VectorBlock& block) { return block.dots(direction); });
    }

    /// The greatest height of `point` above a face's plane. Inside, that is minus its depth.
    [[nodiscard]] float height_of(const Vec3& point) const {
        return greatest_over(planes,
                             [&](const PlaneBlock& block) { return block.heights_of(point); });
    }

    /// The face that has it.
    [[nodiscard]] Peak highest_face(const Vec3& point) const {
        return peak(planes, [&](const PlaneBlock& block) { return block.heights_of(point); });
    }

    /// Of the edges at the support vertex, the one that lies flattest across `direction`.
    [[nodiscard]] const Edge& support_edge(const Vec3& direction) const {
        const std::span<const std::uint16_t> around = spokes_of(support(direction).index);
        std::uint16_t flattest = around[0];
        float least = abs(dot(edges[flattest].direction, direction));
        for (const std::uint16_t edge : around.subspan(1)) {
            const float slope = abs(dot(edges[edge].direction, direction));
            flattest = slope < least ? edge : flattest;
            least = min(slope, least);
        }
        return edges[flattest];
    }

    /// Of the two faces at `edge`, the one that looks more along `direction`.
    [[nodiscard]] std::uint32_t face_towards(const Edge& edge, const Vec3& direction) const {
        const bool right = dot(normal(edge.right), direction) > dot(normal(edge.left), direction);
        return right ? edge.right : edge.left;
    }
};

}  // namespace isostep::geometry
