// A body that slides or rolls is neither caught nor slowed.
#include "scenery.hpp"

namespace isostep::test {
namespace {

constexpr Material ice{.friction = 0};
constexpr BodyId rider = 1000;

/// Flush static cubes along x, from 0 on, with their tops at y = 0.
std::vector<BodyDef> with_tiles(int count, BodyDef body) {
    std::vector<BodyDef> bodies{std::move(body)};
    for (int i = 0; i < count; ++i) {
        bodies.push_back(typed(BodyType::static_body, cube(0, {1.0 * i, -0.5, 0})));
    }
    return bodies;
}

TEST(Riding, P2ACubeSlidesOverFortyFlushCubes) {
    World world =
        make_world(earth, with_tiles(40, moving(cube(rider, {0, 0.5, 0}, ice), {5, 0, 0})));
    while (world.tick() < 300) {
        world.step();
        ASSERT_LT(std::abs(state(world, rider).linear_velocity.y), 0.05);
    }
    EXPECT_NEAR(state(world, rider).position.x, 25, 0.1);
}

/// Each lies on y = 0, sunk by `depth`, and slides or rolls along x.
std::vector<BodyDef> riders(float speed, double depth) {
    const auto lying = [&](ShapeDef shape, double height) {
        shape.material = ice;
        return BodyDef{.id = rider,
                       .position = {0, height - depth, 0.1},
                       .linear_velocity = {speed, 0, 0},
                       .shapes = {shape}};
    };
    return {lying({Box{{0.3F, 0.3F, 0.3F}}}, 0.3),
            lying({Box{{0.2F, 0.02F, 0.2F}}, {}, turn({0, 1, 0}, 0.5)}, 0.02),
            lying({Cylinder{0.2F, 0.05F, 12}}, 0.05),
            lying({Capsule{0.1F, 0.3F}, {}, turn({0, 0, 1}, pi / 2)}, 0.1),
            moving(lying({Sphere{0.25F}}, 0.25), {speed, 0, 0}, {0, 0, -speed / 0.25F})};
}

void expect_rides_on(World world, float speed) {
    const double height = state(world, rider).position.y;
    step(world, 30);
    EXPECT_TRUE(near(state(world, rider).position, {speed / 2, height, 0.1}, 0.02))
        << "at " << speed << " m/s";
}

TEST(Riding, FastBodiesLoseNoGroundOnFlushBoxesOrSurfaces) {
    for (const float speed : {17.0F, 43.0F, 130.0F}) {
        for (const double depth : {0.0, 0.001}) {
            for (const BodyDef& body : riders(speed, depth)) {
                expect_rides_on(make_world(earth, with_tiles(70, body)), speed);
                for (const Build build : {Build::mesh, Build::height_field}) {
                    expect_rides_on(
                        make_world(earth, {fixed(ground_id, {35, 0, 0}, sheet(build, 40)), body}),
                        speed);
                }
            }
        }
    }
}

TEST(Riding, AFastSliderStopsAtAThinWallOnItsFloor) {
    for (const BodyDef& body : riders(150, 0.001)) {
        BodyDef wall = fixed(2, {9, 0, 0}, sheet(Build::mesh, 50));
        wall.rotation = turn({0, 0, 1}, pi / 2);
        World world = make_world(earth, {ground(), wall, body});
        step(world, 4);
        EXPECT_NEAR(state(world, rider).position.x, 8.7, 0.11);
        step(world, 20);
        EXPECT_LT(state(world, rider).position.x, 9);
    }
}

TEST(Riding, AFastBallKeepsItsPaceRoundTheInsideOfAPipe) {
    constexpr std::uint32_t sides = 256;
    constexpr double radius = 8;
    Mesh pipe;
    for (std::uint32_t i = 0; i < sides; ++i) {
        const Vec3 p =
            (radius * Vector{std::sin(2 * pi * i / sides), -std::cos(2 * pi * i / sides), 0})
                .as<float>();
        const std::uint32_t next = 2 * ((i + 1) % sides);
        pipe.vertices.insert(pipe.vertices.end(), {p.x, p.y, -2, p.x, p.y, 2});
        pipe.indices.insert(pipe.indices.end(),
                            {2 * i, 2 * i + 1, next, next, 2 * i + 1, next + 1});
    }
    World world = make_world(space, {fixed(ground_id, {}, {pipe}),
                                     moving(ball(1, {0, 0.5 - radius, 0}, ice), {25, 0, 0})});
    for (int tick = 0; tick < 60; ++tick) {
        const BodyState before = state(world, 1);
        world.step();
        ASSERT_GT(length(state(world, 1).position - before.position),
                  0.95 * length(before.linear_velocity) * tick_s)
            << tick;
    }
}

TEST(Riding, ABoxThatStartsFromRestBesideASeamDoesNotCatchOnIt) {
    for (const double gap : {0.0, 0.001, 0.01, 0.019}) {
        World world = make_world(earth, with_tiles(4, cube(rider, {-gap, 0.5, 0}, ice)));
        step(world, 20);
        for (int tick = 0; tick < 120; ++tick) {
            command(world, {ApplyForce{rider, {100, 0, 0}}});
            world.step();
        }
        EXPECT_NEAR(state(world, rider).position.x, 0.2 - gap, 0.005) << gap;
    }
}

}  // namespace
}  // namespace isostep::test
