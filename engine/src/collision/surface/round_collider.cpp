#include "collision/surface/round_collider.hpp"

#include "collision/manifolds/rounds.hpp"

namespace isostep::geometry {
namespace {

/// Fractions of a segment. There are none if the first is after the last.
struct Interval {
    double first = 0;
    double last = 1;
};

Interval interval_over(const NearTriangle& triangle, const Segment& core, double overhang) {
    Interval over;
    for (std::size_t from = 0; from < 3; ++from) {
        const Vec3d outward = cross(triangle.edge(from), triangle.normal);
        const double start =
            dot(outward, core.start - triangle.corners[from]) - overhang * length(outward);
        const double end = start + dot(outward, core.span);
        if (start > 0 && end > 0) {
            return {1, 0};
        }
        if (start > 0) {
            over.first = max(over.first, start / (start - end));
        } else if (end > 0) {
            over.last = min(over.last, start / (start - end));
        }
    }
    return over;
}

double height_above(const NearTriangle& triangle, const Vec3d& point) {
    return dot(triangle.normal, point - triangle.corners[0]);
}

}  // namespace

RoundCollider::RoundCollider(const SurfaceTest& test, const Allowance& allowance, Patches& patches)
    : test_(&test),
      allowance_(allowance),
      patches_(&patches),
      shape_(round_at(test.b, {}, to_matrix(test.rotation).y)),
      half_extents_(abs(narrowed(shape_.core.start))) {}

float RoundCollider::gap_to(const Vec3& middle, const Vec3& half_extents) const {
    return length(max(abs(middle) - half_extents - half_extents_, Vec3{})) - test_->b.radius;
}

float RoundCollider::gap_to(const Corners& corners) const {
    const auto& [a, b, c] = corners;
    const Vec3 outside = narrowed(max(min(min(a, b), c), -max(max(a, b), c)));
    return length(max(outside - half_extents_, Vec3{})) - test_->b.radius;
}

void RoundCollider::collide(const NearTriangle& triangle) const {
    const double lowest = height_above(triangle, shape_.core.support(-triangle.normal));
    const auto gap = static_cast<float>(lowest - shape_.radius);
    if (gap <= allowance_.margin && !add_face_points(triangle) && triangle.lean_rad > 0) {
        add_edge_points(triangle);
    } else {
        patches_->note_gap(gap);
    }
}

bool RoundCollider::add_face_points(const NearTriangle& triangle) const {
    const Segment& core = shape_.core;
    const Interval over = interval_over(triangle, core, allowance_.overhang());
    const double climb = dot(core.span, triangle.normal);
    const double low = climb < 0 ? over.last : over.first;
    const double high = climb < 0 ? over.first : over.last;
    // A capsule that reaches round an edge to the far side meets that edge first.
    if (over.first > over.last || height_above(triangle, core.at(high)) < 0) {
        return false;
    }
    const auto is_end = [](double fraction) { return fraction == 0 || fraction == 1; };
    const auto add = [&](double fraction) {
        const double height = height_above(triangle, core.at(fraction));
        const auto separation = static_cast<float>(height - shape_.radius);
        if (separation > allowance_.margin) {
            return;
        }
        Vec3d normal = triangle.normal;
        auto feature = static_cast<std::uint32_t>(fraction < 0.5 ? CorePart::start : CorePart::end);
        if (!is_end(fraction) && height >= 0) {
            // Where the core passes over an edge, it is the capsule's side that would touch.
            const Vec3d across = normal - core.span * (climb / length_squared(core.span));
            if (!triangle.trusts(static_cast<float>(length(across)))) {
                return;
            }
            normal = normalized(across);
            feature = triangle.own(fraction == low ? 0 : 1);
        }
        patches_->add(narrowed(normal),
                      {narrowed(core.at(fraction) - normal * shape_.radius), separation, feature},
                      triangle.material);
    };
    add(low);
    if (length_squared(core.span) > 0) {
        add(high);
    }
    return is_end(low) || height_above(triangle, core.at(low)) < 0;
}

void RoundCollider::add_edge_points(const NearTriangle& triangle) const {
    Segment edge;
    SegmentFractions closest;
    double distance_squared = std::numeric_limits<double>::infinity();
    for (std::size_t from = 0; from < 3; ++from) {
        const Segment each{triangle.corners[from], triangle.edge(from)};
        const SegmentFractions at = closest_fractions(each, shape_.core);
        const double squared = length_squared(shape_.core.at(at.on_b) - each.at(at.on_a));
        if (squared < distance_squared) {
            edge = each;
            closest = at;
            distance_squared = squared;
        }
    }
    const double distance = sqrt(distance_squared);
    const auto gap = static_cast<float>(distance - shape_.radius);
    patches_->note_gap(gap);
    if (gap > allowance_.margin || distance <= allowance_.touching()) {
        return;
    }
    const Vec3d point = edge.at(closest.on_a);
    const Vec3d on_core = shape_.core.at(closest.on_b);
    const Vec3d normal = (on_core - point) * (1 / distance);
    if (!triangle.sharp &&
        !triangle.trusts(static_cast<float>(abs(dot(normal, triangle.normal))))) {
        return;
    }
    // The edge is hidden if a triangle that meets it there comes nearer.
    constexpr double clearly = 1 - 1e-8;
    bool hidden = false;
    for_each_through(*test_, point, allowance_.tolerance, [&](const Corners& other, const Vec3d&) {
        hidden = hidden ||
                 length_squared(nearest_on(other, on_core) - on_core) < clearly * distance_squared;
    });
    if (hidden) {
        return;
    }
    RoundContact contact(shape_, normal, allowance_);
    contact.add_stretch_along(edge, 0);
    Manifold manifold = contact.finish({closest.on_b, distance});
    for (std::uint32_t index = 0; index < manifold.count; ++index) {
        ManifoldPoint& each = manifold.points[index];
        each.feature = triangle.own(vertex_feature | each.feature) | triangle.edge_mark();
        patches_->add(manifold.normal, each, triangle.material);
    }
}

}  // namespace isostep::geometry
