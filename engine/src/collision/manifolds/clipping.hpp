// Contact points between two faces: the incident face is cut to the outline of the reference face,
// one side at a time (Sutherland and Hodgman). All is in the frame of the reference shape, as A.
#pragma once

#include <array>
#include <span>

#include "collision/manifolds/manifold.hpp"
#include "geometry/inline_vector.hpp"
#include "geometry/polytope_view.hpp"

namespace isostep::geometry {

class ClippedFace {
public:
    /// Adds the next corner of the incident face.
    void add(const Vec3& position, const Corner& corner) {
        rings_[0].push_back(
            {position, feature_pair(face_feature, vertex_feature | corner.vertex), corner.edge});
    }

    void clear() { rings_[current_].clear(); }

    /// Keeps what is below `side`, the plane through `edge` of the reference shape's `edges`.
    void cut(const Plane& side, std::uint32_t edge, std::span<const Edge> edges);

    /// The best four of the points that are within the margin of `reference` along `normal`.
    [[nodiscard]] Manifold manifold(const Plane& reference, const Vec3& normal,
                                    const Allowance& allowance) const;

    static constexpr std::size_t max_points = 2 * max_polytope_vertices;

    struct Point {
        Vec3 position{};
        std::uint32_t feature = 0;
        /// The edge along which the ring goes on, with `on_reference` if it is the reference's.
        std::uint32_t onward = 0;
    };

    [[nodiscard]] std::span<const Point> points() const {
        return {rings_[current_].begin(), rings_[current_].size()};
    }

private:
    static constexpr std::uint32_t on_reference = 0x8000;

    std::array<InlineVector<Point, max_points + 1>, 2> rings_;
    std::size_t current_ = 0;
};

/// The planes around a face that are parallel to a direction close to its normal.
class Outline {
public:
    Outline(const PolytopeView& polytope, std::uint32_t face, const Vec3& direction,
            float overhang);

    [[nodiscard]] Plane side_at(const Corner& corner) const {
        const Vec3 outward = cross(onward_from(corner), direction_);
        return {outward, dot(outward, polytope_->vertex(corner.vertex)) + overhang_};
    }

private:
    [[nodiscard]] Vec3 onward_from(const Corner& corner) const {
        const Edge& edge = polytope_->edges[corner.edge];
        return edge.direction * (edge.tail == corner.vertex ? 1.0F : -1.0F);
    }

    const PolytopeView* polytope_;
    Vec3 direction_;
    float overhang_;
};

struct FaceOf {
    const PolytopeView* polytope = nullptr;
    std::uint32_t face = 0;
};

/// `normal` is that of the reference face, or within `facing_cosine` of it.
Manifold clip_faces(const FaceOf& reference, const FaceOf& incident,
                    const Placement& incident_placement, const Vec3& normal,
                    const Allowance& allowance);

}  // namespace isostep::geometry
