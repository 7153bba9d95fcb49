#include "engine/geometry/samples.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "geometry/hull_cooking.hpp"

namespace isostep::samples {

Shape sphere(float radius) { return {{ShapeKind::sphere, radius}}; }

Shape capsule(float radius, float half_length) {
    return {{ShapeKind::capsule, radius, {0, half_length, 0}}};
}

Shape box(const Vec3& half_extents) { return {{ShapeKind::box, 0, half_extents}}; }

Shape hull(const std::vector<Vec3>& points) {
    const std::shared_ptr<const Polytope> polytope = *cook_hull(points);
    return {{ShapeKind::hull, 0, {}, polytope.get()}, polytope};
}

std::vector<Vec3> box_corners(const Vec3& half_extents) {
    std::vector<Vec3> corners;
    for (const float x : {-half_extents.x, half_extents.x}) {
        for (const float y : {-half_extents.y, half_extents.y}) {
            corners.insert(corners.end(), {{x, y, -half_extents.z}, {x, y, half_extents.z}});
        }
    }
    return corners;
}

std::vector<Vec3> frustum(int sides, float bottom_radius, float top_radius, float half_height) {
    std::vector<Vec3> points;
    for (int side = 0; side < sides; ++side) {
        const float angle = 2 * pi * static_cast<float>(side) / static_cast<float>(sides);
        const Vec3 outward{std::cos(angle), 0, std::sin(angle)};
        points.push_back(outward * bottom_radius - Vec3{0, half_height, 0});
        points.push_back(outward * top_radius + Vec3{0, half_height, 0});
    }
    return points;
}

Quat turn(const Vec3& axis, float angle_rad) {
    const Vec3 part = normalized(axis) * std::sin(angle_rad / 2);
    return {part.x, part.y, part.z, std::cos(angle_rad / 2)};
}

Random::Random(std::uint32_t trial)
    : engine_(trial + 1'000'003U * static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed))) {}

float Random::between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 8U) * 0x1p-24F;
}

std::uint32_t Random::below(std::size_t count) {
    return static_cast<std::uint32_t>(engine_() % count);
}

Vec3 Random::within(float half_extent) {
    return Vec3{between(-1, 1), between(-1, 1), between(-1, 1)} * half_extent;
}

Vec3 Random::direction() { return normalized(within(1)); }

Quat Random::rotation() {
    const Vec3 part = within(1);
    return normalized(Quat{part.x, part.y, part.z, between(-1, 1)});
}

Quat Random::square_rotation() {
    Quat result;
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        result = result * turn(axis, static_cast<float>(below(4)) * pi / 2);
    }
    return normalized(result);
}

Shape Random::shape(ShapeKind kind, float size) {
    const Vec3 half = Vec3{between(0.1F, 1), between(0.1F, 1), between(0.1F, 1)} * size;
    switch (kind) {
        case ShapeKind::sphere:
            return sphere(half.x);
        case ShapeKind::capsule:
            return capsule(half.x / 2, half.y);
        case ShapeKind::box:
            return box(half);
        case ShapeKind::hull:
        case ShapeKind::surface:
            break;
    }
    const std::uint32_t style = below(4);
    if (style < 2) {
        return hull(
            frustum(3 + static_cast<int>(below(5)), half.x, style == 0 ? half.x : 0, half.y));
    }
    // A tetrahedron keeps the cloud from being flat.
    const float core = size / 8;
    std::vector<Vec3> points{{core, 0, 0}, {0, core, 0}, {0, 0, core}, {-core, -core, -core}};
    for (std::uint32_t left = 1 + below(14); left > 0; --left) {
        points.push_back(style == 2 ? direction() * size : within(size));
    }
    return hull(points);
}

}  // namespace isostep::samples
