// Bodies on meshes and height fields, through the public API.
#include "engine/surface/terrains.hpp"
#include "engine/world/fixtures.hpp"

namespace isostep::test {
namespace {

BodyDef terrain(Mesh mesh, Material material = {}) {
    return {.id = ground_id,
            .type = BodyType::static_body,
            .shapes = {{.geometry = std::move(mesh), .material = material}}};
}

BodyDef terrain(const HeightField& field, Material material = {}) {
    return {.id = ground_id,
            .type = BodyType::static_body,
            .shapes = {
                {.geometry = field, .position = terrains::centring(field), .material = material}}};
}

/// As a mesh and as a height field.
std::vector<BodyDef> both_kinds(std::uint32_t cells, float spacing,
                                const terrains::Height& height = terrains::level) {
    return {terrain(terrains::mesh(cells, spacing, height)),
            terrain(terrains::field(cells, spacing, height))};
}

/// Body 1, of each kind, reaching 0.5 m below its origin. The capsule lies along x.
std::vector<BodyDef> each_kind(const Position& position, const Material& material = {}) {
    std::vector<BodyDef> bodies(2, cube(1, position, material));
    bodies[1].shapes[0].geometry = Cylinder{0.5F, 0.5F, 12};
    bodies.insert(bodies.end(), 2, ball(1, position, material));
    bodies[3].shapes[0].geometry = Capsule{0.5F, 0.7F};
    bodies[3].shapes[0].rotation = turn({0, 0, 1}, pi / 2);
    return bodies;
}

Position resting_place(const BodyDef& floor, const BodyDef& body) {
    World world = make_world(earth, {floor, body});
    step_until_asleep(world, 1200);
    return state(world, body.id).position;
}

void expect_glides(const BodyDef& floor, const BodyDef& body) {
    World world = make_world(earth, {floor, body});
    while (world.tick() < 120) {
        world.step();
        ASSERT_LT(std::abs(state(world, 1).linear_velocity.y), 0.05) << "on tick " << world.tick();
    }
    EXPECT_TRUE(near(state(world, 1).position,
                     Vector(body.position) + 2 * Vector(body.linear_velocity), 0.02));
}

TEST(Surfaces, P1ABallRollsStraightAcrossTheGrid) {
    const Vector way{std::cos(17 * pi / 180), 0, std::sin(17 * pi / 180)};
    const Vector start{-15, 0.5, -4};
    for (const BodyDef& floor : both_kinds(72, 0.5F)) {
        World world =
            make_world(earth, {floor, moving(ball(1, start.as<double>()), (10 * way).as<float>(),
                                             (20 * cross({0, 1, 0}, way)).as<float>())});
        while (world.tick() < 180) {
            world.step();
            ASSERT_NEAR(state(world, 1).position.y, 0.5, 0.01);
        }
        const Vector moved = Vector(state(world, 1).position) - start;
        EXPECT_NEAR(dot(moved, way), 30, 0.3);
        EXPECT_LT(std::abs(cross(moved, way).y), 0.02);
    }
}

TEST(Surfaces, FrictionlessBodiesGlideOverInnerEdgesSeamsAndBuriedWalls) {
    Mesh strips{.weld_distance = 0};
    Mesh blocks;
    for (int i = 0; i < 32; ++i) {
        const float x = 0.5F * static_cast<float>(i) - 8;
        terrains::add_parallelogram(strips, {x, 0, -6 - 0.01F * x}, {0.5F, 0, 0}, {0, 0, 12});
        terrains::add_box(blocks, {x, -1, -6}, {x + 0.5F, 0, 6});
    }
    std::vector<BodyDef> floors = both_kinds(32, 0.5F);
    floors.insert(floors.end(), {terrain(strips), terrain(blocks)});
    for (std::size_t floor = 0; floor < floors.size(); ++floor) {
        for (const BodyDef& body : each_kind({-6, 0.5, 0}, {.friction = 0})) {
            for (const Vec3& velocity :
                 {Vec3{5.03F, 0, 0}, Vec3{0.7F, 0, 0}, Vec3{4.1F, 0, 1.7F}}) {
                SCOPED_TRACE(::testing::Message()
                             << "floor " << floor << ", kind " << body.shapes[0].geometry.index()
                             << " at " << velocity.x);
                expect_glides(floors[floor], moving(body, velocity));
            }
        }
    }
}

TEST(Surfaces, FrictionlessBodiesGlideFromOneSurfaceToTheNext) {
    BodyDef tiles = terrain(terrains::field(2, 1));
    tiles.shapes.resize(8, tiles.shapes[0]);
    for (std::size_t tile = 0; tile < tiles.shapes.size(); ++tile) {
        tiles.shapes[tile].position.x = 2 * static_cast<float>(tile) - 8;
    }
    for (const BodyDef& body : each_kind({-7, 0.5, 0}, {.friction = 0})) {
        for (const float speed : {0.7F, 2.9F, 6.37F}) {
            expect_glides(tiles, moving(body, {speed, 0, 0}));
        }
    }
}

TEST(Surfaces, AFrictionlessBodyKeepsItsEnergyOverAGentleHill) {
    const auto hill = [](float x, float z) { return -0.01F * (x * x + z * z); };
    for (const BodyDef& body : each_kind({-5, 0.26, 0.1}, {.friction = 0})) {
        World world = make_world(
            earth, {terrain(terrains::field(48, 0.5F, hill)), moving(body, {4, 0.4F, 0})});
        step(world, 150);
        const BodyState end = state(world, 1);
        EXPECT_GT(end.position.x, 2);
        EXPECT_NEAR(dot(end.linear_velocity, end.linear_velocity) / 2 + gravity * end.position.y,
                    8.08 + gravity * 0.26, 0.5);
    }
}

TEST(Surfaces, BodiesFallAsleepInAValleyAndInAPit) {
    const terrains::Height valley = [](float, float z) { return std::abs(z); };
    const terrains::Height pit = [](float x, float z) { return std::abs(x) + std::abs(z); };
    for (const BodyDef& floor : both_kinds(8, 1, valley)) {
        const std::vector<BodyDef> bodies = each_kind({0.2, 1.1, 0});
        EXPECT_NEAR(resting_place(floor, bodies[0]).y, 1, 0.01);
        EXPECT_NEAR(resting_place(floor, bodies[2]).y, std::sqrt(0.5), 0.01);
        EXPECT_NEAR(resting_place(floor, bodies[3]).y, std::sqrt(0.5), 0.01);
    }
    for (const BodyDef& floor : both_kinds(8, 1, pit)) {
        EXPECT_TRUE(
            near(resting_place(floor, ball(1, {0, 1.3, 0})), {0, 0.5 * std::sqrt(3), 0}, 0.01));
        for (const BodyDef& body : each_kind({0.1, 3, 0.2}, {.rolling_resistance = 0.05F})) {
            EXPECT_GT(resting_place(floor, body).y, 0.5 * std::sqrt(3) - 0.01);
        }
    }
}

TEST(Surfaces, FrictionHoldsABoxOnASlope) {
    const double angle = std::atan(0.3);
    BodyDef box = cube(1, {0, 0.5 / std::cos(angle), 0});
    box.rotation = turn({0, 0, 1}, angle);
    for (const BodyDef& floor : both_kinds(16, 0.25F, [](float x, float) { return 0.3F * x; })) {
        EXPECT_TRUE(near(resting_place(floor, box), box.position, 0.005));
    }
}

TEST(Surfaces, RidgesRailsAndSpikesHoldABodyUp) {
    Mesh rails;
    Mesh spikes;
    for (const float x : {-0.3F, 0.3F}) {
        terrains::add_parallelogram(rails, {x, -1, -2}, {0, 1, 0}, {0, 0, 4});
        for (const float z : {-0.2F, 0.2F}) {
            terrains::add_triangle(spikes, {{{x, 0, z}, {x - 0.1F, -1, z}, {x + 0.1F, -1, z}}});
        }
    }
    const auto ridges = [](float depth) {
        return terrain(terrains::field(
            8, 0.3F, [=](float x, float) { return -depth * std::abs(std::abs(x) - 0.3F); }));
    };
    const std::vector<BodyDef> bodies = each_kind({0, 0.6, 0});
    for (const BodyDef& floor : {terrain(rails), ridges(2), ridges(0.05F)}) {
        for (const std::size_t kind : {0U, 1U, 3U}) {
            EXPECT_TRUE(near(resting_place(floor, bodies[kind]), {0, 0.5, 0}, 0.01)) << kind;
        }
    }
    EXPECT_NEAR(resting_place(terrain(rails), bodies[2]).y, 0.4, 0.005);
    EXPECT_NEAR(resting_place(terrain(spikes), bodies[0]).y, 0.5, 0.005);
}

TEST(Surfaces, AStepStopsASlidingBoxWithoutLiftingIt) {
    Mesh mesh = terrains::mesh(1, 20);
    terrains::add_box(mesh, {2, 0, -3}, {5, 0.6F, 3});
    World world = make_world(
        earth, {terrain(mesh), moving(cube(1, {0, 0.5, 0}, {.friction = 0}), {1, 0, 0})});
    step(world, 120);
    EXPECT_TRUE(near(state(world, 1).position, {1.5, 0.5, 0}, 0.02));
}

TEST(Surfaces, BodiesRestAsWellKilometresFromTheMeshsOriginOrOnAVastTriangle) {
    const Mesh far = terrains::mesh_of(terrains::field(8, 1), {4996, 3000, -5004});
    for (const BodyDef& body : each_kind({5000.3, 3000.6, -5000.1})) {
        EXPECT_TRUE(near(resting_place(terrain(far), body), {5000.3, 3000.5, -5000.1}, 0.001));
    }
    for (const BodyDef& body : each_kind({700.1, 0.5, 700})) {
        EXPECT_TRUE(near(resting_place(terrain(terrains::mesh(1, 20'000)), body), {700.1, 0.5, 700},
                         0.001));
    }
}

TEST(Surfaces, ABallDropsThroughAHoleThatIsWiderThanItAndSitsInOneThatIsNot) {
    HeightField field = terrains::field(3, 1.2F);
    field.holes = {4};
    World world = make_world(earth, {terrain(field), ball(1, {0, 1, 0})});
    step(world, 60);
    EXPECT_LT(state(world, 1).position.y, -3);
    field.spacing = 0.6F;
    EXPECT_NEAR(resting_place(terrain(field), ball(1, {0, 0.5, 0})).y, 0.4, 0.005);
}

TEST(Surfaces, EachTriangleAndCellHasItsOwnFriction) {
    HeightField field = terrains::field(2, 8);
    field.materials = {{.material = {.friction = 0}}};
    field.cell_materials = {1, 1, 0, 0};
    Mesh mesh = terrains::mesh(2, 8);
    mesh.materials = field.materials;
    mesh.triangle_materials = {1, 1, 1, 1, 0, 0, 0, 0};
    for (const BodyDef& floor : {terrain(field), terrain(mesh)}) {
        World world = make_world(earth, {floor, moving(cube(1, {-2, 0.5, -4}), {3, 0, 0}),
                                         moving(cube(2, {-2, 0.5, 4}), {3, 0, 0})});
        step(world, 60);
        EXPECT_NEAR(state(world, 1).position.x, 1, 0.01);
        EXPECT_NEAR(state(world, 2).position.x, -2 + 9 / (2 * 0.6 * gravity), 0.03);
    }
}

TEST(Surfaces, AScaledAndMirroredInstanceIsWhereItsScaleSays) {
    BodyDef floor =
        terrain(terrains::mesh(4, 1, [](float x, float) { return x > 0.5F ? -1.0F : -0.25F; }));
    floor.shapes[0].scale = {-3, -2, 0.5F};
    for (const BodyDef& body : each_kind({-4.5, 2.7, 0})) {
        EXPECT_TRUE(near(resting_place(floor, body), {-4.5, 2.5, 0}, 0.005));
    }
}

TEST(Surfaces, AKinematicMeshCarriesABox) {
    const Vec3 velocity{1, 0.5F, 0};
    World world = make_world(
        earth, {moving(typed(BodyType::kinematic, terrain(terrains::mesh(4, 1))), velocity),
                cube(1, {0, 0.5, 0})});
    step(world, 120);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, velocity, 0.001));
    EXPECT_NEAR(state(world, 1).position.y, 1.5, 0.005);
}

TEST(Surfaces, APileOnRoughGroundIsOneRunOnEveryExecutionAndFromASnapshot) {
    const auto rough = [](float x, float z) { return 0.3F * std::sin(2 * x) * std::cos(3 * z); };
    Scene scene{.settings = earth, .bodies = both_kinds(24, 0.5F, rough)};
    scene.bodies[1].id = ground_id + 1;
    scene.bodies[1].position.x = 12;
    for (BodyId id = 1; id <= 40; ++id) {
        BodyDef body = each_kind({0.4 * id - 3, 1.0 + id % 3, 1.9 * (id % 5) - 4})[id % 4];
        body.id = id;
        scene.bodies.push_back(body);
    }
    expect_one_run_on_every_execution(scene, 70);
    World world = must(World::create(scene));
    step(world, 50);
    World loaded = must(World::from_snapshot(world.snapshot()));
    EXPECT_TRUE(same_run(record(loaded, 40), record(world, 40)));
}

TEST(Surfaces, ARoundBaseThatLandsTiltedStopsWobbling) {
    std::vector<BodyDef> bodies{terrain(terrains::field(1, 400, terrains::level))};
    for (BodyId id = 1; id <= 40; ++id) {
        const float radius = 0.15F + 0.02F * static_cast<float>(id);
        const std::uint32_t sides = id % 4 < 2 ? 8 : 12;
        bodies.push_back(
            {.id = id,
             .position = {4.0 * id, 1.3 * radius, 20},
             .rotation = turn({std::cos(id), 0, std::sin(id)}, 0.02 + 0.008 * (id * 7 % 40)),
             .shapes = {{Cone{radius, radius, sides, id % 2 == 0 ? radius : 0}}}});
    }
    World world = make_world(earth, bodies);
    step(world, 400);
    EXPECT_EQ(world.awake_body_count(), 0U);
}

}  // namespace
}  // namespace isostep::test
