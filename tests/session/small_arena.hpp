// A scene for tests of play: a few bodies in a pit, and three seats that drive balls.
#pragma once

#include "isostep/bench/mixed_pile.hpp"

namespace isostep {

inline constexpr SeatId arena_seats = 3;

constexpr BodyId ball_of(SeatId seat) { return 100 + seat; }

/// The balls never sleep, so each is hashed afresh on every tick.
inline Scene small_arena(std::uint32_t tick_rate = 60) {
    Scene scene = bench::mixed_pile(12, 7);
    scene.settings.tick_rate = tick_rate;
    for (SeatId seat = 1; seat <= arena_seats; ++seat) {
        scene.bodies.push_back({.id = ball_of(seat),
                                .position = {seat - 2.0, 4, 0},
                                .shapes = {{.geometry = Sphere{0.4F}}},
                                .can_sleep = false});
        scene.seats.push_back({.id = seat,
                               .body_id = ball_of(seat),
                               .controller = Controller{ForceController{1500, 200}}});
    }
    return scene;
}

}  // namespace isostep
