// Motion locks, as masses that are infinite along and about some world axes. Over a lane type.
#pragma once

#include "math/matrix.hpp"

namespace isostep {

/// For a lone number, what a lane type has for its masks.
constexpr float select(bool condition, float if_set, float if_clear) {
    return condition ? if_set : if_clear;
}

/// For three lock bits: 1 on each axis that is free and 0 on each that is locked, padded to a quad.
inline constexpr float freedoms[8][4] = {{1, 1, 1, 0}, {0, 1, 1, 0}, {1, 0, 1, 0}, {0, 0, 1, 0},
                                         {1, 1, 0, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}};

/// The inverse inertia M of a body that is held about some axes. Holding it about e takes the
/// torque along e that cancels the spin there, which leaves M - (M e)(M e)^T / (e . M e). A lane
/// with no lock keeps its bits.
template <class F>
inline Symmetric3<F> held(Symmetric3<F> m, const Vector3<F>& freedom) {
    const F zero(0.0F);
    const auto hold = [&](F free, const Vector3<F>& column, F pivot) {
        const Vector3<F> c = column * select(pivot > F(1e-36F), F(1.0F) / pivot, zero);
        const auto reduce = [&](F& entry, F by) { entry = select(free > zero, entry, entry - by); };
        reduce(m.xx, c.x * column.x);
        reduce(m.yy, c.y * column.y);
        reduce(m.zz, c.z * column.z);
        reduce(m.xy, c.x * column.y);
        reduce(m.xz, c.x * column.z);
        reduce(m.yz, c.y * column.z);
    };
    hold(freedom.x, {m.xx, m.xy, m.xz}, m.xx);
    hold(freedom.y, {m.xy, m.yy, m.yz}, m.yy);
    hold(freedom.z, {m.xz, m.yz, m.zz}, m.zz);
    // Rounding must leave no spin about a locked axis.
    const Vector3<F>& f = freedom;
    return {m.xx * f.x,         m.yy * f.y,         m.zz * f.z,
            m.xy * (f.x * f.y), m.xz * (f.x * f.z), m.yz * (f.y * f.z)};
}

}  // namespace isostep
