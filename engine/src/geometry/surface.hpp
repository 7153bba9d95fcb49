// A surface is a cooked mesh or height field: triangles that are solid from both sides. It never
// changes, so worlds and threads share it. Its points may lie far from its origin, so they are
// handed out as doubles.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "geometry/function_ref.hpp"
#include "math/aabb.hpp"

namespace isostep {

class Surface;

/// A surface as one shape has it. All coordinates below are in that shape's frame, after scaling.
struct ScaledSurface {
    const Surface* surface = nullptr;
    Vec3 scale{1, 1, 1};
};

struct Triangle {
    std::array<Vector3<double>, 3> corners{};
    /// As `Hit::triangle`.
    std::uint32_t index = 0;
    /// 0 for the shape's own.
    std::uint8_t material = 0;
};

/// Visits each triangle for which `enters` holds of every box around it. It may visit others. The
/// order depends on the surface alone.
void traverse(const ScaledSurface& surface, FunctionRef<bool(const WorldBox&)> enters,
              FunctionRef<void(const Triangle&)> visit);

/// Visits each triangle whose bounds overlap `box`.
void for_each_triangle(const ScaledSurface& surface, const WorldBox& box,
                       FunctionRef<void(const Triangle&)> visit);

struct TriangleHit {
    /// From 0 to 1.
    double fraction = 0;
    /// On the side that the ray came from, of unit length.
    Vec3 normal{};
    std::uint32_t index = 0;
    std::uint8_t material = 0;
};

/// The hit with the least (fraction, index). No ray slips between two triangles.
std::optional<TriangleHit> cast_ray(const ScaledSurface& surface, const Vector3<double>& origin,
                                    const Vector3<double>& translation);

}  // namespace isostep
