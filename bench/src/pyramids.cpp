// Pyramids of cubes, one cube deep: one tall island, and many short ones.
#include "isostep/bench/pyramids.hpp"

#include "figures.hpp"
#include "scenes.hpp"

namespace isostep::bench {
namespace {

/// `x` and `z` place the first cube of the lowest row.
void add_pyramid(Scene& scene, int rows, double x, double z, bool can_sleep) {
    for (int row = 0; row < rows; ++row) {
        for (int k = 0; k < rows - row; ++k) {
            scene.bodies.push_back(
                {.position = {x + 0.5 * row + k, row + 0.5, z},
                 .shapes = {{.geometry = Box{{0.5F, 0.5F, 0.5F}}, .density = 100}},
                 .can_sleep = can_sleep});
        }
    }
}

Scene large_pyramid_scene() {
    Scene scene = scene_with_ground(400);
    scene.settings.can_sleep = false;
    add_pyramid(scene, 100, -49.5, 0, true);
    return scene;
}

std::vector<Figure> measure_large_pyramid(const std::vector<BodyState>& start, const World& end) {
    const std::vector<BodyState> bodies = end.bodies();
    return {{"top_height_m", top_height(bodies), 98.5, 99.55},
            {"sideways_move_m", largest_sideways_move(start, bodies), 0, 0.3},
            depth_mm(end, 8),
            lost_bodies(end, 0)};
}

Scene many_pyramids_scene() {
    Scene scene = scene_with_ground(77);
    for (int line = 0; line < 14; ++line) {
        for (int column = 0; column < 14; ++column) {
            add_pyramid(scene, 10, -76.0 + 11 * column, -76 + 152.0 * line / 13, false);
        }
    }
    return scene;
}

std::vector<Figure> measure_many_pyramids(const std::vector<BodyState>& start, const World& end) {
    const std::vector<BodyState> bodies = end.bodies();
    return {{"top_height_m", top_height(bodies), 9.485, 9.51},
            {"sideways_move_mm", mm_per_m * largest_sideways_move(start, bodies), 0, 5},
            depth_mm(end, 1),
            lost_bodies(end, 0)};
}

}  // namespace

Scene pyramids(std::uint32_t count) {
    constexpr double pitch_m = 11;
    std::uint32_t side = 1;
    while (std::uint64_t{side} * side < count) {
        ++side;
    }
    const double half_width = pitch_m * side / 2;
    Scene scene = scene_with_ground(static_cast<float>(half_width));
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t line = i / side;
        add_pyramid(scene, 10, 1 - half_width + pitch_m * (i % side),
                    1 - half_width + pitch_m * line, false);
    }
    return scene;
}

Benchmark large_pyramid() {
    return {.name = "large_pyramid",
            .ticks = 200,
            .make_scene = large_pyramid_scene,
            .measure = measure_large_pyramid,
            .min_mean_awake = 5050};
}

Benchmark many_pyramids() {
    return {.name = "many_pyramids",
            .ticks = 100,
            .make_scene = many_pyramids_scene,
            .measure = measure_many_pyramids,
            .min_mean_awake = 10'780};
}

}  // namespace isostep::bench
