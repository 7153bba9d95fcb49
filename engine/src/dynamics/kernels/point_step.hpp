// One iteration on all the points of a contact at once: a step of projected steepest descent.
//
// The impulses p >= 0 minimise a quadratic, whose matrix is the contact's response K plus each soft
// point's compliance C. Each point proposes the change d that would be right if it were alone.
// Together those overshoot, so all are scaled by the share that minimises the quadratic along d:
//
//     share = -gradient . d / (d . (K + C) d), at most 1 so that no impulse turns negative.
//
// Solving the points in turn favours the first: a box that lands flat leaves with a spin, and a
// true stack leans. This has no order, so what is symmetric stays so, and its chain of dependent
// operations is shorter.
//
// A bundle runs for as many points as its fullest lane has. That changes no other lane, down to the
// sign of a zero: a missing point proposes +0, which is added to sums that began as +0.
#pragma once

#include "dynamics/kernels/contact_bundle.hpp"

namespace isostep::kernel {

template <class F>
class PointStep {
public:
    /// `points` are the bundle's, or stand in for them.
    PointStep(const ContactBundle<F>& bundle, BundlePoint<F>* points)
        : bundle_(bundle), points_(points) {}

    /// For a rigid point that parts too fast by `excess`.
    void propose(unsigned i, F excess) {
        add(i, points_[i].impulse - points_[i].mass * excess, F(1.0F));
    }

    /// For a point that takes `scale` times the rigid impulse. `inverse` is 1 / `scale`.
    void propose_soft(unsigned i, F excess, F scale, F inverse) {
        const F weighted = add(i, (points_[i].impulse - points_[i].mass * excess) * scale, inverse);
        compliance_ = compliance_ + weighted * (inverse - F(1.0F)) * changes_[i];
    }

    /// Changes the impulses, and returns the sum of the changes in pressing's terms.
    Vector3<F> take() {
        const F curvature = compliance_ + dot(total_, bundle_.response * total_);
        // Neither can be negative but by rounding, between masses that are very far apart.
        const F share =
            select(curvature > slope_, clamp(slope_ / curvature, F(0.0F), F(1.0F)), F(1.0F));
        for (unsigned i = 0; i < bundle_.point_count; ++i) {
            points_[i].impulse = points_[i].impulse + changes_[i] * share;
        }
        return total_ * share;
    }

private:
    /// Returns how much faster the change alone would part the point.
    F add(unsigned i, F wanted, F inverse_scale) {
        const BundlePoint<F>& point = points_[i];
        // A contact cannot pull.
        changes_[i] = max(wanted, F(0.0F)) - points_[i].impulse;
        total_ += from_point(changes_[i], point);
        const F weighted = point.response * changes_[i];
        slope_ = slope_ + weighted * inverse_scale * (wanted - points_[i].impulse);
        return weighted;
    }

    const ContactBundle<F>& bundle_;
    BundlePoint<F>* points_;
    F changes_[max_manifold_points]{};
    Vector3<F> total_{};
    F slope_{0.0F};
    F compliance_{0.0F};
};

}  // namespace isostep::kernel
