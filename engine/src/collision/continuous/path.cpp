#include "collision/continuous/path.hpp"

#include "collision/poses.hpp"
#include "math/trigonometry.hpp"

namespace isostep::continuous {
namespace {

constexpr double full_turn = 2 * 3.14159265358979323846;

double pace_of(double step) { return abs(step) > 1e-30 ? 1 / step : 0; }

}  // namespace

Rotation Path::rotation_at(double time) const {
    if (angle * time == 0) {
        return rotation;
    }
    const SinCos half = sin_cos_of_turns(angle * time / (2 * full_turn));
    return Rotation{axis.x * half.sin, axis.y * half.sin, axis.z * half.sin, half.cos} * rotation;
}

Path Path::part(double from, double to) const {
    const double share = to - from;
    return {center_at(from), step * share, rotation_at(from), axis, angle * share, pivot};
}

Path Path::of_child(const Transform& frame) const {
    const Rotation turn = normalized(widened(frame.rotation));
    return {center, step,  rotation * turn,
            axis,   angle, unrotate(turn, pivot - widened(frame.position))};
}

void Path::turn_to(const Rotation& end, const Vec3d& hint) {
    const Rotation change = end * conjugate(rotation);
    const double sine = length(vector_part(change));
    if (sine < 1e-12) {
        return;
    }
    axis = vector_part(change) * ((change.w < 0 ? -1 : 1) / sine);
    angle = 2 * angle_of(sine, abs(change.w));
    if (dot(hint, axis) < angle - full_turn / 2) {
        axis = -axis;
        angle = full_turn - angle;
    }
}

SweptBox::SweptBox(const WorldBox& start, const Vec3d& step)
    : start_(start),
      bounds_{start.lower + min(step, Vec3d{}), start.upper + max(step, Vec3d{})},
      pace_{pace_of(step.x), pace_of(step.y), pace_of(step.z)} {}

bool SweptBox::meets(const WorldBox& box, double until) const {
    if (!overlaps(bounds_, box)) {
        return false;
    }
    const Vec3d near = box.lower - start_.upper;
    const Vec3d far = box.upper - start_.lower;
    double from = 0;
    for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
        if (const double pace = pace_.*axis; pace != 0) {
            from = max(from, min(near.*axis * pace, far.*axis * pace));
            until = min(until, max(near.*axis * pace, far.*axis * pace));
        }
    }
    return from <= until;
}

}  // namespace isostep::continuous
