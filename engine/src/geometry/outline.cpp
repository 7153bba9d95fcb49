#include "geometry/outline.hpp"

#include "geometry/polytope.hpp"

namespace isostep {
namespace {

using geometry::Vec3d;

/// The shadows of the triangles that face the light, and of those that face away.
class Shadows {
public:
    explicit Shadows(const Vec3d& direction) : direction_(direction) {}

    void add(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
        const double area = dot(cross(b - a, c - a), direction_) / 2;
        (area > 0 ? back_ : front_) += abs(area);
    }

    [[nodiscard]] double larger() const { return max(front_, back_); }

private:
    Vec3d direction_;
    double front_ = 0;
    double back_ = 0;
};

double hull_outline(const geometry::PolytopeView& hull, const Vec3d& direction) {
    Shadows shadows(direction);
    for (std::size_t face = 0; face < hull.face_count(); ++face) {
        const std::span<const geometry::Corner> corners = hull.corners_of(face);
        const auto corner = [&](std::size_t i) { return widened(hull.vertex(corners[i].vertex)); };
        for (std::size_t i = 2; i < corners.size(); ++i) {
            shadows.add(corner(0), corner(i - 1), corner(i));
        }
    }
    return shadows.larger();
}

}  // namespace

double outline_area(const Convex& shape, const Vec3d& direction) {
    if (shape.kind == ShapeKind::hull) {
        return hull_outline(shape.polytope->view(), direction);
    }
    if (shape.kind == ShapeKind::box) {
        const Vec3d half = widened(shape.half_extents);
        return 4 * dot(abs(direction), {half.y * half.z, half.z * half.x, half.x * half.y});
    }
    const double radius = shape.radius;
    const double across = sqrt(direction.x * direction.x + direction.z * direction.z);
    return radius * (pi * radius + 4 * across * core_half_length(shape));
}

double outline_area(const ScaledSurface& surface, const Vec3d& direction) {
    Shadows shadows(direction);
    traverse(
        surface, [](const WorldBox& /*box*/) { return true; },
        [&](const Triangle& triangle) {
            shadows.add(triangle.corners[0], triangle.corners[1], triangle.corners[2]);
        });
    return shadows.larger();
}

}  // namespace isostep
