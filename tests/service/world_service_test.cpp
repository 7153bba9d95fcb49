// WorldService and AuditService's hashes.
#include <cmath>
#include <future>

#include "service/served.hpp"

namespace isostep::test {
namespace {

using grpc::StatusCode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string hash_after(const Scene& scene, Tick ticks) {
    return to_hex(world_after(scene, ticks).hash());
}

TEST(Worlds, ASteppedWorldHasTheHashesOfTheEngineAlone) {
    Served served;
    EXPECT_EQ(served.create()->world().hash(), hash_after(arena(), 0));
    const auto stepped = served.step(90);
    EXPECT_EQ(stepped->tick(), 90);
    EXPECT_EQ(stepped->hash(), hash_after(arena(), 90));
    EXPECT_EQ(served.call(&Worlds::StepWorld, Served::about<v1::StepWorldRequest>())->tick(), 91);

    auto request = Served::about<v1::GetHashRequest>();
    request.set_tick(40);
    EXPECT_EQ(served.call(&Audit::GetHash, request)->hash(), hash_after(arena(), 40));
    request.set_tick(92);
    EXPECT_TRUE(fails(served.call(&Audit::GetHash, request).status, StatusCode::OUT_OF_RANGE,
                      "ticks 0 to 91"));
}

TEST(Worlds, ABadCreateNamesItsFieldAndMakesNoWorld) {
    Served served;
    Scene scene = arena();
    scene.bodies[2].position.y = std::nan("");
    EXPECT_TRUE(fails(served.create(scene).status, StatusCode::INVALID_ARGUMENT,
                      "scene.bodies[2].position.y"));
    EXPECT_TRUE(fails(served.create(arena(), static_cast<v1::Clock>(9)).status,
                      StatusCode::INVALID_ARGUMENT, "clock"));
    EXPECT_TRUE(fails(served.create(arena(), v1::CLOCK_MANUAL, "../x").status,
                      StatusCode::INVALID_ARGUMENT, "world_id"));

    auto request = Served::about<v1::CreateWorldRequest>();
    const auto attempt = [&] { return served.call(&Worlds::CreateWorld, request).status; };
    EXPECT_TRUE(fails(attempt(), StatusCode::INVALID_ARGUMENT, "scene: is required"));
    *request.mutable_scene() = parse<v1::Scene>("\x78\x01");  // Field 15.
    EXPECT_TRUE(fails(attempt(), StatusCode::INVALID_ARGUMENT, "unknown field number 15"));
    const std::string snapshot = world_after(arena(), 3).snapshot();
    request.set_snapshot(snapshot.substr(0, snapshot.size() - 9));
    EXPECT_THAT(attempt().error_message(), ::testing::StartsWith("snapshot: fails its checksum"));

    EXPECT_TRUE(fails(served.step(1).status, StatusCode::NOT_FOUND, "there is no world arena"));
}

TEST(Worlds, AnIdIsTakenUntilItsWorldIsDestroyed) {
    Served served;
    served.create();
    served.step(5);
    EXPECT_TRUE(fails(served.create().status, StatusCode::ALREADY_EXISTS, "world_id"));
    EXPECT_EQ(served.info().tick(), 5);
    const auto destroy = Served::about<v1::DestroyWorldRequest>();
    EXPECT_TRUE(served.call(&Worlds::DestroyWorld, destroy).status.ok());
    EXPECT_TRUE(
        fails(served.call(&Worlds::DestroyWorld, destroy).status, StatusCode::NOT_FOUND, "arena"));
    EXPECT_TRUE(served.create().status.ok());
}

TEST(Worlds, AreListedInPages) {
    Served served;
    for (const char* id : {"d", "b", "a", "c"}) {
        served.create({}, v1::CLOCK_MANUAL, id);
    }
    v1::ListWorldsRequest request;
    request.set_page_size(2);
    std::string listed;
    do {
        const auto page = served.call(&Worlds::ListWorlds, request);
        for (const v1::WorldInfo& world : page->worlds()) {
            listed += world.world_id();
        }
        listed += "|";
        request.set_page_token(page->next_page_token());
    } while (!request.page_token().empty());
    EXPECT_EQ(listed, "ab|cd|");

    request.set_page_size(-1);
    EXPECT_TRUE(fails(served.call(&Worlds::ListWorlds, request).status,
                      StatusCode::INVALID_ARGUMENT, "page_size"));
}

TEST(Worlds, AForkGoesOnLikeItsOriginalScriptIncludedAndThenApart) {
    Served served;
    Scene scene = arena();
    scene.script = {{15, {DestroyBody{2}}}};
    served.create(scene);
    served.step(10);
    auto request = Served::about<v1::ForkWorldRequest>();
    request.set_new_world_id("copy");
    EXPECT_EQ(served.call(&Worlds::ForkWorld, request)->world().tick(), 10);
    EXPECT_TRUE(fails(served.call(&Worlds::ForkWorld, request).status, StatusCode::ALREADY_EXISTS,
                      "new_world_id"));
    EXPECT_EQ(served.step(30, "copy")->hash(), served.step(30)->hash());
    served.apply({DestroyBody{1}});
    served.step(1);
    EXPECT_EQ(served.info().body_count(), 2);
    EXPECT_EQ(served.info("copy").body_count(), 3);
}

TEST(Worlds, APausedWorldCanBeSteppedAndARunningOneCannot) {
    Served served;
    served.create(arena(), v1::CLOCK_REAL_TIME);
    EXPECT_TRUE(fails(served.step(1).status, StatusCode::FAILED_PRECONDITION, "pause it"));
    const auto paused = served.call(&Worlds::PauseWorld, Served::about<v1::PauseWorldRequest>());
    EXPECT_EQ(paused->world().state(), v1::WORLD_STATE_PAUSED);
    EXPECT_EQ(served.step(7)->tick(), paused->world().tick() + 7);
    const auto resumed = served.call(&Worlds::ResumeWorld, Served::about<v1::ResumeWorldRequest>());
    EXPECT_EQ(resumed->world().state(), v1::WORLD_STATE_RUNNING);
    EXPECT_GT(served.apply({})->tick(), resumed->world().tick());
}

TEST(Commands, ARunningWorldRepliesWithTheNewIdsOrTheError) {
    Served served;
    served.create(arena(), v1::CLOCK_REAL_TIME);
    EXPECT_THAT(served.apply({ball(0, {0, 5, 0})})->created_ids(), ElementsAre(floor_id + 1));
    EXPECT_TRUE(fails(served.apply({DestroyBody{1}, DestroyBody{55}}).status, StatusCode::NOT_FOUND,
                      "commands[1].destroy_body.id"));
    EXPECT_EQ(served.info().body_count(), 5);
}

TEST(Commands, AManualWorldQueuesThemAndTheStepReturnsTheResults) {
    Served served;
    served.create();
    const auto queued = served.apply({DestroyBody{55}});
    EXPECT_TRUE(queued->queued());
    EXPECT_EQ(queued->tick(), 1);
    EXPECT_TRUE(fails(served.apply({ApplyTorque{1, {INFINITY, 0, 0}}}).status,
                      StatusCode::INVALID_ARGUMENT, "commands[0].apply_torque.torque.x"));

    auto request = Served::about<v1::StepWorldRequest>();
    *request.add_batches() = batch_of({ball(7, {0, 5, 0})});
    *request.add_batches() = batch_of({TeleportBody{.id = 1, .rotation = Quat{0, 0, 0, 0}}});
    EXPECT_TRUE(fails(served.call(&Worlds::StepWorld, request).status, StatusCode::INVALID_ARGUMENT,
                      "batches[1].commands[0].teleport_body.rotation"));
    request.mutable_batches()->RemoveLast();
    const auto stepped = served.call(&Worlds::StepWorld, request);
    EXPECT_EQ(stepped->tick(), 1);
    ASSERT_EQ(stepped->batch_results_size(), 2);
    EXPECT_EQ(stepped->batch_results(0).source(), v1::BATCH_SOURCE_QUEUE);
    EXPECT_EQ(stepped->batch_results(0).error().code(), StatusCode::NOT_FOUND);
    EXPECT_EQ(stepped->batch_results(1).source(), v1::BATCH_SOURCE_STEP);
    EXPECT_THAT(stepped->batch_results(1).created_ids(), ElementsAre(7));
}

TEST(Steps, AreLimitedAndStopWhenCancelled) {
    constexpr Tick endless = Tick{1} << 40U;
    Served served({.max_ticks_per_step = endless});
    served.create();
    EXPECT_TRUE(
        fails(served.step(endless + 1).status, StatusCode::INVALID_ARGUMENT, "max_ticks_per_step"));

    grpc::ClientContext context;
    auto call = std::async(std::launch::async, [&] {
        auto request = Served::about<v1::StepWorldRequest>();
        request.set_ticks(endless);
        v1::StepWorldResponse response;
        return Worlds(served.channel).StepWorld(&context, request, &response);
    });
    while (served.info().tick() == 0) {
    }
    context.TryCancel();
    EXPECT_EQ(call.get().error_code(), StatusCode::CANCELLED);
    // Steps take turns, so this one returns only once the endless one has stopped.
    const Tick stopped_at = served.step(0)->tick();
    EXPECT_EQ(served.step(1)->tick(), stopped_at + 1);
}

TEST(BatchSteps, EachWorldHasItsOwnCommandsInputsResetAndStatus) {
    Served served;
    v1::BatchStepWorldsRequest request;
    for (const char* id : {"driven", "reset", "bad", "missing"}) {
        if (request.requests_size() < 3) {
            served.create(arena(), v1::CLOCK_MANUAL, id);
        }
        *request.add_requests() = Served::about<v1::StepWorldRequest>(id);
    }
    v1::StepWorldRequest& driven = *request.mutable_requests(0);
    *driven.add_batches() = batch_of({DestroyBody{1}});
    driven.add_inputs()->set_seat_id(2);
    driven.mutable_inputs(0)->mutable_input()->set_move_z(axis_max);
    driven.mutable_bodies()->add_ids(3);
    driven.mutable_bodies()->add_ids(2);
    request.mutable_requests(1)->set_reset_snapshot(world_after(arena(2), 50).snapshot());
    request.mutable_requests(2)->set_reset_snapshot("not a snapshot");

    const auto answer = served.call(&Worlds::BatchStepWorlds, request);
    ASSERT_EQ(answer->results_size(), 4);
    World expected = world_after(arena(), 0);
    ASSERT_TRUE(
        expected.advance({1, {}, {}, {{2, {.move_z = axis_max}}}, {{{DestroyBody{1}}}}}).ok());
    EXPECT_EQ(answer->results(0).response().hash(), to_hex(expected.hash()));
    const v1::BodyArrays& bodies = answer->results(0).response().bodies();
    const Position third = expected.body(3)->position;
    const Position second = expected.body(2)->position;
    EXPECT_THAT(bodies.ids(), ElementsAre(3, 2));
    EXPECT_THAT(bodies.positions(),
                ElementsAre(third.x, third.y, third.z, second.x, second.y, second.z));
    EXPECT_THAT(bodies.rotations(), ElementsAre(0, 0, 0, 1, 0, 0, 0, 1));
    EXPECT_GT(bodies.linear_velocities(5), 0);

    EXPECT_EQ(answer->results(1).response().hash(), hash_after(arena(2), 51));
    EXPECT_EQ(answer->results(1).response().epoch(), 2);
    EXPECT_THAT(answer->results(2).error().message(),
                HasSubstr("reset_snapshot: fails its checksum"));
    EXPECT_EQ(served.info("bad").tick(), 0);
    EXPECT_EQ(answer->results(3).world_id(), "missing");
    EXPECT_EQ(answer->results(3).error().code(), StatusCode::NOT_FOUND);
}

TEST(BatchSteps, MayBeEmptyButMayNotRepeatAWorld) {
    Served served;
    served.create();
    v1::BatchStepWorldsRequest request;
    EXPECT_TRUE(served.call(&Worlds::BatchStepWorlds, request).status.ok());
    request.add_requests()->set_world_id("arena");
    request.add_requests()->set_world_id("arena");
    EXPECT_TRUE(fails(served.call(&Worlds::BatchStepWorlds, request).status,
                      StatusCode::INVALID_ARGUMENT, "requests[1].world_id"));
    EXPECT_EQ(served.info().tick(), 0);
}

TEST(Snapshots, LargerThanAMessageGoBothWaysAndToReplicas) {
    Served served({.max_backlog_bytes = 100'000});
    ASSERT_TRUE(served.create(padded_arena(5000)).status.ok());
    served.step(5);
    auto request = Served::about<v1::CreateWorldRequest>("copy");
    request.set_snapshot(served.snapshot());
    EXPECT_GT(request.snapshot().size(), 4U << 20U);
    ASSERT_TRUE(served.call(&Worlds::CreateWorld, request).status.ok());

    const auto client = served.join(spectator());
    const std::string hash = served.step(5)->hash();
    EXPECT_EQ(served.step(5, "copy")->hash(), hash);
    client->read_to_tick(10);
    EXPECT_EQ(to_hex(client->peer.world().hash()), hash);
}

TEST(Hashes, AreListedInPagesThatDoNotOutlastAReset) {
    Served served;
    served.create();
    served.step(20);
    auto request = Served::about<v1::ListHashesRequest>();
    request.set_first_tick(3);
    request.set_last_tick(8);
    request.set_page_size(4);
    const auto first = served.call(&Audit::ListHashes, request);
    request.set_page_token(first->next_page_token());
    const auto second = served.call(&Audit::ListHashes, request);
    ASSERT_EQ(first->hashes_size(), 4);
    ASSERT_EQ(second->hashes_size(), 2);
    EXPECT_EQ(first->hashes(0).hash(), hash_after(arena(), 3));
    EXPECT_EQ(second->hashes(1).hash(), hash_after(arena(), 8));
    EXPECT_EQ(second->next_page_token(), "");

    auto reset = Served::about<v1::StepWorldRequest>();
    reset.set_reset_snapshot(served.snapshot());
    served.call(&Worlds::StepWorld, reset);
    EXPECT_TRUE(
        fails(served.call(&Audit::ListHashes, request).status, StatusCode::ABORTED, "reset"));
    request.set_page_token("1.x");
    EXPECT_TRUE(fails(served.call(&Audit::ListHashes, request).status, StatusCode::INVALID_ARGUMENT,
                      "page_token"));
}

TEST(Watchers, SeeTheWorldNowThenTheChosenTicksThenWhyItEnded) {
    Served served({.max_watchers = 1});
    served.create();
    auto request = Served::about<v1::WatchWorldRequest>();
    request.mutable_bodies()->set_all(true);
    request.set_interval_ticks(2);
    request.set_include_frames(true);
    grpc::ClientContext context;
    const auto reader = Worlds(served.channel).WatchWorld(&context, request);
    v1::WatchWorldResponse seen;
    ASSERT_TRUE(reader->Read(&seen));
    EXPECT_THAT(seen.bodies().ids(), ElementsAre(1, 2, 3, floor_id));

    grpc::ClientContext second;
    EXPECT_TRUE(fails(Worlds(served.channel).WatchWorld(&second, request)->Finish(),
                      StatusCode::RESOURCE_EXHAUSTED, "max_watchers"));

    served.step(5);
    served.call(&Worlds::DestroyWorld, Served::about<v1::DestroyWorldRequest>());
    for (const Tick tick : {2, 4}) {
        ASSERT_TRUE(reader->Read(&seen));
        EXPECT_EQ(seen.world().hash(), hash_after(arena(), tick));
        EXPECT_EQ(decode_frame(seen.frame())->tick, tick);
    }
    EXPECT_FALSE(reader->Read(&seen));
    EXPECT_TRUE(fails(reader->Finish(), StatusCode::NOT_FOUND, "destroyed"));
}

TEST(Watchers, GoOnFromAGivenTickWithNoneMissingOrRepeated) {
    Served served({.max_history_ticks = 10});
    served.create();
    served.step(20);
    auto request = Served::about<v1::WatchWorldRequest>();
    request.set_from_tick(10);
    grpc::ClientContext refused;
    EXPECT_TRUE(fails(Worlds(served.channel).WatchWorld(&refused, request)->Finish(),
                      StatusCode::OUT_OF_RANGE, "ticks 11 to 20"));

    request.set_from_tick(17);
    request.set_include_frames(true);
    grpc::ClientContext context;
    const auto reader = Worlds(served.channel).WatchWorld(&context, request);
    v1::WatchWorldResponse seen;
    for (Tick tick = 17; tick <= 23; ++tick) {
        ASSERT_TRUE(reader->Read(&seen));
        EXPECT_EQ(seen.world().hash(), hash_after(arena(), tick));
        EXPECT_EQ(decode_frame(seen.frame())->tick, tick);
        served.step(1);
    }
    context.TryCancel();
}

TEST(Watchers, OneThatStopsReadingIsDroppedWithTheLimit) {
    Served served({.max_backlog_bytes = 200'000});
    served.create(padded_arena(500));
    auto request = Served::about<v1::WatchWorldRequest>();
    request.mutable_bodies()->set_all(true);
    grpc::ClientContext context;
    const auto reader = Worlds(served.connect(true)).WatchWorld(&context, request);
    v1::WatchWorldResponse seen;
    ASSERT_TRUE(reader->Read(&seen));
    EXPECT_EQ(served.step(500)->tick(), 500);
    while (reader->Read(&seen)) {
    }
    EXPECT_TRUE(fails(reader->Finish(), StatusCode::RESOURCE_EXHAUSTED, "max_backlog_bytes"));
}

}  // namespace
}  // namespace isostep::test
