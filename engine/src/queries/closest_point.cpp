#include "geometry/core.hpp"
#include "geometry/gjk.hpp"
#include "geometry/surface/nearest_first.hpp"
#include "queries/kinds.hpp"

namespace isostep::queries {
namespace {

/// A box within another never gives less, rounding included.
double distance_between(const Position& point, const WorldBox& box) {
    return length(max(max(box.lower - point, point - box.upper), Vec3d{}));
}

/// From the nearest point of a core to `point`.
template <class Core>
Vec3d offset_from(const Core& core, const Vec3d& point) {
    const Vec3d outward = point - core.centre();
    if (length_squared(outward) == 0) {
        return {};
    }
    const auto closest = geometry::closest_points(core, geometry::PointSet{point}, outward);
    const Vec3d offset = point - closest.on_a;
    // Less than this is the rounding of the core's corners, and has no direction.
    const double noise = 1e-12 * length(core.support(outward));
    return closest.distance > noise ? offset : Vec3d{};
}

Vec3d offset_from(const Convex& shape, const Vec3d& point) {
    const geometry::ConvexCore core = geometry::core_of(shape);
    if (core.hull != nullptr) {
        return offset_from(core, point);
    }
    const Vec3d offset = point - min(max(point, -core.half_extents), core.half_extents);
    const double distance = length(offset);
    return distance > core.radius ? offset * ((distance - core.radius) / distance) : Vec3d{};
}

struct Nearest {
    Vec3d offset{};
    std::uint32_t triangle = 0;
    std::uint8_t material = 0;
};

std::optional<Nearest> nearest_triangle(const ScaledSurface& surface, const Vec3d& point,
                                        double max_distance) {
    std::optional<Nearest> nearest;
    double least = max_distance;
    traverse_nearest(
        surface, [&](const WorldBox& box) { return on_grid(distance_between(point, box)); }, least,
        [&](const Triangle& triangle) {
            const Vec3d& origin = triangle.corners[0];
            const Vec3d offset = offset_from(geometry::core_of(triangle, origin), point - origin);
            const double distance = on_grid(length(offset));
            if (distance < least ||
                (distance == least && (!nearest || triangle.index < nearest->triangle))) {
                least = distance;
                nearest = {offset, triangle.index, triangle.material};
            }
            return least;
        });
    return nearest;
}

}  // namespace

std::optional<Finding> closest_point_of(const Target& target, const Position& point,
                                        double max_distance) {
    const Vec3d local = target.local_point(point);
    // A rotation in floats changes lengths a little, so the bound is applied in the world.
    const std::optional<Nearest> nearest =
        target.is_surface()
            ? nearest_triangle(target.surface(), local, on_grid(max_distance * (1 + 1e-6)))
            : Nearest{offset_from(target.convex(), local)};
    if (!nearest) {
        return std::nullopt;
    }
    const Vec3d offset = target.world_vector(nearest->offset);
    const double distance = length(offset);
    if (on_grid(distance) > on_grid(max_distance)) {
        return std::nullopt;
    }
    return Finding{distance, point - offset, distance > 0 ? offset * (1 / distance) : Vec3d{},
                   nearest->triangle, nearest->material};
}

void find_closest_points(const Search& search, const ClosestPoint& query) {
    const double max_distance = query.max_distance.value_or(std::numeric_limits<float>::max());
    search.run(
        0,
        [&](const WorldBox& box) {
            const double distance = distance_between(query.point, box);
            return distance <= max_distance ? distance : never;
        },
        [&](const Target& target) { return closest_point_of(target, query.point, max_distance); });
}

}  // namespace isostep::queries
