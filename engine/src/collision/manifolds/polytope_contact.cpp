#include "collision/manifolds/polytope_contact.hpp"

#include "collision/manifolds/clipping.hpp"
#include "geometry/gjk.hpp"
#include "geometry/segment.hpp"

namespace isostep::geometry {
namespace {

/// Whether a point of the manifold, which is of the other shape, is at most `limit` above every
/// face of `reference`. If so, no axis separates the shapes by more than that.
bool has_point_below(const PolytopeView& reference, const Manifold& manifold, float limit) {
    if (least_separation(manifold) > limit) {
        return false;
    }
    const auto is_below = [&](const Vec3& point) { return reference.height_of(point) <= limit; };
    Vec3 sum{};
    for (std::uint32_t index = 0; index < manifold.count; ++index) {
        const ManifoldPoint& point = manifold.points[index];
        if (point.separation <= limit && is_below(point.position)) {
            return true;
        }
        sum += point.position;
    }
    // The corners of flush faces lie on the reference's sides, but their middle does not.
    return manifold.count > 1 && is_below(sum * (1 / static_cast<float>(manifold.count)));
}

AxisContact face_contact(const PolytopePair& pair, const Axis& axis, const Allowance& allowance) {
    const std::uint32_t side = axis.name.first;
    const PolytopeView& reference = pair.shape(side);
    const PolytopeView& incident = pair.other(side);
    const Vec3 normal = reference.normal(axis.name.second);
    // The face that looks most against the normal may lack the deepest vertex or edge.
    const Vec3 inward = pair.other_in(side).unrotate(-normal);
    const std::uint32_t face = incident.face_towards(incident.support_edge(inward), inward);
    AxisContact contact{clip_faces({&reference, axis.name.second}, {&incident, face},
                                   pair.other_in(side), normal, allowance)};
    contact.conclusive =
        has_point_below(reference, contact.manifold, axis.separation + allowance.tolerance);
    if (side == 1) {
        swap_sides(contact.manifold, pair.b_in_a());
    }
    return contact;
}

/// Edges often cross when a face lies almost flat on the other shape. One point would let it rock,
/// so this gives the rest of that face. It has no points if there is no such face.
Manifold clip_beside_edges(const PolytopePair& pair, const Axis& axis, const Allowance& allowance) {
    const std::array<Vec3, 2> outward{axis.normal, pair.b_in_a().unrotate(-axis.normal)};
    const std::array<std::uint32_t, 2> faces{
        pair.a().face_towards(pair.a().edges[axis.name.first], outward[0]),
        pair.b().face_towards(pair.b().edges[axis.name.second], outward[1])};
    const float cosine_a = dot(pair.a().normal(faces[0]), outward[0]);
    const float cosine_b = dot(pair.b().normal(faces[1]), outward[1]);
    if (max(cosine_a, cosine_b) < facing_cosine) {
        return {};
    }
    const std::uint32_t side = cosine_a >= facing_cosine ? 0 : 1;
    Manifold manifold =
        clip_faces({&pair.shape(side), faces[side]}, {&pair.other(side), faces[1 - side]},
                   pair.other_in(side), outward[side], allowance);
    if (side == 1) {
        swap_sides(manifold, pair.b_in_a());
    }
    return manifold;
}

AxisContact edge_contact(const PolytopePair& pair, const Axis& axis, const Allowance& allowance) {
    const Edge& edge_a = pair.a().edges[axis.name.first];
    const Edge& edge_b = pair.b().edges[axis.name.second];
    const Segment a = segment_between(pair.a().vertex(edge_a.tail), pair.a().vertex(edge_a.head));
    const Segment b = segment_between(pair.b_in_a().to_parent(pair.b().vertex(edge_b.tail)),
                                      pair.b_in_a().to_parent(pair.b().vertex(edge_b.head)));
    const SegmentFractions closest = closest_fractions(a, b);
    // How far the edges can slide over each other before one runs off the other's end.
    const Vec3d across = cross(a.span, b.span);
    const double room = length(across) * min(min(closest.on_a, 1 - closest.on_a) / length(b.span),
                                             min(closest.on_b, 1 - closest.on_b) / length(a.span));
    if (!(room > 0)) {
        return {};
    }
    AxisContact contact{clip_beside_edges(pair, axis, allowance)};
    if (contact.manifold.count < 2 || !reaches(contact.manifold, axis.separation, allowance)) {
        contact.manifold =
            single_point(axis.normal, {narrowed(b.at(closest.on_b)), axis.separation,
                                       feature_pair(axis.name.first, axis.name.second)});
    }
    // Edges that cross while apart hold the closest points. In an overlap a better axis would have
    // to lead past an end or through a shape, so one that is shallow beside both is taken as best.
    const float depth = -axis.separation - allowance.tolerance;
    contact.conclusive =
        4 * depth <= room && 8 * depth <= min(pair.a().inner_radius, pair.b().inner_radius);
    return contact;
}

/// For when a vertex or an edge is nearest to a vertex, which no axis describes.
Manifold contact_at_closest_points(const PolytopePair& pair, const Axis& best,
                                   const Manifold& clipped, const Allowance& allowance) {
    constexpr std::uint32_t feature = feature_pair(face_feature, face_feature);
    const PolytopeSet a{&pair.a()};
    PlacedPolytopeSet b{&pair.b(), pair.b_in_a()};
    if (best.separation > 0) {
        const ClosestPoints closest = closest_points(a, b, widened(best.normal), allowance.margin);
        const auto distance = static_cast<float>(closest.distance);
        if (distance > allowance.margin) {
            return apart_by(max(static_cast<float>(closest.lower_bound), best.separation));
        }
        if (reaches(clipped, distance, allowance)) {
            return clipped;
        }
        if (distance > allowance.touching()) {
            return single_point(narrowed(normalized(closest.on_b - closest.on_a)),
                                {narrowed(closest.on_b), distance, feature});
        }
    }
    // Lifted just clear along the axis, the shapes are closest where they overlapped most.
    const Vec3 lift = best.normal * (allowance.touching() - best.separation);
    b.placement.position += lift;
    const Vec3 on_b = narrowed(closest_points(a, b, widened(best.normal)).on_b) - lift;
    return single_point(best.normal, {on_b, best.separation, feature});
}

}  // namespace

AxisContact contact_along(const PolytopePair& pair, const Axis& axis, const Allowance& allowance) {
    return axis.name.kind == AxisKind::face ? face_contact(pair, axis, allowance)
                                            : edge_contact(pair, axis, allowance);
}

Manifold contact_along_best(const PolytopePair& pair, const Axis& best,
                            const Allowance& allowance) {
    if (best.separation > allowance.margin) {
        return apart_by(best.separation);
    }
    const Manifold manifold = contact_along(pair, best, allowance).manifold;
    return reaches(manifold, best.separation, allowance)
               ? manifold
               : contact_at_closest_points(pair, best, manifold, allowance);
}

}  // namespace isostep::geometry
