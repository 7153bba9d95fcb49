// A box as a polytope, made on the stack.
//
// Bit k of a vertex's number is set on the positive side of axis k. Face 2k looks down axis k and
// face 2k + 1 up it. Edges 4k to 4k + 3 run up axis k.
#pragma once

#include "geometry/polytope_view.hpp"

namespace isostep::geometry {

/// The edge along `axis` that ends at `vertex`.
constexpr std::uint32_t box_edge(std::uint32_t axis, std::uint32_t vertex) {
    const std::uint32_t twice = vertex | (vertex << 3U);
    return 4 * axis + ((twice >> (axis + 1)) & 3U);
}

/// What all boxes share.
struct BoxTopology {
    std::array<Edge, 12> edges{};
    std::array<std::uint16_t, 7> corner_starts{0, 4, 8, 12, 16, 20, 24};
    std::array<Corner, 24> corners{};
    std::array<std::uint16_t, 9> spoke_starts{0, 3, 6, 9, 12, 15, 18, 21, 24};
    std::array<std::uint16_t, 24> spokes{};

    constexpr BoxTopology() {
        for (std::uint32_t axis = 0; axis < 3; ++axis) {
            add_face(axis, 0);
            add_face(axis, 1);
            for (std::uint32_t vertex = 0; vertex < 8; ++vertex) {
                add_edge(axis, vertex);
            }
        }
    }

private:
    constexpr void add_edge(std::uint32_t axis, std::uint32_t vertex) {
        constexpr float root_two = 1.41421357F;
        const std::uint32_t u = (axis + 1) % 3;
        const std::uint32_t v = (axis + 2) % 3;
        const auto u_face = static_cast<std::uint8_t>(2 * u + ((vertex >> u) & 1U));
        const auto v_face = static_cast<std::uint8_t>(2 * v + ((vertex >> v) & 1U));
        const bool u_is_left = u_face % 2 == v_face % 2;
        edges[box_edge(axis, vertex)] = {
            static_cast<std::uint8_t>(vertex & ~(1U << axis)),
            static_cast<std::uint8_t>(vertex | (1U << axis)),
            u_is_left ? u_face : v_face,
            u_is_left ? v_face : u_face,
            {axis == 0 ? 1.0F : 0.0F, axis == 1 ? 1.0F : 0.0F, axis == 2 ? 1.0F : 0.0F},
            root_two};
        spokes[3 * vertex + axis] = static_cast<std::uint16_t>(box_edge(axis, vertex));
    }

    constexpr void add_face(std::uint32_t axis, std::uint32_t side) {
        std::uint32_t vertex = side << axis;
        for (std::uint32_t corner = 0; corner < 4; ++corner) {
            const std::uint32_t along = (axis + (corner % 2 == side ? 2 : 1)) % 3;
            corners[4 * (2 * axis + side) + corner] = {
                static_cast<std::uint16_t>(vertex),
                static_cast<std::uint16_t>(box_edge(along, vertex))};
            vertex ^= 1U << along;
        }
    }
};

inline constexpr BoxTopology box_topology{};

class BoxPolytope {
public:
    explicit BoxPolytope(const Vec3& half)
        : vertices_{{layer(half, -half.z), layer(half, half.z)}},
          planes_{PlaneBlock{{Column{-1, 1, 0, 0}, Column{0, 0, -1, 1}, Column{}},
                             Column{half.x, half.x, half.y, half.y}},
                  PlaneBlock{{Column{}, Column{}, Column{-1, 1, 1, 1}}, column_of(half.z)}},
          inner_radius_(min(min(half.x, half.y), half.z)) {}

    /// Valid as long as this object is.
    [[nodiscard]] PolytopeView view() const {
        return {vertices_,
                planes_,
                box_topology.edges,
                box_topology.corner_starts,
                box_topology.corners,
                box_topology.spoke_starts,
                box_topology.spokes,
                {},
                inner_radius_};
    }

private:
    static VectorBlock layer(const Vec3& half, float z) {
        return {Column{-half.x, half.x, -half.x, half.x}, Column{-half.y, -half.y, half.y, half.y},
                column_of(z)};
    }

    std::array<VectorBlock, 2> vertices_;
    std::array<PlaneBlock, 2> planes_;
    float inner_radius_;
};

}  // namespace isostep::geometry
