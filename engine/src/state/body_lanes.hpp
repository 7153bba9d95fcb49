// What collision detection reads of a block of bodies.
#pragma once

#include "math/lanes/quads.hpp"
#include "state/entities.hpp"

namespace isostep {

/// As in `Body`.
template <class F>
struct BodySizes {
    F reach;
    F thickness;

    /// The square of how far the surface advances in one radian of turn. It does so only as far as
    /// it slopes from a ball about the centre.
    [[nodiscard]] F lever_squared() const { return reach * reach - thickness * thickness; }
};

/// `body(lane)` gives a pointer.
template <class F, class BodyOf>
inline BodySizes<F> gather_sizes(const BodyOf& body) {
    const Quad<F> sizes = F::gather([&](unsigned l) { return &body(l)->inverse_mass; });
    return {sizes.y, sizes.w};
}

}  // namespace isostep
