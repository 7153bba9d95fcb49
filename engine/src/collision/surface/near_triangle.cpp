#include "collision/surface/near_triangle.hpp"

#include "geometry/segment.hpp"

namespace isostep::geometry {

Vec3d nearest_on(const Corners& corners, const Vec3d& point) {
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    std::optional<Vec3d> nearest;
    for (std::size_t from = 0; from < 3; ++from) {
        const Segment edge{corners[from], corners[(from + 1) % 3] - corners[from]};
        if (dot(cross(edge.span, normal), point - edge.start) >= 0) {
            const Vec3d on_edge = edge.at(edge.nearest_to(point));
            if (!nearest || length_squared(on_edge - point) < length_squared(*nearest - point)) {
                nearest = on_edge;
            }
        }
    }
    return nearest ? *nearest
                   : point - normal * (dot(normal, point - corners[0]) / length_squared(normal));
}

void for_each_through(const SurfaceTest& test, const Vec3d& point, double radius,
                      FunctionRef<void(const Corners&, const Vec3d& nearest)> visit) {
    const Vec3d place = test.position + point;
    const Vec3d reach{radius, radius, radius};
    for_each_triangle(test.a, {place - reach, place + reach}, [&](const Triangle& triangle) {
        const auto& [a, b, c] = triangle.corners;
        const Corners corners{a - test.position, b - test.position, c - test.position};
        const Vec3d nearest = nearest_on(corners, point);
        if (length_squared(nearest - point) <= radius * radius) {
            visit(corners, nearest);
        }
    });
}

double climb_at(const SurfaceTest& test, const Vec3d& point, const Vec3d& direction,
                double tolerance) {
    // A point that is pulled this far and then put back on a triangle has gone up its steepest way.
    const Vec3d pull = direction * (1000 * tolerance);
    double steepest = 0;
    for_each_through(test, point, tolerance, [&](const Corners& corners, const Vec3d& start) {
        const Vec3d step = nearest_on(corners, start + pull) - start;
        const double climb = dot(step, direction);
        if (climb > tolerance) {
            steepest = max(steepest, climb / length(step));
        }
    });
    return steepest;
}

}  // namespace isostep::geometry
