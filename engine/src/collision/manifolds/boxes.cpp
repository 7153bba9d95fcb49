// Two boxes. All fifteen axes come from the rotation's entries (Gottschalk, Lin and Manocha), and
// the usual contact, of a face, is clipped without building either polytope.
#include "collision/manifolds/clipping.hpp"
#include "collision/manifolds/pairs.hpp"
#include "collision/manifolds/polytope_contact.hpp"
#include "geometry/box_polytope.hpp"

namespace isostep::geometry {
namespace {

using Triple = std::array<float, 3>;

Triple triple(const Vec3& v) { return {v.x, v.y, v.z}; }

constexpr std::array<Vec3, 3> unit_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Peak largest(const Vec3& v) {
    const Peak first{v.y > v.x ? 1U : 0U, max(v.y, v.x)};
    return {v.z > first.value ? 2U : first.index, max(v.z, first.value)};
}

/// The vertex of any box that is farthest along `direction`.
std::uint32_t vertex_towards(const Vec3& direction) {
    return (direction.x > 0 ? 1U : 0U) | (direction.y > 0 ? 2U : 0U) | (direction.z > 0 ? 4U : 0U);
}

std::uint32_t face_towards(std::uint32_t axis, const Vec3& direction) {
    return 2 * axis + ((vertex_towards(direction) >> axis) & 1U);
}

/// The separations along a box's own three axes.
Vec3 face_gaps(const Vec3& half, const Vec3& other_half, const Placement& other) {
    const Mat3 absolute{abs(other.rotation.x), abs(other.rotation.y), abs(other.rotation.z)};
    return abs(other.position) - half - absolute * other_half;
}

/// The best of the nine axes across edges. Its index is 3 times B's axis plus A's.
Peak best_edge_gap(const Vec3& half_a, const Vec3& half_b, const Placement& b_in_a, float noise) {
    const Mat3& axes = b_in_a.rotation;
    const Vec3& t = b_in_a.position;
    // Separations are compared as signed squares, which needs no roots.
    Peak best{0, -std::numeric_limits<float>::infinity()};
    const auto offer = [&](std::uint32_t index, float scaled_gap, float sine_squared) {
        // Dividing by a small sine magnifies the rounding, so that is taken off first.
        const float gap = scaled_gap - noise;
        const float square = gap * abs(gap) / max(sine_squared, parallel_sine_squared);
        const bool better = square > best.value && sine_squared > parallel_sine_squared;
        best = {better ? index : best.index, better ? square : best.value};
    };
    const auto offer_three = [&](std::uint32_t index, const Vec3& edge, const Vec3& extent_b) {
        const Vec3 e = abs(edge);
        const Vec3 extent_a{half_a.y * e.z + half_a.z * e.y, half_a.z * e.x + half_a.x * e.z,
                            half_a.x * e.y + half_a.y * e.x};
        const Vec3 gaps = abs(cross(edge, t)) - extent_a - extent_b;
        offer(index, gaps.x, e.y * e.y + e.z * e.z);
        offer(index + 1, gaps.y, e.z * e.z + e.x * e.x);
        offer(index + 2, gaps.z, e.x * e.x + e.y * e.y);
    };
    offer_three(0, axes.x, abs(axes.z) * half_b.y + abs(axes.y) * half_b.z);
    offer_three(3, axes.y, abs(axes.x) * half_b.z + abs(axes.z) * half_b.x);
    offer_three(6, axes.z, abs(axes.y) * half_b.x + abs(axes.x) * half_b.y);
    const float root = sqrt(abs(best.value));
    return {best.index, best.value < 0 ? -root : root};
}

Axis edge_axis(const Peak& gap, const Placement& b_in_a) {
    const std::uint32_t axis_a = gap.index % 3;
    const std::uint32_t axis_b = gap.index / 3;
    const Vec3 across = normalized(cross(unit_axes[axis_a], b_in_a.rotation * unit_axes[axis_b]));
    const Vec3 normal = dot(across, b_in_a.position) < 0 ? -across : across;
    return {{AxisKind::edges, box_edge(axis_a, vertex_towards(normal)),
             box_edge(axis_b, vertex_towards(b_in_a.unrotate(-normal)))},
            normal,
            gap.value};
}

/// In the frame of the box that has the reference face.
Manifold clip_to_face(const Vec3& half, std::uint32_t face, const Vec3& other_half,
                      const Placement& other, const Allowance& allowance) {
    const std::uint32_t axis = face / 2;
    const Vec3 normal = unit_axes[axis] * (face % 2 == 1 ? 1.0F : -1.0F);
    const Vec3 inward = other.unrotate(-normal);
    const std::size_t incident = face_towards(largest(abs(inward)).index, inward);

    ClippedFace clipped;
    constexpr float infinity = std::numeric_limits<float>::infinity();
    Aabb bounds{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};
    for (const Corner& corner : std::span(box_topology.corners).subspan(4 * incident, 4)) {
        const auto signed_by = [&](std::uint32_t bit, float value) {
            constexpr std::array<float, 2> signs{-1, 1};
            return value * signs[(corner.vertex >> bit) & 1U];
        };
        const Vec3 position = other.to_parent(
            {signed_by(0, other_half.x), signed_by(1, other_half.y), signed_by(2, other_half.z)});
        clipped.add(position, corner);
        bounds = merged(bounds, {position, position});
    }

    const Triple halves = triple(half);
    const Triple lower = triple(bounds.lower);
    const Triple upper = triple(bounds.upper);
    const std::uint32_t low_vertex = (face % 2) << axis;
    for (std::uint32_t step = 1; step <= 2; ++step) {
        const std::uint32_t across = (axis + step) % 3;
        const std::uint32_t along = 3 - axis - across;
        const float limit = halves[across] + allowance.overhang();
        if (lower[across] < -limit) {
            clipped.cut({-unit_axes[across], limit}, box_edge(along, low_vertex),
                        box_topology.edges);
        }
        if (upper[across] > limit) {
            clipped.cut({unit_axes[across], limit}, box_edge(along, low_vertex | (1U << across)),
                        box_topology.edges);
        }
    }
    return clipped.manifold({normal, halves[axis]}, normal, allowance);
}

}  // namespace

Manifold collide_boxes(const Vec3& half_a, const Vec3& half_b, const Placement& b_in_a,
                       const Allowance& allowance, std::uint32_t& cache) {
    const Placement a_in_b = b_in_a.inverse();
    const Vec3 gaps_a = face_gaps(half_a, half_b, b_in_a);
    const Vec3 gaps_b = face_gaps(half_b, half_a, a_in_b);
    // The distance from each box to the bounds of the other.
    const float clearance =
        sqrt(max(length_squared(max(gaps_a, Vec3{})), length_squared(max(gaps_b, Vec3{}))));
    if (clearance > allowance.margin) {
        return apart_by(clearance);
    }
    const Peak edges = best_edge_gap(half_a, half_b, b_in_a, allowance.noise / 4);
    if (edges.value > allowance.margin) {
        return apart_by(edges.value);
    }

    const std::array<Peak, 2> gaps{largest(gaps_a), largest(gaps_b)};
    const std::array<AxisName, 2> faces{
        {{AxisKind::face, 0, face_towards(gaps[0].index, b_in_a.position)},
         {AxisKind::face, 1, face_towards(gaps[1].index, a_in_b.position)}}};
    const float face_separation = max(gaps[0].value, gaps[1].value);
    const float separation = max(face_separation, edges.value);
    // The side that gave the face last time keeps it unless the other is clearly better.
    std::uint32_t side = AxisName::from_cache(cache).is_face_of(1) ? 1 : 0;
    side = gaps[side].value < separation - allowance.tolerance ? 1 - side : side;
    if (gaps[side].value >= separation - allowance.tolerance) {
        Manifold manifold = side == 0
                                ? clip_to_face(half_a, faces[0].second, half_b, b_in_a, allowance)
                                : clip_to_face(half_b, faces[1].second, half_a, a_in_b, allowance);
        if (reaches(manifold, separation, allowance)) {
            if (side == 1) {
                swap_sides(manifold, b_in_a);
            }
            cache = faces[side].to_cache();
            return manifold;
        }
    }

    const BoxPolytope box_a(half_a);
    const BoxPolytope box_b(half_b);
    const PolytopeView a = box_a.view();
    const PolytopeView b = box_b.view();
    const PolytopePair pair(a, b, b_in_a);
    Axis best = edges.value > face_separation
                    ? edge_axis(edges, b_in_a)
                    : axis_named(pair, faces[gaps[1].value > gaps[0].value ? 1 : 0]);
    best.separation = separation;
    return contact_along_best(pair, best, allowance);
}

}  // namespace isostep::geometry
