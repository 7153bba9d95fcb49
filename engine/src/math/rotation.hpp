// Unit quaternions and rigid transforms.
#pragma once

#include "math/vector.hpp"

namespace isostep {

template <class T>
inline Vector3<T> vector_part(const Quaternion<T>& q) {
    return {q.x, q.y, q.z};
}

template <class T>
inline Quaternion<T> conjugate(const Quaternion<T>& q) {
    return {-q.x, -q.y, -q.z, q.w};
}

/// The rotation `b`, then `a`.
template <class T>
inline Quaternion<T> operator*(const Quaternion<T>& a, const Quaternion<T>& b) {
    const Vector3<T> u = vector_part(a);
    const Vector3<T> v = vector_part(b);
    const Vector3<T> axis = v * a.w + u * b.w + cross(u, v);
    return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

template <class T>
inline T dot(const Quaternion<T>& a, const Quaternion<T>& b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

/// `q` must not be zero.
template <class T>
inline Quaternion<T> normalized(const Quaternion<T>& q) {
    const T scale = T(1.0F) / sqrt(dot(q, q));
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

template <class T>
inline Vector3<T> rotate(const Quaternion<T>& q, const Vector3<T>& v) {
    const Vector3<T> half = cross(vector_part(q), v);
    const Vector3<T> t = half + half;
    return v + t * q.w + cross(vector_part(q), t);
}

template <class T>
inline Vector3<T> unrotate(const Quaternion<T>& q, const Vector3<T>& v) {
    const Vector3<T> half = cross(v, vector_part(q));
    const Vector3<T> t = half + half;
    return v + t * q.w + cross(t, vector_part(q));
}

/// A rotation, then a translation: a child frame seen from its parent.
struct Transform {
    Vec3 position{};
    Quat rotation{};

    static constexpr auto fields() {
        return FieldList{field(1, "position", &Transform::position),
                         field(2, "rotation", &Transform::rotation)};
    }
};

inline Vec3 to_parent(const Transform& frame, const Vec3& point) {
    return rotate(frame.rotation, point) + frame.position;
}

inline Vec3 to_child(const Transform& frame, const Vec3& point) {
    return unrotate(frame.rotation, point - frame.position);
}

/// `inner`, which is given within `outer`, seen from the parent of `outer`.
inline Transform operator*(const Transform& outer, const Transform& inner) {
    return {to_parent(outer, inner.position), outer.rotation * inner.rotation};
}

/// `b` seen from `a`, where both have one parent.
inline Transform relative(const Transform& a, const Transform& b) {
    return {to_child(a, b.position), conjugate(a.rotation) * b.rotation};
}

inline Transform inverse(const Transform& frame) {
    return {unrotate(frame.rotation, -frame.position), conjugate(frame.rotation)};
}

}  // namespace isostep
