// Streams the triangles near a convex shape through the collider for its kind.
#include "collision/collide_surface.hpp"

#include "collision/manifolds/allowance.hpp"
#include "collision/surface/polytope_collider.hpp"
#include "collision/surface/round_collider.hpp"
#include "geometry/box_polytope.hpp"
#include "geometry/polytope.hpp"
#include "geometry/surface/walk.hpp"

namespace isostep {
namespace geometry {
namespace {

/// A triangle around which the surface bends more than this is sharp.
constexpr float max_smooth_bend_rad = 0.35F;
constexpr float sharp_lean_rad = 0.1F;

template <class Collider>
class Search {
public:
    Search(const SurfaceTest& test, const Collider& collider, Patches& patches)
        : test_(&test),
          collider_(&collider),
          patches_(&patches),
          stretch_(stretch_of(test.a)),
          weights_(narrowed(abs(stretch_.factors))),
          centre_(collider.centre()) {
        const Aabb around = bounds_of(test.b, test.rotation);
        bounds_ = stretch_.undone(
            WorldBox{test.position + widened(around.lower), test.position + widened(around.upper)});
        size_ = length(around.upper - around.lower);
        // Stretching one way more than another multiplies small angles by at most the ratio.
        const Vec3 scale = abs(test.a.scale);
        bend_step_rad_ = bend_step_rad * max(max(scale.x, scale.y), scale.z) /
                         min(min(scale.x, scale.y), scale.z);
    }

    void run() const {
        walk(
            *test_->a.surface,
            [this](const Branches& branches, Pending& pending) { select(branches, pending); },
            [this](const Facet& facet) { visit(facet); });
    }

private:
    [[nodiscard]] bool is_clear(float gap) const {
        if (gap > test_->margin) {
            patches_->note_gap(gap);
            return true;
        }
        return false;
    }

    void select(const Branches& branches, Pending& pending) const {
        const Column gaps = gaps_between(branches, bounds_, weights_);
        for (std::size_t slot = 0; slot < block_size; ++slot) {
            if (branches.links[slot] == no_link || is_clear(gaps[slot])) {
                continue;
            }
            const Aabb box = branches.box(slot);
            const Vec3 half = narrowed(abs(stretch_.of(box.upper - box.lower))) * 0.5F;
            // The shape's own outline seldom clears a box that is larger than it.
            if (max(max(half.x, half.y), half.z) > size_ ||
                !is_clear(collider_->gap_to(middle_of(box), half))) {
                pending.push_back(branches.links[slot]);
            }
        }
    }

    [[nodiscard]] Vec3 middle_of(const Aabb& box) const {
        return narrowed((stretch_.of(box.lower) + stretch_.of(box.upper)) * 0.5 - test_->position);
    }

    void visit(const Facet& facet) const {
        const auto [a, b, c] = stretch_.of(facet);
        Corners corners{a - test_->position, b - test_->position, c - test_->position};
        if (is_clear(collider_->gap_to(corners))) {
            return;
        }
        Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        if (!(length_squared(normal) > 0)) {
            return;
        }
        if (dot(normal, centre_ - corners[0]) < 0) {
            normal = -normal;
            std::swap(corners[1], corners[2]);
        }
        const float bend_rad = static_cast<float>(facet.bend) * bend_step_rad_;
        const bool sharp = bend_rad > max_smooth_bend_rad;
        collider_->collide({corners, normalized(normal), sharp ? sharp_lean_rad : bend_rad, sharp,
                            facet.index, facet.material});
    }

    const SurfaceTest* test_;
    const Collider* collider_;
    Patches* patches_;
    Stretch stretch_;
    Vec3 weights_;
    Vec3d centre_;
    /// Of the shape, in stored coordinates.
    Aabb bounds_;
    float size_ = 0;
    float bend_step_rad_ = 0;
};

SurfaceManifolds find_manifolds(const SurfaceTest& test) {
    // The surface is measured from the shape, so its size adds no rounding.
    const Sizes sizes = sizes_of(test.b);
    const Allowance allowance = allowance_for(sizes, sizes, {}, test.margin, test.metre);
    Patches patches(allowance.tolerance);
    const auto search_with = [&](const PolytopeView& shape) {
        const PolytopeCollider collider(test, shape, allowance, patches);
        Search(test, collider, patches).run();
    };
    if (test.b.kind == ShapeKind::hull) {
        search_with(test.b.polytope->view());
    } else if (test.b.kind == ShapeKind::box) {
        search_with(BoxPolytope(test.b.half_extents).view());
    } else {
        const RoundCollider collider(test, allowance, patches);
        Search(test, collider, patches).run();
    }
    return patches.finish();
}

}  // namespace
}  // namespace geometry

SurfaceManifolds collide_surface(const SurfaceTest& test) { return geometry::find_manifolds(test); }

}  // namespace isostep
