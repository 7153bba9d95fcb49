// Barrels of one asset roll down a height field onto a conveyor, which carries them off the world.
#include <iostream>

#include "isostep/world.hpp"

int main() {
    using namespace isostep;
    Scene scene{.settings = {.bounds = {.lower = {.y = -5}, .action = BoundsAction::destroy}}};
    scene.assets = {{Cylinder{.radius = 0.3F, .half_height = 0.4F}, "barrel"}};

    const HeightField slope{.columns = 2, .rows = 2, .heights = {2, 0, 2, 0}, .spacing = 4};
    const Material belt{.rolling_resistance = 0.3F, .surface_velocity = {2, 0, 0}};
    scene.bodies.push_back(
        {.type = BodyType::static_body,
         .shapes = {{slope},
                    {.geometry = Box{{3, 0.1F, 2}}, .position = {7, -0.1F, 2}, .material = belt}}});
    for (const float size : {0.8F, 1.0F, 1.2F}) {
        scene.bodies.push_back({.position = {1, 2.5, 5.5 * size - 3.5},
                                .rotation = {1, 0, 0, 1},
                                .shapes = {{.geometry = "barrel", .scale = {size, 1, size}}}});
    }

    World world = *World::create(scene);
    while (world.body_count() > 1 && world.tick() < 1000) {
        world.step();
    }
    std::cout << world.body_count() - 1 << " barrels are left at tick " << world.tick() << '\n';
    return world.body_count() == 1 ? 0 : 1;
}
