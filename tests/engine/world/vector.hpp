// The tests' own arithmetic, in doubles, so that no expected value comes from the engine's.
#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "isostep/vectors.hpp"

namespace isostep::test {

struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;

    Vector() = default;
    Vector(double east, double up, double south) : x(east), y(up), z(south) {}
    template <class T>
    Vector(const Vector3<T>& v) : x(v.x), y(v.y), z(v.z) {}

    template <class T>
    [[nodiscard]] Vector3<T> as() const {
        return {static_cast<T>(x), static_cast<T>(y), static_cast<T>(z)};
    }
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(double s, Vector v) { return {s * v.x, s * v.y, s * v.z}; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length(Vector v) { return std::sqrt(dot(v, v)); }

inline Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline Vector rotate(const Quat& q, Vector v) {
    const Vector axis{q.x, q.y, q.z};
    return v + 2 * cross(axis, cross(axis, v) + q.w * v);
}

inline Vector unrotate(const Quat& q, Vector v) { return rotate({-q.x, -q.y, -q.z, q.w}, v); }

/// A rotation about a unit axis.
inline Quat turn(Vector axis, double angle_rad) {
    const Vec3 part = (std::sin(angle_rad / 2) * axis).as<float>();
    return {part.x, part.y, part.z, static_cast<float>(std::cos(angle_rad / 2))};
}

inline ::testing::AssertionResult near(Vector actual, Vector expected, double tolerance) {
    if (length(actual - expected) <= tolerance) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not within "
           << tolerance << " of (" << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

}  // namespace isostep::test
