// The straight way that a cast takes, and where along it boxes meet.
#pragma once

#include <limits>

#include "geometry/placement.hpp"
#include "math/aabb.hpp"

namespace isostep::queries {

using geometry::Vec3d;

/// The distance to what a query does not reach.
inline constexpr double never = std::numeric_limits<double>::infinity();

class Path {
public:
    /// Of a shape that stays where it is.
    Path() = default;
    /// `direction` is of unit length, or zero along with `length`.
    Path(const Vec3d& direction, double length)
        : direction_(direction),
          inverse_{inverse(direction.x), inverse(direction.y), inverse(direction.z)},
          length_(length) {}

    [[nodiscard]] const Vec3d& direction() const { return direction_; }
    [[nodiscard]] double length() const { return length_; }

    /// How far `moving` goes before it meets `fixed`, or `never`. A box within another never gives
    /// less, rounding included.
    [[nodiscard]] double entry(const WorldBox& moving, const WorldBox& fixed) const {
        const Vec3d lower = fixed.lower - moving.upper;
        const Vec3d upper = fixed.upper - moving.lower;
        double from = 0;
        double to = length_;
        const auto clip = [&](double low, double high, double per_step) {
            if (per_step != 0) {
                from = max(from, min(low * per_step, high * per_step));
                to = min(to, max(low * per_step, high * per_step));
            } else if (low > 0 || high < 0) {
                to = -1;
            }
        };
        clip(lower.x, upper.x, inverse_.x);
        clip(lower.y, upper.y, inverse_.y);
        clip(lower.z, upper.z, inverse_.z);
        return from <= to ? from : never;
    }

private:
    static double inverse(double step) { return abs(step) > 1e-100 ? 1 / step : 0; }

    Vec3d direction_{};
    Vec3d inverse_{};
    double length_ = 0;
};

inline Path path_along(const Vec3d& translation) {
    const double size = length(translation);
    return size > 0 ? Path(translation * (1 / size), size) : Path();
}

inline Path path_along(const Vec3& translation) { return path_along(widened(translation)); }

}  // namespace isostep::queries
