// Seats, their inputs, and the force controller.
#include "fixtures.hpp"

namespace isostep::test {
namespace {

constexpr SeatId seat_id = 5;
/// Accelerates a cube at 2 m/s^2.
const Controller pusher{ForceController{.force = 2000}};

World seated_cube() {
    return must(World::create({.settings = space,
                               .bodies = {cube(1, {}), cube(2, {0, 50, 0})},
                               .seats = {{seat_id, 1, pusher}}}));
}

void hold(World& world, const Input& input, Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
        must(world.advance({.tick = world.tick() + 1, .inputs = {{seat_id, input}}}));
    }
}

TEST(Controller, ItPushesAlongTheMoveTurnedByTheYaw) {
    const double diagonal = std::sqrt(2.0);
    const std::vector<std::pair<Input, Vector>> cases{
        {{.move_x = axis_max}, {2, 0, 0}},
        {{.move_y = -axis_max / 2}, {0, -1, 0}},
        {{.move_x = axis_max, .move_z = axis_max}, {diagonal, 0, diagonal}},
        {{.move_z = -axis_max, .view_yaw = view_turn / 4}, {-2, 0, 0}},
        {{.move_x = axis_max, .view_yaw = view_turn / 8}, {diagonal, 0, -diagonal}},
        {{.move_z = -axis_max, .view_pitch = view_turn / 8}, {0, 0, -2}}};
    for (const auto& [input, velocity] : cases) {
        World world = seated_cube();
        hold(world, input, 60);
        EXPECT_TRUE(near(state(world, 1).linear_velocity, velocity, 1e-3));
    }
}

TEST(Controller, ItsTorqueWakesABallAndRollsItTowardTheMove) {
    BodyDef body = ball(1, {0, 0.5, 0});
    body.mass = 10;
    World world = must(World::create({.settings = earth,
                                      .bodies = {ground(), body},
                                      .seats = {{seat_id, 1, Controller{ForceController{0, 7}}}}}));
    step_until_asleep(world);
    hold(world, {.move_x = axis_max}, 60);
    // Rolling without slipping: a = torque / (1.4 m r).
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {1, 0, 0}, 0.02));
}

TEST(Controller, ANeutralInputLetsTheBodySleep) {
    World world = seated_cube();
    hold(world, {.buttons = 1, .view_yaw = 100}, 40);
    EXPECT_FALSE(state(world, 1).awake);
}

TEST(Seats, AnInputIsHashedStateForOneTick) {
    World world = seated_cube();
    World other = seated_cube();
    hold(world, {.move_x = axis_max, .buttons = 3, .data = "\xff"}, 1);
    hold(other, {.move_x = axis_max, .buttons = 3, .data = "\xfe"}, 1);
    EXPECT_EQ(world.seats().at(0).input.buttons, 3U);
    EXPECT_EQ(world.seats().at(0).input.data, "\xff");
    EXPECT_NE(world.hash(), other.hash());

    world.step();
    other.step();
    EXPECT_EQ(world.seats().at(0).input.move_x, 0);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {2 * tick_s, 0, 0}, 1e-6));
    EXPECT_EQ(world.hash(), other.hash());
}

TEST(Seats, OneIsOccupiedFromAJoinToALeave) {
    World world = seated_cube();
    EXPECT_FALSE(world.seats().at(0).occupied);
    must(world.advance({.tick = 1, .joins = {seat_id}}));
    world.step();
    EXPECT_TRUE(world.seats().at(0).occupied);
    must(world.advance({.tick = 3, .leaves = {seat_id}, .joins = {seat_id}}));
    EXPECT_TRUE(world.seats().at(0).occupied) << "leaves come before joins";
    must(world.advance({.tick = 4, .leaves = {seat_id}}));
    EXPECT_FALSE(world.seats().at(0).occupied);
}

TEST(Seats, OneCanTakeAnotherBodyOrController) {
    World world = seated_cube();
    command(world, {ChangeSeat{.id = seat_id, .body_id = 2U}});
    hold(world, {.move_x = axis_max}, 30);
    command(world, {ChangeSeat{.id = seat_id, .controller = Controller{ForceController{4000}}}});
    hold(world, {.move_x = axis_max}, 30);
    command(world, {ChangeSeat{.id = seat_id, .body_id = 0U}});
    hold(world, {.move_x = axis_max}, 30);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {}, 0));
    EXPECT_TRUE(near(state(world, 2).linear_velocity, {1 + 2, 0, 0}, 1e-3));
}

TEST(Seats, OneOutlivesItsBodyAndABodyOutlivesItsSeat) {
    World world = seated_cube();
    const SeatId second = command(world, {SeatDef{.body_id = 2}}).at(0);
    EXPECT_GT(second, seat_id);
    command(world, {DestroyBody{1}, DestroySeat{second}});
    hold(world, {.move_x = axis_max}, 1);
    ASSERT_EQ(world.seats().size(), 1U);
    EXPECT_EQ(world.seats()[0].body_id, 0U);
    EXPECT_TRUE(world.body(2));
}

TEST(Seats, AFrameWithABadSeatOrInputIsRefusedWhole) {
    const auto with = [](const Input& input) { return Frame{.inputs = {{seat_id, input}}}; };
    const std::vector<std::pair<std::string, Frame>> cases{
        {"joins[0]", {.joins = {9}}},
        {"joins[1]", {.joins = {seat_id, seat_id}}},
        {"leaves[0]", {.leaves = {9}}},
        {"inputs[0].seat_id", {.inputs = {{9, {}}}}},
        {"inputs[1].seat_id", {.inputs = {{seat_id, {}}, {seat_id, {}}}}},
        {"inputs[0].input.move_x", with({.move_x = axis_max + 1})},
        {"inputs[0].input.view_yaw", with({.view_yaw = view_turn})},
        {"inputs[0].input.view_pitch", with({.view_pitch = -view_turn / 4 - 1})},
        {"inputs[0].input.data",
         with({.data = std::string(limits::max_input_data_bytes + 1, 'x')})}};
    World world = seated_cube();
    const Hash before = world.hash();
    for (auto [field, frame] : cases) {
        frame.tick = 1;
        frame.batches = {{{DestroyBody{2}}}};
        EXPECT_EQ(world.advance(frame).status().field, field);
        EXPECT_EQ(world.hash(), before) << field;
    }
}

}  // namespace
}  // namespace isostep::test
