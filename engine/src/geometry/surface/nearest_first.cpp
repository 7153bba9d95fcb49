#include "geometry/surface/nearest_first.hpp"

#include <algorithm>

#include "geometry/surface/walk.hpp"

namespace isostep {

void traverse_nearest(const ScaledSurface& surface,
                      FunctionRef<double(const WorldBox&)> distance_to, double limit,
                      FunctionRef<double(const Triangle&)> visit) {
    const geometry::Stretch stretch = geometry::stretch_of(surface);
    const auto select = [&](const geometry::Branches& branches, geometry::Pending& pending) {
        std::array<double, block_size> distances{};
        for (std::size_t slot = 0; slot < distances.size(); ++slot) {
            const bool linked = branches.links[slot] != geometry::no_link;
            const double distance = linked ? distance_to(stretch.of(branches.box(slot))) : -1;
            distances[slot] = distance <= limit ? distance : -1;
        }
        // The farthest goes in first, and so comes out last.
        while (true) {
            const auto slot = static_cast<std::size_t>(
                std::max_element(distances.begin(), distances.end()) - distances.begin());
            if (distances[slot] < 0) {
                return;
            }
            pending.push_back(branches.links[slot]);
            distances[slot] = -1;
        }
    };
    geometry::walk(*surface.surface, select, [&](const geometry::Facet& facet) {
        const Triangle triangle{stretch.of(facet), facet.index, facet.material};
        const auto& [a, b, c] = triangle.corners;
        if (distance_to({min(min(a, b), c), max(max(a, b), c)}) <= limit) {
            limit = visit(triangle);
        }
    });
}

}  // namespace isostep
