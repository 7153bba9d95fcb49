// A box or a hull against the triangles of a surface.
//
// Most triangles only need the footprint: the part of the shape's nearest face that lies over them.
// Its corners that are the shape's own vertices touch along the triangle's normal. The rest lie
// over the triangle's edges, and count only if the surface bends enough there to touch them, so on
// a flat mesh a box has its four corners and no more. Sharp triangles and deep overlaps take the
// full test of two polytopes, whose answer stands unless the surface climbs on from where it
// touches.
#pragma once

#include "collision/surface/footprint.hpp"
#include "collision/surface/patches.hpp"

namespace isostep::geometry {

class PolytopeCollider {
public:
    PolytopeCollider(const SurfaceTest& test, const PolytopeView& shape, const Allowance& allowance,
                     Patches& patches);

    [[nodiscard]] Vec3d centre() const { return widened(placement_.rotation * shape_->centre); }

    /// The shape is at least this far from a box.
    [[nodiscard]] float gap_to(const Vec3& middle, const Vec3& half_extents) const {
        return greatest_over(planes(), [&](const PlaneBlock& block) {
            const VectorBlock& n = block.normals;
            return block.heights_of(middle) -
                   VectorBlock{abs(n.x), abs(n.y), abs(n.z)}.dots(half_extents);
        });
    }

    /// And this far from a triangle.
    [[nodiscard]] float gap_to(const Corners& corners) const {
        return greatest_over(planes(), LeastHeights(corners));
    }

    void collide(const NearTriangle& triangle) const;

private:
    /// Of a triangle's corners, above each plane of a block.
    struct LeastHeights {
        explicit LeastHeights(const Corners& corners)
            : a(narrowed(corners[0])), b(narrowed(corners[1])), c(narrowed(corners[2])) {}

        Column operator()(const PlaneBlock& block) const {
            const VectorBlock& n = block.normals;
            return min(min(n.dots(a), n.dots(b)), n.dots(c)) - block.offsets;
        }

        Vec3 a;
        Vec3 b;
        Vec3 c;
    };

    /// A triangle against the shape, as far as it has been worked out.
    struct Meeting {
        const NearTriangle* near;
        const LocalTriangle* triangle;
        const Footprint* footprint;
        /// Of the shape above the triangle's plane.
        float plane_gap;
        /// The shape may reach well beneath the triangle.
        bool deep;
    };

    [[nodiscard]] std::span<const PlaneBlock> planes() const {
        return {planes_.begin(), planes_.size()};
    }

    void collide_in_full(const Meeting& meeting) const;
    /// For a full test whose normal the surface climbs along from `touch`.
    void add_barred(const Meeting& meeting, const Manifold& manifold, const Vec3& touch,
                    double climb) const;
    /// If `forced`, points that overlap count whatever their own normals. None is taken to be lower
    /// than `floor`.
    void add_footprint(const Meeting& meeting, bool forced, float floor) const;
    [[nodiscard]] bool is_underfoot(const Meeting& meeting, const Vec3& point) const;
    /// Takes the shape's frame.
    void add(const Meeting& meeting, const Vec3& normal, ManifoldPoint point) const;

    const SurfaceTest* test_;
    const PolytopeView* shape_;
    Allowance allowance_;
    Patches* patches_;
    Placement placement_;
    /// An overlap of less than this is a graze, and a step that is lower is no obstacle.
    float graze_;
    /// The shape's, in the surface's axes.
    InlineVector<PlaneBlock, blocks_for(max_polytope_faces)> planes_;
};

}  // namespace isostep::geometry
