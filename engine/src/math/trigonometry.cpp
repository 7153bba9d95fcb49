#include "math/trigonometry.hpp"

#include <cstdint>

#include "math/scalar.hpp"

namespace isostep {
namespace {

constexpr double half_pi = 1.57079632679489661923;

/// For `t` from 0 to 1.
double arc_tangent(double t) {
    // Halving the angle twice brings t below 0.2, where the series gains 1.4 digits a term.
    for (int i = 0; i < 2; ++i) {
        t = t / (1 + sqrt(1 + t * t));
    }
    double series = 0;
    for (int n = 15; n >= 1; n -= 2) {
        series = 1.0 / n - t * t * series;
    }
    return 4 * t * series;
}

}  // namespace

SinCos sin_cos_of_turns(double turns) {
    const double quarters = 4 * turns;
    const auto nearest = static_cast<std::int32_t>(quarters + (quarters < 0 ? -0.5 : 0.5));
    const double x = (quarters - nearest) * half_pi;
    // Taylor's series in Horner's form, for an angle within an eighth of a turn.
    double sin = 1;
    double cos = 1;
    for (int n = 12; n >= 2; n -= 2) {
        sin = 1 - sin * x * x / (n * (n + 1));
        cos = 1 - cos * x * x / (n * (n - 1));
    }
    sin *= x;
    switch (static_cast<std::uint32_t>(nearest) % 4) {
        case 0:
            return {sin, cos};
        case 1:
            return {cos, -sin};
        case 2:
            return {-sin, -cos};
        default:
            return {-cos, sin};
    }
}

double angle_of(double y, double x) {
    const double rise = abs(y);
    const double run = abs(x);
    if (rise == 0 && run == 0) {
        return 0;
    }
    double angle = rise <= run ? arc_tangent(rise / run) : half_pi - arc_tangent(run / rise);
    angle = x < 0 ? 2 * half_pi - angle : angle;
    return y < 0 ? -angle : angle;
}

}  // namespace isostep
