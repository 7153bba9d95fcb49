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

/// Moves B against the normal, by as much as makes a meeting, and sees whether it is one.
bool passes_over(const Approach& approach, const Manifold& manifold,
                 FunctionRef<Manifold(const Vec3&)> test_at) {
    const float gap = deepest_of(manifold).separation;
    if (gap < -approach.depth / 2) {
        return false;
    }
    const Manifold met = test_at(manifold.normal * -(gap + approach.depth));
    return met.count == 0 || deepest_of(met).separation > -approach.depth / 2;
}

/// Two thin shapes that overlapped by more would come out on each other's far side.
float meeting_depth(const State& state, const Shape& a, const Shape& b) {
    const float thickness = inner_radius_of(state, a) + inner_radius_of(state, b);
    return min(
        min(tuning::meeting_depth_m * state.metre(), tuning::meeting_share_of_reach * b.reach),
        thickness / 2);
}

}  // namespace

float inner_radius_of(const State& state, const Shape& shape) {
    return is_surface(shape) ? 0 : inner_radius_of(state.convex_of(shape));
}

Approach approach_of(const State& state, const PairLinks& links, const Transform& body_b,
                     const Transform& frame) {
    const Body& a = state.bodies[links.body_a];
    const Body& b = state.bodies[links.body_b];
    const Shape& shape_a = state.shape_of(links.proxy_a);
    const Shape& shape_b = state.shape_of(links.proxy_b);
    const Quat axes = a.rotation * frame.rotation;
    const Vec3 carried =
        a.linear_velocity + cross(a.angular_velocity, narrowed(world_center(b) - world_center(a)));
    return {.center = to_child(frame, to_parent(body_b, b.center_of_mass)),
            .step = unrotate(axes, b.linear_velocity - carried) * state.tick_seconds(),
            .turn = unrotate(axes, b.angular_velocity - a.angular_velocity) * state.tick_seconds(),
            .depth = meeting_depth(state, shape_a, shape_b),
            .metre = state.metre(),
            .may_catch = !(is_dynamic(a) && is_dynamic(b)) && !links.on_surface &&
                         shape_a.radius == 0 && shape_b.radius == 0};
}

Vec3 follow_approach(const Approach& approach, Manifold& manifold,
                     FunctionRef<Manifold(const Vec3&)> test_at) {
    if (!closes_at_contact(approach, manifold)) {
        if (approach.may_catch && passes_over(approach, manifold, test_at)) {
            manifold = {};
        }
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
        const float later = min(ticks + (gap + approach.depth) / closing, max_ticks);
        manifold = test_at(approach.step * later);
        // A body that will slide off the far end of a tile is still borne by it.
        const bool slides = max(gap, closing) < approach.depth;
        if (slides && (manifold.count == 0 || deepest_of(manifold).separation > max(gap, 0.0F))) {
            manifold = test_at(approach.step * ticks);
            break;
        }
        ticks = later;
    }
    return approach.step * ticks;
}

}  // namespace isostep
