#include "level/simple_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "isostep/math.hpp"
#include "level/mesh_shapes.hpp"

namespace isostep::formats {
namespace {

using Points = std::vector<glm::dvec3>;

constexpr int cylinder_sides = 32;

void add_ring(Points& points, double y, double radius, int sides) {
    for (int side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        points.emplace_back(radius * math::cos(angle), y, radius * math::sin(angle));
    }
}

void add_ball(Points& points, double y, double radius) {
    for (int ring = 0; ring <= 8; ++ring) {
        const double angle = std::numbers::pi * ring / 8;
        add_ring(points, y + radius * math::cos(angle), radius * math::sin(angle), 16);
    }
}

ShapeDef hull_of(const SimpleShapes& shapes, const Points& points) {
    shapes.builder.count_vertices(points.size());
    std::vector<Vec3> moved;
    for (const glm::dvec3& point : points) {
        moved.push_back(narrowed(glm::dmat3(shapes.matrix) * point));
    }
    return {add_hull(shapes.builder, std::move(moved), shapes.place),
            narrowed(glm::dvec3(shapes.matrix[3]))};
}

ShapeDef placed(Geometry geometry, const Transform& transform, double y = 0) {
    const glm::dvec3 offset = transform.rotation * glm::dvec3(0, y * transform.scale.y, 0);
    return {std::move(geometry), narrowed(transform.position + offset),
            narrowed(transform.rotation)};
}

/// The engine takes no smaller one.
float size(double length) {
    return narrowed(std::max(std::abs(length), 1.001 * limits::min_size_m));
}

bool keeps_circles(const Transform& transform) {
    return transform.is_exact && nearly_equal(std::abs(transform.scale.x), transform.scale.z);
}

}  // namespace

std::vector<ShapeDef> SimpleShapes::box(const glm::dvec3& size_along) const {
    if (const Transform transform = Transform::of(matrix); transform.is_exact) {
        const glm::dvec3 half = size_along * transform.scale / 2.0;
        return {placed(Box{{size(half.x), size(half.y), size(half.z)}}, transform)};
    }
    Points corners;
    for (int corner = 0; corner < 8; ++corner) {
        corners.push_back((glm::dvec3(glm::ivec3(corner % 2, corner / 2 % 2, corner / 4)) - 0.5) *
                          size_along);
    }
    return {hull_of(*this, corners)};
}

std::vector<ShapeDef> SimpleShapes::cylinder(const RoundBody& form) const {
    const Transform transform = Transform::of(matrix);
    if (keeps_circles(transform) && form.bottom_radius == form.top_radius) {
        return {placed(Cylinder{size(form.top_radius * transform.scale.z),
                                size(form.height * transform.scale.y / 2), cylinder_sides},
                       transform)};
    }
    Points rims;
    add_ring(rims, -form.height / 2, form.bottom_radius, cylinder_sides);
    add_ring(rims, form.height / 2, form.top_radius, cylinder_sides);
    return {hull_of(*this, rims)};
}

std::vector<ShapeDef> SimpleShapes::capsule(const RoundBody& form) const {
    const Transform transform = Transform::of(matrix);
    const double scale = transform.scale.y;
    const double half = form.height / 2;
    Points points;
    if (!keeps_circles(transform) || !nearly_equal(scale, transform.scale.z)) {
        builder.warn("a stretched sphere or capsule becomes a hull", place);
        add_ball(points, -half, form.bottom_radius);
        add_ball(points, half, form.top_radius);
        return {hull_of(*this, points)};
    }
    const double taper = form.bottom_radius - form.top_radius;
    if (std::abs(taper) >= form.height) {
        const double radius = std::max(form.bottom_radius, form.top_radius);
        return {placed(Sphere{size(radius * scale)}, transform, taper > 0 ? -half : half)};
    }
    if (taper == 0) {
        return {placed(Capsule{size(form.top_radius * scale), size(half * scale)}, transform)};
    }
    // Two balls, so that it rolls on its ends, and the cone that touches both. A ball has only the
    // mass of its part outside the cone.
    const double sine = taper / form.height;
    const double bottom_share = (2 + 3 * sine - sine * sine * sine) / 4;
    const double water = 1000 / (builder.metre() * builder.metre() * builder.metre());
    std::vector<ShapeDef> shapes;
    for (const auto& [y, radius] :
         {std::pair(-half, form.bottom_radius), {half, form.top_radius}}) {
        add_ring(points, y + radius * sine, radius * std::sqrt(1 - sine * sine), cylinder_sides);
        shapes.push_back(placed(Sphere{size(radius * scale)}, transform, y));
        shapes.back().density =
            narrowed(water * std::max(y < 0 ? bottom_share : 1 - bottom_share, 0.001));
    }
    shapes.push_back(hull_of(*this, points));
    return shapes;
}

}  // namespace isostep::formats
