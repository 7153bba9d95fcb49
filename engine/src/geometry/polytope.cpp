#include "geometry/polytope.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace isostep {
namespace {

using geometry::Polygon;
using geometry::Vec3d;

Symmetric3<double> outer_square(const Vec3d& v) {
    return {v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
}

/// Sums the tetrahedra between one vertex and the faces (Blow and Binstock's covariance method).
Solid integrate(std::span<const Vec3> points, std::span<const Polygon> faces) {
    const Vec3d apex = widened(points[0]);
    double volume = 0;
    Vec3d moment{};
    Symmetric3<double> covariance{};
    for (const Polygon& face : faces) {
        const Vec3d a = widened(points[face.vertices[0]]) - apex;
        for (std::size_t corner = 2; corner < face.vertices.size(); ++corner) {
            const Vec3d b = widened(points[face.vertices[corner - 1]]) - apex;
            const Vec3d c = widened(points[face.vertices[corner]]) - apex;
            const Vec3d sum = a + b + c;
            const double part = dot(a, cross(b, c)) / 6;
            volume += part;
            moment += sum * (part / 4);
            covariance = covariance +
                         (outer_square(a) + outer_square(b) + outer_square(c) + outer_square(sum)) *
                             (part / 20);
        }
    }
    const Vec3d centroid = moment * (1 / volume);
    const Symmetric3<double> c = covariance + outer_square(centroid) * -volume;
    return {volume, apex + centroid, {c.yy + c.zz, c.xx + c.zz, c.xx + c.yy, -c.xy, -c.xz, -c.yz}};
}

float spread_between(const Vec3d& left, const Vec3d& right) {
    constexpr double least_cosine = 1e-6;
    return static_cast<float>(1 / max(length(left + right) / 2, least_cosine));
}

}  // namespace

Polytope::Polytope(std::span<const Vec3> points, std::span<const Polygon> faces)
    : bounds_{points[0], points[0]}, solid_(integrate(points, faces)) {
    add_vertices(points);
    add_planes(points, faces);
    add_edges(points, faces);
    add_spokes(points.size());
    view_ = {vertices_, planes_,       edges_,  corner_starts_,
             corners_,  spoke_starts_, spokes_, narrowed(solid_.centroid)};
    view_.inner_radius = max(-view_.highest_face(view_.centre).value, 0.0F);
}

void Polytope::add_vertices(std::span<const Vec3> points) {
    vertices_.resize(geometry::blocks_for(points.size()));
    for (std::size_t index = 0; index < vertices_.size() * block_size; ++index) {
        const Vec3& point = points[std::min(index, points.size() - 1)];
        vertices_[index / block_size].set(index % block_size, point);
        bounds_ = merged(bounds_, {point, point});
    }
}

void Polytope::add_planes(std::span<const Vec3> points, std::span<const Polygon> faces) {
    planes_.resize(geometry::blocks_for(faces.size()));
    for (std::size_t index = 0; index < planes_.size() * block_size; ++index) {
        // The offset is for the rounded normal, so that no vertex is left outside.
        const Vec3 normal = narrowed(faces[std::min(index, faces.size() - 1)].normal);
        double offset = dot(widened(normal), widened(points[0]));
        for (const Vec3& point : points) {
            offset = max(offset, dot(widened(normal), widened(point)));
        }
        geometry::PlaneBlock& block = planes_[index / block_size];
        block.normals.set(index % block_size, normal);
        block.offsets[index % block_size] = static_cast<float>(offset);
    }
}

void Polytope::add_edges(std::span<const Vec3> points, std::span<const Polygon> faces) {
    std::map<std::pair<std::uint8_t, std::uint8_t>, std::uint16_t> numbers;
    corner_starts_.push_back(0);
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const std::vector<std::uint32_t>& ring = faces[face].vertices;
        for (std::size_t corner = 0; corner < ring.size(); ++corner) {
            const auto tail = static_cast<std::uint8_t>(ring[corner]);
            const auto head = static_cast<std::uint8_t>(ring[(corner + 1) % ring.size()]);
            const auto [entry, is_new] =
                numbers.emplace(std::minmax(tail, head), static_cast<std::uint16_t>(edges_.size()));
            if (is_new) {
                const Vec3d direction = normalized(widened(points[head]) - widened(points[tail]));
                edges_.push_back(
                    {tail, head, static_cast<std::uint8_t>(face), 0, narrowed(direction)});
            } else {
                geometry::Edge& edge = edges_[entry->second];
                edge.right = static_cast<std::uint8_t>(face);
                edge.spread = spread_between(faces[edge.left].normal, faces[face].normal);
            }
            corners_.push_back({tail, entry->second});
        }
        corner_starts_.push_back(static_cast<std::uint16_t>(corners_.size()));
    }
}

void Polytope::add_spokes(std::size_t vertex_count) {
    spoke_starts_.push_back(0);
    for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
        for (const geometry::Corner& corner : corners_) {
            if (corner.vertex == vertex) {
                spokes_.push_back(corner.edge);
            }
        }
        spoke_starts_.push_back(static_cast<std::uint16_t>(spokes_.size()));
    }
}

}  // namespace isostep
