#include "geometry/surface/walk.hpp"

namespace isostep {

using geometry::Branches;
using geometry::Facet;
using geometry::no_link;
using geometry::Pending;

void traverse(const ScaledSurface& surface, FunctionRef<bool(const WorldBox&)> enters,
              FunctionRef<void(const Triangle&)> visit) {
    const geometry::Stretch stretch = geometry::stretch_of(surface);
    const auto select = [&](const Branches& branches, Pending& pending) {
        for (std::size_t slot = 0; slot < block_size; ++slot) {
            if (branches.links[slot] != no_link && enters(stretch.of(branches.box(slot)))) {
                pending.push_back(branches.links[slot]);
            }
        }
    };
    geometry::walk(*surface.surface, select, [&](const Facet& facet) {
        visit({stretch.of(facet), facet.index, facet.material});
    });
}

void for_each_triangle(const ScaledSurface& surface, const WorldBox& box,
                       FunctionRef<void(const Triangle&)> visit) {
    const geometry::Stretch stretch = geometry::stretch_of(surface);
    const auto stored = geometry::BoxBlock::of(stretch.undone(box));
    const auto select = [&](const Branches& branches, Pending& pending) {
        branches.follow(bits_of(branches.used() & branches.overlaps(stored)), pending);
    };
    geometry::walk(*surface.surface, select, [&](const Facet& facet) {
        const Triangle triangle{stretch.of(facet), facet.index, facet.material};
        const auto& [a, b, c] = triangle.corners;
        if (overlaps(box, WorldBox{min(min(a, b), c), max(max(a, b), c)})) {
            visit(triangle);
        }
    });
}

}  // namespace isostep
