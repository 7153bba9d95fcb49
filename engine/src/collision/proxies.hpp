// Each shape's fat box, and its leaf in one of the trees.
#pragma once

#include <optional>

#include "state/state.hpp"

namespace isostep {

/// What the shape's proxy must contain, so that shapes near enough to touch have overlapping boxes.
WorldBox tight_box(const State& state, const BodyRecord& body, const Shape& shape);
/// A new box for the proxy, with room to move unless the body is static.
WorldBox fat_box(const State& state, const BodyRecord& body, const WorldBox& tight);

/// Adds a proxy that is awake if the body is.
Slot add_proxy(State& state, Slot body, Slot shape, const WorldBox& box);
void remove_proxy(State& state, Slot proxy);

/// Takes the body's proxies out of the trees, and puts them to rest.
void withdraw_proxies(State& state, Slot body);
/// Gives each of the body's proxies a new box and a leaf, for a body that was put somewhere else or
/// was withdrawn.
void replace_boxes(State& state, Slot body);

// These move the body's proxies to the other tree.
void wake_proxies(State& state, Slot body);
void rest_proxies(State& state, Slot body);

/// Whether both are in the world, their filters allow it, and they are not both surfaces.
bool may_meet(const State& state, const Proxy& one, const Proxy& other);
/// The untested pair of two proxies whose boxes overlap, unless their shapes do not collide.
std::optional<Pair> pair_between(const State& state, Slot first, Slot second);
PairLinks links_between(const State& state, Slot proxy_a, Slot proxy_b);

/// Calls `visit(slot)` for each proxy of the tree whose box overlaps `box`. The tree's own boxes
/// are floats, which are looser far from the origin.
template <class Tree, class Visit>
void for_each_overlap(const State& state, const Tree& tree, const WorldBox& box,
                      const Visit& visit) {
    tree.for_each_overlap(enclosing(box), [&](Slot proxy) {
        if (overlaps(box, state.proxies[proxy].box)) {
            visit(proxy);
        }
    });
}

inline bool boxes_overlap(const State& state, const PairLinks& links) {
    return overlaps(state.proxies[links.proxy_a].box, state.proxies[links.proxy_b].box);
}

}  // namespace isostep
