// The search of a surface's tree, inlined for the callers whose speed matters.
#pragma once

#include <variant>

#include "geometry/inline_vector.hpp"
#include "geometry/surface.hpp"
#include "geometry/surface/height_grid.hpp"
#include "geometry/surface/mesh_tree.hpp"

namespace isostep {

class Surface {
public:
    std::variant<geometry::MeshTree, geometry::HeightGrid> tree;
};

namespace geometry {

inline Stretch stretch_of(const ScaledSurface& surface) {
    const Vec3d unit =
        std::visit([](const auto& tree) { return tree.unit(); }, surface.surface->tree);
    return {Stretch{unit}.of(surface.scale)};
}

/// The links that are yet to be followed, the last one first.
using Pending = InlineVector<std::uint32_t, max_tree_depth * block_size>;

/// At each node, `select(branches, pending)` adds the links to follow. `visit` takes a `Facet`.
template <class Select, class Visit>
void walk(const Surface& surface, const Select& select, const Visit& visit) {
    const auto search = [&](const auto& tree) {
        Pending pending;
        select(tree.branches(tree.root()), pending);
        while (!pending.empty()) {
            const std::uint32_t link = pending.pop_back();
            if ((link & leaf_link) != 0) {
                tree.for_each_in(link & ~leaf_link, visit);
            } else {
                select(tree.branches(link), pending);
            }
        }
    };
    std::visit(search, surface.tree);
}

/// How far each branch's box is from `box` along the axis that parts them most, with each axis
/// multiplied by its weight.
inline Column gaps_between(const Branches& branches, const Aabb& box, const Vec3& weights) {
    const auto along = [&](Column VectorBlock::* column, float Vec3::* axis) {
        return max(branches.lower.*column - box.upper.*axis,
                   box.lower.*axis - branches.upper.*column) *
               weights.*axis;
    };
    return max(max(along(&VectorBlock::x, &Vec3::x), along(&VectorBlock::y, &Vec3::y)),
               along(&VectorBlock::z, &Vec3::z));
}

}  // namespace geometry
}  // namespace isostep
