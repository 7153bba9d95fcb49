// Batches, the script and step calls.
#include <gmock/gmock.h>

#include <limits>

#include "isostep/room/step_run.hpp"
#include "room/match.hpp"

namespace isostep::test {
namespace {

using service::BatchSource;
using service::StepOrder;
using service::StepReport;
using service::StepRun;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Result<StepReport> run(Match& match, StepOrder order) {
    Result<StepRun> step = StepRun::begin(match.room, std::move(order));
    if (!step.ok()) {
        return step.status();
    }
    while (!step->done()) {
        EXPECT_TRUE(step->advance(match.room).ok());
    }
    match.flush();
    return std::move(*step).finish(match.room);
}

TEST(Batches, AFrameHoldsTheScriptsThenTheQueuesThenTheStepsAndEachFailsAlone) {
    Scene scene = arena();
    scene.script = {{2, {DestroyBody{3}}}, {1, {ball(7, {0, 9, 0})}}};
    Match match(scene);
    EXPECT_EQ(*match.room.queue(checked({DestroyBody{55}})), 0);
    EXPECT_EQ(*match.room.queue(checked({DestroyBody{7}})), 1);
    const StepReport report = *run(match, {.ticks = 2, .batches = {checked({ball(8, {})})}});

    using Key = std::tuple<Tick, BatchSource, std::uint32_t, Code>;
    std::vector<Key> keys;
    keys.reserve(report.batches.size());
    for (const service::BatchOutcome& each : report.batches) {
        keys.emplace_back(each.tick, each.source, each.index, each.result.status().code);
    }
    ASSERT_THAT(keys, ElementsAre(Key{1, BatchSource::script, 1, Code::ok},
                                  Key{1, BatchSource::queue, 0, Code::not_found},
                                  Key{1, BatchSource::queue, 1, Code::ok},
                                  Key{1, BatchSource::step, 0, Code::ok},
                                  Key{2, BatchSource::script, 0, Code::ok}));
    EXPECT_THAT(*report.batches[3].result, ElementsAre(8));
}

TEST(Batches, OneWithNanNeverReachesTheQueue) {
    const Batch batch{{ApplyForce{1, {0, std::numeric_limits<float>::quiet_NaN(), 0}}}};
    EXPECT_EQ(service::CheckedBatch::make(batch, server_store()).status().field,
              "commands[0].apply_force.force.y");
}

TEST(Batches, TheQueueIsBoundedInCountAndBytesUntilTheNextTick) {
    Match match(arena(), {}, {.max_queued_batches = 2, .max_queued_bytes = 500});
    const auto large = checked({ChangeBody{.id = 1, .name = std::string(300, 'x')}});
    EXPECT_TRUE(match.room.queue(large).ok());
    EXPECT_THAT(match.room.queue(large).status().message, HasSubstr("max_queued_bytes is 500"));
    EXPECT_TRUE(match.room.queue(checked({})).ok());
    EXPECT_THAT(match.room.queue(checked({})).status().message, HasSubstr("max_queued_batches"));
    EXPECT_EQ(run(match, {.batches = {checked({})}}).status().field, "batches");
    match.step();
    EXPECT_TRUE(match.room.queue(large).ok());
}

TEST(Batches, OneThatAScriptLeavesNoRoomForFailsAlone) {
    Scene scene = arena();
    scene.script.assign(limits::max_batches_per_frame, {1, {}});
    Match match(scene);
    ASSERT_TRUE(match.room.queue(checked({DestroyBody{1}})).ok());
    EXPECT_THAT(match.step().batches.back().result.status().message,
                HasSubstr("max_batches_per_frame"));
    EXPECT_TRUE(match.room.world().body(1).has_value());
}

TEST(Steps, InputsHoldForEveryTickInPlaceOfThePlayers) {
    Match match;
    const ClientId client = match.join(player(1));
    match.send_input(client, 2, -5);
    const std::vector<SeatInput> inputs{{1, {.move_x = 900}}, {3, {.move_z = 700}}};
    const StepReport report = *run(match, {.ticks = 3, .inputs = inputs});

    World expected = world_after(arena(), 0);
    ASSERT_TRUE(expected.advance({.tick = 1, .joins = {1}, .inputs = inputs}).ok());
    ASSERT_TRUE(expected.advance({.tick = 2, .inputs = inputs}).ok());
    ASSERT_TRUE(expected.advance({.tick = 3, .inputs = inputs}).ok());
    EXPECT_EQ(report.hash, expected.hash());
}

TEST(Steps, GoOnWhenTheirInputsSeatIsDestroyed) {
    Match match;
    EXPECT_EQ(
        run(match, {.ticks = 3, .batches = {checked({DestroySeat{1}})}, .inputs = {{1, {}}}})->tick,
        3);
}

TEST(Steps, ReportTheChosenBodiesThatExistInTheOrderAsked) {
    Match match;
    const StepReport report = *run(match, {.ticks = 0, .parts = {.bodies = {{3, 99, 1}}}});
    ASSERT_EQ(report.parts.bodies.size(), 2);
    EXPECT_EQ(report.parts.bodies[0].position.x, 6);
    EXPECT_EQ(report.parts.bodies[1].position.x, 2);
}

TEST(Steps, ABadOrderNamesItsFieldAndDoesNotEvenReset) {
    Match match(arena(), {.kind = Clock::real_time, .paused = true}, {.max_ticks_per_step = 10});
    const auto field_of = [&](StepOrder order) {
        if (!order.reset) {
            order.reset = world_after(arena(2), 5);
        }
        return run(match, std::move(order)).status().field;
    };
    EXPECT_EQ(field_of({.ticks = 11}), "ticks");
    EXPECT_EQ(field_of({.ticks = 0, .inputs = {{1, {}}}}), "ticks");
    EXPECT_EQ(field_of({.inputs = {{3, {}}}}), "inputs[0].seat_id");
    EXPECT_EQ(field_of({.inputs = {{1, {}}, {1, {}}}}), "inputs[1].seat_id");
    EXPECT_EQ(field_of({.inputs = {{1, {.view_yaw = 70'000}}}}), "inputs[0].input.view_yaw");
    EXPECT_EQ(field_of({.reset = world_after({.settings = {.tick_rate = 30}}, 0)}),
              "reset_snapshot");
    ASSERT_TRUE(match.room.resume(match.now).ok());
    EXPECT_EQ(field_of({}), "world_id");
    EXPECT_EQ(match.room.audit().epoch(), 1);
    EXPECT_EQ(match.tick(), 0);
}

TEST(Steps, ReportOnlySoManyBatches) {
    Scene scene;
    for (Tick tick = 1; tick <= service::max_reported_batches + 3; ++tick) {
        scene.script.push_back({tick, {}});
    }
    Match match(scene);
    const StepReport report = *run(match, {.ticks = scene.script.size()});
    EXPECT_EQ(report.batches.size(), service::max_reported_batches);
    EXPECT_EQ(report.omitted_batches, 3);
}

}  // namespace
}  // namespace isostep::test
