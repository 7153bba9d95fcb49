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

constexpr float far = std::numeric_limits<float>::max();

template <class Collider>
class Search {
public:
    Search(const SurfaceTest& test, const Collider& collider, Patches& patches)
        : test_(&test),
          collider_(&collider),
          patches_(&patches),
          stretch_(stretch_of(test.a)),
          factors_(narrowed(stretch_.factors)),
          weights_(abs(factors_)),
          position_(narrowed(test.position)),
          centre_(collider.centre()) {
        const Aabb around = bounds_of(test.b, test.rotation);
        bounds_ = stretch_.undone(
            WorldBox{test.position + widened(around.lower), test.position + widened(around.upper)});
        size_ = length(around.upper - around.lower);
        rounding_ = noise_share *
                    (sum_of(abs(position_)) + sum_of(max(-around.lower, around.upper)) + 3 * size_);
        // Stretching one way more than another multiplies small angles by at most the ratio.
        const Vec3 scale = abs(test.a.scale);
        bend_step_rad_ = bend_step_rad * max(max(scale.x, scale.y), scale.z) /
                         min(min(scale.x, scale.y), scale.z);
    }

    [[gnu::flatten]] void run() const {
        walk(
            *test_->a.surface,
            [this](const Branches& branches, Pending& pending) { select(branches, pending); },
            [this](const Facet& facet) { visit(facet); });
    }

private:
    /// The patches keep the least gap of all that is clear. Which way it goes is hard to predict,
    /// so there is no branch.
    [[nodiscard]] bool is_clear(float gap) const {
        const bool clear = gap > test_->margin;
        patches_->note_gap(std::array{far, gap}[clear ? 1 : 0]);
        return clear;
    }

    void select(const Branches& branches, Pending& pending) const {
        const Column gaps = gaps_between(branches, bounds_, weights_);
        const ColumnMask clear = branches.used() & (gaps > test_->margin);
        patches_->note_gap(least(clear ? gaps : column_of(far)));
        std::uint32_t near = bits_of(branches.used() & ~clear);

        // The shape's own outline seldom clears a box that is larger than it.
        const VectorBlock& lower = branches.lower;
        const VectorBlock& upper = branches.upper;
        const VectorBlock half{(upper.x - lower.x) * (weights_.x / 2),
                               (upper.y - lower.y) * (weights_.y / 2),
                               (upper.z - lower.z) * (weights_.z / 2)};
        for_each_bit(near & bits_of(max(max(half.x, half.y), half.z) <= size_),
                     [&](std::uint32_t slot) {
                         const Vec3 middle =
                             scaled(lower.get(slot) + upper.get(slot), factors_ * 0.5F) - position_;
                         const float gap = collider_->gap_to(middle, half.get(slot)) - rounding_;
                         near &= ~((is_clear(gap) ? 1U : 0U) << slot);
                     });
        branches.follow(near, pending);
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
    Vec3 factors_;
    Vec3 weights_;
    /// In floats, and how much a gap that is found from it may be out.
    Vec3 position_;
    float rounding_ = 0;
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
