// Asks a world each kind of query, then follows its events as a ball falls through a sensor.
#include <iostream>

#include "isostep/world.hpp"

using namespace isostep;

namespace {

void ask(const World& world) {
    if (const std::optional<Hit> hit = *world.cast_ray({{0, 10, 0}, {0, -20, 0}})) {
        std::cout << "the ray hits body " << hit->body_id << " after " << hit->distance << " m\n";
    }

    // It stands on the floor, which does not stop it.
    const ShapeCast walk{Capsule{0.3F, 0.6F}, {0, 0.9, 0}, {}, {5, 0, 0}};
    const Overlap room{Box{{2, 2, 2}}, {0, 3, 0}};
    const ClosestPoint nearest{{0, 7, 0}};
    const std::vector<Query> batch{{walk},
                                   {room, QueryMode::all, {.include_sensors = true}},
                                   {nearest, QueryMode::first, {.ignore_bodies = {2}}}};
    const std::vector<Result<QueryResult>> answers = world.query(batch);
    std::cout << "the walker stops after " << answers[0]->hits[0].distance << " m\n"
              << "the room holds " << answers[1]->hits.size() << " shapes\n"
              << "the nearest other body is " << answers[2]->hits[0].body_id << '\n';
}

void report(const Event& event) {
    if (event.kind == EventKind::sensor_enter) {
        std::cout << "body " << event.body_b << " enters sensor " << event.body_a << '\n';
    } else if (event.kind == EventKind::hit) {
        std::cout << "bodies " << event.body_a << " and " << event.body_b << " meet at "
                  << event.speed << " m/s\n";
    } else if (event.kind == EventKind::sleep) {
        std::cout << "body " << event.body_a << " sleeps\n";
    }
}

}  // namespace

int main() {
    constexpr BodyType fixed = BodyType::static_body;
    const ShapeDef gate{.geometry = Box{{1, 0.1F, 1}}, .sensor = true};
    World world = *World::create(
        {.bodies = {{.id = 1, .type = fixed, .position = {0, -1, 0}, .shapes = {{Box{{9, 1, 9}}}}},
                    {.id = 2, .position = {0, 5, 0}, .shapes = {{Sphere{0.5F}}}},
                    {.id = 3, .type = fixed, .position = {4, 0, 0}, .shapes = {{Box{{1, 4, 9}}}}},
                    {.id = 4, .type = fixed, .position = {0, 3, 0}, .shapes = {gate}}}});
    ask(world);
    while (world.awake_body_count() > 0) {
        world.step();
        for (const Event& event : world.events()) {
            report(event);
        }
    }
}
