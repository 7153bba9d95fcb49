// A small scene with seats, for the tests of the room, the host and the server.
#pragma once

#include <cstdint>

#include "isostep/play_messages.hpp"
#include "isostep/world.hpp"

namespace isostep::test {

inline constexpr BodyId floor_id = 100;

inline BodyDef ball(BodyId id, Position position) {
    return {.id = id, .position = position, .shapes = {{.geometry = Sphere{0.5F}}}};
}

/// A floor whose top is at y = 0, and for each seat n a ball n that starts at (2 n, 2, 0).
inline Scene arena(std::uint32_t seats = 3) {
    Scene scene;
    scene.bodies.push_back({.id = floor_id,
                            .type = BodyType::static_body,
                            .position = {0, -0.5, 0},
                            .shapes = {{.geometry = Box{{50, 0.5F, 50}}}}});
    for (std::uint32_t n = 1; n <= seats; ++n) {
        scene.bodies.push_back(ball(n, {2.0 * n, 2, 0}));
        scene.seats.push_back({n, n, Controller{ForceController{.force = 2000}}});
    }
    return scene;
}

/// The scene's world after some ticks with empty frames.
inline World world_after(const Scene& scene, Tick ticks) {
    World world = *World::create(scene);
    while (world.tick() < ticks) {
        world.step();
    }
    return world;
}

/// A replica's request for a seat. 0 asks for any.
inline play::Join player(SeatId seat = 0) {
    return {.world_id = "arena", .seat_id = seat, .simulation_version = simulation_version};
}

inline play::Join spectator(play::ClientKind kind = play::ClientKind::replica) {
    play::Join join = player();
    join.spectator = true;
    join.kind = kind;
    join.view.exact = true;
    return join;
}

}  // namespace isostep::test
