// Controllers as state: checked, hashed, saved, reset, and alike on every execution and scale.
#include "isostep/testing.hpp"
#include "rigs.hpp"

namespace isostep::test {
namespace {

constexpr Tick ticks = 200;
const Controller walker{CharacterController{}};
const Controller car{VehicleController{}};

/// Three characters and a car that meet at some stairs and a crate, and then come to rest.
Scene crossing() {
    BodyDef crate = cube(5, {1, 0.5, 3});
    crate.mass = 30;
    BodyDef driven = chassis({0, 0, 7});
    driven.id = 4;
    Scene scene{
        .settings = earth,
        .bodies = {stairs(Form::mesh, 5, 0.15F, 0.4F), person({0, 0, 1}),
                   person({0.2, 0, 2}, 0.3F, 2), person({0.5, 0, 4}, 0.4F, 3), driven, crate},
        .seats = {{1, 1, walker}, {2, 2, walker}, {3, 3, walker}, {4, 4, car}}};
    for (std::uint32_t tick = 40; tick < 130; ++tick) {
        const Input input{.move_x = tick > 100 ? 9000 : 0, .move_z = -axis_max};
        scene.script.push_back(
            {tick,
             {SetInput{1, {.move_z = -axis_max / 2, .buttons = tick / 30 % 2}},
              SetInput{2, {.move_z = -axis_max, .view_yaw = tick * 20}}, SetInput{4, input}}});
    }
    return scene;
}

TEST(Controllers, OneRunOnEveryWorkerCountAndInstructionSet) {
    expect_one_run_on_every_execution(crossing(), 110);
}

TEST(Controllers, AReloadARollbackOrAShuffleOnEveryTickChangesNothing) {
    const Scene scene = crossing();
    const Script script(scene);
    const std::vector<Hash> expected = record(scene, ticks);
    World world = must(World::create(scene));
    Save save;
    while (world.tick() < ticks) {
        if (world.tick() % 3 == 0) {
            world = must(World::from_snapshot(world.snapshot()));
        } else if (world.tick() % 3 == 1) {
            testing::shuffle_derived_state(world, world.tick());
        } else {
            world.save(save);
            command(world, {DestroySeat{1}, ChangeSeat{4, {}, walker}});
            step(world, 2);
            world.restore(save);
        }
        const Hash hash = record(world, 1, script).back();
        ASSERT_EQ(hash, expected[world.tick()]) << "tick " << world.tick();
    }
}

TEST(Controllers, TheirDefaultsFollowTheLengthScale) {
    for (const Controller& controller : {walker, car}) {
        const auto end_at = [&](float scale) {
            BodyDef level = stairs(Form::mesh, 4, 0.1F, 2);
            BodyDef body = controller.kind.index() == 2 ? person() : chassis({0, 0, 2});
            level.shapes[0].scale = body.shapes[0].scale = {scale, scale, scale};
            body.position = (scale * Vector(body.position)).as<double>();
            Rig rig(controller, {level, body},
                    {.gravity = {0, -10 * scale, 0}, .length_scale = scale});
            rig.play(1.5, {.move_x = 3000, .move_z = -axis_max});
            rig.play(0.3, button);
            return 1 / scale * Vector(rig.body().position);
        };
        EXPECT_TRUE(near(end_at(100), end_at(1), 0.02));
        EXPECT_GT(end_at(1).y, 0.9);
    }
}

TEST(Controllers, ABodyThatIsLetGoTurnsAndRubsAgain) {
    BodyDef body = person();
    body.locks.angular_z = true;
    Rig rig(walker, {ground(), body});
    rig.play(0.5, forward);
    command(rig.world, {ChangeSeat{1, 0}});
    EXPECT_EQ(rig.world.seat(1)->controller_state.kind.index(), 0U);
    command(rig.world, {ApplyImpulse{driven_id, {}, {}, {0, 0, 50}}});
    rig.play(0.3);
    EXPECT_LT(rig.body().angular_velocity.x, -1);
    EXPECT_EQ(rig.body().angular_velocity.z, 0);
}

TEST(Controllers, TheirStateStartsAnewWithAnotherControllerOrBody) {
    Rig rig(car, {ground(), chassis()});
    rig.play(2);
    ASSERT_FALSE(rig.body().awake);
    command(rig.world, {ChangeSeat{1, {}, Controller{ForceController{}}}});
    rig.play(1);
    EXPECT_EQ(rig.world.seat(1)->controller_state.kind.index(), 0U);
    EXPECT_NEAR(rig.body().position.y, 0.3, 0.005);
    command(rig.world, {ChangeSeat{1, {}, car}});
    rig.play(2);
    EXPECT_NEAR(rig.body().position.y, 0.66, 0.01);
    command(rig.world, {DestroyBody{driven_id}});
    EXPECT_EQ(rig.world.seat(1)->controller_state.kind.index(), 0U);
}

TEST(Controllers, ASpawnedBodyWalks) {
    BodyDef pattern = person();
    pattern.enabled = false;
    World world = must(World::create(
        {.bodies = {ground(), pattern}, .seats = {{1, 0, walker, Spawn{driven_id, {3, 1, 0}}}}}));
    must(world.advance({.tick = 1, .joins = {1}}));
    while (world.tick() < 60) {
        must(world.advance({.tick = world.tick() + 1, .inputs = {{1, forward}}}));
    }
    EXPECT_TRUE(near(state(world, world.seat(1)->body_id).linear_velocity, {0, 0, -5}, 0.01));
}

TEST(Controllers, ABadValueIsRefusedByName) {
    const std::vector<std::pair<Controller, std::string>> cases{
        {{CharacterController{.max_slope = 45}}, "character.max_slope"},
        {{CharacterController{.speed = -1}}, "character.speed"},
        {{CharacterController{.step_height = std::nanf("")}}, "character.step_height"},
        {{VehicleController{.wheels = std::vector<Wheel>(17)}}, "vehicle.wheels"},
        {{VehicleController{.wheels = {{}, {.radius = 0}}}}, "vehicle.wheels[1].radius"},
        {{VehicleController{.anti_roll = 2}}, "vehicle.anti_roll"}};
    for (const auto& [controller, field] : cases) {
        const Scene scene{.bodies = {person()}, .seats = {{1, driven_id, controller}}};
        EXPECT_TRUE(blames(World::create(scene).status(), Code::invalid_argument,
                           "seats[0].controller." + field));
    }
}

TEST(Controllers, ValuesAtTheirLimitsLeaveAWorldThatLoads) {
    const std::vector<Controller> controllers{
        {CharacterController{1e6F, 1e6F, 1e6F, 1e6F, 1.5F, 1e5F, 1e5F}},
        {CharacterController{0, 0, 0, 0, 0, 0, 0}},
        {VehicleController{std::vector<Wheel>(16), 1e5F, 1e5F, 1e4F, 1e3F, 1e3F, 1e6F, 1e6F, 1e6F,
                           1e6F, 1e6F, 1.5F, 1e6F, 1}},
        {VehicleController{{}, 1e-4F, 1, 1e4F, 0, 1e3F, 1e6F, 1e6F, 0, 1e6F, 1e6F, 1.5F, 1e6F, 0}},
        {VehicleController{{}, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}}};
    for (const Controller& controller : controllers) {
        for (const float mass : {1e-6F, 1e12F}) {
            for (const bool locked : {false, true}) {
                BodyDef body = chassis({0, -0.36, 0});
                body.mass = mass;
                body.locks = {locked, locked, locked, locked, locked, locked};
                Rig rig(controller, {ground(), body});
                rig.play(0.1, {.move_x = axis_max, .move_z = -axis_max});
                rig.play(0.1, button);
                const Status status = World::from_snapshot(rig.world.snapshot()).status();
                EXPECT_TRUE(status.ok()) << status.to_string();
            }
        }
    }
    for (const Controller& controller : {walker, car}) {
        Rig shapeless(controller, {ground(), {.id = driven_id}});
        shapeless.play(0.5, forward);
        EXPECT_TRUE(near(shapeless.velocity(), {0, -5, 0}, 0.01));
    }
}

}  // namespace
}  // namespace isostep::test
