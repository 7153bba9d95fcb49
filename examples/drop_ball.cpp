#include <iostream>

#include "isostep/world.hpp"

int main() {
    using namespace isostep;
    const BodyDef floor{.id = 1, .type = BodyType::static_body, .shapes = {{Box{{10, 0.5F, 10}}}}};
    const BodyDef ball{.id = 2, .position = {0, 5, 0}, .shapes = {{Sphere{0.5F}}}};
    World world = *World::create({.bodies = {floor, ball}});
    while (world.awake_body_count() > 0) {
        world.step();
    }
    std::cout << "asleep at y = " << world.body(2)->position.y << '\n';
}
