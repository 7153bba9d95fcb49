// The part of a polytope's face that lies over a triangle. All is in the polytope's frame.
#pragma once

#include "collision/manifolds/clipping.hpp"
#include "collision/surface/near_triangle.hpp"

namespace isostep::geometry {

struct LocalTriangle {
    /// `plane` is the triangle's, as `plane_of` gives it.
    LocalTriangle(const NearTriangle& triangle, const Placement& shape, const Plane& own_plane);

    /// From doubles, so it is exact near the shape however far off the corners are.
    static Plane plane_of(const NearTriangle& triangle, const Placement& shape) {
        return {shape.unrotate(narrowed(triangle.normal)),
                static_cast<float>(dot(triangle.normal, triangle.corners[0]))};
    }

    Plane plane;
    // The fourth of each repeats the third.
    VectorBlock corners;
    /// Through the edge that starts at each corner, square to the plane.
    PlaneBlock sides;

    [[nodiscard]] Plane side(std::size_t edge) const {
        return {sides.normals.get(edge), sides.offsets[edge]};
    }

    /// Along that edge, of unit length.
    [[nodiscard]] Vec3 direction(std::size_t edge) const {
        return cross(plane.normal, sides.normals.get(edge));
    }
};

/// A triangle as a polytope of two faces, made on the stack.
class TrianglePolytope {
public:
    explicit TrianglePolytope(const LocalTriangle& triangle);

    /// Valid as long as this object is.
    [[nodiscard]] PolytopeView view() const;

private:
    VectorBlock vertices_;
    PlaneBlock planes_;
    std::array<Edge, 3> edges_;
};

class Footprint {
public:
    Footprint(const LocalTriangle& triangle, const FaceOf& face, float overhang);

    [[nodiscard]] std::span<const ClippedFace::Point> points() const { return clipped_.points(); }
    /// Of the points above the triangle. Infinite if there are none.
    [[nodiscard]] float least_height() const { return least_height_; }
    [[nodiscard]] const Vec3& lowest() const { return lowest_; }

    static bool is_shapes_vertex(std::uint32_t feature) { return feature >> 16U == face_feature; }

    /// The normal with which a point that is over the triangle's border would touch.
    [[nodiscard]] Vec3 normal_at(const ClippedFace::Point& point) const;

private:
    const LocalTriangle* triangle_;
    FaceOf face_;
    ClippedFace clipped_;
    float least_height_ = std::numeric_limits<float>::infinity();
    Vec3 lowest_;
};

}  // namespace isostep::geometry
