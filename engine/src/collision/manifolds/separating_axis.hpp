// The axis along which two polytopes overlap least, or lie farthest apart. It is the normal of a
// face, or lies across two edges whose arcs cross on the Gauss map (Gregorius).
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "collision/manifolds/manifold.hpp"
#include "geometry/inline_vector.hpp"
#include "geometry/polytope_view.hpp"

namespace isostep::geometry {

/// Side 0 is A and side 1 is B.
class PolytopePair {
public:
    PolytopePair(const PolytopeView& a, const PolytopeView& b, const Placement& b_in_a)
        : shapes_{&a, &b}, others_{b_in_a, b_in_a.inverse()} {}

    [[nodiscard]] const PolytopeView& a() const { return *shapes_[0]; }
    [[nodiscard]] const PolytopeView& b() const { return *shapes_[1]; }
    [[nodiscard]] const Placement& b_in_a() const { return others_[0]; }

    [[nodiscard]] const PolytopeView& shape(std::uint32_t side) const { return *shapes_[side]; }
    [[nodiscard]] const PolytopeView& other(std::uint32_t side) const { return *shapes_[1 - side]; }
    /// The other shape, seen from this side.
    [[nodiscard]] const Placement& other_in(std::uint32_t side) const { return others_[side]; }

private:
    std::array<const PolytopeView*, 2> shapes_;
    std::array<Placement, 2> others_;
};

enum class AxisKind : std::uint8_t { none, face, edges };

/// The features that give an axis.
struct AxisName {
    AxisKind kind = AxisKind::none;
    /// The side that has the face, or the edge of A.
    std::uint32_t first = 0;
    /// The face, or the edge of B.
    std::uint32_t second = 0;

    bool operator==(const AxisName&) const = default;

    [[nodiscard]] std::uint32_t to_cache() const {
        return (static_cast<std::uint32_t>(kind) << 24U) | (first << 12U) | second;
    }

    /// The numbers may be out of range.
    static AxisName from_cache(std::uint32_t cache) {
        return {static_cast<AxisKind>(cache >> 24U), (cache >> 12U) & 0xfffU, cache & 0xfffU};
    }

    [[nodiscard]] bool is_face_of(std::uint32_t side) const {
        return kind == AxisKind::face && first == side;
    }
};

struct Axis {
    AxisName name{};
    /// From A to B, in the frame of A.
    Vec3 normal{};
    /// The gap between the whole shapes along the normal, so never more than their distance.
    float separation = -std::numeric_limits<float>::infinity();
};

/// Edges whose sine squared is under this give no axis: the faces beside them stand in.
inline constexpr float parallel_sine_squared = 1e-8F;

/// Its kind is `none` if the features do not exist or give no axis in this pose.
Axis axis_named(const PolytopePair& pair, const AxisName& name);

/// Searches all axes, but spends little on those that cannot win. Each shape holds a ball, so an
/// axis can be no better than the gap between its feature and the other's ball. For shapes that
/// just touch, that rules out all but the few features around the contact.
class AxisSearch {
public:
    explicit AxisSearch(const PolytopePair& pair);

    /// Of the faces on one side. It is only sure to be their best if it is over `floor`.
    [[nodiscard]] Axis best_face(std::uint32_t side, float floor) const;

    /// The best axis across edges if that is better than `rival`, or else `rival`.
    [[nodiscard]] Axis best_with_edges(const Axis& rival) const;

private:
    using EdgeList = InlineVector<std::uint16_t, max_polytope_edges>;

    [[nodiscard]] float ball_height(std::uint32_t side, std::size_t face) const {
        return ball_heights_[side][face / block_size][face % block_size];
    }
    void list_edges(std::uint32_t side, float floor, EdgeList& list) const;

    const PolytopePair* pair_;
    /// Of the other shape's centre, above each face.
    std::array<InlineVector<Column, blocks_for(max_polytope_faces)>, 2> ball_heights_;
    /// The face that it is highest above.
    std::array<std::uint32_t, 2> likely_faces_{};
};

}  // namespace isostep::geometry
