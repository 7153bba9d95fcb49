// The trigonometry that Box3D builds its scenes with: Bhaskara's approximation, scaled to unit
// length. It is up to a tenth of a degree off, and true sines would give other scenes.
#pragma once

namespace isostep::bench {

inline constexpr double radians_per_degree = 3.141592653589793 / 180;

/// An angle, as a point on the unit circle.
struct Turn {
    double cos = 1;
    double sin = 0;
};

Turn bhaskara(double degrees);

/// The sum of two angles.
constexpr Turn operator+(Turn a, Turn b) {
    return {a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin};
}

}  // namespace isostep::bench
