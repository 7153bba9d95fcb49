#include "isostep/drawing.hpp"

#include <algorithm>

#include "geometry/polytope.hpp"
#include "isostep/wire.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

Vec3 size_of(const Shape& shape) {
    switch (shape.kind) {
        case ShapeKind::sphere:
            return {shape.radius, shape.radius, shape.radius};
        case ShapeKind::capsule:
            return {shape.radius, shape.half_extents.y, shape.radius};
        case ShapeKind::box:
            return shape.half_extents;
        case ShapeKind::surface:
            return shape.scale;
        case ShapeKind::hull:
            break;
    }
    return {1, 1, 1};
}

void add_fans(const geometry::PolytopeView& hull, std::vector<Vec3>& corners) {
    for (std::size_t face = 0; face < hull.face_count(); ++face) {
        const std::span<const geometry::Corner> ring = hull.corners_of(face);
        for (std::size_t i = 2; i < ring.size(); ++i) {
            corners.insert(corners.end(),
                           {hull.vertex(ring[0].vertex), hull.vertex(ring[i - 1].vertex),
                            hull.vertex(ring[i].vertex)});
        }
    }
}

}  // namespace

std::vector<DrawnShape> drawn_shapes(const World& world) {
    const State& state = WorldAccess::simulation(world).state;
    std::vector<DrawnShape> shapes;
    shapes.reserve(state.shapes.size());
    std::vector<std::pair<BodyId, Slot>> bodies;
    state.bodies.for_each([&](Slot slot, const Body& body) { bodies.emplace_back(body.id, slot); });
    std::sort(bodies.begin(), bodies.end());
    for (const auto& [id, body] : bodies) {
        state.for_each_shape(body, [&](const Shape& shape) {
            shapes.push_back(
                {shape.body_id, static_cast<Form>(shape.kind), shape.sensor, size_of(shape),
                 shape.position, shape.rotation,
                 shape.asset == none ? nullptr : state.assets.table().by_index[shape.asset]});
        });
    }
    return shapes;
}

Hash shapes_digest(const World& world) {
    return WorldAccess::simulation(world).state.shapes.resting_digest();
}

std::vector<Vec3> triangles_of(const Asset& asset) {
    std::vector<Vec3> corners;
    if (asset.polytope) {
        add_fans(asset.polytope->view(), corners);
    } else if (asset.surface) {
        corners.reserve(std::size_t{3} * asset.info.triangle_count);
        traverse(
            {asset.surface.get()}, [](const WorldBox& /*box*/) { return true; },
            [&](const Triangle& triangle) {
                const auto& [a, b, c] = triangle.corners;
                corners.insert(corners.end(), {narrowed(a), narrowed(b), narrowed(c)});
            });
    }
    return corners;
}

std::optional<std::string> body_record(const World& world, BodyId id) {
    const State& state = WorldAccess::simulation(world).state;
    const Slot slot = state.body_slots.find(id);
    return slot == none ? std::nullopt
                        : std::optional(wire::encode<BodyRecord>(state.bodies[slot]));
}

}  // namespace isostep
