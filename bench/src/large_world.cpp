// A few spheres on a floor of a million static bodies, which should cost a tick nothing.
#include "figures.hpp"
#include "scenes.hpp"

namespace isostep::bench {
namespace {

constexpr std::size_t tiles_along_side = 1000;
constexpr float tile_half_height = 0.25F;
constexpr Tick steps_per_sphere = 5;

Scene make_scene() {
    const auto place = [](std::size_t index) { return -4995 + 10 * static_cast<double>(index); };
    Scene scene{.settings = shared_settings};
    scene.bodies.reserve(tiles_along_side * tiles_along_side);
    for (std::size_t i = 0; i < tiles_along_side; ++i) {
        for (std::size_t j = 0; j < tiles_along_side; ++j) {
            scene.bodies.push_back({.type = BodyType::static_body,
                                    .position = {place(i), 0, place(j)},
                                    .shapes = {{.geometry = Box{{5, tile_half_height, 5}}}}});
        }
    }
    return scene;
}

/// Each lands on a corner that four tiles share.
void drop_sphere(const World& /*world*/, Frame& frame) {
    const Tick step = step_of(frame);
    if (step == 0 || step % steps_per_sphere != 0) {
        return;
    }
    const Tick n = step / steps_per_sphere - 1;
    const auto place = [](Tick index) { return -3600 + 800 * static_cast<double>(index); };
    frame.batches.push_back({{BodyDef{.position = {place(n % 10), 1.5, place(n / 10)},
                                      .shapes = {{.geometry = Sphere{0.5F}}}}}});
}

std::vector<Figure> measure(const std::vector<BodyState>& /*start*/, const World& end) {
    return {mean_height_m(end, 0.76, 0.78), lost_bodies(end, tile_half_height)};
}

}  // namespace

Benchmark large_world() {
    return {.name = "large_world",
            .ticks = 500,
            .make_scene = make_scene,
            .act = drop_sphere,
            .measure = measure,
            .min_mean_awake = min_awake_share * 10};
}

}  // namespace isostep::bench
