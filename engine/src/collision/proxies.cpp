#include "collision/proxies.hpp"

#include "collision/poses.hpp"
#include "math/matrix.hpp"
#include "state/joints.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

bool filters_allow(const Filter& a, const Filter& b) {
    if (a.group == b.group && a.group != 0) {
        return a.group > 0;
    }
    return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}

/// Calls `change(tree)` on the tree that the proxy belongs in.
template <class Change>
void edit_tree(State& state, Slot slot, const Change& change) {
    if (state.proxies.is_awake(slot)) {
        change(state.awake_tree);
    } else {
        change(state.proxies[slot].sensor ? state.sensor_tree : state.resting_tree);
    }
}

void enter_tree(State& state, Slot slot) {
    edit_tree(state, slot, [&](auto& tree) {
        state.proxies.edit(
            slot, [&](Proxy& proxy) { proxy.leaf = tree.insert(enclosing(proxy.box), slot); });
    });
}

void leave_tree(State& state, Slot slot) {
    if (const std::uint32_t leaf = state.proxies[slot].leaf; leaf != none) {
        edit_tree(state, slot, [&](auto& tree) { tree.remove(leaf); });
    }
}

WorldBox surface_box(const State& state, const BodyRecord& body, const Shape& shape,
                     double margin) {
    const WorldBox local = scaled_bounds(state.assets[shape.asset], shape.scale);
    const Pose pose = pose_of(pose_of(body), shape);
    const Position center = to_world(pose, (local.lower + local.upper) * 0.5);
    const Matrix3<double> axes = to_matrix(widened(pose.rotation));
    // A rotation in floats is good to about 1e-7.
    const double room = margin + 1e-6 * shape.reach;
    const Position half = Matrix3<double>{abs(axes.x), abs(axes.y), abs(axes.z)} *
                              ((local.upper - local.lower) * 0.5) +
                          Position{room, room, room};
    return {center - half, center + half};
}

/// A is the surface, or the larger shape, or else the lower id. The points then ride with the
/// smaller, and a slight turn of the ground is not mistaken for a long move.
bool comes_first(const Shape& one, const Shape& other) {
    if (is_surface(one) || is_surface(other)) {
        return is_surface(one);
    }
    return one.reach == other.reach ? key_of(one) < key_of(other) : one.reach > other.reach;
}

}  // namespace

WorldBox tight_box(const State& state, const BodyRecord& body, const Shape& shape) {
    const float margin = tuning::speculative_distance_m / 2 * state.metre();
    if (is_surface(shape)) {
        return surface_box(state, body, shape, margin);
    }
    const Position origin = body.position + widened(rotate(body.rotation, shape.position));
    const WorldBox local = widened(
        inflated(bounds_of(state.convex_of(shape), body.rotation * shape.rotation), margin));
    return {origin + local.lower, origin + local.upper};
}

WorldBox fat_box(const State& state, const BodyRecord& body, const WorldBox& tight) {
    const double margin = is_static(body) ? 0 : tuning::fat_margin_m * state.metre();
    const Position all{margin, margin, margin};
    return {tight.lower - all, tight.upper + all};
}

Slot add_proxy(State& state, Slot body, Slot shape, const WorldBox& box) {
    const Shape& owner = state.shapes[shape];
    const Slot slot =
        state.proxies.insert({{box, owner.body_id, owner.number}, body, shape, none, owner.sensor});
    state.sensor_count += owner.sensor ? 1 : 0;
    if (state.bodies.is_awake(body)) {
        state.proxies.wake(slot);
    }
    if (!state.bodies[body].disabled) {
        enter_tree(state, slot);
    }
    return slot;
}

void remove_proxy(State& state, Slot proxy) {
    leave_tree(state, proxy);
    state.sensor_count -= state.proxies[proxy].sensor ? 1 : 0;
    state.proxies.erase(proxy);
}

void withdraw_proxies(State& state, Slot body) {
    state.for_each_shape(body, [&](const Shape& shape) {
        leave_tree(state, shape.proxy);
        state.proxies.edit(shape.proxy, [](Proxy& proxy) { proxy.leaf = none; });
        if (state.proxies.is_awake(shape.proxy)) {
            state.proxies.rest(shape.proxy);
        }
    });
}

void replace_boxes(State& state, Slot body) {
    const Body& owner = state.bodies[body];
    state.for_each_shape(body, [&](const Shape& shape) {
        const WorldBox box = fat_box(state, owner, tight_box(state, owner, shape));
        leave_tree(state, shape.proxy);
        if (owner.awake && !state.proxies.is_awake(shape.proxy)) {
            state.proxies.wake(shape.proxy);
        }
        state.proxies.edit(shape.proxy, [&](Proxy& proxy) { proxy.box = box; });
        enter_tree(state, shape.proxy);
    });
}

void wake_proxies(State& state, Slot body) {
    state.for_each_shape(body, [&](const Shape& shape) {
        leave_tree(state, shape.proxy);
        state.proxies.wake(shape.proxy);
        enter_tree(state, shape.proxy);
    });
}

void rest_proxies(State& state, Slot body) {
    state.for_each_shape(body, [&](const Shape& shape) {
        leave_tree(state, shape.proxy);
        state.proxies.rest(shape.proxy);
        enter_tree(state, shape.proxy);
    });
}

bool may_meet(const State& state, const Proxy& one, const Proxy& other) {
    const Shape& one_shape = state.shapes[one.shape];
    const Shape& other_shape = state.shapes[other.shape];
    return one.leaf != none && other.leaf != none &&
           filters_allow(one_shape.filter, other_shape.filter) &&
           !(is_surface(one_shape) && is_surface(other_shape));
}

std::optional<Pair> pair_between(const State& state, Slot first, Slot second) {
    const Proxy& one = state.proxies[first];
    const Proxy& other = state.proxies[second];
    if (one.body == other.body || one.sensor || other.sensor || !may_meet(state, one, other) ||
        (!is_dynamic(state.bodies[one.body]) && !is_dynamic(state.bodies[other.body])) ||
        are_kept_apart(state, one.body, other.body)) {
        return std::nullopt;
    }
    const bool first_is_a = comes_first(state.shapes[one.shape], state.shapes[other.shape]);
    const Proxy& a = first_is_a ? one : other;
    const Proxy& b = first_is_a ? other : one;
    return Pair{
        {a.body_id, a.number, b.body_id, b.number},
        first_is_a ? links_between(state, first, second) : links_between(state, second, first)};
}

PairLinks links_between(const State& state, Slot proxy_a, Slot proxy_b) {
    const Shape& a = state.shape_of(proxy_a);
    const Shape& b = state.shape_of(proxy_b);
    return {.body_a = state.proxies[proxy_a].body,
            .body_b = state.proxies[proxy_b].body,
            .proxy_a = proxy_a,
            .proxy_b = proxy_b,
            .reach = b.reach,
            .off_center = b.ball_radius < b.reach,
            .on_surface = is_surface(a),
            .conveys = a.conveys || b.conveys,
            .contact_events = a.contact_events || b.contact_events};
}

}  // namespace isostep
