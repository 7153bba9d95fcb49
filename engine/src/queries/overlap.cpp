#include "geometry/gjk.hpp"
#include "queries/kinds.hpp"
#include "queries/linear_cast.hpp"

namespace isostep::queries {
namespace {

template <class Core>
bool touches(const Core& fixed, const geometry::PlacedCore& core, double skin) {
    const Vec3d between = core.centre() - fixed.centre();
    const double reach = fixed.radius + core.radius + skin * touch_share_of_skin;
    return length(between) <= reach ||
           geometry::closest_points(fixed, core, between, reach).distance <= reach;
}

/// The first triangle that the surface offers will do, as its order depends on nothing else.
std::optional<Finding> touched_triangle(const ScaledSurface& surface,
                                        const geometry::PlacedCore& core, double skin) {
    std::optional<Finding> found;
    const WorldBox around = box_around(core, skin);
    traverse(
        surface, [&](const WorldBox& box) { return !found && overlaps(around, box); },
        [&](const Triangle& triangle) {
            if (!found && touches(geometry::core_of(triangle), core, skin)) {
                found = Finding{.triangle = triangle.index, .material = triangle.material};
            }
        });
    return found;
}

std::optional<Finding> overlap_with(const Target& target, const QueryShape& shape) {
    for (const Part& part : shape.parts()) {
        if (!overlaps(part.box, target.box())) {
            continue;
        }
        const geometry::PlacedCore core = part.seen_from(target);
        if (target.is_surface()) {
            if (const auto found = touched_triangle(target.surface(), core, part.skin)) {
                return found;
            }
        } else if (touches(geometry::core_of(target.convex()), core, part.skin)) {
            return Finding{};
        }
    }
    return std::nullopt;
}

}  // namespace

void find_overlaps(const Search& search, const QueryShape& shape) {
    search.run(
        0, [&](const WorldBox& box) { return overlaps(shape.box(), box) ? 0 : never; },
        [&](const Target& target) { return overlap_with(target, shape); });
}

}  // namespace isostep::queries
