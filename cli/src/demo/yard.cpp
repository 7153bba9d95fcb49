#include "demo/yard.hpp"

#include <utility>

namespace isostep::cli {
namespace {

constexpr float half_width_m = 32;

BodyId add(Scene& scene, BodyDef body) {
    body.id = static_cast<BodyId>(scene.bodies.size() + 1);
    return scene.bodies.emplace_back(std::move(body)).id;
}

void add_cars(Scene& scene) {
    for (SeatId seat = 1; seat <= yard_seats; ++seat) {
        const BodyId car =
            add(scene,
                {.name = "car " + std::to_string(seat),
                 .position = {5.0 * seat - 17.5, 1, 20},
                 .shapes = {{Box{{0.9F, 0.25F, 2}}}, {Box{{0.75F, 0.22F, 0.9F}}, {0, 0.47F, 0.3F}}},
                 .mass = 1200,
                 .center_of_mass = Vec3{0, -0.2F, 0}});
        scene.seats.push_back({seat, car, Controller{VehicleController{.max_speed = 18}}});
    }
}

void add_ground(Scene& scene) {
    BodyDef ground{.name = "yard",
                   .type = BodyType::static_body,
                   .shapes = {{Box{{half_width_m, 1, half_width_m}}, {0, -1, 0}}}};
    for (const float side : {-half_width_m, half_width_m}) {
        ground.shapes.insert(ground.shapes.end(),
                             {{Box{{0.5F, 1, half_width_m + 0.5F}}, {side, 0.5F, 0}},
                              {Box{{half_width_m - 0.5F, 1, 0.5F}}, {0, 0.5F, side}}});
    }
    add(scene, std::move(ground));
}

void add_terrain(Scene& scene) {
    const Hull wedge{
        {{-3, 0, 4}, {3, 0, 4}, {-3, 0, -4}, {3, 0, -4}, {-3, 1.6F, -4}, {3, 1.6F, -4}}};
    add(scene, {.name = "ramp",
                .type = BodyType::static_body,
                .position = {-18, 0, 4},
                .shapes = {{wedge}}});
    constexpr std::uint32_t side = 17;
    const auto rise = [](std::uint32_t i) {
        const float from_middle = static_cast<float>(i) / 8 - 1;
        return (1 - from_middle * from_middle) * (1 - from_middle * from_middle);
    };
    HeightField hill{.columns = side, .rows = side};
    for (std::uint32_t i = 0; i < side * side; ++i) {
        hill.heights.push_back(2.2F * rise(i % side) * rise(i / side) - 0.05F);
    }
    add(scene, {.name = "hill",
                .type = BodyType::static_body,
                .position = {12, 0, -26},
                .shapes = {{hill}}});
    add(scene, {.name = "finish",
                .type = BodyType::static_body,
                .position = {-18, 2, -22},
                .shapes = {{.geometry = Box{{5, 2, 3}}, .sensor = true}}});
}

void add_loose_bodies(Scene& scene) {
    constexpr int rows = 7;
    for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < rows - row; ++i) {
            add(scene, {.name = "crate",
                        .position = {1.25 * (i + row / 2.0) - 3.75, 1.2 * row + 0.6, -4},
                        .shapes = {{Box{{0.6F, 0.6F, 0.6F}}}},
                        .mass = 25});
        }
    }
    for (int i = 0; i < 10; ++i) {
        const int row = i / 5;
        add(scene, {.name = "barrel",
                    .position = {-21 + 1.5 * (i % 5), 0.7, -10 - 1.5 * row},
                    .shapes = {{Cylinder{0.5F, 0.7F, 16}}},
                    .mass = 30});
        add(scene, {.name = "ball",
                    .position = {-8 + 4.0 * (i % 5), 0.8, 8 - 24.0 * row},
                    .shapes = {{Sphere{0.8F}}},
                    .mass = 15,
                    .angular_damping = 0.4F});
    }
}

void add_chain(Scene& scene) {
    BodyId above = add(scene, {.name = "gantry",
                               .type = BodyType::static_body,
                               .position = {18, 7, 4},
                               .shapes = {{Box{{4.3F, 0.2F, 0.2F}}},
                                          {Box{{0.2F, 3.4F, 0.2F}}, {-4.1F, -3.6F, 0}},
                                          {Box{{0.2F, 3.4F, 0.2F}}, {4.1F, -3.6F, 0}}}});
    const auto hang = [&](BodyDef body, double top_m) {
        const BodyId id = add(scene, std::move(body));
        scene.joints.push_back({.body_a = std::exchange(above, id),
                                .body_b = id,
                                .kind = BallJoint{},
                                .anchor = Pose{{18, top_m, 4}}});
    };
    for (int i = 0; i < 4; ++i) {
        hang({.name = "link",
              .position = {18, 6.2 - 1.1 * i, 4},
              .shapes = {{Capsule{0.12F, 0.4F}}},
              .mass = 20},
             6.75 - 1.1 * i);
    }
    hang({.name = "wrecking ball", .position = {18, 1.35, 4}, .shapes = {{Sphere{1}}}, .mass = 150},
         2.35);
}

}  // namespace

Scene yard() {
    Scene scene;
    add_cars(scene);
    add_ground(scene);
    add_terrain(scene);
    add_loose_bodies(scene);
    add_chain(scene);
    return scene;
}

}  // namespace isostep::cli
