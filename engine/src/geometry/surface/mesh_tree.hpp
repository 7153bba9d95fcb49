// A cooked mesh: its triangles in the order of the leaves of a bounding hierarchy.
#pragma once

#include <span>
#include <vector>

#include "geometry/surface/facet.hpp"

namespace isostep::geometry {

struct MeshTriangle {
    std::array<std::uint32_t, 3> vertices{};
    std::uint32_t index = 0;
    std::uint8_t material = 0;
    Bend bend = 0;
};

class MeshTree {
public:
    /// There must be a triangle. Vertices that none uses are left out.
    MeshTree(std::span<const Vec3> vertices, std::span<const MeshTriangle> triangles);

    static constexpr std::uint32_t max_leaf_size = 4;

    [[nodiscard]] static Vec3d unit() { return {1, 1, 1}; }
    [[nodiscard]] static std::uint32_t root() { return 0; }
    [[nodiscard]] const Branches& branches(std::uint32_t node) const { return nodes_[node]; }
    [[nodiscard]] std::size_t vertex_count() const { return vertices_.size(); }

    template <class Visit>
    void for_each_in(std::uint32_t leaf, const Visit& visit) const {
        const MeshTriangle* first = &triangles_[leaf / max_leaf_size];
        for (const MeshTriangle& each : std::span(first, leaf % max_leaf_size + 1)) {
            const auto& [a, b, c] = each.vertices;
            visit(Facet{
                {vertices_[a], vertices_[b], vertices_[c]}, each.index, each.material, each.bend});
        }
    }

private:
    std::vector<Branches> nodes_;
    std::vector<MeshTriangle> triangles_;
    std::vector<Vec3> vertices_;
};

}  // namespace isostep::geometry
