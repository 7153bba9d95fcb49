#pragma once

#include "isostep/bench/mixed_pile.hpp"
#include "isostep/world.hpp"

namespace isostep {

/// A world with a record of every kind, and with bodies both awake and asleep.
inline World busy_world() {
    Scene scene = bench::mixed_pile(24, 9);
    scene.settings.bounds = {.lower = {.y = -50}, .action = BoundsAction::destroy};
    const ShapeDef cube{Box{{0.5F, 0.5F, 0.5F}}};
    scene.bodies.push_back(
        {.id = 100, .type = BodyType::static_body, .position = {99, 0, 0}, .shapes = {cube}});
    scene.bodies.push_back({.id = 101, .name = "lower", .position = {99, 1, 0}, .shapes = {cube}});
    scene.bodies.push_back({.id = 102, .name = "upper", .position = {99, 2, 0}, .shapes = {cube}});
    scene.bodies.push_back(
        {.id = 103, .type = BodyType::kinematic, .position = {-99, 0, 0}, .shapes = {cube}});
    const Mesh groove{.vertices = {-1, 1, -1, 0, 0, -1, 1, 1, -1, -1, 1, 1, 0, 0, 1, 1, 1, 1},
                      .indices = {0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2}};
    scene.bodies.push_back({.id = 104,
                            .type = BodyType::static_body,
                            .position = {0, 0, 99},
                            .shapes = {{groove}, {.geometry = Sphere{2}, .sensor = true}}});
    scene.bodies.push_back({.id = 105, .position = {0, 0.71, 99}, .shapes = {{Sphere{0.5F}}}});
    scene.joints = {{.body_a = 2, .body_b = 3, .kind = DistanceJoint{.spring = Spring{1, 1}}},
                    {.body_a = 101,
                     .body_b = 102,
                     .kind = BallJoint{},
                     .anchor = Pose{{99, 1.5, 0}},
                     .collide = true}};
    scene.seats.push_back({1, 1, Controller{ForceController{100, 10}}});
    World world = *World::create(scene);
    while (world.tick() < 70) {
        static_cast<void>(world.advance(
            {.tick = world.tick() + 1, .inputs = {{1, {.move_x = -900, .data = "x"}}}}));
    }
    static_cast<void>(world.apply({{SetKinematicTarget{103, Position{-98, 0, 0}}}}));
    return world;
}

}  // namespace isostep
