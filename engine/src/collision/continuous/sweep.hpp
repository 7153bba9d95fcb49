// When the gap between two moving cores first falls to a given level.
//
// It is conservative advancement (Brian Mirtich), with a bound of the second order. Along an axis
// that is fixed in one core, the gap is the least height of the other's vertices. If no vertex
// accelerates by more than `bend`, then between two times the gap stays above the parabola of that
// curvature through its two values. So it is safe to advance to where that parabola meets the
// level. That is exact when nothing turns, and takes long strides for a body that rolls.
#pragma once

#include <optional>

#include "collision/continuous/gap.hpp"
#include "collision/continuous/path.hpp"

namespace isostep::continuous {

/// Around a core, in its frame.
struct Ball {
    Vec3d center{};
    double radius = 0;
};

/// The most that a point of the ball, which moves with `other`, accelerates as seen from `frame`.
inline double bend_of(const Path& frame, const Path& other, const Ball& ball) {
    const Vec3d arm = ball.center - other.pivot;
    const double reach = length(arm) + ball.radius;
    const double own = other.angle * other.angle * reach;
    if (frame.angle == 0) {
        return own;
    }
    const double speed = length(other.step - frame.step) + other.angle * reach;
    const double distance =
        length((other.center - frame.center) + rotate(other.rotation, arm)) + ball.radius + speed;
    // The centrifugal and the Coriolis terms.
    return own + frame.angle * (frame.angle * distance + 2 * speed);
}

/// Core B, seen from the frame of A.
class Passage {
public:
    Passage(const Path& a, const Path& b, const geometry::ConvexCore& core, const Ball& ball)
        : a_(a),
          b_(b),
          ball_(ball),
          bend_(bend_of(a, b, ball)),
          start_(place(core, 0)),
          end_(place(core, 1)) {}

    [[nodiscard]] geometry::PlacedCore at(double time) const {
        if (time == 0 || time == 1) {
            return time == 0 ? start_ : end_;
        }
        return place(start_.core, time);
    }

    [[nodiscard]] const geometry::PlacedCore& start() const { return start_; }
    [[nodiscard]] const geometry::PlacedCore& end() const { return end_; }
    [[nodiscard]] const Ball& ball() const { return ball_; }
    [[nodiscard]] double bend() const { return bend_; }
    /// Of a core of A, seen from B.
    [[nodiscard]] double bend_of_a(const Ball& ball) const { return bend_of(b_, a_, ball); }

    /// Of B's centre alone.
    [[nodiscard]] Passage of_center() const {
        Path moved = b_;
        moved.pivot -= start_.core.centre();
        return {a_, moved, {}, {}};
    }

private:
    [[nodiscard]] geometry::PlacedCore place(const geometry::ConvexCore& core, double time) const {
        const Rotation frame = a_.rotation_at(time);
        const Matrix3<double> axes = to_matrix(conjugate(frame) * b_.rotation_at(time));
        const Vec3d apart = (b_.center - a_.center) + (b_.step - a_.step) * time;
        return {core, axes, unrotate(frame, apart) + a_.pivot - axes * b_.pivot};
    }

    Path a_;
    Path b_;
    Ball ball_;
    double bend_;
    geometry::PlacedCore start_;
    geometry::PlacedCore end_;
};

/// Levels are gaps between the cores. A time that is found has a gap from the level to `tolerance`
/// above it. If the search runs out of steps it gives the time that it has reached, which is early.
template <class CoreA>
class Sweep {
public:
    Sweep(const CoreA& a, const Ball& ball, const Passage& passage, double tolerance)
        : a_(a), ball_(ball), passage_(passage), tolerance_(tolerance) {}

    [[nodiscard]] Gap gap_at_start() const {
        const Vec3d apart = passage_.start().centre() - a_.centre();
        const Vec3d guess = length_squared(apart) > 1e-200 ? normalized(apart) : Vec3d{0, 1, 0};
        return gap_between(a_, passage_.start(), guess, tolerance_);
    }

    /// Whether the gap along an axis of A stays above the level throughout. It ends as `last`.
    [[nodiscard]] bool stays_above(const Vec3d& axis, double last, double level) const {
        const Gap gap = gap_along(a_, passage_.start(), axis);
        Moment now{0, gap.size, axis};
        return gap.size > level + tolerance_ &&
               (safe_share(gap.size - level, last - level, passage_.bend() / 2) == 1 ||
                !advance(now, level, false, passage_.bend()));
    }

    [[nodiscard]] std::optional<double> time_of(double level, const Gap& at_start) const {
        // An axis that is fixed in the smaller core would soon cut through the larger.
        const bool in_b = passage_.ball().radius > ball_.radius;
        const double bend = in_b ? passage_.bend_of_a(ball_) : passage_.bend();
        Moment now{0, at_start.size, at_start.axis};
        for (int axes = 0; axes < max_axes && now.gap > level + tolerance_; ++axes) {
            if (!advance(now, level, in_b, bend)) {
                return std::nullopt;
            }
            const Gap gap = gap_between(a_, passage_.at(now.time), now.axis, tolerance_);
            now = {now.time, gap.size, gap.axis};
        }
        return now.time;
    }

private:
    static constexpr int max_axes = 48;
    static constexpr int max_strides = 24;

    struct Moment {
        double time;
        double gap;
        Vec3d axis;
    };

    /// The share of a stride at which the parabola meets the level, or 1 if it does not. The
    /// heights are above the level, and `sag` is half the curvature.
    static double safe_share(double first, double last, double sag) {
        const double slope = last - first - sag;
        const double square = slope * slope - 4 * sag * first;
        return slope >= 0 || square < 0 ? 1 : min(2 * first / (sqrt(square) - slope), 1.0);
    }

    /// Goes on for as long as one axis keeps the cores apart. Returns false if it does to the end.
    bool advance(Moment& now, double level, bool in_b, double bend) const {
        const Vec3d fixed = in_b ? transposed(passage_.at(now.time).rotation) * now.axis : now.axis;
        const auto moment_at = [&](double time) {
            const geometry::PlacedCore b = passage_.at(time);
            const Gap gap = gap_along(a_, b, in_b ? b.rotation * fixed : fixed);
            return Moment{time, gap.size, gap.axis};
        };
        double stride = 1;
        for (int count = 0; count < max_strides && now.gap > level + tolerance_; ++count) {
            const Moment next = moment_at(min(now.time + stride, 1.0));
            stride = next.time - now.time;
            const double share =
                safe_share(now.gap - level, next.gap - level, bend * stride * stride / 2);
            if (share == 1 && next.time == 1) {
                return false;
            }
            now = share == 1 ? next : moment_at(now.time + share * stride);
            stride *= 2 * share;
        }
        return true;
    }

    const CoreA& a_;
    Ball ball_;
    const Passage& passage_;
    double tolerance_;
};

}  // namespace isostep::continuous
