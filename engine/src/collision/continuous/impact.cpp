#include "collision/continuous/impact.hpp"

#include "collision/continuous/sweep.hpp"
#include "tuning.hpp"

namespace isostep::continuous {
namespace {

using geometry::ConvexCore;
using geometry::PlacedCore;
using geometry::TriangleCore;
using Time = std::optional<double>;

template <class T>
std::optional<T> earlier(const std::optional<T>& a, const std::optional<T>& b) {
    return !a || (b && *b < *a) ? b : a;
}

Ball ball_around(const Convex& shape) {
    const Vec3d center = geometry::core_of(shape).centre();
    return {center, max(reach_from(shape, narrowed(center)) - shape.radius, 0.0F)};
}

Ball ball_around(const TriangleCore& triangle) {
    Ball ball{triangle.centre()};
    for (const Vec3d& corner : triangle.corners) {
        ball.radius = max(ball.radius, length_squared(corner - ball.center));
    }
    return {ball.center, sqrt(ball.radius)};
}

/// A ball's turn about its own centre moves none of it.
Path path_of(const MovingShape& shape) {
    Path path = shape.path;
    if (shape.convex.kind == ShapeKind::sphere && length_squared(path.pivot) == 0) {
        path.angle = 0;
    }
    return path;
}

Passage passage_of(const MovingShape& a, const MovingShape& b) {
    return {path_of(a), path_of(b), geometry::core_of(b.convex), ball_around(b.convex)};
}

WorldBox box_around(const TriangleCore& triangle) {
    const auto& [a, b, c] = triangle.corners;
    return {min(min(a, b), c), max(max(a, b), c)};
}

WorldBox box_around(const PlacedCore& core) {
    WorldBox box;
    for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
        Vec3d direction{};
        direction.*axis = 1;
        box.lower.*axis = core.support(-direction).*axis;
        box.upper.*axis = core.support(direction).*axis;
    }
    return box;
}

/// No point of B strays from the line between its two ends by more than an eighth of its bend.
SweptBox swept_box_of(const Passage& passage, double margin) {
    const Vec3d step = passage.end().centre() - passage.start().centre();
    const WorldBox first = box_around(passage.start());
    const WorldBox last = box_around(passage.end());
    const WorldBox both{min(first.lower, last.lower - step), max(first.upper, last.upper - step)};
    return {grown(both, passage.start().radius + passage.bend() / 8 + margin), step};
}

/// The first stop that `test(core, ball)` gives for A's core, or for any of its triangles.
template <class Test>
std::optional<Stop> earliest(const MovingShape& a, const Passage& passage, double margin,
                             const Test& test) {
    if (a.convex.kind != ShapeKind::surface) {
        return test(geometry::core_of(a.convex), ball_around(a.convex));
    }
    // Triangles come in a fixed order, so it is deterministic to pass over those that lie beyond
    // the best so far.
    const SweptBox swept = swept_box_of(passage, margin);
    std::optional<Stop> best;
    const auto enters = [&](const WorldBox& box) {
        return swept.meets(box, best ? best->time : 1);
    };
    const auto visit = [&](const Triangle& triangle) {
        const TriangleCore core = geometry::core_of(triangle);
        if (enters(box_around(core))) {
            best = earlier(best, test(core, ball_around(core)));
        }
    };
    if (swept.is_long()) {
        traverse(a.surface, enters, visit);
    } else {
        for_each_triangle(a.surface, swept.bounds(), visit);
    }
    return best;
}

/// Whether B stays on its side of a triangle's plane: above `level` at the end, and at most `dip`
/// below that on the way. It spares most searches.
bool clears_plane(const Sweep<TriangleCore>& sweep, const TriangleCore& triangle,
                  const Passage& passage, double level, double dip) {
    const Vec3d normal = normal_of(triangle);
    const Vec3d axis =
        dot(passage.start().centre() - triangle.corners[0], normal) < 0 ? -normal : normal;
    const double last = gap_along(triangle, passage.end(), axis).size;
    return last > level && sweep.stays_above(axis, last, level - dip);
}

bool clears_plane(const Sweep<ConvexCore>& /*sweep*/, const ConvexCore& /*a*/,
                  const Passage& /*passage*/, double /*level*/, double /*dip*/) {
    return false;
}

/// How deep B may go.
struct Depths {
    bool rides;
    double inner_radius;
    /// Where a body that starts in touch is stopped.
    double meeting;
    /// Less than this is no impact.
    double allowed = meeting;
    /// The same, below the plane of a triangle.
    double allowed_in_plane = -meeting;
    /// How much more is allowed on the way than at the end.
    double dip = 0;

