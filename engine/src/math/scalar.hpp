// The operations on one number that give the same bits on every target. A lane type has the same
// set, so the templates of this folder serve both.
#pragma once

#include <cmath>

namespace isostep {

inline constexpr float pi = 3.14159265358979323846F;

/// Of equal values, such as 0 and -0, these give `b`.
constexpr float min(float a, float b) { return a < b ? a : b; }
constexpr float max(float a, float b) { return a > b ? a : b; }
constexpr double min(double a, double b) { return a < b ? a : b; }
constexpr double max(double a, double b) { return a > b ? a : b; }

inline float abs(float a) { return std::fabs(a); }
inline double abs(double a) { return std::fabs(a); }
inline float sqrt(float a) { return std::sqrt(a); }
inline double sqrt(double a) { return std::sqrt(a); }

template <class T>
T clamp(T value, T low, T high) {
    return min(max(value, low), high);
}

}  // namespace isostep
