// Gathers the contact points of any number of triangles into a few manifolds, in fixed room.
#pragma once

#include <limits>

#include "collision/collide_surface.hpp"
#include "geometry/inline_vector.hpp"

namespace isostep::geometry {

class Patches {
public:
    /// Points within `tolerance` of each other, across or in depth, count as equal.
    explicit Patches(float tolerance) : tolerance_(tolerance) {}

    void add(const Vec3& normal, const ManifoldPoint& point, std::uint8_t material);

    /// Some part of the surface may be this near. Every part must give a point or a gap.
    void note_gap(float gap) { clearance_ = min(gap, clearance_); }

    [[nodiscard]] SurfaceManifolds finish();

private:
    using Points = InlineVector<ManifoldPoint, 24>;

    /// Points of one material whose normals are alike.
    struct Patch {
        Patch(const Vec3& normal, std::uint8_t number) : first_normal(normal), material(number) {}

        Vec3 first_normal;
        /// Weighted towards the points that touch.
        Vec3 normal_sum{};
        std::uint8_t material;
        Points points;
    };

    void add_to(Patch& patch, const ManifoldPoint& point) const;
    void reduce(Points& points) const;
    void remove_one();

    float tolerance_;
    float clearance_ = std::numeric_limits<float>::max();
    InlineVector<Patch, max_surface_manifolds + 1> patches_;
};

}  // namespace isostep::geometry
