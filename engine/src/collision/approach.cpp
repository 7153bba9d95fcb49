#include "collision/approach.hpp"

#include "collision/manifolds/manifold.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

using geometry::deepest_of;

/// A body that pivots on the contact does not close at it, though its centre may.
bool closes_at_contact(const Approach& approach, const Manifold& manifold) {
    const Vec3 step =
        approach.step + cross(approach.turn, deepest_of(manifold).position - approach.center);
    return -dot(step, manifold.normal) >= tuning::min_approach_m * approach.metre;
}

}  // namespace

Vec3 follow_approach(const Approach& approach, Manifold& manifold, std::uint32_t& cache) {
    if (!closes_at_contact(approach, manifold)) {
        return {};
    }
    const float margin = tuning::speculative_distance_m * approach.metre;
    float ticks = 0;
    for (unsigned round = 0; round < tuning::approach_rounds && manifold.count > 0; ++round) {
        const float closing = -dot(approach.step, manifold.normal);
        const float gap = deepest_of(manifold).separation;
        if (closing < tuning::min_approach_m * approach.metre || gap < -approach.depth / 2) {
            break;
        }
        // As far as B can get before the next full test.
        const float max_ticks = 1 + (margin + approach.depth) / length(approach.step);
        if (ticks == max_ticks) {
            break;
        }
        ticks = min(ticks + (gap + approach.depth) / closing, max_ticks);
        const Transform moved{approach.b_in_a.position + approach.step * ticks,
                              approach.b_in_a.rotation};
        manifold = collide(approach.a, approach.b, moved, margin, cache, approach.metre);
    }
    return approach.step * ticks;
}

}  // namespace isostep
