// A box or a hull against a sphere or a capsule. While the core is outside, its closest point gives
// the normal; once it is inside, the axis of least overlap does.
#include "collision/manifolds/clipping.hpp"
#include "collision/manifolds/rounds.hpp"
#include "geometry/box_polytope.hpp"
#include "geometry/gjk.hpp"

namespace isostep::geometry {
namespace {

/// Whether a point that is `height` above a face's plane is also over the face itself. Then no
/// other point of the polytope is nearer to it.
bool is_over_face(const PolytopeView& polytope, const Vec3& point, const Vec3& normal, float height,
                  const Allowance& allowance) {
    return polytope.height_of(point - normal * height) <= allowance.touching();
}

struct Exit {
    Vec3d normal{};
    double height = -std::numeric_limits<double>::infinity();
};

/// The shortest way out for a segment that touches the polytope.
Exit shortest_exit(const PolytopeView& polytope, const Segment& core) {
    Exit best;
    const auto offer = [&](const Vec3d& normal, double offset) {
        const double height = dot(normal, core.support(-normal)) - offset;
        best = height > best.height ? Exit{normal, height} : best;
    };
    for (std::size_t face = 0; face < polytope.face_count(); ++face) {
        const Plane plane = polytope.plane(face);
        offer(widened(plane.normal), plane.offset);
    }
    for (const Edge& edge : polytope.edges) {
        // An edge counts if one of the normals between its faces is square to the segment.
        const Vec3d left = widened(polytope.normal(edge.left));
        const double left_slope = dot(left, core.span);
        const double right_slope = dot(widened(polytope.normal(edge.right)), core.span);
        const Vec3d across = cross(widened(edge.direction), core.span);
        if (left_slope * right_slope < 0 && length_squared(across) > 0) {
            const Vec3d normal = normalized(left_slope > 0 ? across : -across);
            offer(normal, polytope.extent_along(narrowed(normal)));
        }
    }
    return best;
}

/// Adds both ends of the part of the core that lies over a face, if it has a length.
void add_stretch_over(const FaceOf& under, const Segment& core, const Vec3& normal,
                      const Allowance& allowance, RoundContact& contact) {
    const auto height_at = [&](const Plane& plane, double fraction) {
        return dot(widened(plane.normal), core.at(fraction)) - plane.offset;
    };
    const Outline outline(*under.polytope, under.face, normal, allowance.overhang());
    double first = 0;
    double last = 1;
    for (const Corner& corner : under.polytope->corners_of(under.face)) {
        const Plane side = outline.side_at(corner);
        const double start = height_at(side, 0);
        const double end = height_at(side, 1);
        if (start > 0 && end > 0) {
            return;
        }
        if (start > 0) {
            first = max(first, start / (start - end));
        } else if (end > 0) {
            last = min(last, start / (start - end));
        }
    }
    if ((last - first) * length(core.span) > allowance.tolerance) {
        const Plane plane = under.polytope->plane(under.face);
        const double cosine = dot(plane.normal, normal);
        contact.add({first, height_at(plane, first) / cosine}, CorePart::start);
        contact.add({last, height_at(plane, last) / cosine}, CorePart::end);
    }
}

Manifold capsule_contact(const PolytopeView& a, const Round& b, const Vec3d& normal,
                         const CorePoint& deepest, const Allowance& allowance) {
    RoundContact contact(b, normal, allowance);
    const Vec3 outward = narrowed(normal);
    const Edge& edge = a.support_edge(outward);
    const std::uint32_t face = a.face_towards(edge, outward);
    if (dot(a.normal(face), outward) >= facing_cosine) {
        add_stretch_over({&a, face}, b.core, outward, allowance, contact);
    }
    if (contact.count() == 0 && deepest.height > 0) {
        contact.add_stretch_along(segment_between(a.vertex(edge.tail), a.vertex(edge.head)), 0);
    }
    return contact.finish(deepest);
}

}  // namespace

Manifold collide_box_and_sphere(const Vec3& half_extents, const Vec3& centre, float radius,
                                const Allowance& allowance) {
    const Vec3 gap = centre - min(max(centre, -half_extents), half_extents);
    const float distance = length(gap);
    if (distance > allowance.touching()) {
        return sphere_contact(gap * (1 / distance), distance, centre, radius, allowance);
    }
    return collide_polytope_and_sphere(BoxPolytope(half_extents).view(), centre, radius, allowance);
}

Manifold collide_polytope_and_sphere(const PolytopeView& a, const Vec3& centre, float radius,
                                     const Allowance& allowance) {
    const Peak face = a.highest_face(centre);
    const Vec3 normal = a.normal(face.index);
    if (face.value > 0 && face.value - radius <= allowance.margin &&
        !is_over_face(a, centre, normal, face.value, allowance)) {
        const ClosestPoints closest = closest_points(PolytopeSet{&a}, PointSet{widened(centre)},
                                                     widened(normal), radius + allowance.margin);
        const auto distance = static_cast<float>(closest.distance);
        if (distance - radius > allowance.margin) {
            return apart_by(static_cast<float>(closest.lower_bound) - radius);
        }
        if (distance > allowance.touching()) {
            return sphere_contact(narrowed(normalized(closest.on_b - closest.on_a)), distance,
                                  centre, radius, allowance);
        }
    }
    return sphere_contact(normal, face.value, centre, radius, allowance);
}

Manifold collide_polytope_and_capsule(const PolytopeView& a, const Round& b,
                                      const Allowance& allowance) {
    const Plane plane = a.plane(a.highest_face(narrowed(b.core.at(0.5))).index);
    const Vec3d guess = widened(plane.normal);
    const double range = b.radius + allowance.margin;
    const double low_end = dot(b.core.span, guess) < 0 ? 1 : 0;
    const Vec3 lowest = narrowed(b.core.at(low_end));
    const float height = plane.height_of(lowest);
    if (height > range) {
        return apart_by(static_cast<float>(height - b.radius));
    }
    if (height > 0 && is_over_face(a, lowest, plane.normal, height, allowance)) {
        return capsule_contact(a, b, guess, {low_end, height}, allowance);
    }

    const PolytopeSet set{&a};
    const ClosestPoints closest = closest_points(set, b.core, guess, range);
    if (closest.distance > range) {
        return apart_by(static_cast<float>(closest.lower_bound - b.radius));
    }
    if (closest.distance > allowance.touching()) {
        return capsule_contact(a, b, normalized(closest.on_b - closest.on_a),
                               {b.core.nearest_to(closest.on_b), closest.distance}, allowance);
    }
    // Lifted just clear, the core is closest where it was deepest.
    const Exit exit = shortest_exit(a, b.core);
    const Segment lifted{b.core.start + exit.normal * (allowance.touching() - exit.height),
                         b.core.span};
    const double fraction = lifted.nearest_to(closest_points(set, lifted, exit.normal).on_b);
    return capsule_contact(a, b, exit.normal, {fraction, exit.height}, allowance);
}

}  // namespace isostep::geometry
