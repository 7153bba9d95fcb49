// Thousands of copies of one hull, dropped in a heap.
#include <cmath>

#include "bhaskara.hpp"
#include "figures.hpp"
#include "scenes.hpp"
#include "solids.hpp"

namespace isostep::bench {
namespace {

constexpr const char* rock = "rock";
constexpr BodyId junkyard_rocks = 24 * 21 * 21;
/// After the ground and the rocks.
constexpr BodyId pusher_id = junkyard_rocks + 2;

void add_rock(Scene& scene, double x, double y, double z) {
    scene.bodies.push_back({.position = {x, y, z}, .shapes = {{.geometry = AssetId(rock)}}});
}

/// 32 random points on a sphere of radius 2.
Hull random_rock() {
    std::uint32_t state = 42;
    const auto draw = [&] {
        state = state * 2'147'001'325U + 715'136'305U;
        return (state & 0xFFFFU) / 65'535.0 - 0.5;
    };
    Hull hull;
    while (hull.points.size() < 32) {
        const double x = draw();
        const double y = draw();
        const double z = draw();
        const double length_squared = x * x + y * y + z * z;
        if (length_squared <= 0.25) {
            const double scale = 2 / std::sqrt(length_squared);
            hull.points.push_back(rounded(scale * x, scale * y, scale * z));
        }
    }
    return hull;
}

Scene convex_pile_scene() {
    Scene scene = scene_with_ground(250);
    scene.assets = {{random_rock(), rock}};
    for (int layer = 0; layer < 80; ++layer) {
        for (int j = 0; j < 8; ++j) {
            for (int i = 0; i < 8; ++i) {
                add_rock(scene, 4 * i - 16, 2 + 4 * layer, 4 * j - 16);
            }
        }
    }
    return scene;
}

std::vector<Figure> measure_convex_pile(const std::vector<BodyState>& /*start*/, const World& end) {
    return {mean_height_m(end, 6.7, 8.3), depth_mm(end, 9), lost_bodies(end, 0)};
}

/// A Fibonacci lattice of 10 points on a sphere of radius 1.5.
Hull lattice_rock() {
    constexpr double radius = 1.5;
    const double golden_ratio = (1 + std::sqrt(5.0)) / 2;
    const Turn step = bhaskara(360 / golden_ratio);
    Turn azimuth;
    Hull hull;
    for (int i = 0; i < 10; ++i) {
        const double z = 1 - (2 * i + 1) / 10.0;
        const double ring = radius * std::sqrt(1 - z * z);
        hull.points.push_back(rounded(ring * azimuth.cos, ring * azimuth.sin, radius * z));
        azimuth = azimuth + step;
    }
    return hull;
}

/// The pusher circles by a tenth of a degree a tick.
Position pusher_position(Tick tick) {
    const Turn turn = bhaskara(-0.1 * static_cast<double>(tick));
    return {35 * turn.cos, 0, 35 * turn.sin};
}

Scene junkyard_scene() {
    Scene scene = scene_with_ground(120);
    scene.assets = {{lattice_rock(), rock}};
    // The ground's origin is 1 m down.
    std::vector<ShapeDef>& yard = scene.bodies.front().shapes;
    yard.insert(yard.end(), {{Box{{1, 8, 50}}, {-50, 8, 0}},
                             {Box{{1, 8, 50}}, {50, 8, 0}},
                             {Box{{50, 8, 1}}, {0, 8, -50}},
                             {Box{{50, 8, 1}}, {0, 8, 50}}});
    for (int layer = 0; layer < 24; ++layer) {
        for (int i = 0; i < 21; ++i) {
            for (int j = 0; j < 21; ++j) {
                add_rock(scene, 4 * i - 40, 25 + 4 * layer, 4 * j - 40);
            }
        }
    }
    for (BodyId i = 0; i < scene.bodies.size(); ++i) {
        scene.bodies[i].id = i + 1;
    }
    scene.bodies.push_back({.id = pusher_id,
                            .type = BodyType::kinematic,
                            .position = pusher_position(0),
                            .shapes = {{.geometry = prism(16, 4, 0, 24)}}});
    return scene;
}

void steer_pusher(const World& world, Frame& frame) {
    const Position from = world.body(pusher_id).value_or(BodyState{}).position;
    const Position to = pusher_position(frame.tick);
    const double rate = world.settings().tick_rate;
    const Vec3 velocity = rounded(rate * (to.x - from.x), 0, rate * (to.z - from.z));
    frame.batches.push_back({{SetVelocity{pusher_id, velocity}}});
}

std::vector<Figure> measure_junkyard(const std::vector<BodyState>& /*start*/, const World& end) {
    return {mean_height_m(end, 7.5, 9.3), depth_mm(end, 4.5), lost_bodies(end, 0)};
}

}  // namespace

Benchmark convex_pile() {
    return {.name = "convex_pile",
            .ticks = 500,
            .make_scene = convex_pile_scene,
            .measure = measure_convex_pile,
            .min_mean_awake = min_awake_share * 5120};
}

Benchmark junkyard() {
    return {.name = "junkyard",
            .ticks = 500,
            .make_scene = junkyard_scene,
            .act = steer_pusher,
            .measure = measure_junkyard,
            .min_mean_awake = min_awake_share * junkyard_rocks};
}

}  // namespace isostep::bench
