#include "isostep/math.hpp"
#include "math/rotation.hpp"
#include "math/trigonometry.hpp"

namespace isostep::math {
namespace {

SinCos sin_cos(double angle) {
    constexpr double turn_rad = 6.283185307179586;
    return abs(angle) <= 1e9 ? sin_cos_of_turns(angle / turn_rad) : SinCos{0, 0};
}

double other_side(double side) { return sqrt(max((1 - side) * (1 + side), 0.0)); }

}  // namespace

double sin(double angle) { return sin_cos(angle).sin; }
double cos(double angle) { return sin_cos(angle).cos; }
double atan2(double y, double x) { return angle_of(y, x); }
double asin(double sine) { return angle_of(sine, other_side(sine)); }
double acos(double cosine) { return angle_of(other_side(cosine), cosine); }

Quat rotation_about(const Vec3& axis, double angle) {
    const double size = length(widened(axis));
    if (!(size > 0)) {
        return {};
    }
    const SinCos half = sin_cos(angle / 2);
    const Vec3 part = narrowed(widened(axis) * (half.sin / size));
    return {part.x, part.y, part.z, static_cast<float>(half.cos)};
}

Vec3 to_world(const Quat& rotation, const Vec3& vector) { return rotate(rotation, vector); }
Vec3 to_body(const Quat& rotation, const Vec3& vector) { return unrotate(rotation, vector); }

}  // namespace isostep::math
