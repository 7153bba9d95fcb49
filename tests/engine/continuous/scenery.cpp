#include "scenery.hpp"

namespace isostep::test {
namespace {

Hull slab(Vec3 half) {
    Hull hull;
    for (const float x : {-half.x, half.x}) {
        for (const float y : {-half.y, half.y}) {
            hull.points.push_back({x, y, -half.z});
            hull.points.push_back({x, y, half.z});
        }
    }
    return hull;
}

}  // namespace

std::vector<Projectile> projectiles(Material material, float unit) {
    const auto m = [&](double metres) { return static_cast<float>(metres * unit); };
    std::vector<Projectile> all{{"pellet", {{Sphere{m(0.003)}}}},
                                {"ball", {{Sphere{m(0.2)}}}},
                                {"capsule", {{Capsule{m(0.05), m(0.15)}}}},
                                {"cube", {{Box{{m(0.1), m(0.1), m(0.1)}}}}},
                                {"plate", {{Box{{m(0.3), m(0.005), m(0.2)}}}}},
                                {"rod", {{Cylinder{m(0.01), m(0.5), 6}}}},
                                {"cone", {{Cone{m(0.1), m(0.15), 8}}}},
                                {"dumbbell",
                                 {{Sphere{m(0.06)}, {0, m(0.2), 0}},
                                  {Capsule{m(0.015), m(0.2)}},
                                  {Box{{m(0.05), m(0.05), m(0.05)}}, {0, m(-0.2), 0}}}}};
    for (Projectile& projectile : all) {
        for (ShapeDef& shape : projectile.shapes) {
            shape.material = material;
        }
    }
    return all;
}

ShapeDef sheet(Build build, float half_width, float unit) {
    const float w = half_width * unit;
    const Vec3 half{w, 0.005F * unit, w};
    switch (build) {
        case Build::boxes:
            return {Box{half}};
        case Build::hulls:
            return {slab(half)};
        case Build::mesh:
            return {Mesh{{-w, 0, -w, w, 0, -w, w, 0, w, -w, 0, w}, {0, 2, 1, 0, 3, 2}}};
        default:
            return {HeightField{33, 33, std::vector<float>(std::size_t{33} * 33), w / 16},
                    {-w, 0, -w}};
    }
}

BodyDef room(Build build, float half_width, Material material) {
    BodyDef body{.id = ground_id, .type = BodyType::static_body};
    for (const Quat rotation : {Quat{}, turn({1, 0, 0}, pi / 2), turn({0, 0, 1}, pi / 2)}) {
        for (const float side : {-half_width, half_width}) {
            ShapeDef wall = sheet(build, half_width);
            wall.position = rotate(rotation, wall.position + Vector{0, side, 0}).as<float>();
            wall.rotation = rotation;
            wall.material = material;
            body.shapes.push_back(wall);
        }
    }
    return body;
}

BodyDef fixed(BodyId id, Position position, ShapeDef shape) {
    return {.id = id,
            .type = BodyType::static_body,
            .position = position,
            .shapes = {std::move(shape)}};
}

BodyDef shot(BodyId id, Position position, Vec3 velocity, Material material) {
    return {.id = id,
            .position = position,
            .linear_velocity = velocity,
            .shapes = {{.geometry = Sphere{0.1F}, .material = material}}};
}

BodyDef bullet(BodyDef body) {
    body.bullet = true;
    return body;
}

std::vector<Event> events_within(World& world, Tick ticks, EventKind kind) {
    std::vector<Event> found;
    for (Tick tick = 0; tick < ticks; ++tick) {
        world.step();
        std::copy_if(world.events().begin(), world.events().end(), std::back_inserter(found),
                     [&](const Event& event) { return event.kind == kind; });
    }
    return found;
}

double Dice::between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_()) / 0x1p32);
}

Vector Dice::direction() {
    const double y = between(-1, 1);
    const double angle = between(0, 2 * pi);
    return {std::sqrt(1 - y * y) * std::cos(angle), y, std::sqrt(1 - y * y) * std::sin(angle)};
}

Quat Dice::rotation() {
    const Vector axis = direction();
    return turn(axis, between(0, 2 * pi));
}

}  // namespace isostep::test
