// How frame B stands in frame A: the value of each `Measure`, and the axis on which it changes.
#pragma once

#include "dynamics/kernels/lane_algebra.hpp"

namespace isostep::kernel {

template <class F>
struct Reading {
    F value;
    /// In world axes.
    Vector3<F> axis;
};

template <class F>
class Measures {
public:
    /// The frames' rotations and the way from A's origin to B's are in world axes.
    Measures(const Quaternion<F>& frame_a, const Quaternion<F>& frame_b, const Vector3<F>& gap,
             bool swings)
        : axes_(to_matrix(frame_a)),
          turn_(conjugate(frame_a) * frame_b),
          z_(to_matrix(turn_).z),
          gap_(gap) {
        if (swings) {
            find_swing();
        }
    }

    [[nodiscard]] const Matrix3<F>& axes() const { return axes_; }

    [[nodiscard]] Reading<F> along(Measure measure) const {
        switch (measure) {
            case Measure::along_x:
                return {dot(gap_, axes_.x), axes_.x};
            case Measure::along_y:
                return {dot(gap_, axes_.y), axes_.y};
            case Measure::along_z:
                return {dot(gap_, axes_.z), axes_.z};
            default: {
                const F distance = length(gap_);
                return {distance, select(distance > F(tiny), gap_ * (F(1.0F) / distance), axes_.x)};
            }
        }
    }

    [[nodiscard]] Reading<F> about(Measure measure) const {
        switch (measure) {
            case Measure::swing_x:
                return {-lean_y_ * swing_, hinge_ * -lean_y_ + around_ * lean_x_};
            case Measure::swing_y:
                return {lean_x_ * swing_, hinge_ * lean_x_ + around_ * lean_y_};
            case Measure::cone:
                return {swing_, hinge_};
            case Measure::twist:
                return twist();
            case Measure::camber:
                return camber();
            case Measure::steering:
                return steering();
            default:
                return {F(0.0F), axes_ * z_};
        }
    }

private:
    /// A vector shorter than this has no direction.
    static constexpr float tiny = 1e-15F;
    /// Near their poles, the axes of the swing and the steering grow without bound. Divisors stop
    /// at this.
    static constexpr float least_divisor = 0.02F;

    void find_swing() {
        const F sine = sqrt(z_.x * z_.x + z_.y * z_.y);
        const MaskOf<F> leans = sine > F(tiny);
        const F inverse = F(1.0F) / sine;
        swing_ = arc_tangent(sine, z_.z);
        lean_x_ = select(leans, z_.x * inverse, F(1.0F));
        lean_y_ = select(leans, z_.y * inverse, F(0.0F));
        hinge_ = axes_.y * lean_x_ - axes_.x * lean_y_;
        const F stretch = select(leans, min(swing_ * inverse, F(1 / least_divisor)), F(1.0F));
        around_ = (axes_.x * lean_x_ + axes_.y * lean_y_) * (stretch * z_.z) - axes_.z * swing_;
    }

    /// Its axis must be true close up to the pole, where the twist changes ever faster: pulling on
    /// a wrong one would never take an error out.
    [[nodiscard]] Reading<F> twist() const {
        const F half = arc_tangent(select(turn_.w < F(0.0F), -turn_.z, turn_.z), abs(turn_.w));
        const F scale = F(0.5F) / max(turn_.w * turn_.w + turn_.z * turn_.z, F(1e-6F));
        return {half + half, axes_.z + (axes_.x * z_.x + axes_.y * z_.y) * scale};
    }

    [[nodiscard]] Reading<F> camber() const {
        const F level = sqrt(z_.x * z_.x + z_.z * z_.z);
        const Vector3<F> ahead = axes_.z * z_.x - axes_.x * z_.z;
        return {z_.y, select(level > F(tiny), ahead * (F(1.0F) / level), axes_.x)};
    }

    /// Its axis is square to the axle, so none of a fast wheel's spin shows in it.
    [[nodiscard]] Reading<F> steering() const {
        const F scale = F(1.0F) / max(z_.x * z_.x + z_.z * z_.z, F(least_divisor));
        return {arc_tangent(z_.x, z_.z), (axes_.y - (axes_ * z_) * z_.y) * scale};
    }

    Matrix3<F> axes_;
    // B's rotation and its Z axis, in frame A.
    Quaternion<F> turn_;
    Vector3<F> z_;
    Vector3<F> gap_;

    /// The angle between the Z axes, and the unit direction in A's XY plane towards which B's
    /// leans.
    F swing_{};
    F lean_x_{};
    F lean_y_{};
    /// A spin about the first makes the swing longer, and one about the second moves it sideways.
    Vector3<F> hinge_;
    Vector3<F> around_;
};

}  // namespace isostep::kernel
