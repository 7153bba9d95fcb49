#include "scenes.hpp"

namespace isostep::bench {

const std::vector<Benchmark>& benchmarks() {
    static const std::vector<Benchmark> all{
        large_pyramid(), many_pyramids(), joint_grid(), junkyard(), convex_pile(), washer(),
        rain(),          trees100(),      trees50(),    trees25(),  large_world()};
    return all;
}

const Benchmark* find_benchmark(std::string_view name) {
    for (const Benchmark& benchmark : benchmarks()) {
        if (benchmark.name == name) {
            return &benchmark;
        }
    }
    return nullptr;
}

Scene scene_with_ground(float half_width_m) {
    return {.settings = shared_settings,
            .bodies = {{.type = BodyType::static_body,
                        .position = {0, -1, 0},
                        .shapes = {{.geometry = Box{{half_width_m, 1, half_width_m}}}}}}};
}

}  // namespace isostep::bench
