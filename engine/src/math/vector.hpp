// Vector arithmetic over floats, doubles or lanes. The order of operations is part of the
// simulation version.
#pragma once

#include <type_traits>

#include "isostep/vectors.hpp"
#include "math/column.hpp"

namespace isostep {

template <class T>
inline Vector3<T> operator+(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
inline Vector3<T> operator-(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
inline Vector3<T> operator-(const Vector3<T>& a) {
    return {-a.x, -a.y, -a.z};
}

template <class T>
inline Vector3<T> operator*(const Vector3<T>& a, std::type_identity_t<T> s) {
    return {a.x * s, a.y * s, a.z * s};
}

/// Axis by axis.
template <class T>
inline Vector3<T> scaled(const Vector3<T>& a, const Vector3<T>& factors) {
    return {a.x * factors.x, a.y * factors.y, a.z * factors.z};
}

template <class T>
inline Vector3<T>& operator+=(Vector3<T>& a, const Vector3<T>& b) {
    return a = a + b;
}

template <class T>
inline Vector3<T>& operator-=(Vector3<T>& a, const Vector3<T>& b) {
    return a = a - b;
}

template <class T>
inline T dot(const Vector3<T>& a, const Vector3<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
inline Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
inline T length_squared(const Vector3<T>& a) {
    return dot(a, a);
}

template <class T>
inline T length(const Vector3<T>& a) {
    return sqrt(dot(a, a));
}

/// `a` must not be zero.
template <class T>
inline Vector3<T> normalized(const Vector3<T>& a) {
    return a * (T(1.0F) / length(a));
}

template <class T>
inline Vector3<T> min(const Vector3<T>& a, const Vector3<T>& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
inline Vector3<T> max(const Vector3<T>& a, const Vector3<T>& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class T>
inline Vector3<T> abs(const Vector3<T>& a) {
    return {abs(a.x), abs(a.y), abs(a.z)};
}

inline Vector3<double> widened(const Vec3& a) { return {a.x, a.y, a.z}; }

inline Vec3 narrowed(const Vector3<double>& a) {
    return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

}  // namespace isostep
