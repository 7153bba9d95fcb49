// Line segments and their closest points. In doubles, because nearly parallel lines cancel badly.
#pragma once

#include "geometry/placement.hpp"

namespace isostep::geometry {

/// It may have no length.
struct Segment {
    Vec3d start{};
    /// From the start to the end.
    Vec3d span{};

    [[nodiscard]] Vec3d at(double fraction) const { return start + span * fraction; }

    /// The fraction, from 0 to 1, of the point that is nearest to `point`.
    [[nodiscard]] double nearest_to(const Vec3d& point) const {
        const double squared = length_squared(span);
        return squared > 0 ? clamp(dot(point - start, span) / squared, 0.0, 1.0) : 0;
    }

    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        return dot(span, direction) > 0 ? start + span : start;
    }
};

inline Segment segment_between(const Vec3& start, const Vec3& end) {
    return {widened(start), widened(end) - widened(start)};
}

struct SegmentFractions {
    double on_a = 0;
    double on_b = 0;
};

/// Where two segments are closest. Of parallel ones, any such place.
inline SegmentFractions closest_fractions(const Segment& a, const Segment& b) {
    const Vec3d across = cross(a.span, b.span);
    const double squared = length_squared(across);
    const double on_line =
        squared > 0 ? dot(cross(b.start - a.start, b.span), across) / squared : 0.5;
    const double on_b = b.nearest_to(a.at(clamp(on_line, 0.0, 1.0)));
    return {a.nearest_to(b.at(on_b)), on_b};
}

}  // namespace isostep::geometry
