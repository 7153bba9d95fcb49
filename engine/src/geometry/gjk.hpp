// The distance between two convex sets, by the method of Gilbert, Johnson and Keerthi.
//
// A set is anything with `Vec3d support(const Vec3d& direction) const`, which gives its farthest
// point that way. The simplex is kept in doubles, so a small shape is found exactly near a huge
// one.
#pragma once

#include <array>
#include <cstddef>
#include <limits>

#include "geometry/placement.hpp"
#include "geometry/polytope_view.hpp"

namespace isostep::geometry {

struct ClosestPoints {
    Vec3d on_a{};
    Vec3d on_b{};
    /// Between those two. It is 0, or as small as rounding, if the sets overlap.
    double distance = 0;
    /// The sets are at least this far apart, even if the search was cut short.
    double lower_bound = 0;
};

/// Up to four points of B - A, and the point of their hull that is nearest to the origin.
class Simplex {
public:
    Simplex(const Vec3d& on_a, const Vec3d& on_b);

    /// Takes in a point and drops those that are no longer needed. If that would come no nearer to
    /// the origin, nothing changes and the result is false.
    bool advance(const Vec3d& on_a, const Vec3d& on_b);

    /// From A to B.
    [[nodiscard]] const Vec3d& gap() const { return gap_; }
    [[nodiscard]] bool encloses_origin() const { return count_ == points_.size(); }
    [[nodiscard]] Vec3d point_on_a() const;

private:
    std::array<Vec3d, 4> points_;
    std::array<Vec3d, 4> on_a_;
    std::array<double, 4> weights_{1};
    std::size_t count_ = 1;
    Vec3d gap_;
};

/// `guess` is not zero, and best points from A towards B. Once the sets are known to be more than
/// `far` apart, the distance is only found to within a tenth.
template <class SetA, class SetB>
ClosestPoints closest_points(const SetA& a, const SetB& b, const Vec3d& guess,
                             double far = std::numeric_limits<double>::infinity()) {
    constexpr int max_iterations = 64;
    constexpr double converged = 1 - 1e-9;
    constexpr double roughly = 0.9;
    Simplex simplex(a.support(guess), b.support(-guess));
    double distance = length(simplex.gap());
    double lower_bound = max(dot(simplex.gap(), guess) / length(guess), 0.0);
    for (int iteration = 0; iteration < max_iterations && distance > 0; ++iteration) {
        const Vec3d direction = simplex.gap() * (1 / distance);
        const Vec3d on_a = a.support(direction);
        const Vec3d on_b = b.support(-direction);
        lower_bound = max(lower_bound, dot(on_b - on_a, direction));
        const double enough = distance * (lower_bound > far ? roughly : converged);
        if (lower_bound >= enough || !simplex.advance(on_a, on_b)) {
            break;
        }
        distance = simplex.encloses_origin() ? 0 : length(simplex.gap());
    }
    const Vec3d on_a = simplex.point_on_a();
    return {on_a, on_a + simplex.gap(), distance, min(lower_bound, distance)};
}

struct PointSet {
    Vec3d point{};

    [[nodiscard]] Vec3d support(const Vec3d& /*direction*/) const { return point; }
};

/// A polytope in its own frame.
struct PolytopeSet {
    const PolytopeView* polytope = nullptr;

    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        return widened(polytope->vertex(polytope->support(narrowed(direction)).index));
    }
};

/// A polytope seen from another frame.
struct PlacedPolytopeSet {
    const PolytopeView* polytope = nullptr;
    Placement placement{};

    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        const Peak farthest = polytope->support(placement.unrotate(narrowed(direction)));
        return widened(placement.rotation * polytope->vertex(farthest.index)) +
               widened(placement.position);
    }
};

}  // namespace isostep::geometry