    [[nodiscard]] double tolerance() const { return meeting / 4; }
    /// Any deeper, and B's centre is at risk.
    [[nodiscard]] double safe() const { return inner_radius * (1 - tuning::guard_share); }
};

Depths depths_of(const MovingShape& b, const Passage& passage, bool rides, double metre) {
    const double inner_radius = inner_radius_of(b.convex);
    const double shallow = tuning::shallow_share * inner_radius;
    const double reach = passage.ball().radius + b.convex.radius;
    Depths depths{
        rides, inner_radius,
        min(min(tuning::meeting_depth_m * metre, tuning::meeting_share_of_reach * reach), shallow)};
    if (rides) {
        depths.allowed = min(tuning::speculative_distance_m * metre, shallow);
        depths.allowed_in_plane = shallow;
        // A body that pivots on a corner moves in an arc, and its path is the chord.
        depths.dip = passage.bend() / 8;
    }
    return depths;
}

/// The last defence, for a shape that is pressed ever deeper: its centre stays outside. So its
/// contacts push it back to the side that it came from.
template <class Core>
Time time_at_guard(const Core& a, const Ball& ball, const Passage& passage, const Depths& depths) {
    const Passage center = passage.of_center();
    const Gap start = Sweep(a, ball, center, depths.tolerance()).gap_at_start();
    const double distance = start.size - a.radius;
    if (distance <= 1e-6 * depths.inner_radius) {
        return std::nullopt;
    }
    const double level = min(tuning::guard_share * depths.inner_radius, 0.9 * distance);
    return Sweep(a, ball, center, min(depths.tolerance(), distance / 40))
        .time_of(a.radius + level, start);
}

/// Whether B ends deeper than it may. One that comes flying onto A must not end in any overlap,
/// where its contact would be soft.
template <class Core>
bool ends_too_deep(const Core& a, const Passage& passage, const Depths& depths, const Gap& start) {
    const double touching = a.radius + passage.start().radius;
    const Gap end = gap_between(a, passage.end(), start.axis, depths.tolerance());
    if (depths.rides) {
        return end.size < min(start.size, touching) - depths.allowed;
    }
    return end.size < touching + depths.tolerance() / 2 &&
           gap_along(a, passage.start(), end.axis).size > touching + 2 * depths.meeting;
}

template <class Core>
std::optional<Stop> stop_for(const Core& a, const Ball& ball, const Passage& passage,
                             const Depths& depths) {
    const Sweep sweep(a, ball, passage, depths.tolerance());
    const double touching = a.radius + passage.start().radius;
    if (clears_plane(sweep, a, passage, touching - depths.allowed_in_plane,
                     min(depths.dip, depths.safe() - depths.allowed_in_plane))) {
        return std::nullopt;
    }
    const Gap start = sweep.gap_at_start();
    const double sunk_to = min(start.size, touching);
    const bool pivots = start.size < touching + depths.allowed;
    const double deepest = sunk_to - depths.allowed - (pivots ? depths.dip : 0);
    Time time = sweep.time_of(deepest, start);
    const bool checked_end = depths.rides && (!pivots || depths.dip < depths.tolerance());
    if (time || (!checked_end && ends_too_deep(a, passage, depths, start))) {
        // Just short of the touch, the next tick's contact is rigid.
        const bool apart = start.size > touching + depths.meeting;
        const double level = apart ? touching + depths.tolerance() : sunk_to - depths.meeting;
        time = earlier(time, sweep.time_of(level, start));
    }
    if (touching - deepest > depths.safe()) {
        const Time guarded = time_at_guard(a, ball, passage, depths);
        if (guarded && *guarded < time.value_or(1)) {
            return Stop{*guarded, true};
        }
    }
    return time ? std::optional(Stop{*time}) : std::nullopt;
}

}  // namespace

std::optional<Stop> first_touch(const MovingShape& a, const MovingShape& b, double metre) {
    const Passage passage = passage_of(a, b);
    const double tolerance = depths_of(b, passage, false, metre).tolerance();
    return earliest(a, passage, 0, [&](const auto& core, const Ball& ball) {
        const Sweep sweep(core, ball, passage, tolerance);
        const double level = core.radius + b.convex.radius - tolerance;
        const Time time = clears_plane(sweep, core, passage, level, 0)
                              ? std::nullopt
                              : sweep.time_of(level, sweep.gap_at_start());
        return time ? std::optional(Stop{*time}) : std::nullopt;
    });
}

std::optional<Stop> first_impact(const MovingShape& a, const MovingShape& b, bool rides,
                                 double metre) {
    const Passage passage = passage_of(a, b);
    // A round shape has no seams.
    const Depths depths = depths_of(b, passage, rides && a.convex.radius == 0, metre);
    return earliest(a, passage, depths.meeting, [&](const auto& core, const Ball& ball) {
        return stop_for(core, ball, passage, depths);
    });
}

}  // namespace isostep::continuous
