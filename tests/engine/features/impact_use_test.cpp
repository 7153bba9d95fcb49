// Fast bodies together with restitution, joints and moving meshes.
#include "observed.hpp"

namespace isostep::test {
namespace {

TEST(FastImpacts, FlatAndLongShapesKeepTheirRestitutionAtAnySpeed) {
    const Material lively{.restitution = 1};
    const std::vector<ShapeDef> shapes{{.geometry = Box{{0.5F, 0.25F, 0.5F}}, .material = lively},
                                       {.geometry = Box{{1, 0.03F, 1}}, .material = lively},
                                       {.geometry = Capsule{0.05F, 0.5F},
                                        .rotation = turn({0, 0, 1}, pi / 2),
                                        .material = lively}};
    for (const ShapeDef& shape : shapes) {
        for (const float speed : {3.0F, 9.0F, 14.0F, 20.0F, 100.0F}) {
            const BodyDef body{.id = 1, .position = {0, 1, 0}, .shapes = {shape}};
            World world = make_world(space, {ground(), moving(body, {0, -speed, 0})});
            step(world, 30);
            EXPECT_NEAR(state(world, 1).linear_velocity.y, speed, 0.02 * speed)
                << "shape " << &shape - shapes.data();
        }
    }
}

TEST(FastImpacts, JoinedBodiesStopTogether) {
    for (int phase = 0; phase < 8; ++phase) {
        const double height = 2 + 0.04 * phase;
        World world = must(World::create(
            {space,
             {ground(),
              moving({.id = 1, .position = {0, height, 0}, .shapes = {{Sphere{0.1F}}}},
                     {0, -20, 0}),
              moving(cube(2, {0, height + 1, 0}), {0, -20, 0})},
             {{.id = 1,
               .body_a = 1,
               .body_b = 2,
               .kind = WeldJoint{},
               .anchor = Pose{{0, height, 0}}}}}));
        while (state(world, 1).position.y > 0.13) {
            world.step();
        }
        EXPECT_LT(length(Vector(world.joint(1).value().offset)), 0.021) << "phase " << phase;
    }
}

TEST(FastImpacts, AKinematicSurfaceCatchesWhatIsNoBullet) {
    for (const float rise : {0.0F, 2.0F}) {
        std::vector<BodyDef> bodies{{.id = 99,
                                     .type = BodyType::kinematic,
                                     .linear_velocity = {0, rise, 0},
                                     .shapes = {{HeightField{2, 2, {0, 0, 0, 0}, 30}}}}};
        for (BodyId id = 1; id <= 20; ++id) {
            bodies.push_back({.id = id,
                              .position = {1.0 + id, 10 + 0.013 * id, 9},
                              .shapes = {{Box{{0.1F, 0.1F, 0.1F}}}}});
        }
        World world = make_world(earth, bodies);
        step(world, 180);
        for (BodyId id = 1; id <= 20; ++id) {
            EXPECT_NEAR(state(world, id).position.y, 3 * rise + 0.1, 0.005) << "body " << id;
        }
    }
}

TEST(FastImpacts, ThinPlatesStayInsideAClosedMeshThatTurns) {
    const Mesh room{.vertices = {-3, -3, -3, 3, -3, -3, -3, 3, -3, 3, 3, -3,
                                 -3, -3, 3,  3, -3, 3,  -3, 3, 3,  3, 3, 3},
                    .indices = {0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5}};
    std::vector<BodyDef> bodies{{.id = 99,
                                 .type = BodyType::kinematic,
                                 .angular_velocity = {0, 1, 0.5F},
                                 .shapes = {{room}}}};
    for (BodyId id = 1; id <= 24; ++id) {
        const Vector way{std::sin(id), std::cos(3.0 * id), std::sin(7.0 * id)};
        const float size = 0.09F * static_cast<float>(1 + id % 3);
        bodies.push_back({.id = id,
                          .linear_velocity = (30 * way).as<float>(),
                          .angular_velocity = (15 * cross(way, {0, 1, 0})).as<float>(),
                          .shapes = {{.geometry = Box{{size, size / 24, size}},
                                      .material = {.restitution = 0.5F},
                                      .filter = {.group = -1}}},
                          .bullet = id % 2 == 0});
    }
    World world = make_world(earth, bodies);
    step(world, 240);
    for (BodyId id = 1; id <= 24; ++id) {
        const Vector place = unrotate(state(world, 99).rotation, state(world, id).position);
        EXPECT_LT(std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}), 3)
            << "body " << id;
    }
}

}  // namespace
}  // namespace isostep::test
