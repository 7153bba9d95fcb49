// Ragdolls that fall on mesh tiles, a column of tiles at a time, and are later destroyed.
#include "bhaskara.hpp"
#include "figures.hpp"
#include "ragdoll.hpp"
#include "scenes.hpp"
#include "solids.hpp"

namespace isostep::bench {
namespace {

constexpr std::uint32_t tiles_along_side = 10;
/// The ragdolls above one tile are a group.
constexpr std::uint32_t ragdolls_per_group = 3;
constexpr std::uint32_t bones_per_group = ragdolls_per_group * ragdoll_bones;

double tile_center(std::uint32_t index) { return -67.5 + 15.0 * index; }

Mesh floor_mesh() {
    return sheet(8, 8, [](double column, double row) {
        return rounded(15 * column / 8 - 7.5, 0, 15 * row / 8 - 7.5);
    });
}

/// It stands upright about Z, half buried.
Mesh torus_mesh() {
    return sheet(16, 16, [](double column, double row) {
        const Turn minor = bhaskara(360 * column / 16);
        const Turn major = bhaskara(360 * row / 16);
        const double radius = 3.75 + minor.cos;
        return rounded(radius * major.cos, radius * major.sin, minor.sin);
    });
}

Scene make_scene() {
    Scene scene{.settings = shared_settings,
                .assets = {{floor_mesh(), "floor"}, {torus_mesh(), "torus"}}};
    for (std::uint32_t i = 0; i < tiles_along_side; ++i) {
        for (std::uint32_t j = 0; j < tiles_along_side; ++j) {
            scene.bodies.push_back(
                {.type = BodyType::static_body,
                 .position = {tile_center(i), 0, tile_center(j)},
                 .shapes = {{.geometry = AssetId("floor")}, {.geometry = AssetId("torus")}}});
        }
    }
    return scene;
}

/// Each shower has a group for every row. Their bones take the ids after the tiles', in turn.
BodyId first_bone(std::uint32_t shower, std::uint32_t row) {
    return 1 + tiles_along_side * tiles_along_side +
           (shower * tiles_along_side + row) * bones_per_group;
}

/// Two showers fall in every 64 steps. Once all columns are full, each replaces the oldest.
void shower_column(const World& /*world*/, Frame& frame) {
    const Tick step = step_of(frame);
    if (step % 64 != 0 && step % 64 != 16) {
        return;
    }
    const auto shower = static_cast<std::uint32_t>(2 * (step / 64) + (step % 64) / 16);
    const std::uint32_t column = shower % tiles_along_side;
    Batch& batch = frame.batches.emplace_back();
    for (std::uint32_t row = 0; row < tiles_along_side; ++row) {
        if (shower >= tiles_along_side) {
            const BodyId oldest = first_bone(shower - tiles_along_side, row);
            for (BodyId id = oldest; id < oldest + bones_per_group; ++id) {
                batch.commands.emplace_back(DestroyBody{id});
            }
        }
        // As in Box3D, the first tile's group is 0, which filters nothing.
        const auto group = -static_cast<std::int32_t>(row * tiles_along_side + column);
        for (std::uint32_t m = 0; m < ragdolls_per_group; ++m) {
            add_ragdoll(batch, first_bone(shower, row) + m * ragdoll_bones,
                        {tile_center(column) + 0.75 * m, 20, tile_center(row)}, group);
        }
    }
}

std::vector<Figure> measure(const std::vector<BodyState>& /*start*/, const World& end) {
    return {mean_height_m(end, 5.8, 6.4), mean_gap_mm(end, 1), lost_bodies(end, 0)};
}

}  // namespace

Benchmark rain() {
    return {.name = "rain",
            .ticks = 400,
            .make_scene = make_scene,
            .act = shower_column,
            .measure = measure,
            .min_mean_awake = min_awake_share * 2630};
}

}  // namespace isostep::bench
