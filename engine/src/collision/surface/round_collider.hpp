// A sphere or a capsule against the triangles of a surface.
#pragma once

#include "collision/manifolds/pairs.hpp"
#include "collision/surface/near_triangle.hpp"
#include "collision/surface/patches.hpp"

namespace isostep::geometry {

class RoundCollider {
public:
    RoundCollider(const SurfaceTest& test, const Allowance& allowance, Patches& patches);

    [[nodiscard]] static Vec3d centre() { return {}; }
    /// The shape is at least this far from a box.
    [[nodiscard]] float gap_to(const Vec3& middle, const Vec3& half_extents) const;
    /// And this far from a triangle.
    [[nodiscard]] float gap_to(const Corners& corners) const;

    void collide(const NearTriangle& triangle) const;

private:
    /// Returns whether no point of the triangle is nearer than those.
    [[nodiscard]] bool add_face_points(const NearTriangle& triangle) const;
    void add_edge_points(const NearTriangle& triangle) const;

    const SurfaceTest* test_;
    Allowance allowance_;
    Patches* patches_;
    Round shape_;
    /// Of the box around the core.
    Vec3 half_extents_;
};

}  // namespace isostep::geometry
