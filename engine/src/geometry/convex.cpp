#include "geometry/convex.hpp"

#include "geometry/polytope.hpp"

namespace isostep {
namespace {

using geometry::VectorBlock;

/// A sphere is the capsule whose core has no length.
Solid capsule_solid(double radius, double half_length) {
    constexpr double exact_pi = 3.14159265358979323846;
    const double r2 = radius * radius;
    const double h2 = half_length * half_length;
    const double cylinder = 2 * exact_pi * r2 * half_length;
    const double caps = 4 * exact_pi * r2 * radius / 3;
    const double along = cylinder * r2 / 2 + caps * (0.4 * r2);
    // A cap's centroid lies 3/8 of the radius beyond its end of the core.
    const double across =
        cylinder * (r2 / 4 + h2 / 3) + caps * (0.4 * r2 + h2 + 0.75 * half_length * radius);
    return {cylinder + caps, {}, {across, along, across}};
}

Solid box_solid(const Vector3<double>& half) {
    const double volume = 8 * half.x * half.y * half.z;
    const Vector3<double> second =
        Vector3<double>{half.x * half.x, half.y * half.y, half.z * half.z} * (volume / 3);
    return {volume, {}, {second.y + second.z, second.x + second.z, second.x + second.y}};
}

Aabb hull_bounds(const geometry::PolytopeView& hull, const Quat& rotation) {
    const Mat3 rows = transposed(to_matrix(rotation));
    const auto turned = [&](const VectorBlock& block) {
        return VectorBlock{block.dots(rows.x), block.dots(rows.y), block.dots(rows.z)};
    };
    VectorBlock lower = turned(hull.vertices[0]);
    VectorBlock upper = lower;
    for (const VectorBlock& block : hull.vertices.subspan(1)) {
        const VectorBlock next = turned(block);
        lower = {min(next.x, lower.x), min(next.y, lower.y), min(next.z, lower.z)};
        upper = {max(next.x, upper.x), max(next.y, upper.y), max(next.z, upper.z)};
    }
    return geometry::BoxBlock{lower, upper}.bounds();
}

}  // namespace

Solid solid_of(const Convex& shape) {
    if (shape.kind == ShapeKind::hull) {
        return shape.polytope->solid();
    }
    if (shape.kind == ShapeKind::box) {
        return box_solid(widened(shape.half_extents));
    }
    return capsule_solid(shape.radius, core_half_length(shape));
}

Aabb bounds_of(const Convex& shape, const Quat& rotation) {
    if (shape.kind == ShapeKind::hull) {
        return hull_bounds(shape.polytope->view(), rotation);
    }
    Vec3 half{shape.radius, shape.radius, shape.radius};
    if (shape.kind == ShapeKind::box) {
        const Mat3 axes = to_matrix(rotation);
        half = Mat3{abs(axes.x), abs(axes.y), abs(axes.z)} * shape.half_extents;
    } else if (shape.kind == ShapeKind::capsule) {
        half += abs(to_matrix(rotation).y) * shape.half_extents.y;
    }
    return {-half, half};
}

float inner_radius_of(const Convex& shape) {
    if (shape.kind == ShapeKind::box) {
        return min(min(shape.half_extents.x, shape.half_extents.y), shape.half_extents.z);
    }
    return shape.kind == ShapeKind::hull ? shape.polytope->view().inner_radius : shape.radius;
}

float reach_from(const Convex& shape, const Vec3& point) {
    if (shape.kind == ShapeKind::box) {
        return length(abs(point) + shape.half_extents);
    }
    if (shape.kind != ShapeKind::hull) {
        return length(abs(point) + Vec3{0, core_half_length(shape), 0}) + shape.radius;
    }
    const geometry::PolytopeView& hull = shape.polytope->view();
    float farthest = 0;
    for (std::size_t index = 0; index < hull.vertex_count(); ++index) {
        farthest = max(farthest, length_squared(hull.vertex(index) - point));
    }
    return sqrt(farthest);
}

}  // namespace isostep
