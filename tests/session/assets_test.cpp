// How a replica gets the assets that it lacks.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "isostep/testing.hpp"
#include "room/levels.hpp"
#include "session/fake_match.hpp"

namespace isostep::test {
namespace {

using ::testing::HasSubstr;
using Player = FakeMatch::Player;

constexpr MatchOptions manual{.clock = Clock::manual, .min_delay_ms = 5, .max_delay_ms = 20};

std::size_t size_of(const AssetDef& asset) { return encode_asset(asset).size(); }

/// Seals a tick that makes a body of an asset, which the server then stops keeping.
void spawn(FakeMatch& match, BodyId id, const AssetDef& asset) {
    const AssetId asset_id = *match.store().add(asset);
    EXPECT_TRUE(match.seal({crate(id, asset_id)}).batches.at(0).result.ok());
    match.store().drop(asset_id);
}

void expect_in_step(FakeMatch& match, const Player& player) {
    EXPECT_EQ(player.session.status().to_string(), "ok");
    EXPECT_EQ(player.session.tick(), match.room().world().tick());
    EXPECT_EQ(player.session.hash(), match.room().world().hash());
}

TEST(Fetching, AReplicaGetsALevelOnceAndOneThatHasItGetsNothing) {
    const AssetDef level = padded_mesh(2 * play::asset_window_bytes);
    FakeMatch match(arena_on(level),
                    {.clock = Clock::real_time, .min_delay_ms = 40, .max_delay_ms = 60});
    AssetStore kept;
    bool flipped = false;
    const auto flip = [&](World& world) {
        if (world.tick() == 50 && !std::exchange(flipped, true)) {
            EXPECT_TRUE(testing::flip_bit(world, 1, "position.x", 0).ok());
        }
    };
    const Player& first = match.join({.execution = {.assets = &kept}, .before_hash = flip});
    match.run_to(80);
    const Player& second = match.join({.execution = {.assets = &kept}});
    match.run_to(120);

    EXPECT_EQ(first.session.asset_bytes_received(), size_of(level));
    EXPECT_EQ(second.session.asset_bytes_received(), 0);
    EXPECT_EQ(first.all<event::Loaded>().size(), 2);
    EXPECT_EQ(first.all<event::Ticked>().front().tick, first.all<event::Loaded>().front().tick + 1);
    for (const Player* player : {&first, &second}) {
        EXPECT_EQ(player->session.hash(), match.server_hash(player->session.tick()));
        EXPECT_NEAR(player->session.body(1)->position.y, 0.5, 0.02);
    }
}

TEST(Fetching, FramesWaitForAnAssetFirstNamedMidMatchAndNoTickIsLost) {
    FakeMatch match(arena(), manual);
    const Player& player = match.join();
    match.settle();
    spawn(match, 7, cube_hull(0.5F));
    match.seal({DestroyBody{7}});
    match.seal();
    match.run_until([&] { return player.session.missing_assets() == 1; });
    EXPECT_EQ(player.session.tick(), 0);
    match.settle();
    EXPECT_EQ(player.all<event::Ticked>().size(), 3);

    spawn(match, 8, cube_hull(0.5F));
    match.settle();
    expect_in_step(match, player);
    EXPECT_EQ(player.session.asset_bytes_received(), size_of(cube_hull(0.5F)));
}

TEST(Fetching, MoreAssetsThanMayBeAwaitedAtOnceAllArrive) {
    Scene scene;
    for (BodyId id = 1; id <= play::max_awaited_assets + 300; ++id) {
        const Hull hull = std::get<Hull>(cube_hull(1 + 0.001F * static_cast<float>(id)).geometry);
        scene.bodies.push_back({.id = id,
                                .type = BodyType::static_body,
                                .position = {10.0 * id, 0, 0},
                                .shapes = {{.geometry = hull}}});
    }
    FakeMatch match(scene, manual);
    const Player& player = match.join({.spectator = true});
    match.settle();
    expect_in_step(match, player);
}

TEST(Fetching, AResetThatCrossesARequestIsNoFault) {
    FakeMatch match(arena(), {.clock = Clock::manual, .min_delay_ms = 10, .max_delay_ms = 10});
    const auto reset_onto = [&](float half_extent) {
        match.room().reset(
            *World::create(arena_on(cube_hull(half_extent)), {.assets = &match.store()}));
    };
    reset_onto(1);
    const Player& player = match.join();
    match.run_until([&] { return player.down.size() > 1; });
    reset_onto(2);
    match.settle();
    expect_in_step(match, player);
    EXPECT_EQ(player.session.epoch(), 3);
    EXPECT_EQ(player.session.asset_bytes_received(), size_of(cube_hull(2)));
}

TEST(Fetching, TheOldestAssetMakesRoomForANewOne) {
    FakeMatch match(arena(), manual);
    AssetStore store;
    const Player& player = match.join(
        {.execution = {.assets = &store}, .max_fetched_bytes = 2 * size_of(cube_hull(1))});
    match.settle();
    for (const float half_extent : {0.25F, 0.5F, 0.75F}) {
        spawn(match, 7, cube_hull(half_extent));
        match.seal({DestroyBody{7}});
        match.settle();
    }
    expect_in_step(match, player);
    EXPECT_EQ(store.kept().size(), 2);
    EXPECT_EQ(store.find(id_of(cube_hull(0.25F))), nullptr);
}

TEST(Fetching, EachLimitEndsTheSessionByName) {
    const auto ending = [](SessionOptions options, const ServiceLimits& limits = {}) {
        FakeMatch match(
            arena(),
            {.clock = Clock::manual, .min_delay_ms = 5, .max_delay_ms = 5, .limits = limits});
        const Player& player = match.join(std::move(options));
        match.settle();
        spawn(match, 7, cube_hull(0.25F));
        spawn(match, 8, cube_hull(0.5F));
        match.settle();
        return player.session.status().message;
    };
    EXPECT_THAT(ending({.max_fetched_bytes = 10}), HasSubstr("max_fetched_bytes is 10"));
    EXPECT_THAT(ending({.max_waiting_bytes = 10}), HasSubstr("max_waiting_bytes is 10"));
    EXPECT_THAT(ending({}, {.max_held_asset_bytes = 10}), HasSubstr("max_held_asset_bytes"));
}

TEST(Fetching, ChunksThatAreNotTheAssetEndTheSession) {
    const std::string bytes = encode_asset(cube_hull(1));
    const AssetId id = asset_id_of(bytes);
    const World world = *World::create(arena_on(cube_hull(1)));
    const std::string snapshot = world.snapshot(SnapshotAssets::named);
    const auto after = [&](const play::AssetChunk& chunk) {
        Session session = *Session::create({.world_id = "arena"});
        for (const play::Response& message : std::vector<play::Response>{
                 {play::Joined{.seat_id = 1, .epoch = 1}},
                 {play::SnapshotStart{1, 1, 0, world.hash(), snapshot.size()}},
                 {play::SnapshotChunk{snapshot}},
                 {chunk}}) {
            session.take_request();
            session.receive(play::encode(message));
        }
        return session.status().to_string();
    };
    EXPECT_EQ(after({id, bytes.size(), bytes}), "ok");
    EXPECT_THAT(after({id, bytes.size(), encode_asset(cube_hull(2))}), HasSubstr("SHA-256"));
    EXPECT_THAT(after({id, bytes.size() - 1, bytes}), HasSubstr("runs past"));
    EXPECT_THAT(after({id, ~std::uint64_t{0}, bytes}), HasSubstr("more than any asset"));
    EXPECT_THAT(after({id_of(cube_hull(2)), 1, "x"}), HasSubstr("was not asked for"));
}

TEST(Fetching, UnderAnyDelaysSpawnsResetsAndJoinsEveryReplicaConverges) {
    EXPECT_TRUE(rc::check([](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        FakeMatch match(arena(), {.clock = Clock::manual, .max_delay_ms = 30, .seed = seed});
        std::vector<const Player*> players{&match.join({.spectator = true})};
        for (BodyId id = 200; id < 230; ++id) {
            const AssetDef asset = cube_hull(0.1F * static_cast<float>(1 + random() % 9));
            switch (random() % 8) {
                case 0:
                    players.push_back(&match.join({.spectator = true}));
                    break;
                case 1:
                    match.room().reset(*World::create(arena_on(asset), {.assets = &match.store()}));
                    break;
                default:
                    spawn(match, id, asset);
                    match.seal({DestroyBody{id - static_cast<BodyId>(random() % 2)}});
            }
            match.run_until([ms = random() % 20, passed = std::uint64_t{0}]() mutable {
                return passed++ == ms;
            });
        }
        match.settle();
        for (const Player* player : players) {
            RC_ASSERT(player->session.status().to_string() == "ok");
            RC_ASSERT(player->session.hash() == match.room().world().hash());
        }
    }));
}

}  // namespace
}  // namespace isostep::test
