// Vectors and rotations as plain data. They carry no arithmetic, so that a caller's compiler flags
// cannot reach the simulation's.
#pragma once

#include "isostep/fields.hpp"

namespace isostep {

template <class T>
struct Vector3 {
    T x{};
    T y{};
    T z{};

    static constexpr auto fields() {
        return FieldList{field(1, "x", &Vector3::x), field(2, "y", &Vector3::y),
                         field(3, "z", &Vector3::z)};
    }
};

template <class T>
struct Quaternion {
    T x{};
    T y{};
    T z{};
    T w{1.0F};

    static constexpr auto fields() {
        return FieldList{field(1, "x", &Quaternion::x), field(2, "y", &Quaternion::y),
                         field(3, "z", &Quaternion::z), field(4, "w", &Quaternion::w)};
    }
    /// On the wire an absent `w` is 0 like the rest. Only an absent rotation is the identity.
    static constexpr Quaternion blank() { return {T{}, T{}, T{}, T{}}; }
};

/// A symmetric 3 x 3 matrix.
template <class T>
struct Symmetric3 {
    T xx{};
    T yy{};
    T zz{};
    T xy{};
    T xz{};
    T yz{};

    static constexpr auto fields() {
        return FieldList{field(1, "xx", &Symmetric3::xx), field(2, "yy", &Symmetric3::yy),
                         field(3, "zz", &Symmetric3::zz), field(4, "xy", &Symmetric3::xy),
                         field(5, "xz", &Symmetric3::xz), field(6, "yz", &Symmetric3::yz)};
    }
};

/// A direction, a velocity, or an offset from a body.
using Vec3 = Vector3<float>;
/// A place in the world, in metres. Y is up.
using Position = Vector3<double>;
/// A rotation. One that is given is scaled to unit length; all zero is an error.
using Quat = Quaternion<float>;
/// An inertia tensor about the centre of mass, in the body's axes, in kg m^2.
using Inertia = Symmetric3<float>;

}  // namespace isostep
