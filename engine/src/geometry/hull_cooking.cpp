// Cooking snaps the points to a grid about as fine as a float, takes their exact hull, drops the
// vertices that barely stand out, takes the hull of the rest, and merges its flat triangles.
#include "geometry/hull_cooking.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "geometry/face_merging.hpp"
#include "geometry/gjk.hpp"
#include "geometry/polytope.hpp"
#include "geometry/quickhull.hpp"
#include "isostep/limits.hpp"

namespace isostep {
namespace {

using geometry::Tetrahedron;
using geometry::Triangle;
using geometry::Vec3d;

/// Coordinates that were computed in floats are trusted to this share of the largest of them.
constexpr double input_precision = 1e-6;
/// A bump is flattened if it is under this share of the hull's length and under the least size...
constexpr double flat_share_of_length = 1e-5;
/// ...but never if it is over this share of the hull's thickness.
constexpr double flat_share_of_thickness = 1.0 / 64;

double largest(const Vec3d& v) { return max(max(v.x, v.y), v.z); }

/// Its step is a power of two, so a snapped float is still a float.
class Grid {
public:
    explicit Grid(double extent_m) {
        while (extent_m < step_m_ * (geometry::max_grid_span / 2 - 1)) {
            step_m_ /= 2;
        }
    }

    [[nodiscard]] double step_m() const { return step_m_; }

    [[nodiscard]] Vec3d snap(const Vec3& point) const {
        return {snap(point.x), snap(point.y), snap(point.z)};
    }

private:
    [[nodiscard]] double snap(double coordinate_m) const {
        const double steps = coordinate_m / step_m_;
        return static_cast<double>(static_cast<std::int64_t>(steps + (steps < 0 ? -0.5 : 0.5)));
    }

    double step_m_ = 1;
};

struct CloudSet {
    std::span<const Vec3d> points{};

    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        Vec3d best = points[0];
        for (const Vec3d& point : points) {
            best = dot(point - best, direction) > 0 ? point : best;
        }
        return best;
    }
};

/// Leaves only the points that the triangles use, in their order, and renumbers the triangles.
void keep_used(std::vector<Vec3d>& points, std::vector<Triangle>& triangles) {
    std::vector<std::uint32_t> used;
    for (const Triangle& corners : triangles) {
        used.insert(used.end(), corners.begin(), corners.end());
    }
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (Triangle& corners : triangles) {
        for (std::uint32_t& corner : corners) {
            corner = static_cast<std::uint32_t>(std::lower_bound(used.begin(), used.end(), corner) -
                                                used.begin());
        }
    }
    for (std::size_t index = 0; index < used.size(); ++index) {
        points[index] = points[used[index]];
    }
    points.resize(used.size());
}

std::vector<Triangle> reduce_to_hull(std::vector<Vec3d>& points, const Tetrahedron& seed) {
    std::vector<Triangle> triangles = quickhull(points, seed, geometry::max_polytope_vertices);
    keep_used(points, triangles);
    return triangles;
}

/// Drops each vertex that is within `tolerance` of the hull of the others.
void drop_flat_vertices(std::vector<Vec3d>& vertices, double tolerance) {
    for (std::size_t index = vertices.size(); index-- > 0 && vertices.size() > 4;) {
        std::vector<Vec3d> others = vertices;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
        const geometry::PointSet vertex{vertices[index]};
        if (closest_points(CloudSet{others}, vertex, vertex.point - others[0], tolerance)
                .distance <= tolerance) {
            vertices = std::move(others);
        }
    }
}

Status no_volume(const std::string& how) {
    return {Code::invalid_argument, "", "must span a volume, but " + how};
}

Status too_thin(const std::string& what, double least_m) {
    return no_volume("all lie within " + std::to_string(least_m) + " m of one " + what);
}

}  // namespace

Result<std::shared_ptr<const Polytope>> cook_hull(std::span<const Vec3> points) {
    if (points.size() < 4) {
        return no_volume("that takes at least 4 points, not " + std::to_string(points.size()));
    }
    Aabb bounds{points[0], points[0]};
    for (const Vec3& point : points) {
        bounds = merged(bounds, {point, point});
    }
    const double extent_m = largest(widened(bounds.upper) - widened(bounds.lower));
    const double noise_m = input_precision * largest(widened(max(-bounds.lower, bounds.upper)));
    const double least_m = max(limits::min_size_m, noise_m);
    if (extent_m < least_m) {
        return too_thin("point", least_m);
    }

    const Grid grid(extent_m);
    std::vector<Vec3d> vertices(points.size());
    std::transform(points.begin(), points.end(), vertices.begin(),
                   [&](const Vec3& point) { return grid.snap(point); });
    Tetrahedron seed = geometry::find_tetrahedron(vertices);
    if (seed.thickness * grid.step_m() < least_m) {
        return too_thin(seed.width * grid.step_m() < least_m ? "line" : "plane", least_m);
    }
    const double flat_m = max(min(flat_share_of_length * extent_m, limits::min_size_m), noise_m);
    const double tolerance = min(flat_m / grid.step_m(), flat_share_of_thickness * seed.thickness);

    reduce_to_hull(vertices, seed);
    drop_flat_vertices(vertices, tolerance);
    seed = geometry::find_tetrahedron(vertices);
    if (seed.thickness == 0) {
        return too_thin("plane", least_m);
    }
    const std::vector<Triangle> triangles = reduce_to_hull(vertices, seed);

    std::vector<Vec3> vertices_m(vertices.size());
    std::transform(vertices.begin(), vertices.end(), vertices_m.begin(),
                   [&](const Vec3d& vertex) { return narrowed(vertex * grid.step_m()); });
    return std::make_shared<const Polytope>(vertices_m,
                                            geometry::merge_faces(vertices, triangles, tolerance));
}

}  // namespace isostep
