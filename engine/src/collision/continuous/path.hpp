// How a frame moves while it is swept. Times run from 0 to 1.
#pragma once

#include "geometry/placement.hpp"
#include "math/aabb.hpp"

namespace isostep::continuous {

using geometry::Vec3d;
using Rotation = Quaternion<double>;

/// A centre that moves along a line, and a frame that turns steadily about it.
struct Path {
    Position center{};
    Vec3d step{};
    /// At the start, of unit length.
    Rotation rotation{};
    /// In the world. It is of unit length unless the angle is 0.
    Vec3d axis{};
    double angle = 0;
    /// The centre, seen from the frame.
    Vec3d pivot{};

    [[nodiscard]] Position center_at(double time) const { return center + step * time; }
    [[nodiscard]] Rotation rotation_at(double time) const;
    /// The stretch between two times, as a path of its own.
    [[nodiscard]] Path part(double from, double to) const;
    /// Of a frame that is fixed in this one.
    [[nodiscard]] Path of_child(const Transform& frame) const;

    /// Sets the turn so that it ends at `end`. Of the two ways round it takes that nearer to the
    /// rotation vector `hint`.
    void turn_to(const Rotation& end, const Vec3d& hint);
};

/// The space that a box passes through as it moves by `step`.
class SweptBox {
public:
    SweptBox(const WorldBox& start, const Vec3d& step);

    [[nodiscard]] const WorldBox& bounds() const { return bounds_; }
    /// Whether its bounds are far larger than the box.
    [[nodiscard]] bool is_long() const {
        return length_squared(bounds_.upper - bounds_.lower) >
               9 * length_squared(start_.upper - start_.lower);
    }
    /// Whether it touches `box` by the time `until`. If so, it touches any box around that one too,
    /// whatever the rounding.
    [[nodiscard]] bool meets(const WorldBox& box, double until = 1) const;

private:
    WorldBox start_;
    WorldBox bounds_;
    /// 1 / step, or 0 on an axis along which it does not move.
    Vec3d pace_;
};

inline WorldBox grown(const WorldBox& box, double margin) {
    const Vec3d all{margin, margin, margin};
    return {box.lower - all, box.upper + all};
}

}  // namespace isostep::continuous
