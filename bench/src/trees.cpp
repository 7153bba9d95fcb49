// Long trees of many hulls that topple onto a wavy mesh, at three sizes of its cells.
#include <string>

#include "bhaskara.hpp"
#include "figures.hpp"
#include "scenes.hpp"
#include "solids.hpp"

namespace isostep::bench {
namespace {

/// Its waves are 10 m long along X, and 20 m along Z.
double terrain_height(double x, double z) {
    return 0.4 * bhaskara(36 * (x + 75)).sin * bhaskara(18 * (z + 100)).sin;
}

Mesh terrain(std::uint32_t cells_per_m) {
    return sheet(150 * cells_per_m, 200 * cells_per_m, [=](double column, double row) {
        const double x = column / cells_per_m - 75;
        const double z = row / cells_per_m - 100;
        return rounded(x, terrain_height(x, z), z);
    });
}

struct Trunk {
    std::vector<ShapeDef> shapes{};
    double center_of_mass_y = 0;
};

/// A tapering stack of prisms, which become assets of the scene.
Trunk add_trunk(Scene& scene) {
    Trunk trunk;
    double radius = 0.75;
    double y = 1;
    double weight = 0;
    double moment = 0;
    for (int n = 0; n < 22; ++n) {
        const double height = 1.5 + 2 * radius;
        const double base = y - radius;
        const std::string name = "log " + std::to_string(n);
        scene.assets.push_back({prism(6, radius, base, base + height), name});
        trunk.shapes.push_back({.geometry = name,
                                .density = 1,
                                .material = {.friction = 0.9F, .rolling_resistance = 0.05F}});
        weight += radius * radius * height;
        moment += radius * radius * height * (base + height / 2);
        y += height;
        radius *= 0.95;
    }
    trunk.center_of_mass_y = moment / weight;
    return trunk;
}

Scene make_scene(std::uint32_t cells_per_m) {
    Scene scene{
        .settings = shared_settings,
        .bodies = {{.type = BodyType::static_body, .shapes = {{.geometry = AssetId("terrain")}}}}};
    scene.assets.push_back({terrain(cells_per_m), "terrain"});
    const Trunk trunk = add_trunk(scene);
    for (int b = 0; b < 50; ++b) {
        // It starts to turn about its foot.
        const double spin = (b % 2 == 0 ? -1 : 1) * (0.25 + 0.005 * b);
        scene.bodies.push_back({.position = {0, 1, -70.0 + 3 * b},
                                .linear_velocity = rounded(-spin * trunk.center_of_mass_y, 0, 0),
                                .angular_velocity = rounded(0, 0, spin),
                                .shapes = trunk.shapes,
                                .sleep_speed = 0.2F});
    }
    return scene;
}

std::vector<Figure> measure(const std::vector<BodyState>& /*start*/, const World& end) {
    return {mean_height_m(end, 0.68, 0.82),
            depth_mm(end, 0.1),
            {"awake_bodies", static_cast<double>(end.awake_body_count()), 0, 5},
            lost_bodies(end, terrain_height)};
}

Benchmark trees(std::string_view name, std::uint32_t cells_per_m, double box3d_mean_awake) {
    return {.name = name,
            .ticks = 500,
            .make_scene = [=] { return make_scene(cells_per_m); },
            .measure = measure,
            .min_mean_awake = min_awake_share * box3d_mean_awake};
}

}  // namespace

Benchmark trees100() { return trees("trees100", 1, 28); }
Benchmark trees50() { return trees("trees50", 2, 28); }
Benchmark trees25() { return trees("trees25", 4, 31); }

}  // namespace isostep::bench
