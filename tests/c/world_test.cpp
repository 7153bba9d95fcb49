// A world of one's own, against physics and against the C++ API.
#include "isostep/world.hpp"

#include <rapidcheck.h>

#include <array>

#include "c/own_world.hpp"

namespace isostep {
namespace {

TEST(CWorld, ABallFallsAndRestsWhereARayFindsIt) {
    const OwnWorld world;
    must(isostep_world_step(world, 30));
    EXPECT_NEAR(world.body(2).linear_velocity.y, -9.81 / 2, 1e-3);
    must(isostep_world_step(world, 300));
    const std::vector<IsostepPose> poses = world.list(isostep_world_poses);
    ASSERT_EQ(poses.size(), 2U);
    EXPECT_NEAR(poses[1].position.y, 1, 0.01);
    EXPECT_EQ(poses[1].awake, 0U);

    const IsostepPosition above{0, 9, 0};
    const IsostepVec3 down{0, -10, 0};
    IsostepHit hit{};
    must(isostep_world_cast_ray(world, &above, &down, nullptr, &hit));
    EXPECT_NEAR(hit.fraction, 0.75, 0.01);
    auto filter = sized<IsostepQueryFilter>();
    filter.ignore_bodies = &poses[1].id;
    filter.ignore_body_count = 1;
    must(isostep_world_cast_ray(world, &above, &down, &filter, &hit));
    EXPECT_EQ(hit.body_id, 1U);
    EXPECT_NEAR(hit.distance, 8.5, 1e-4);
}

TEST(CWorld, ZeroedDefinitionsHaveTheDefaultsOfCpp) {
    const OwnWorld world{Scene{}};
    std::array shapes{sized<IsostepShapeDef>(), sized<IsostepShapeDef>()};
    shapes[0].kind = ISOSTEP_SHAPE_SPHERE;
    shapes[0].size.x = 0.5F;
    shapes[1].kind = ISOSTEP_SHAPE_BOX;
    shapes[1].size = {1, 2, 3};
    shapes[1].has_friction = 1;
    shapes[1].category = 4;
    shapes[1].tag = 7;
    auto body = sized<IsostepBodyDef>();
    body.shapes = shapes.data();
    body.shape_count = shapes.size();
    must(isostep_world_create_body(world, &body, nullptr));

    World other;
    const ShapeDef box{.geometry = Box{{1, 2, 3}},
                       .material = {.friction = 0, .tag = 7},
                       .filter = {.category = 4}};
    ASSERT_TRUE(other.create_body({.shapes = {{Sphere{0.5F}}, box}}).ok());
    EXPECT_EQ(world.hash(), other.hash());
}

TEST(CWorld, AnyInputsAndImpulsesGiveTheHashesOfCpp) {
    EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::int8_t, std::int8_t>>& ticks) {
        const OwnWorld world;
        World other = *World::create(ball_over_floor());
        for (const auto& [move, push] : ticks) {
            IsostepInput input{};
            input.move_x = move * 200;
            const IsostepVec3 impulse{0, 0, static_cast<float>(push) / 64};
            must(isostep_world_set_input(world, 1, &input));
            must(isostep_world_apply_impulse(world, 2, &impulse, nullptr));
            must(isostep_world_step(world, 1));
            RC_ASSERT(other.apply({{ApplyImpulse{2, {0, 0, impulse.z}}}}).ok());
            RC_ASSERT(
                other.advance({.tick = other.tick() + 1, .inputs = {{1, {.move_x = input.move_x}}}})
                    .ok());
            RC_ASSERT(world.hash() == other.hash());
        }
    }));
}

TEST(CWorld, ARestoreAndASnapshotGoOnAlike) {
    const OwnWorld world;
    must(isostep_world_save(world, 7));
    const std::string snapshot = world.bytes(isostep_world_snapshot);
    must(isostep_world_step(world, 90));
    const std::uint64_t first = world.hash();

    must(isostep_world_restore(world, 7));
    must(isostep_world_step(world, 90));
    EXPECT_EQ(world.hash(), first);
    const OwnWorld other{Scene{}};
    must(isostep_world_load(other, snapshot.data(), snapshot.size()));
    must(isostep_world_step(other, 90));
    EXPECT_EQ(other.hash(), first);
    must(isostep_world_drop_save(world, 7));
    expect_failure(isostep_world_restore(world, 7), ISOSTEP_NOT_FOUND, "slot");
}

TEST(CWorld, APlayerWhoLeavesStopsPushing) {
    const OwnWorld world;
    IsostepInput input{};
    input.move_x = ISOSTEP_AXIS_MAX;
    must(isostep_world_set_occupied(world, 1, 1));
    must(isostep_world_set_input(world, 1, &input));
    must(isostep_world_step(world, 12));
    must(isostep_world_set_occupied(world, 1, 0));
    must(isostep_world_step(world, 12));
    EXPECT_NEAR(world.body(2).linear_velocity.x, 10.0 / 2 * 12 / 60, 1e-3);
    EXPECT_EQ(world.list(isostep_world_seats).at(0).occupied, 0U);
}

}  // namespace
}  // namespace isostep
