// 3 x 3 matrices, general and symmetric.
#pragma once

#include "math/rotation.hpp"

namespace isostep {

/// By columns, so those of a rotation are the axes of the rotated frame.
template <class T>
struct Matrix3 {
    Vector3<T> x;
    Vector3<T> y;
    Vector3<T> z;
};
using Mat3 = Matrix3<float>;

template <class T>
inline Matrix3<T> to_matrix(const Quaternion<T>& q) {
    const T one(1.0F);
    const T x2 = q.x + q.x;
    const T y2 = q.y + q.y;
    const T z2 = q.z + q.z;
    return {{one - (q.y * y2 + q.z * z2), q.x * y2 + q.w * z2, q.x * z2 - q.w * y2},
            {q.x * y2 - q.w * z2, one - (q.x * x2 + q.z * z2), q.y * z2 + q.w * x2},
            {q.x * z2 + q.w * y2, q.y * z2 - q.w * x2, one - (q.x * x2 + q.y * y2)}};
}

template <class T>
inline Vector3<T> operator*(const Matrix3<T>& m, const Vector3<T>& v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
}

template <class T>
inline Matrix3<T> transposed(const Matrix3<T>& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

template <class T>
inline Vector3<T> operator*(const Symmetric3<T>& m, const Vector3<T>& v) {
    return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
            m.xz * v.x + m.yz * v.y + m.zz * v.z};
}

template <class T>
inline Symmetric3<T> operator*(const Symmetric3<T>& m, std::type_identity_t<T> s) {
    return {m.xx * s, m.yy * s, m.zz * s, m.xy * s, m.xz * s, m.yz * s};
}

template <class T>
inline Symmetric3<T> operator+(const Symmetric3<T>& a, const Symmetric3<T>& b) {
    return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

/// R M R^T: the tensor `m` in the axes that `rotation` leads to.
template <class T>
inline Symmetric3<T> rotated(const Symmetric3<T>& m, const Matrix3<T>& rotation) {
    const Matrix3<T> rows = transposed(rotation);
    const Vector3<T> x = m * rows.x;
    const Vector3<T> y = m * rows.y;
    const Vector3<T> z = m * rows.z;
    return {dot(rows.x, x), dot(rows.y, y), dot(rows.z, z),
            dot(rows.x, y), dot(rows.x, z), dot(rows.y, z)};
}

/// The inverse times the determinant.
template <class T>
inline Symmetric3<T> adjugate(const Symmetric3<T>& m) {
    return {m.yy * m.zz - m.yz * m.yz, m.xx * m.zz - m.xz * m.xz, m.xx * m.yy - m.xy * m.xy,
            m.xz * m.yz - m.xy * m.zz, m.xy * m.yz - m.xz * m.yy, m.xy * m.xz - m.xx * m.yz};
}

template <class T>
inline T determinant(const Symmetric3<T>& m) {
    const Symmetric3<T> a = adjugate(m);
    return m.xx * a.xx + m.xy * a.xy + m.xz * a.xz;
}

inline Symmetric3<double> widened(const Symmetric3<float>& m) {
    return {m.xx, m.yy, m.zz, m.xy, m.xz, m.yz};
}

inline Symmetric3<float> narrowed(const Symmetric3<double>& m) {
    const Vec3 diagonal = narrowed(Vector3<double>{m.xx, m.yy, m.zz});
    const Vec3 others = narrowed(Vector3<double>{m.xy, m.xz, m.yz});
    return {diagonal.x, diagonal.y, diagonal.z, others.x, others.y, others.z};
}

}  // namespace isostep
