// Small cubes tumbling in a turning drum.
#include <array>

#include "bhaskara.hpp"
#include "figures.hpp"
#include "scenes.hpp"
#include "solids.hpp"

namespace isostep::bench {
namespace {

constexpr std::size_t wall_segments = 36;

/// Box3D turns by quaternions, which double the error of the half angle: 10 degrees become 10.134.
Turn quaternion_turn(double degrees) {
    const Turn half = bhaskara(degrees / 2);
    return half + half;
}

/// Between two radii and two angles about Z, for the drum's whole length.
ShapeDef stave(double inner, double outer, Turn from, Turn to) {
    Hull hull;
    for (const Turn turn : {from, to}) {
        for (const double z : {-10, 10}) {
            for (const double radius : {inner, outer}) {
                hull.points.push_back(rounded(radius * turn.cos, radius * turn.sin, z));
            }
        }
    }
    return {.geometry = std::move(hull)};
}

BodyDef drum() {
    // The last stays at a whole turn, which makes the last segment narrower.
    std::array<Turn, wall_segments + 1> seams{};
    for (std::size_t i = 1; i < wall_segments; ++i) {
        seams[i] = seams[i - 1] + quaternion_turn(10);
    }
    BodyDef body{.type = BodyType::kinematic,
                 .position = {0, 21, 0},
                 .linear_velocity = {0.001F, -0.002F, 0},
                 .angular_velocity = rounded(0, 0, 25 * radians_per_degree)};
    for (std::size_t i = 0; i < wall_segments; ++i) {
        body.shapes.push_back(
            stave(16, 18, seams[i] + quaternion_turn(-1), seams[i + 1] + quaternion_turn(1)));
    }
    for (std::size_t i = 0; i < wall_segments; i += 9) {
        body.shapes.push_back(stave(14, 16, seams[i], seams[i + 1]));
    }
    return body;
}

Scene make_scene() {
    Scene scene = scene_with_ground(60);
    scene.bodies.push_back(drum());
    for (int i = 0; i < 20; ++i) {
        for (int j = 0; j < 20; ++j) {
            for (int k = 0; k < 20; ++k) {
                scene.bodies.push_back({.position = {-8 + 0.8 * i, 13 + 0.8 * j, -8 + 0.8 * k},
                                        .shapes = {{.geometry = Box{{0.2F, 0.2F, 0.2F}}}}});
            }
        }
    }
    return scene;
}

std::vector<Figure> measure(const std::vector<BodyState>& /*start*/, const World& end) {
    return {mean_height_m(end, 11, 13), depth_mm(end, 4.5), lost_bodies(end, 0)};
}

}  // namespace

Benchmark washer() {
    return {.name = "washer",
            .ticks = 1000,
            .make_scene = make_scene,
            .measure = measure,
            .min_mean_awake = min_awake_share * 7910};
}

}  // namespace isostep::bench
