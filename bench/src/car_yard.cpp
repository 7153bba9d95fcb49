#include "isostep/bench/car_yard.hpp"

#include <array>

namespace isostep::bench {
namespace {

constexpr double car_spacing_m = 7;
constexpr double body_spacing_m = 2.5;

std::uint32_t side_of_square(std::uint32_t count) {
    std::uint32_t side = 1;
    while (side * side < count) {
        ++side;
    }
    return side;
}

/// In a square about the origin.
Position in_grid(std::uint32_t index, std::uint32_t count, double spacing_m, double height_m) {
    const std::uint32_t side = side_of_square(count);
    const std::uint32_t row = index / side;
    return {(index % side - (side - 1) / 2.0) * spacing_m, height_m,
            (row - (side - 1) / 2.0) * spacing_m};
}

BodyDef walled_floor(float half_m) {
    BodyDef yard{.name = "yard",
                 .type = BodyType::static_body,
                 .shapes = {{Box{{half_m, 1, half_m}}, {0, -1, 0}}}};
    for (const float side : {-half_m, half_m}) {
        yard.shapes.insert(yard.shapes.end(), {{Box{{1, 4, half_m}}, {side, 4, 0}},
                                               {Box{{half_m, 4, 1}}, {0, 4, side}}});
    }
    return yard;
}

}  // namespace

Scene car_yard(std::uint32_t cars, std::uint32_t bodies) {
    Scene scene{.settings = {.can_sleep = false}};
    for (SeatId seat = 1; seat <= cars; ++seat) {
        scene.bodies.push_back({.id = seat,
                                .name = "car",
                                .position = in_grid(seat - 1, cars, car_spacing_m, 1),
                                .shapes = {{Box{{0.9F, 0.3F, 2}}}},
                                .mass = 1200});
        scene.seats.push_back({seat, seat, Controller{VehicleController{}}});
    }
    const std::array<Geometry, 3> kinds{Box{{0.4F, 0.4F, 0.4F}}, Sphere{0.45F},
                                        Capsule{0.3F, 0.3F}};
    for (std::uint32_t i = 0; i < bodies; ++i) {
        scene.bodies.push_back({.position = in_grid(i, bodies, body_spacing_m, 3),
                                .shapes = {{kinds.at(i % kinds.size())}},
                                .mass = 20});
    }
    const double width_m =
        side_of_square(cars) * car_spacing_m + side_of_square(bodies) * body_spacing_m;
    scene.bodies.push_back(walled_floor(static_cast<float>(width_m / 2 + 5)));
    return scene;
}

Input weaving_input(SeatId seat, Tick tick) {
    constexpr Tick swing = 4 * Tick{axis_max};
    const Tick own = tick + 97 * Tick{seat};
    const auto phase = static_cast<std::int32_t>(own * (401 + 50 * (seat % 8)) % swing);
    const auto throttle = static_cast<std::int32_t>(axis_max - own % 1000);
    return {.move_x = phase < 2 * axis_max ? phase - axis_max : 3 * axis_max - phase,
            .move_z = own % 400 < 280 ? -throttle : throttle};
}

}  // namespace isostep::bench
