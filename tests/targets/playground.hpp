// A small scene with every kind of shape, joint, material and controller, for the tests of
// determinism. It uses no library maths, so it has the same bits on every target.
#pragma once

#include "isostep/scene.hpp"

namespace isostep::test {

namespace playground_ids {
inline constexpr BodyId terrain = 1;
inline constexpr BodyId conveyor = 3;
inline constexpr BodyId gantry = 5;
inline constexpr BodyId paddle = 6;
/// Those that drop on the terrain start here, and those on joints at `first_link`.
inline constexpr BodyId first_loose = 10;
inline constexpr BodyId first_link = 20;
inline constexpr BodyId breakaway = 30;
inline constexpr BodyId walker = 31;
inline constexpr BodyId car = 32;
inline constexpr BodyId last = car;
}  // namespace playground_ids

/// A shallow bowl, 16 m across about the origin, with one hole near a corner and a patch of ice.
inline HeightField bowl() {
    HeightField field{.columns = 9, .rows = 9, .spacing = 2, .holes = {0}};
    for (int row = -4; row <= 4; ++row) {
        for (int column = -4; column <= 4; ++column) {
            field.heights.push_back(0.03F * static_cast<float>(row * row + column * column));
        }
    }
    field.materials = {{.material = {.friction = 0.05F, .tag = 7}}};
    field.cell_materials.resize(64);
    field.cell_materials[27] = 1;
    return field;
}

/// A groove along Z, 2 m across.
inline Mesh groove() {
    return {.vertices = {-1, 1, -1, 0, 0, -1, 1, 1, -1, -1, 1, 1, 0, 0, 1, 1, 1, 1},
            .indices = {0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2}};
}

inline Compound dumbbell() {
    return {{{Sphere{0.25F}, {-0.4F, 0, 0}},
             {.geometry = Box{{0.2F, 0.2F, 0.2F}}, .position = {0.4F, 0, 0}, .density = 3000},
             {Cylinder{0.08F, 0.4F, 6}, {}, {0, 0, 1, 1}}}};
}

/// One of each solid geometry, about 0.7 m across.
inline std::vector<ShapeDef> solid_shapes() {
    const Material rough{.rolling_resistance = 0.1F};
    const Hull wedge{{{-1, -1, -1}, {1, -1, -1}, {-1, -1, 1}, {1, -1, 1}, {0, 1, -1}, {0, 1, 1}}};
    return {{.geometry = Sphere{0.35F}, .material = rough},
            {.geometry = Capsule{0.2F, 0.3F}, .material = rough},
            {.geometry = Box{{0.35F, 0.3F, 0.25F}},
             .material = {.restitution = 0.4F, .friction_combine = Combine::average}},
            {.geometry = wedge, .scale = {0.3F, -0.4F, 0.35F}},
            {.geometry = Cylinder{0.3F, 0.3F, 12}, .material = rough},
            {.geometry = Cone{0.35F, 0.35F, 8}},
            {.geometry = dumbbell()}};
}

/// One of each, with limits, springs and motors.
inline std::vector<JointKind> joint_kinds() {
    const Spring spring{.frequency = 2, .damping_ratio = 0.7F};
    const JointAxis sprung{Limit{-0.3F, 0.3F}, spring};
    const VectorMotor brake{{}, 20};
    return {BallJoint{.cone_limit = 0.7F, .twist_limit = Limit{-0.3F, 0.3F}, .motor = brake},
            HingeJoint{.limit = Limit{-1, 1}, .motor = Motor{1, 50}},
            SliderJoint{Limit{-0.4F, 0.4F}, spring},
            DistanceJoint{.limit = Limit{0, 1.5F}},
            WeldJoint{.angular_spring = spring},
            WheelJoint{sprung, sprung, Motor{0, 10}},
            MotorJoint{brake, brake, spring, spring},
            GeneralJoint{sprung, sprung, JointAxis{Limit{}}, sprung, sprung, sprung},
            FilterJoint{}};
}

inline void add_fixtures(Scene& scene) {
    using namespace playground_ids;
    constexpr BodyType fixed = BodyType::static_body;
    scene.assets = {{groove(), "groove"}};
    scene.bodies = {
        {.id = terrain, .type = fixed, .position = {-8, 0, -8}, .shapes = {{bowl()}}},
        {.id = 2,
         .type = fixed,
         .position = {-3, 0.6, 0},
         .shapes = {{.geometry = AssetId("groove"), .scale = {1, 0.5F, -1.5F}}}},
        {.id = conveyor,
         .type = fixed,
         .position = {3, 0.6, 0},
         .shapes = {{.geometry = Box{{0.8F, 0.1F, 1.5F}},
                     .material = {.surface_velocity = {-1, 0, 0}}}}},
        {.id = 4, .type = fixed, .shapes = {{.geometry = Box{{2, 1.5F, 2}}, .sensor = true}}},
        {.id = gantry, .type = fixed, .position = {0, 3, -3}},
        {.id = paddle,
         .type = BodyType::kinematic,
         .position = {0, 1.2, 4},
         .angular_velocity = {0, 1, 0},
         .shapes = {{Box{{1, 0.2F, 0.1F}}},
                    {.geometry = Sphere{0.8F}, .position = {1, 0, 0}, .sensor = true}}}};
}

/// A character and a car, which the script sends about the bowl and then leaves to rest.
inline void add_players(Scene& scene) {
    using namespace playground_ids;
    scene.bodies.push_back(
        {.id = walker, .position = {-5, 2.1, 3}, .shapes = {{Capsule{0.3F, 0.6F}}}, .mass = 80});
    scene.bodies.push_back(
        {.id = car, .position = {6, 2.2, 5}, .shapes = {{Box{{0.6F, 0.2F, 1}}}}, .mass = 300});
    scene.seats.push_back({2, walker, Controller{CharacterController{.speed = 3}}});
    scene.seats.push_back({3, car, Controller{VehicleController{.max_speed = 2}}});
    for (std::uint32_t tick = 30; tick < 400; ++tick) {
        const std::uint32_t buttons = tick % 100 > 90 ? 1 : 0;
        const Input walk{
            .move_x = axis_max, .buttons = buttons, .view_yaw = tick * 400 % view_turn};
        const Input drive{.move_x = -axis_max / 8, .move_z = -axis_max, .buttons = buttons};
        scene.script.push_back({tick, {SetInput{2, walk}, SetInput{3, drive}}});
    }
}

inline Scene playground() {
    using namespace playground_ids;
    Scene scene{.settings = {.gravity = {0, -10, 0}, .bounds = {{-30, -5, -30}}}};
    add_fixtures(scene);
    const std::vector<ShapeDef> shapes = solid_shapes();
    for (std::uint32_t i = 0; i < shapes.size(); ++i) {
        scene.bodies.push_back({.id = first_loose + i,
                                .position = {i - 3.1, 1.8 + 0.2 * i, 0.1 * i},
                                .rotation = {0.1F, 0.2F, 0.3F, 1},
                                .shapes = {shapes[i]},
                                .locks = {.linear_z = i == 2, .angular_x = i == 2}});
    }
    // One falls through the hole and out of the world, and a bullet flies through the sensor.
    scene.bodies.push_back({.id = 17, .position = {-7, 3, -7}, .shapes = {shapes[0]}});
    scene.bodies.push_back({.id = 18,
                            .position = {0.1, 20, 0.3},
                            .linear_velocity = {0, -150, 0},
                            .shapes = {{Sphere{0.05F}}},
                            .bullet = true});

    const std::vector<JointKind> kinds = joint_kinds();
    for (std::uint32_t i = 0; i < kinds.size(); ++i) {
        // Every third hangs from the one before it.
        const Position place{1.2 * i - 5, 2.5, -3};
        scene.bodies.push_back({.id = first_link + i,
                                .position = place,
                                .shapes = {shapes[i % 3]},
                                .linear_damping = 1,
                                .angular_damping = 1});
        scene.joints.push_back({.id = 1 + i,
                                .body_a = i % 3 == 2 ? first_link + i - 1 : gantry,
                                .body_b = first_link + i,
                                .kind = kinds[i],
                                .anchor = Pose{{place.x - 0.3, 3, -3}}});
    }
    scene.bodies.push_back({.id = breakaway, .position = {0, 4, -3}, .shapes = {shapes[2]}});
    scene.joints.push_back({.id = 20,
                            .body_a = gantry,
                            .body_b = breakaway,
                            .kind = BallJoint{},
                            .break_force = 5000});
    scene.seats = {{1, first_loose, Controller{ForceController{500, 100}}}};
    add_players(scene);
    return scene;
}

}  // namespace isostep::test
