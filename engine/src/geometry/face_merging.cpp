#include "geometry/face_merging.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace isostep::geometry {
namespace {

/// The triangles that are in no face yet: from an edge's tail and head to the third corner.
using FreeTriangles = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

void take(FreeTriangles& free, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    free.erase({a, b});
    free.erase({b, c});
    free.erase({c, a});
}

Vec3d area_vector(std::span<const Vec3d> points, const Triangle& corners) {
    return cross(points[corners[1]] - points[corners[0]], points[corners[2]] - points[corners[0]]);
}

/// Whether the face stays convex with `apex` put in after its corner `at`.
bool stays_convex(std::span<const Vec3d> points, const Polygon& face, std::size_t at,
                  std::uint32_t apex) {
    const std::vector<std::uint32_t>& ring = face.vertices;
    const auto corner = [&](std::size_t step) { return ring[(at + step) % ring.size()]; };
    const auto turns_left = [&](const Triangle& corners) {
        return dot(area_vector(points, corners), face.normal) > 0;
    };
    return std::find(ring.begin(), ring.end(), apex) == ring.end() &&
           turns_left({corner(ring.size() - 1), corner(0), apex}) &&
           turns_left({corner(0), apex, corner(1)}) && turns_left({apex, corner(1), corner(2)});
}

Polygon grow_face(std::span<const Vec3d> points, const Triangle& seed, double tolerance,
                  FreeTriangles& free) {
    Polygon face{normalized(area_vector(points, seed)), {seed.begin(), seed.end()}};
    std::vector<std::uint32_t>& ring = face.vertices;
    take(free, seed[0], seed[1], seed[2]);
    for (std::size_t at = 0; at < ring.size();) {
        const std::uint32_t tail = ring[at];
        const std::uint32_t head = ring[(at + 1) % ring.size()];
        const auto beyond = free.find({head, tail});
        if (beyond != free.end() &&
            dot(points[seed[0]] - points[beyond->second], face.normal) <= tolerance &&
            stays_convex(points, face, at, beyond->second)) {
            const std::uint32_t apex = beyond->second;
            ring.insert(ring.begin() + static_cast<std::ptrdiff_t>(at + 1), apex);
            take(free, head, tail, apex);
        } else {
            ++at;
        }
    }
    return face;
}

}  // namespace

std::vector<Polygon> merge_faces(std::span<const Vec3d> points, std::span<const Triangle> triangles,
                                 double tolerance) {
    FreeTriangles free;
    std::vector<std::pair<double, Triangle>> largest_first;
    for (const Triangle& corners : triangles) {
        const auto [a, b, c] = corners;
        free.insert({{{a, b}, c}, {{b, c}, a}, {{c, a}, b}});
        largest_first.emplace_back(-length_squared(area_vector(points, corners)), corners);
    }
    std::sort(largest_first.begin(), largest_first.end());
    std::vector<Polygon> faces;
    for (const auto& [size, seed] : largest_first) {
        if (free.contains({seed[0], seed[1]})) {
            faces.push_back(grow_face(points, seed, tolerance, free));
        }
    }
    return faces;
}

}  // namespace isostep::geometry
