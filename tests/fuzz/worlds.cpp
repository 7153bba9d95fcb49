#include "fuzz/targets.hpp"
#include "targets/playground.hpp"

namespace isostep::fuzz {

std::vector<Scene> small_scenes() {
    constexpr BodyType fixed = BodyType::static_body;
    const std::vector<ShapeDef> solids = test::solid_shapes();
    const std::vector<BodyDef> grounds{
        {.id = 1, .type = fixed, .position = {0, -1, 0}, .shapes = {{Box{{9, 1, 9}}}}},
        {.id = 1, .type = fixed, .position = {-8, 0, -8}, .shapes = {{test::bowl()}}},
        {.id = 1, .type = fixed, .shapes = {{.geometry = test::groove(), .scale = {3, 0.1F, 3}}}}};
    std::vector<Scene> scenes;
    for (const JointKind& kind : test::joint_kinds()) {
        const std::size_t i = scenes.size();
        scenes.push_back(
            {.bodies = {grounds[i % grounds.size()],
                        {.id = 2,
                         .position = {0, 0.4, 0},
                         .shapes = {solids[i % solids.size()]},
                         .bullet = i % 4 == 0},
                        {.id = 3,
                         .position = {0.3, 1, 0},
                         .shapes = {solids[2], {.geometry = Sphere{1}, .sensor = true}}}},
             .joints = {{.id = 1, .body_a = 2, .body_b = 3, .kind = kind, .anchor = Pose{}}}});
    }
    const auto add_seated = [&](const Geometry& shape, const Controller& controller) {
        scenes.push_back(
            {.bodies = {grounds[0], {.id = 2, .position = {0, 0.9, 0}, .shapes = {{shape}}}},
             .seats = {{1, 2, controller}},
             .script = {{2, {SetInput{1, {.move_z = axis_max}}}}}});
    };
    const Box chassis{{0.6F, 0.2F, 1}};
    add_seated(chassis, Controller{ForceController{500, 100}});
    add_seated(Capsule{0.3F, 0.6F}, Controller{CharacterController{}});
    add_seated(chassis, Controller{VehicleController{}});
    return scenes;
}

void exercise(World& world) {
    const auto advance = [](World& each) {
        Frame frame{.tick = each.tick() + 1, .rule_commands = RuleCommands{}};
        for (const SeatState& seat : each.seats()) {
            frame.inputs.push_back({seat.id, {.move_x = axis_max, .move_z = axis_max}});
        }
        return each.advance(frame).ok();
    };
    for (int ticks = 0; ticks < 3; ++ticks) {
        if (!advance(world)) {
            return;
        }
    }
    require(world.cast_ray({{0.1, 5, 0.1}, {0, -10, 0}}).ok(), "a world answers a ray");
    Result<World> copy = World::from_snapshot(world.snapshot());
    require(copy.ok(), "a world's own snapshot loads: " + copy.status().to_string());
    const bool went_on = advance(world);
    require(advance(*copy) == went_on && (!went_on || copy->hash() == world.hash()),
            "a copy goes on as the world does");
}

}  // namespace isostep::fuzz
