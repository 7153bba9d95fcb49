#include "geometry/cone.hpp"

#include "geometry/polytope.hpp"
#include "math/trigonometry.hpp"

namespace isostep {
namespace {

using geometry::Polygon;
using geometry::Vec3d;

/// From +X toward +Z, which is anticlockwise seen from below.
void add_ring(std::vector<Vec3>& points, float radius, float y, std::uint32_t sides) {
    for (std::uint32_t corner = 0; corner < sides; ++corner) {
        const SinCos angle = sin_cos_of_turns(static_cast<double>(corner) / sides);
        points.push_back(narrowed(Vec3d{radius * angle.cos, y, radius * angle.sin}));
    }
}

}  // namespace

std::shared_ptr<const Polytope> polytope_of(const Cone& cone) {
    const std::uint32_t sides = cone.sides;
    const bool pointed = cone.top_radius < static_cast<float>(limits::min_size_m);
    const float top_radius = pointed ? 0 : cone.top_radius;
    std::vector<Vec3> points;
    add_ring(points, cone.radius, -cone.half_height, sides);
    add_ring(points, top_radius, cone.half_height, pointed ? 1 : sides);

    const double height = 2.0 * cone.half_height;
    const double inset = (double{cone.radius} - top_radius) * sin_cos_of_turns(0.5 / sides).cos;
    Polygon base{{0, -1, 0}};
    Polygon top{{0, 1, 0}};
    std::vector<Polygon> faces;
    for (std::uint32_t corner = 0; corner < sides; ++corner) {
        base.vertices.push_back(corner);
        top.vertices.push_back(2 * sides - 1 - corner);
        const std::uint32_t next = (corner + 1) % sides;
        const SinCos middle = sin_cos_of_turns((corner + 0.5) / sides);
        Polygon& side = faces.emplace_back();
        side.normal = normalized(Vec3d{middle.cos * height, inset, middle.sin * height});
        side.vertices = {next, corner, pointed ? sides : sides + corner};
        if (!pointed) {
            side.vertices.push_back(sides + next);
        }
    }
    faces.push_back(base);
    if (!pointed) {
        faces.push_back(top);
    }
    return std::make_shared<const Polytope>(points, faces);
}

}  // namespace isostep
