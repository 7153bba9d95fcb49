// Assets, joints, events and queries, between a backend, a real server and its clients.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <thread>

#include "client/hosted.hpp"
#include "room/levels.hpp"

namespace isostep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr double ball_mass_kg = 1000 * 4 * std::numbers::pi / 3 * 0.125;

Query ray_down(double x, QueryMode mode = QueryMode::first) {
    return {.kind = Ray{{x, 10, 0}, {0, -20, 0}}, .mode = mode};
}

std::vector<TickEvents> events_seen(Client& client, Tick last) {
    std::vector<TickEvents> all;
    while (client.session().tick() < last) {
        auto ticked = await<event::Ticked>(client);
        all.push_back({ticked.tick, std::move(ticked.events)});
    }
    return all;
}

TEST(Backend, AnAssetLargerThanAMessageGoesUpAndDownAndReachesOnlyAReplicaThatLacksIt) {
    const AssetDef level = padded_mesh(5'000'000);
    // Less backlog than the level has bytes.
    const Hosted hosted({}, {}, {.max_backlog_bytes = 100'000});
    const AssetInfo info = *hosted.backend.upload_asset(level);
    EXPECT_EQ(info.dropped_triangles, 1);
    EXPECT_TRUE(*hosted.backend.download_asset(info.id) == encode_asset(level));
    EXPECT_EQ(hosted.backend.assets()->at(0).id, info.id);

    Scene scene = arena();
    scene.bodies[0] = {
        .id = floor_id, .type = BodyType::static_body, .shapes = {{.geometry = info.id}}};
    ASSERT_TRUE(hosted.backend.destroy_world("arena").ok());
    EXPECT_EQ(hosted.backend.create_world("arena", scene)->assets.at(0).info.id, info.id);
    ASSERT_TRUE(hosted.backend.delete_asset(info.id).ok());
    EXPECT_EQ(hosted.backend.asset(info.id)->triangle_count, 2);
    EXPECT_LT(hosted.backend.snapshot("arena", SnapshotAssets::named)->size(), 10'000);

    AssetStore store;
    Client lacking = *hosted.join({.execution = {.assets = &store}});
    Client having = *hosted.join({.execution = {.assets = &store}});
    const Hash hash = hosted.backend.step_world("arena", 90)->hash;
    for (Client* client : {&lacking, &having}) {
        play_to(*client, 90);
        EXPECT_EQ(client->session().hash(), hash);
        EXPECT_NEAR(client->session().body(3)->position.y, 0.5, 0.02);
    }
    EXPECT_EQ(lacking.session().asset_bytes_received(), info.size_bytes);
    EXPECT_EQ(having.session().asset_bytes_received(), 0);
}

TEST(Backend, AnUploadThatIsRefusedMidwaySaysWhy) {
    const Hosted hosted({}, {}, {.max_kept_asset_bytes = 1000});
    const Status status = hosted.backend.upload_asset_bytes(std::string(8'000'000, 'x')).status();
    EXPECT_THAT(status.message, HasSubstr("max_kept_asset_bytes"));
    EXPECT_EQ(hosted.backend.download_asset(id_of(cube_hull(1))).status().code, Code::not_found);
}

TEST(Backend, AnAssetFirstNamedInARunningMatchReachesAReplicaThoughItIsGoneByThen) {
    const Hosted hosted(arena(), {.clock = Clock::real_time});
    Client client = *hosted.join();
    const AssetInfo info = *hosted.backend.upload_asset(cube_hull(0.5F));
    EXPECT_THAT(hosted.backend.apply_commands("arena", {{crate(7, info.id)}})->created_ids,
                ElementsAre(7));
    ASSERT_TRUE(hosted.backend.delete_asset(info.id).ok());
    const Tick gone = hosted.backend.apply_commands("arena", {{DestroyBody{7}}})->tick;

    play_to(client, gone + 1);
    EXPECT_EQ(client.session().hash(), *hosted.backend.hash_at("arena", gone + 1));
    EXPECT_EQ(client.session().asset_bytes_received(), info.size_bytes);
}

TEST(Backend, ASnapshotsDifferenceFromTheServerIsNamed) {
    const Hosted hosted;
    World world = *World::from_snapshot(*hosted.backend.snapshot("arena"));
    EXPECT_TRUE(hosted.backend.diff_snapshot("arena", world.snapshot())->list.empty());
    ASSERT_TRUE(world.apply({{SetGameData{"score"}}}).ok());
    const Differences found = *hosted.backend.diff_snapshot("arena", world.snapshot());
    ASSERT_EQ(found.list.size(), 1U);
    EXPECT_EQ(found.list[0].section, "game");
}

TEST(Backend, AJointBearsItsWeightUntilAnExplosionBreaksItAndEveryoneSeesTheSameEvents) {
    const Hosted hosted(arena());
    Client replica = *hosted.join({.spectator = true});
    Client thin =
        *hosted.join({.spectator = true, .kind = play::ClientKind::thin, .view = {.exact = true}});
    Client choosy = *hosted.join({.spectator = true, .events = {{EventKind::joint_break}}});

    const JointDef hook{.id = 9,
                        .body_a = floor_id,
                        .body_b = 1,
                        .kind = BallJoint{},
                        .anchor = Pose{{2, 3, 0}},
                        .break_force = 20'000};
    const SteppedWorld hung =
        *hosted.backend.step_world("arena", 25, {.batches = {{{hook}}}, .joints = {.all = true}});
    EXPECT_THAT(*hung.batch_results.at(0), ElementsAre(9));
    EXPECT_NEAR(hung.joints.at(0).force.y, ball_mass_kg * 9.81, 50);
    EXPECT_EQ(wire::encode(hosted.backend.read_world("arena", {}, {{9, 77}})->joints.at(0)),
              wire::encode(hung.joints.at(0)));

    const Explode blast{.position = {2, 2.75, 0}, .radius = 0.5F, .impulse_per_area = 50'000};
    const SteppedWorld blown = *hosted.backend.step_world("arena", 75, {.batches = {{{blast}}}});
    EXPECT_TRUE(hosted.backend.read_world("arena", {}, {.all = true})->joints.empty());

    std::vector<TickEvents> stepped = hung.tick_events;
    stepped.insert(stepped.end(), blown.tick_events.begin(), blown.tick_events.end());
    EXPECT_EQ(encoded(events_seen(replica, 100)), encoded(stepped));
    EXPECT_EQ(encoded(events_seen(thin, 100)), encoded(stepped));
    EXPECT_EQ(count_of(events_seen(choosy, 100)), 1);
    EXPECT_EQ(replica.session().hash(), blown.hash);
}

TEST(Backend, BodiesThatLeaveTheBoundsOrChangeTypeAreSeenSoByAll) {
    Scene scene{.bodies = {ball(1, {}), ball(2, {5, 0, 0}), ball(3, {10, 100, 0})}};
    scene.settings.bounds.lower.y = -1;
    const Hosted hosted(scene);
    Client thin =
        *hosted.join({.spectator = true, .kind = play::ClientKind::thin, .view = {.exact = true}});
    const Batch freeze{{ChangeBody{.id = 2, .type = BodyType::kinematic}}};
    const auto first =
        hosted.backend.step_world("arena", 60, {.batches = {freeze}, .bodies = {{1, 2}}});
    EXPECT_FALSE(first->bodies.at(0).enabled);
    EXPECT_TRUE(first->bodies.at(1).enabled);
    EXPECT_EQ(first->bodies.at(1).type, BodyType::kinematic);

    const Bounds deadly{.lower = {.y = 90}, .action = BoundsAction::destroy};
    const Batch tighten{{DestroyBody{2}, ChangeSettings{.bounds = deadly}}};
    ASSERT_TRUE(hosted.backend.step_world("arena", 60, {.batches = {tighten}}).ok());
    play_to(thin, 120);
    const std::vector<BodyState> left = hosted.backend.read_world("arena", {.all = true})->bodies;
    ASSERT_EQ(left.size(), 1);
    ASSERT_EQ(thin.session().bodies().size(), 1);
    EXPECT_EQ(wire::encode(thin.session().bodies()[0]), wire::encode(left[0]));
    EXPECT_EQ(hosted.backend.profile("arena")->counters.bodies, 1);
}

TEST(Backend, EachQueryOfABatchHasItsOwnResultOrError) {
    const Hosted hosted(arena());
    const AssetId cube = hosted.backend.upload_asset(cube_hull(0.5F))->id;
    const std::vector<Query> queries{
        ray_down(4),
        ray_down(std::nan("")),
        {.kind = ShapeCast{.geometry = cube, .position = {-9, 3, 0}, .translation = {0, -5, 0}}},
        {.kind = Overlap{.geometry = Sphere{1}, .position = {3, 2, 0}}, .mode = QueryMode::all},
        {.kind = ClosestPoint{{-20, 7, 0}}},
        {.kind = Overlap{.geometry = id_of(cube_hull(9))}},
        {}};
    const std::vector<Result<QueryResult>> results =
        hosted.backend.query_world("arena", queries)->results;
    ASSERT_EQ(results.size(), 7);
    EXPECT_EQ(results[0]->hits.at(0).body_id, 2);
    EXPECT_NEAR(results[0]->hits.at(0).point.y, 2.5, 1e-4);
    EXPECT_THAT(results[1].status().message, HasSubstr("queries[1].ray.origin.x"));
    EXPECT_NEAR(results[2]->hits.at(0).distance, 2.5, 0.01);
    EXPECT_EQ(results[3]->hits.size(), 2);
    EXPECT_NEAR(results[4]->hits.at(0).distance, 7, 1e-3);
    EXPECT_EQ(results[5].status().code, Code::not_found);
    EXPECT_EQ(results[6].status().code, Code::invalid_argument);
    EXPECT_EQ(hosted.backend.query_world("nowhere", queries).status().code, Code::not_found);
}

TEST(Backend, ABatchOfQueriesAndItsReplyAreBounded) {
    const Hosted hosted(arena(), {}, {.max_queries_per_call = 3, .max_hits_per_call = 4});
    std::vector<Query> queries(3, ray_down(2, QueryMode::all));  // Each hits a ball and the floor.
    const QueryAnswers answers = *hosted.backend.query_world("arena", queries);
    std::vector<std::pair<std::size_t, bool>> sizes;
    sizes.reserve(answers.results.size());
    for (const Result<QueryResult>& result : answers.results) {
        sizes.emplace_back(result->hits.size(), result->truncated);
    }
    using ::testing::Pair;
    EXPECT_THAT(sizes, ElementsAre(Pair(2, false), Pair(1, true), Pair(1, true)));
    queries.push_back(ray_down(0));
    EXPECT_THAT(hosted.backend.query_world("arena", queries).status().message,
                HasSubstr("max_queries_per_call is 3"));
}

TEST(Backend, QueriesFromManyThreadsEachSeeOneWholeTickOfARunningWorld) {
    // A slab that sinks by 1 mm a tick, so a hit's distance tells the tick.
    const Scene scene{.settings = {.tick_rate = 500},
                      .bodies = {{.id = 1,
                                  .type = BodyType::kinematic,
                                  .position = {0, 4, 0},
                                  .linear_velocity = {0, -0.5F, 0},
                                  .shapes = {{.geometry = Box{{5, 1, 5}}}}}}};
    const Hosted hosted(scene, {.clock = Clock::real_time});
    const std::vector<Query> queries(50, {.kind = Ray{{0, 10, 0}, {0, -1000, 0}}});
    const auto ask = [&] {
        for (Tick tick = 0; tick < 40;) {
            const QueryAnswers answers = *hosted.backend.query_world("arena", queries);
            EXPECT_GE(answers.tick, tick);
            tick = answers.tick;
            for (const Result<QueryResult>& result : answers.results) {
                EXPECT_NEAR(result->hits.at(0).distance, 5 + 0.001 * static_cast<double>(tick),
                            4e-4);
            }
        }
    };
    std::thread first(ask);
    std::thread second(ask);
    ask();
    first.join();
    second.join();
    EXPECT_TRUE(hosted.backend.pause_world("arena").ok());
}

}  // namespace
}  // namespace isostep::test
