#include "loads.hpp"

#include <algorithm>

#include "isostep/bench/mixed_pile.hpp"
#include "isostep/bench/pyramids.hpp"
#include "targets/playground.hpp"

namespace isostep::test {
namespace {

// The scenes are large enough that their phases fork.
constexpr std::uint32_t pile_size = 300;
constexpr BodyId pit_id = pile_size + 1;
constexpr BodyId first_free_id = pile_size + 2;
constexpr SeatId seat_count = 8;

bool reported(const World& world, EventKind kind) {
    return std::any_of(world.events().begin(), world.events().end(),
                       [&](const Event& event) { return event.kind == kind; });
}

bool has_contacts(const World& world) { return world.profile().counters.awake_contacts > 0; }

/// Without events, so that nothing at all is allowed to allocate.
Scene quiet_pile() {
    Scene scene = bench::mixed_pile(pile_size, 1);
    scene.settings.contact_events = false;
    return scene;
}

/// Chains that swing down from level, with every kind of joint.
Scene chains() {
    constexpr std::uint32_t chain_count = 60;
    constexpr std::uint32_t links = 6;
    const std::vector<JointKind> kinds = joint_kinds();
    Scene scene{.settings = {.can_sleep = false, .contact_events = false},
                .bodies = {{.id = 1, .type = BodyType::static_body}}};
    for (std::uint32_t chain = 0; chain < chain_count; ++chain) {
        for (std::uint32_t link = 0; link < links; ++link) {
            const BodyId id = 2 + chain * links + link;
            const Position place{link + 1.0, 0, 2.0 * chain};
            scene.bodies.push_back({.id = id, .position = place, .shapes = {{Sphere{0.3F}}}});
            scene.joints.push_back({.body_a = link == 0 ? 1 : id - 1,
                                    .body_b = id,
                                    .kind = kinds[(chain + link) % kinds.size()],
                                    .anchor = Pose{{place.x - 0.5, 0, place.z}}});
        }
    }
    return scene;
}

/// A kinematic paddle sweeps the floor of the pit.
Scene stirred_pile(bool contact_events) {
    Scene scene = quiet_pile();
    scene.settings.contact_events = contact_events;
    scene.bodies.push_back({.id = first_free_id,
                            .type = BodyType::kinematic,
                            .angular_velocity = {0, 1.5F, 0},
                            .shapes = {{Box{{3.5F, 0.4F, 0.1F}}}}});
    return scene;
}

/// Every solid geometry lands on mesh grooves and on a height field, and on nothing else.
Scene bodies_on_surfaces() {
    constexpr std::uint32_t groove_count = 100;
    const std::vector<ShapeDef> shapes = solid_shapes();
    Scene scene{.settings = {.can_sleep = false, .contact_events = false},
                .bodies = {{.type = BodyType::static_body, .shapes = {{bowl()}}}},
                .assets = {{groove(), "groove"}}};
    for (std::uint32_t i = 0; i < groove_count; ++i) {
        scene.bodies.push_back({.type = BodyType::static_body,
                                .position = {3.0 * i, 0, -5},
                                .shapes = {{.geometry = AssetId("groove")}}});
        scene.bodies.push_back(
            {.position = {3.0 * i + 0.3, 1.5, -5}, .shapes = {shapes[i % shapes.size()]}});
    }
    for (std::uint32_t i = 0; i < shapes.size(); ++i) {
        scene.bodies.push_back({.position = {2.0 + 2 * i, 1.5, 8}, .shapes = {shapes[i]}});
    }
    return scene;
}

/// The pile falls through a sensor, and every tenth body carries one.
Scene pile_with_sensors() {
    Scene scene = quiet_pile();
    scene.bodies.at(pit_id - 1)
        .shapes.push_back({.geometry = Box{{4, 0.2F, 4}}, .position = {0, 4, 0}, .sensor = true});
    for (std::uint32_t i = 0; i < pile_size; i += 10) {
        scene.bodies[i].shapes.push_back({.geometry = Sphere{0.8F}, .sensor = true});
    }
    return scene;
}

/// They come from ever higher, so some strike the pile on every tick.
Scene pile_under_fire() {
    constexpr std::uint32_t bullet_count = 150;
    Scene scene = quiet_pile();
    for (std::uint32_t i = 0; i < bullet_count; ++i) {
        scene.bodies.push_back({.id = first_free_id + i,
                                .position = {i % 7 - 3.0, 15.0 + i, i % 5 - 2.0},
                                .linear_velocity = {0, -120, 0},
                                .shapes = {{Sphere{0.05F}}},
                                .bullet = true});
    }
    return scene;
}

Scene pile_with_seats() {
    Scene scene = quiet_pile();
    for (SeatId id = 1; id <= seat_count; ++id) {
        scene.seats.push_back({id, id, Controller{ForceController{5000, 500}}});
    }
    return scene;
}

/// A player is silent now and then. The game's bytes are too many for a string to hold in place.
void play(Frame& frame) {
    for (SeatId id = 1; id <= seat_count; ++id) {
        const auto beat = static_cast<std::uint32_t>(frame.tick + id);
        if (frame.tick == 1) {
            frame.joins.push_back(id);
        }
        if (beat % 7 != 0) {
            frame.inputs.push_back({id,
                                    {.move_x = axis_max,
                                     .buttons = beat,
                                     .view_yaw = beat * 1000 % view_turn,
                                     .data = std::string(24 + beat % 8, 'x')}});
        }
    }
}

/// The commands that a game gives on every tick.
void push_and_steer(Frame& frame) {
    const double x = 0.01 * static_cast<double>(frame.tick);
    frame.batches.push_back({{ApplyForce{1, {500, 0, 0}}, ApplyImpulse{2, {0, 10, 0}},
                              SetKinematicTarget{first_free_id, Position{x, 0, 0}}}});
}

/// A character that climbs steps, and a car.
Scene walker_and_car() {
    Scene scene{
        .bodies = {{.id = 1, .position = {0, 0.9, 0}, .shapes = {{Capsule{0.3F, 0.6F}}}},
                   {.id = 2, .position = {9, 0.7, 0}, .shapes = {{Box{{1, 0.3F, 2}}}}},
                   {.id = 3,
                    .type = BodyType::static_body,
                    .shapes = {{Box{{50, 1, 50}}, {0, -1, 0}}, {Box{{1, 0.2F, 1}}, {0, 0, -4}}}}},
        .seats = {{1, 1, Controller{CharacterController{}}},
                  {2, 2, Controller{VehicleController{}}}}};
    scene.settings.contact_events = false;
    return scene;
}

void go_forward(Frame& frame) {
    frame.inputs = {{1, {.move_z = -axis_max}}, {2, {.move_x = 9000, .move_z = -axis_max}}};
}

}  // namespace

std::vector<Load> loads() {
    const auto counters = [](const World& world) { return world.profile().counters; };
    return {
        {"resting_pyramids", [] { return bench::pyramids(10); },
         [](const World& world) { return world.awake_body_count() == 550; }},
        {"joints", chains, [=](const World& world) { return counters(world).awake_joints > 0; }},
        {"churning_pile", [] { return stirred_pile(false); },
         [=](const World& world) {
             return has_contacts(world) && counters(world).moved_shapes > 0;
         }},
        {"churning_pile_with_events", [] { return stirred_pile(true); },
         [](const World& world) {
             return reported(world, EventKind::contact_begin) &&
                    reported(world, EventKind::contact_end);
         }},
        {"surfaces", bodies_on_surfaces, has_contacts},
        {"sensors", pile_with_sensors,
         [](const World& world) {
             return reported(world, EventKind::sensor_enter) &&
                    reported(world, EventKind::sensor_exit);
         }},
        {"bullets", pile_under_fire,
         [=](const World& world) { return counters(world).fast_bodies > 0; }},
        {"inputs", pile_with_seats,
         [](const World& world) {
             return world.seats().at(0).occupied && !world.seats().at(0).input.data.empty();
         },
         play},
        {"controllers", walker_and_car,
         [](const World& world) { return world.body(1)->position.y > 1; }, go_forward},
        {"commands", [] { return stirred_pile(false); },
         [](const World& world) { return world.body(first_free_id)->position.x > 0; },
         push_and_steer}};
}

}  // namespace isostep::test
