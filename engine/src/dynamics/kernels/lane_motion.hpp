// Moves bodies' records between memory and lanes.
#pragma once

#include "dynamics/kernels/kernels.hpp"
#include "math/lanes/lanes.hpp"
#include "math/matrix.hpp"

namespace isostep::kernel {

template <class F>
using MaskOf = decltype(F{} < F{});

template <class F>
struct LaneMotion {
    Vector3<F> linear;
    Vector3<F> angular;
};

template <class F>
inline Vector3<F> xyz(const Quad<F>& quad) {
    return {quad.x, quad.y, quad.z};
}

template <class F>
inline Quad<F> quad(const Vector3<F>& vector, F w) {
    return {vector.x, vector.y, vector.z, w};
}

template <class F>
inline Quaternion<F> as_rotation(const Quad<F>& quad) {
    return {quad.x, quad.y, quad.z, quad.w};
}

/// From the first six floats of two quads.
template <class F>
inline Symmetric3<F> as_tensor(const Quad<F>& first, const Quad<F>& second) {
    return {first.x, first.y, first.z, first.w, second.x, second.y};
}

template <class F>
inline Vector3<F> select(MaskOf<F> mask, const Vector3<F>& a, const Vector3<F>& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// 1 / x, or 0 unless x is positive.
template <class F>
inline F inverse_or_zero(F x) {
    return select(x > F(1e-36F), F(1.0F) / x, F(0.0F));
}

template <class F, class IndexOf>
inline LaneMotion<F> load_motion(const Motion* motions, const IndexOf& index_of) {
    return {xyz(F::gather([&](unsigned lane) { return motions[index_of(lane)].linear; })),
            xyz(F::gather([&](unsigned lane) { return motions[index_of(lane)].angular; }))};
}

template <class F, class IndexOf>
inline void store_motion(Motion* motions, const IndexOf& index_of, const LaneMotion<F>& motion) {
    F::scatter([&](unsigned lane) { return motions[index_of(lane)].linear; },
               quad(motion.linear, F(0.0F)));
    F::scatter([&](unsigned lane) { return motions[index_of(lane)].angular; },
               quad(motion.angular, F(0.0F)));
}

}  // namespace isostep::kernel
