// Angles and small linear systems, over lanes.
#pragma once

#include "dynamics/kernels/lane_motion.hpp"

namespace isostep::kernel {

/// The angle of the point (x, y), from -pi to pi. The polynomial is 4.4.49 of Abramowitz and
/// Stegun's "Handbook of Mathematical Functions", and is good to 2e-8.
template <class F>
inline F arc_tangent(F y, F x) {
    const F zero(0.0F);
    const F rise = abs(y);
    const F run = abs(x);
    const F t = min(rise, run) / max(max(rise, run), F(1e-30F));
    const F t2 = t * t;
    const F t4 = t2 * t2;
    const F low = (F(-0.3333314528F) + F(0.1999355085F) * t2) +
                  (F(-0.1420889944F) + F(0.1065626393F) * t2) * t4;
    const F high = (F(-0.0752896400F) + F(0.0429096138F) * t2) +
                   (F(-0.0161657367F) + F(0.0028662257F) * t2) * t4;
    F angle = t + t * t2 * (low + high * (t4 * t4));
    angle = select(rise > run, F(pi / 2) - angle, angle);
    angle = select(x < zero, F(pi) - angle, angle);
    return select(y < zero, -angle, angle);
}

/// The axis times the angle, by the shorter way round.
template <class F>
inline Vector3<F> rotation_vector(const Quaternion<F>& q) {
    const F sine = length(vector_part(q));
    const F scale = F(2.0F) * arc_tangent(sine, abs(q.w)) / max(sine, F(1e-20F));
    return vector_part(q) * select(q.w < F(0.0F), -scale, scale);
}

template <class F>
inline F trace(const Symmetric3<F>& m) {
    return m.xx + m.yy + m.zz;
}

/// m - scale v v^T.
template <class F>
inline Symmetric3<F> less_outer(const Symmetric3<F>& m, const Vector3<F>& v, F scale) {
    const Vector3<F> s = v * scale;
    return {m.xx - s.x * v.x, m.yy - s.y * v.y, m.zz - s.z * v.z,
            m.xy - s.x * v.y, m.xz - s.x * v.z, m.yz - s.y * v.z};
}

/// The mass that goes with a response, of which `left` remains after elimination. `noise` is what
/// rounding may have put into it: adding that errs towards too small an impulse, which the next
/// pass makes up. A direction in which nothing can move gets no impulse.
template <class F>
inline F mass_of(F response, F left, F noise) {
    return select(response > F(1e-30F), F(1.0F) / (max(left, F(0.0F)) + noise), F(0.0F));
}

/// A positive semi-definite matrix as L D L^T. Unlike cofactors, this keeps its digits when a small
/// body is on a long arm.
template <class F>
struct Factored {
    /// Below L's diagonal of ones.
    F yx;
    F zx;
    F zy;
    /// The inverse of D.
    Vector3<F> masses;
};

template <class F>
inline Factored<F> factored(const Symmetric3<F>& m, F noise) {
    const F x = mass_of(m.xx, m.xx, noise);
    const F yx = m.xy * x;
    const F zx = m.xz * x;
    const F y = mass_of(m.yy, m.yy - yx * m.xy, noise);
    const F yz = m.yz - yx * m.xz;
    const F zy = yz * y;
    return {yx, zx, zy, {x, y, mass_of(m.zz, m.zz - zx * m.xz - zy * yz, noise)}};
}

/// The x for which m x = b.
template <class F>
inline Vector3<F> solved(const Factored<F>& m, const Vector3<F>& b) {
    const F second = b.y - m.yx * b.x;
    const F z = (b.z - m.zx * b.x - m.zy * second) * m.masses.z;
    const F y = second * m.masses.y - m.zy * z;
    return {b.x * m.masses.x - m.yx * y - m.zx * z, y, z};
}

}  // namespace isostep::kernel
