// The contact points of two polytopes along a given axis.
#pragma once

#include "collision/manifolds/separating_axis.hpp"

namespace isostep::geometry {

struct AxisContact {
    Manifold manifold{};
    /// The points show that no other axis is better by more than the tolerance.
    bool conclusive = false;
};

/// The axis is not of the kind `none`. There are no points if its features miss each other.
AxisContact contact_along(const PolytopePair& pair, const Axis& axis, const Allowance& allowance);

/// Whether the manifold has a point as deep as the best of all axes says there is.
inline bool reaches(const Manifold& manifold, float separation, const Allowance& allowance) {
    return least_separation(manifold) <= separation + allowance.tolerance;
}

/// The manifold for the best of all axes.
Manifold contact_along_best(const PolytopePair& pair, const Axis& best, const Allowance& allowance);

}  // namespace isostep::geometry
