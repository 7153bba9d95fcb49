// Shapes, clouds and poses for the geometry tests.
#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "geometry/polytope.hpp"

namespace isostep::samples {

/// A shape that owns its hull.
struct Shape : Convex {
    std::shared_ptr<const Polytope> owner{};
};

Shape sphere(float radius);
Shape capsule(float radius, float half_length);
Shape box(const Vec3& half_extents);
/// The points must span a volume.
Shape hull(const std::vector<Vec3>& points);

std::vector<Vec3> box_corners(const Vec3& half_extents);
/// Two rings about the y axis. A top radius of 0 gives a cone.
std::vector<Vec3> frustum(int sides, float bottom_radius, float top_radius, float half_height);

Quat turn(const Vec3& axis, float angle_rad);

/// The same numbers on each run. --gtest_random_seed=N gives others.
class Random {
public:
    explicit Random(std::uint32_t trial);

    float between(float low, float high);
    std::uint32_t below(std::size_t count);
    Vec3 within(float half_extent);
    Vec3 direction();
    Quat rotation();
    /// One of the 24 that take axes to axes.
    Quat square_rotation();
    /// About `size` in radius.
    Shape shape(ShapeKind kind, float size);

private:
    std::mt19937 engine_;
};

}  // namespace isostep::samples
