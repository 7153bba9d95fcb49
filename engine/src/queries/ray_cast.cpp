#include "geometry/convex_ray.hpp"
#include "queries/kinds.hpp"

namespace isostep::queries {

std::optional<Finding> ray_hit_on(const Target& target, const Ray& ray, double length) {
    const Vec3d translation = widened(ray.translation);
    const Vec3d from = target.local_point(ray.origin);
    const Vec3d by = target.local_vector(translation);
    const auto finding = [&](const auto& hit) {
        return Finding{hit.fraction * length, ray.origin + translation * hit.fraction,
                       target.world_vector(widened(hit.normal))};
    };
    if (!target.is_surface()) {
        const std::optional<SurfaceHit> hit = cast_ray(target.convex(), from, by);
        return hit ? std::optional(finding(*hit)) : std::nullopt;
    }
    const std::optional<TriangleHit> hit = cast_ray(target.surface(), from, by);
    if (!hit) {
        return std::nullopt;
    }
    Finding found = finding(*hit);
    found.triangle = hit->index;
    found.material = hit->material;
    return found;
}

void find_ray_hits(const Search& search, const Ray& ray) {
    const Path path = path_along(ray.translation);
    const WorldBox start{ray.origin, ray.origin};
    search.run(
        path.length(), [&](const WorldBox& box) { return path.entry(start, box); },
        [&](const Target& target) { return ray_hit_on(target, ray, path.length()); });
}

}  // namespace isostep::queries
