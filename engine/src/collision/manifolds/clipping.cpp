#include "collision/manifolds/clipping.hpp"

#include <utility>

namespace isostep::geometry {
namespace {

using Candidates = InlineVector<ManifoldPoint, ClippedFace::max_points + 1>;

/// The candidate with the greatest score above 0, or null. A later one must win clearly, so that
/// rounding does not choose among the equal corners of a regular face.
template <class Score>
const ManifoldPoint* best_by(const Candidates& candidates, const Score& score) {
    constexpr float clearly = 1.02F;
    const ManifoldPoint* best = nullptr;
    float to_beat = 0;
    for (const ManifoldPoint& candidate : candidates) {
        const float value = score(candidate.position);
        if (value > to_beat) {
            best = &candidate;
            to_beat = value * clearly;
        }
    }
    return best;
}

/// The deepest point, the one farthest from it, and the two that then add the most area.
Manifold best_four(const Candidates& candidates, const Vec3& normal, float depth_tolerance) {
    Manifold manifold{.normal = normal};
    const ManifoldPoint* deepest = candidates.begin();
    for (const ManifoldPoint& candidate : candidates) {
        if (candidate.separation < deepest->separation - depth_tolerance) {
            deepest = &candidate;
        }
    }
    const auto keep = [&](const ManifoldPoint* point) {
        if (point != nullptr) {
            manifold.points[manifold.count++] = *point;
        }
        return point != nullptr;
    };
    keep(deepest);
    const Vec3 a = deepest->position;
    if (!keep(best_by(candidates, [&](const Vec3& p) { return length_squared(p - a); }))) {
        return manifold;
    }
    const Vec3 b = manifold.points[1].position;
    const auto area = [&](const Vec3& from, const Vec3& to, const Vec3& p) {
        return dot(cross(to - from, p - from), normal);
    };
    if (!keep(best_by(candidates, [&](const Vec3& p) { return abs(area(a, b, p)); }))) {
        return manifold;
    }
    const Vec3 c = manifold.points[2].position;
    const float outside = area(a, b, c) > 0 ? -1.0F : 1.0F;
    keep(best_by(candidates, [&](const Vec3& p) {
        return max(max(outside * area(a, b, p), outside * area(b, c, p)), outside * area(c, a, p));
    }));
    return manifold;
}

/// Of two edges that do not meet, any vertex: a later side cuts off the point where they cross.
std::uint32_t shared_vertex(const Edge& a, const Edge& b) {
    return a.tail == b.tail || a.tail == b.head ? a.tail : a.head;
}

}  // namespace

void ClippedFace::cut(const Plane& side, std::uint32_t edge, std::span<const Edge> edges) {
    const auto& ring = rings_[current_];
    if (ring.empty()) {
        return;
    }
    current_ ^= 1U;
    auto& kept = rings_[current_];

    // Which side a point is on cannot be predicted, so this loop has no branch on it. It leaves a
    // place in the ring for each crossing.
    struct Crossing {
        const Point* to;
        Point* place;
    };
    std::array<Crossing, max_points + 2> crossings;  // NOLINT(*-member-init): filled as it is used.
    const Plane plane = side;
    const Point* const first = ring.begin();
    const Point* const end = ring.end();
    const Point* const full = kept.begin() + max_points;
    Point* next = kept.begin();
    std::size_t count = 0;
    std::size_t was_outside = plane.height_of(end[-1].position) > 0 ? 1 : 0;
    // A cut adds one point to a convex ring, but rounding can make a ring cross more often.
    for (const Point* to = first; to != end && next < full; ++to) {
        const std::size_t outside = plane.height_of(to->position) > 0 ? 1 : 0;
        const std::size_t crosses = outside ^ std::exchange(was_outside, outside);
        crossings[count] = {to, next};
        count += crosses;
        next += crosses;
        *next = *to;
        next += 1 - outside;
    }
    kept.end_at(next);

    for (const auto& [to, place] : std::span(crossings.data(), count)) {
        const Point& from = (to == first ? end : to)[-1];
        const float from_height = plane.height_of(from.position);
        const float to_height = plane.height_of(to->position);
        const float fraction = from_height / (from_height - to_height);
        std::uint32_t feature = feature_pair(edge, from.onward);
        if ((from.onward & on_reference) != 0) {
            const Edge& other = edges[from.onward & ~on_reference];
            feature =
                feature_pair(vertex_feature | shared_vertex(edges[edge], other), face_feature);
        }
        *place = {from.position + (to->position - from.position) * fraction, feature,
                  to_height > 0 ? on_reference | edge : from.onward};
    }
}

Manifold ClippedFace::manifold(const Plane& reference, const Vec3& normal,
                               const Allowance& allowance) const {
    const float along_normal = 1 / dot(reference.normal, normal);
    Candidates candidates;
    for (const Point& point : rings_[current_]) {
        const float separation = reference.height_of(point.position) * along_normal;
        candidates.push_back_if(separation <= allowance.margin,
                                {point.position, separation, point.feature});
    }
    if (candidates.size() > max_manifold_points) {
        return best_four(candidates, normal, allowance.tolerance / 8);
    }
    // Naming every point spares the block fill of a blank manifold, which is slow on x86.
    const auto at = [&](std::size_t index) {
        return index < candidates.size() ? candidates[index] : ManifoldPoint{};
    };
    return {normal, static_cast<std::uint32_t>(candidates.size()), {at(0), at(1), at(2), at(3)}};
}

Outline::Outline(const PolytopeView& polytope, std::uint32_t face, const Vec3& direction,
                 float overhang)
    : polytope_(&polytope), direction_(direction), overhang_(overhang) {
    // Moving the sides out moves a sharp corner much farther, so a face that has one gets less.
    const std::span<const Corner> corners = polytope.corners_of(face);
    Vec3 before = onward_from(corners.back());
    for (const Corner& corner : corners) {
        const Vec3 after = onward_from(corner);
        overhang_ = min(overhang_, overhang * (1 + dot(before, after)));
        before = after;
    }
}

Manifold clip_faces(const FaceOf& reference, const FaceOf& incident,
                    const Placement& incident_placement, const Vec3& normal,
                    const Allowance& allowance) {
    ClippedFace clipped;
    for (const Corner& corner : incident.polytope->corners_of(incident.face)) {
        clipped.add(incident_placement.to_parent(incident.polytope->vertex(corner.vertex)), corner);
    }
    const PolytopeView& polytope = *reference.polytope;
    const Outline outline(polytope, reference.face, normal, allowance.overhang());
    for (const Corner& corner : polytope.corners_of(reference.face)) {
        clipped.cut(outline.side_at(corner), corner.edge, polytope.edges);
    }
    return clipped.manifold(polytope.plane(reference.face), normal, allowance);
}

}  // namespace isostep::geometry
