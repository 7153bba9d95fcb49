// The nearest point of a simplex by signed areas and volumes, after Montanari, Petrinic and
// Barbieri. Every candidate is a convex sum, so a flat simplex cannot give a point outside the set.
#include "geometry/gjk.hpp"

#include "geometry/segment.hpp"

namespace isostep::geometry {
namespace {

using Points = std::array<Vec3d, 4>;

struct Blend {
    std::array<double, 4> weights{};
    Vec3d point{};
    double distance_squared = std::numeric_limits<double>::infinity();
};

void keep_nearer(Blend& best, const Blend& other) {
    if (other.distance_squared < best.distance_squared) {
        best = other;
    }
}

Blend nearest_on_edge(const Points& points, std::size_t i, std::size_t j) {
    const Segment edge{points[i], points[j] - points[i]};
    const double fraction = edge.nearest_to({});
    Blend blend;
    blend.weights[i] = 1 - fraction;
    blend.weights[j] = fraction;
    blend.point = edge.at(fraction);
    blend.distance_squared = length_squared(blend.point);
    return blend;
}

/// `newest` is part of any answer that is an advance, so the edge across from it is not tried.
Blend nearest_on_triangle(const Points& points, std::size_t i, std::size_t j, std::size_t newest) {
    const Vec3d& apex = points[newest];
    const Vec3d to_i = points[i] - apex;
    const Vec3d to_j = points[j] - apex;
    const Vec3d normal = cross(to_i, to_j);
    const double whole = length_squared(normal);
    const double share_i = dot(normal, cross(to_j, apex));
    const double share_j = dot(normal, cross(apex, to_i));
    Blend blend;
    if (share_i > 0 && share_j > 0 && share_i + share_j < whole) {
        blend.weights[i] = share_i / whole;
        blend.weights[j] = share_j / whole;
        blend.weights[newest] = (whole - (share_i + share_j)) / whole;
        blend.point = apex + to_i * blend.weights[i] + to_j * blend.weights[j];
        blend.distance_squared = length_squared(blend.point);
        return blend;
    }
    blend = nearest_on_edge(points, i, newest);
    keep_nearer(blend, nearest_on_edge(points, j, newest));
    return blend;
}

Blend nearest_on_tetrahedron(const Points& points) {
    const auto& [a, b, c, d] = points;
    const std::array<double, 4> volumes{dot(b, cross(c, d)), dot(a, cross(d, c)),
                                        dot(a, cross(b, d)), dot(a, cross(c, b))};
    const double whole = (volumes[0] + volumes[1]) + (volumes[2] + volumes[3]);
    Blend blend;
    if (volumes[0] * whole > 0 && volumes[1] * whole > 0 && volumes[2] * whole > 0 &&
        volumes[3] * whole > 0) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            blend.weights[i] = volumes[i] / whole;
            blend.point += points[i] * blend.weights[i];
        }
        blend.distance_squared = length_squared(blend.point);
    }
    // These also overrule a tetrahedron so flat that the signs above were only rounding.
    keep_nearer(blend, nearest_on_triangle(points, 0, 1, 3));
    keep_nearer(blend, nearest_on_triangle(points, 1, 2, 3));
    keep_nearer(blend, nearest_on_triangle(points, 2, 0, 3));
    return blend;
}

Blend nearest_on_simplex(const Points& points, std::size_t count) {
    switch (count) {
        case 2:
            return nearest_on_edge(points, 0, 1);
        case 3:
            return nearest_on_triangle(points, 0, 1, 2);
        default:
            return nearest_on_tetrahedron(points);
    }
}

}  // namespace

Simplex::Simplex(const Vec3d& on_a, const Vec3d& on_b)
    : points_{on_b - on_a}, on_a_{on_a}, gap_(on_b - on_a) {}

bool Simplex::advance(const Vec3d& on_a, const Vec3d& on_b) {
    if (encloses_origin()) {
        return false;
    }
    points_[count_] = on_b - on_a;
    on_a_[count_] = on_a;
    const std::size_t offered = count_ + 1;
    const Blend blend = nearest_on_simplex(points_, offered);
    if (!(blend.distance_squared < length_squared(gap_))) {
        return false;
    }
    gap_ = blend.point;
    count_ = 0;
    for (std::size_t i = 0; i < offered; ++i) {
        if (blend.weights[i] > 0) {
            points_[count_] = points_[i];
            on_a_[count_] = on_a_[i];
            weights_[count_] = blend.weights[i];
            ++count_;
        }
    }
    return true;
}

Vec3d Simplex::point_on_a() const {
    Vec3d sum{};
    for (std::size_t i = 0; i < count_; ++i) {
        sum += on_a_[i] * weights_[i];
    }
    return sum;
}

}  // namespace isostep::geometry
