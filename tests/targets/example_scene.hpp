// A ball that bounces, skids and rolls on the ground until its script destroys it at tick 120.
#pragma once

#include "isostep/scene.hpp"

namespace isostep::test {

inline Scene example_scene() {
    return {.settings = {.gravity = {0, -10, 0}, .tick_rate = 60, .substeps = 4},
            .bodies = {{.id = 1,
                        .name = "ground",
                        .type = BodyType::static_body,
                        .position = {0, -0.5, 0},
                        .shapes = {{.geometry = Box{{50, 0.5F, 50}}}}},
                       {.id = 2,
                        .name = "ball",
                        .position = {0, 5, 0},
                        .linear_velocity = {1, 0, 0},
                        .angular_velocity = {0, 0, -2},
                        .shapes = {{.geometry = Sphere{0.5F},
                                    .density = 500,
                                    .material = {.friction = 0.6F, .restitution = 0.3F}}},
                        .bullet = true}},
            .script = {{.tick = 120, .commands = {DestroyBody{2}}}}};
}

}  // namespace isostep::test
