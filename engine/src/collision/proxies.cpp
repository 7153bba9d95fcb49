#include "collision/proxies.hpp"

#include "tuning.hpp"

namespace isostep {
namespace {

bool filters_allow(const Filter& a, const Filter& b) {
    if (a.group == b.group && a.group != 0) {
        return a.group > 0;
    }
    return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}

void enter_tree(State& state, Slot slot) {
    const bool awake = state.proxies.is_awake(slot);
    state.proxies.edit(slot, [&](Proxy& proxy) {
        proxy.leaf = awake ? state.awake_tree.insert(enclosing(proxy.box), slot)
                           : state.resting_tree.insert(enclosing(proxy.box), slot);
    });
}

void leave_tree(State& state, Slot slot) {
    if (state.proxies.is_awake(slot)) {
        state.awake_tree.remove(state.proxies[slot].leaf);
    } else {
        state.resting_tree.remove(state.proxies[slot].leaf);
    }
}

}  // namespace

WorldBox tight_box(const State& state, const BodyRecord& body, const Shape& shape) {
    const Position origin = body.position + widened(rotate(body.rotation, shape.position));
    const WorldBox local =
        widened(inflated(bounds_of(state.convex_of(shape), body.rotation * shape.rotation),
                         tuning::speculative_distance_m / 2));
    return {origin + local.lower, origin + local.upper};
}

WorldBox fat_box(const BodyRecord& body, const WorldBox& tight) {
    const double margin = is_static(body) ? 0 : tuning::fat_margin_m;
    const Position all{margin, margin, margin};
    return {tight.lower - all, tight.upper + all};
}

Slot add_proxy(State& state, Slot body, Slot shape, const WorldBox& box) {
    const Shape& owner = state.shapes[shape];
    const Slot slot = state.proxies.insert({{box, owner.body_id, owner.number}, body, shape});
    if (state.bodies.is_awake(body)) {
        state.proxies.wake(slot);
    }
    enter_tree(state, slot);
    return slot;
}

void remove_proxy(State& state, Slot proxy) {
    leave_tree(state, proxy);
    state.proxies.erase(proxy);
}

void replace_boxes(State& state, Slot body) {
    state.for_each_shape(body, [&](const Shape& shape) {
        const WorldBox box =
            fat_box(state.bodies[body], tight_box(state, state.bodies[body], shape));
        leave_tree(state, shape.proxy);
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

void compact_awake_tree(State& state) {
    if (state.awake_tree.is_sparse()) {
        state.awake_tree = {};
        for (std::uint32_t index = 0; index < state.proxies.awake().size(); ++index) {
            enter_tree(state, state.proxies.awake_slot(index));
        }
    }
}

std::optional<Pair> pair_between(const State& state, Slot first, Slot second) {
    const Proxy& one = state.proxies[first];
    const Proxy& other = state.proxies[second];
    const Shape& one_shape = state.shapes[one.shape];
    const Shape& other_shape = state.shapes[other.shape];
    if (one.body == other.body || !filters_allow(one_shape.filter, other_shape.filter) ||
        (!is_dynamic(state.bodies[one.body]) && !is_dynamic(state.bodies[other.body]))) {
        return std::nullopt;
    }
    // A is the larger shape, or else the lower id. The points then ride with the smaller, and a
    // slight turn of the ground is not mistaken for a long move.
    const bool first_is_a = one_shape.reach == other_shape.reach
                                ? key_of(one) < key_of(other)
                                : one_shape.reach > other_shape.reach;
    const Proxy& a = first_is_a ? one : other;
    const Proxy& b = first_is_a ? other : one;
    return Pair{
        {a.body_id, a.number, b.body_id, b.number},
        first_is_a ? links_between(state, first, second) : links_between(state, second, first)};
}

PairLinks links_between(const State& state, Slot proxy_a, Slot proxy_b) {
    const Proxy& b = state.proxies[proxy_b];
    return {state.proxies[proxy_a].body, b.body, proxy_a, proxy_b, state.shapes[b.shape].reach};
}

}  // namespace isostep
