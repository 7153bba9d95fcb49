#include "collision/manifolds/separating_axis.hpp"

#include <optional>

namespace isostep::geometry {
namespace {

/// An edge on the Gauss map: the normals from that of its left face to that of its right.
struct Arc {
    Vec3 left{};
    Vec3 right{};
    Vec3 direction{};
};

Arc arc_of(const PolytopeView& polytope, std::size_t index) {
    const Edge& edge = polytope.edges[index];
    return {polytope.normal(edge.left), polytope.normal(edge.right), edge.direction};
}

Arc rotated(const Arc& arc, const Mat3& rotation) {
    return {rotation * arc.left, rotation * arc.right, rotation * arc.direction};
}

/// Above 0 if an arc of A crosses the opposite of an arc of B. The arguments are the dot products
/// of each arc's ends with the other edge's direction: each pair must straddle it, the same way.
template <class F>
F crossing(F a_left, F a_right, F b_left, F b_right) {
    return min(min(-a_left * a_right, -b_left * b_right), a_left * b_left);
}

struct ArcBlock {
    VectorBlock left{};
    VectorBlock right{};
    VectorBlock direction{};

    [[nodiscard]] Column crossings_with(const Arc& a) const {
        return crossing(direction.dots(a.left), direction.dots(a.right), left.dots(a.direction),
                        right.dots(a.direction));
    }
};

/// Where crossing arcs meet.
inline std::optional<Vec3> normal_across(const Arc& a, const Vec3& b_direction) {
    // Taking out the common part first keeps the normal square to edges that are nearly parallel.
    const Vec3 across =
        cross(a.direction, b_direction - a.direction * dot(a.direction, b_direction));
    const float sine_squared = length_squared(across);
    if (sine_squared < parallel_sine_squared) {
        return std::nullopt;
    }
    return across * ((dot(a.left, b_direction) > 0 ? 1.0F : -1.0F) / sqrt(sine_squared));
}

float separation_along(const PolytopePair& pair, const Vec3& normal) {
    const Placement& b_in_a = pair.b_in_a();
    return dot(normal, b_in_a.position) - pair.a().extent_along(normal) -
           pair.b().extent_along(b_in_a.unrotate(-normal));
}

inline float face_separation(const PolytopePair& pair, std::uint32_t side, std::size_t face) {
    const Plane plane = pair.shape(side).plane(face);
    const Placement& other = pair.other_in(side);
    return plane.height_of(other.position) -
           pair.other(side).extent_along(other.unrotate(-plane.normal));
}

Axis face_axis(const PolytopePair& pair, std::uint32_t side, std::uint32_t face, float separation) {
    const Vec3 normal = pair.shape(side).normal(face);
    return {{AxisKind::face, side, face},
            side == 0 ? normal : -(pair.b_in_a().rotation * normal),
            separation};
}

Axis edge_axis(const PolytopePair& pair, const AxisName& name) {
    const Arc a = arc_of(pair.a(), name.first);
    const Arc b = rotated(arc_of(pair.b(), name.second), pair.b_in_a().rotation);
    if (crossing(dot(a.left, b.direction), dot(a.right, b.direction), dot(b.left, a.direction),
                 dot(b.right, a.direction)) <= 0) {
        return {};
    }
    const std::optional<Vec3> normal = normal_across(a, b.direction);
    return normal ? Axis{name, *normal, separation_along(pair, *normal)} : Axis{};
}

/// Makes the axis of two edges whose arcs cross the best, if it is better.
void try_edges(const PolytopePair& pair, const AxisName& name, const Arc& a,
               const Vec3& b_direction, Axis& best) {
    const std::optional<Vec3> normal = normal_across(a, b_direction);
    if (!normal) {
        return;
    }
    const Vec3 on_a = pair.a().vertex(pair.a().edges[name.first].tail);
    const Vec3 on_b = pair.b_in_a().to_parent(pair.b().vertex(pair.b().edges[name.second].tail));
    if (dot(*normal, on_b - on_a) > best.separation) {
        // Rounding can make very short arcs seem to cross, so the whole shapes have the last word.
        const float separation = separation_along(pair, *normal);
        if (separation > best.separation) {
            best = {name, *normal, separation};
        }
    }
}

}  // namespace

Axis axis_named(const PolytopePair& pair, const AxisName& name) {
    if (name.kind == AxisKind::face && name.first < 2 &&
        name.second < pair.shape(name.first).face_count()) {
        return face_axis(pair, name.first, name.second,
                         face_separation(pair, name.first, name.second));
    }
    if (name.kind == AxisKind::edges && name.first < pair.a().edges.size() &&
        name.second < pair.b().edges.size()) {
        return edge_axis(pair, name);
    }
    return {};
}

AxisSearch::AxisSearch(const PolytopePair& pair) : pair_(&pair) {
    for (std::uint32_t side = 0; side < 2; ++side) {
        const Vec3 centre = pair.other_in(side).to_parent(pair.other(side).centre);
        const auto measure = [&](const PlaneBlock& block) {
            const Column heights = block.heights_of(centre);
            ball_heights_[side].push_back(heights);
            return heights;
        };
        likely_faces_[side] = peak(pair.shape(side).planes, measure).index;
    }
}

Axis AxisSearch::best_face(std::uint32_t side, float floor) const {
    const std::uint32_t likely = likely_faces_[side];
    Peak best{likely, face_separation(*pair_, side, likely)};
    const float least_height = max(best.value, floor) + pair_->other(side).inner_radius;
    const std::size_t count = pair_->shape(side).face_count();
    InlineVector<std::uint32_t, max_polytope_faces> faces;
    for (std::uint32_t face = 0; face < count; ++face) {
        faces.push_back_if(ball_height(side, face) > least_height, face);
    }
    for (const std::uint32_t face : faces) {
        const float separation = face_separation(*pair_, side, face);
        best.index = separation > best.value ? face : best.index;
        best.value = max(separation, best.value);
    }
    return face_axis(*pair_, side, best.index, best.value);
}

void AxisSearch::list_edges(std::uint32_t side, float floor, EdgeList& list) const {
    const std::span<const Edge> edges = pair_->shape(side).edges;
    const float least_height = floor + pair_->other(side).inner_radius;
    for (std::size_t index = 0; index < edges.size(); ++index) {
        // A normal on the arc is a sum of its ends, with weights that add up to between 1 and the
        // spread. That bounds the centre's height along any of them.
        const Edge& edge = edges[index];
        const float height = max(ball_height(side, edge.left), ball_height(side, edge.right));
        list.push_back_if(max(height, height * edge.spread) > least_height,
                          static_cast<std::uint16_t>(index));
    }
}

Axis AxisSearch::best_with_edges(const Axis& rival) const {
    EdgeList edges_a;
    EdgeList edges_b;
    list_edges(0, rival.separation, edges_a);
    list_edges(1, rival.separation, edges_b);

    // Slots that are left at zero cross nothing.
    InlineVector<ArcBlock, blocks_for(max_polytope_edges)> arcs_b;
    for (std::size_t index = 0; index < edges_b.size(); ++index) {
        const std::size_t slot = index % block_size;
        if (slot == 0) {
            arcs_b.push_back({});
        }
        const Arc arc = rotated(arc_of(pair_->b(), edges_b[index]), pair_->b_in_a().rotation);
        ArcBlock& block = arcs_b[index / block_size];
        block.left.set(slot, arc.left);
        block.right.set(slot, arc.right);
        block.direction.set(slot, arc.direction);
    }

    Axis best = rival;
    for (const std::uint16_t edge_a : edges_a) {
        const Arc arc = arc_of(pair_->a(), edge_a);
        for (std::size_t block = 0; block < arcs_b.size(); ++block) {
            for_each_bit(bits_of(arcs_b[block].crossings_with(arc) > 0), [&](std::uint32_t slot) {
                try_edges(*pair_, {AxisKind::edges, edge_a, edges_b[block * block_size + slot]},
                          arc, arcs_b[block].direction.get(slot), best);
            });
        }
    }
    return best;
}

}  // namespace isostep::geometry
