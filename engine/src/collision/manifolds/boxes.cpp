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
inline Vec3 face_gaps(const Vec3& half, const Vec3& other_half, const Placement& other) {
    const Mat3 absolute{abs(other.rotation.x), abs(other.rotation.y), abs(other.rotation.z)};
    return abs(other.position) - half - absolute * other_half;
}

/// From a box to the other's bounds in its frame.
inline float distance_squared_across(const Vec3& gaps) {
    // This clamps at 0 without the branches that the compiler makes of `max`.
    return length_squared(gaps + abs(gaps)) / 4;
}

/// The best of the nine axes across edges. Its index is 4 times B's axis plus A's.
Peak best_edge_gap(const Vec3& half_a, const Vec3& half_b, const Placement& b_in_a, float noise) {
    // Slot k is for axis k of A, and takes the coordinates on the two axes that follow it.
    const auto next = [](const Vec3& v) { return Column{v.y, v.z, v.x, v.x}; };
    const auto last = [](const Vec3& v) { return Column{v.z, v.x, v.y, v.y}; };
    const Column half_u = next(half_a);
    const Column half_v = last(half_a);
    const Column offset_u = next(b_in_a.position);
    const Column offset_v = last(b_in_a.position);
    // Separations are compared as signed squares, which needs no roots.
    const auto squares_across = [&](const Vec3& edge, const Vec3& extent) {
        const Column u = next(edge);
        const Column v = last(edge);
        const Column extent_b{extent.x, extent.y, extent.z, extent.z};
        const Column extent_a = half_u * abs(v) + half_v * abs(u);
        const Column offset = abs(u * offset_v - v * offset_u);
        // Dividing by a small sine magnifies the rounding, so that is taken off first. It also
        // puts parallel edges at minus infinity.
        const Column gap = offset - extent_a - extent_b - noise;
        return gap * abs(gap) / (u * u + v * v);
    };
    const Mat3& axes = b_in_a.rotation;
    const std::array<Column, 3> squares{
        squares_across(axes.x, abs(axes.z) * half_b.y + abs(axes.y) * half_b.z),
        squares_across(axes.y, abs(axes.x) * half_b.z + abs(axes.z) * half_b.x),
        squares_across(axes.z, abs(axes.y) * half_b.x + abs(axes.x) * half_b.y)};
    const Peak best = peak(std::span<const Column>(squares), [](const Column& row) { return row; });
    const float root = sqrt(abs(best.value));
    return {best.index, best.value < 0 ? -root : root};
}

Axis edge_axis(std::uint32_t index, const Vec3& half_a, const Vec3& half_b,
               const Placement& b_in_a) {
    const std::uint32_t axis_a = index % block_size;
    const std::uint32_t axis_b = index / block_size;
    const Vec3 across = normalized(cross(unit_axes[axis_a], b_in_a.rotation * unit_axes[axis_b]));
    const Vec3 normal = across * (dot(across, b_in_a.position) < 0 ? -1.0F : 1.0F);
    const Vec3 out_of_b = b_in_a.unrotate(-normal);
    return {{AxisKind::edges, box_edge(axis_a, vertex_towards(normal)),
             box_edge(axis_b, vertex_towards(out_of_b))},
            normal,
            dot(normal, b_in_a.position) - dot(abs(normal), half_a) - dot(abs(out_of_b), half_b)};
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

/// The fifteen axes of two boxes whose bounds, in each other's frames, are within the margin.
class BoxPair {
public:
    BoxPair(const std::array<Vec3, 2>& halves, const std::array<Placement, 2>& others,
            const std::array<Vec3, 2>& gaps, const Allowance& allowance)
        : halves_(&halves),
          others_(&others),
          allowance_(allowance),
          faces_{largest(gaps[0]), largest(gaps[1])},
          edges_(best_edge_gap(halves[0], halves[1], others[0], allowance.noise / 2)) {}

    [[nodiscard]] float separation() const {
        return max(max(faces_[0].value, faces_[1].value), edges_.value);
    }

    /// The separation is within the margin.
    Manifold contact(std::uint32_t& cache) const {
        // The side that gave the face last time keeps it unless the other is clearly better.
        const float least = separation() - allowance_.tolerance;
        std::uint32_t side = AxisName::from_cache(cache).is_face_of(1) ? 1 : 0;
        side = faces_[side].value < least ? 1 - side : side;
        const AxisName face = face_of(side);
        const bool try_face = faces_[side].value >= least;
        Manifold manifold = try_face
                                ? clip_to_face((*halves_)[side], face.second, (*halves_)[1 - side],
                                               (*others_)[side], allowance_)
                                : contact_as_polytopes();
        if (try_face && !reaches(manifold, separation(), allowance_)) {
            manifold = contact_as_polytopes();
        } else if (try_face && side == 1) {
            swap_sides(manifold, (*others_)[0]);
        }
        cache = face.to_cache();
        return manifold;
    }

private:
    [[nodiscard]] AxisName face_of(std::uint32_t side) const {
        return {AxisKind::face, side, face_towards(faces_[side].index, (*others_)[side].position)};
    }

    [[nodiscard]] Manifold contact_as_polytopes() const {
        const auto& [half_a, half_b] = *halves_;
        const BoxPolytope box_a(half_a);
        const BoxPolytope box_b(half_b);
        const PolytopeView a = box_a.view();
        const PolytopeView b = box_b.view();
        const PolytopePair pair(a, b, (*others_)[0]);
        const std::uint32_t side = faces_[1].value > faces_[0].value ? 1 : 0;
        const Axis best = edges_.value > faces_[side].value
                              ? edge_axis(edges_.index, half_a, half_b, pair.b_in_a())
                              : axis_named(pair, face_of(side));
        return contact_along_best(pair, best, allowance_);
    }

    /// By side, as in `PolytopePair`.
    const std::array<Vec3, 2>* halves_;
    const std::array<Placement, 2>* others_;
    Allowance allowance_;
    std::array<Peak, 2> faces_;
    Peak edges_;
};

}  // namespace

Manifold collide_boxes(const Vec3& half_a, const Vec3& half_b, const Placement& b_in_a,
                       const Allowance& allowance, std::uint32_t& cache) {
    const std::array<Vec3, 2> halves{half_a, half_b};
    const std::array<Placement, 2> others{b_in_a, b_in_a.inverse()};
    const std::array<Vec3, 2> gaps{face_gaps(half_a, half_b, others[0]),
                                   face_gaps(half_b, half_a, others[1])};
    const float clearance =
        sqrt(max(distance_squared_across(gaps[0]), distance_squared_across(gaps[1])));
    if (clearance > allowance.margin) {
        return apart_by(clearance);
    }
    const BoxPair pair(halves, others, gaps, allowance);
    return pair.separation() > allowance.margin ? apart_by(pair.separation()) : pair.contact(cache);
}

}  // namespace isostep::geometry
