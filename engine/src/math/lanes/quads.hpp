// Vectors, rotations and tensors over lanes, from the quads that `gather` loads and to those that
// `scatter` stores.
#pragma once

#include "math/lanes/lanes.hpp"
#include "math/matrix.hpp"

namespace isostep {

template <class F>
using MaskOf = decltype(F{} < F{});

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

}  // namespace isostep
