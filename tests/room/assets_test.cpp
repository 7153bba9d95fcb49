// The assets that a room holds, and what it sends of them.
#include <gmock/gmock.h>

#include "room/levels.hpp"
#include "room/match.hpp"

namespace isostep::test {
namespace {

using namespace std::chrono_literals;
using play::AssetChunk;
using play::AssetRefused;
using play::Closed;
using play::CloseReason;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

AssetHandle cooked(const AssetDef& asset) { return *server_store().cook(encode_asset(asset)); }

/// A replica whose messages are only collected, so that the test says what it lacks.
class Fetcher {
public:
    explicit Fetcher(Match& match, const play::Join& join = spectator()) : match_(match) {
        match.room.admit(id, {.join = join}, match.now);
        collect();
    }

    void send(const play::Request& request) {
        match_.room.receive(id, request, match_.now);
        collect();
    }

    /// Whether the room sends it. Everything that came is then acknowledged.
    bool can_fetch(const AssetId& asset) {
        refused = false;
        send({.asset_ids = {asset}});
        send({.asset_bytes_received = data.size()});
        return !refused && !closed;
    }

    void seal(std::vector<Command> commands = {}) {
        ASSERT_TRUE(match_.room.seal({checked(std::move(commands))}).ok());
        collect();
    }

    void report() { send({.hash_reports = {{1, 1, match_.tick(), match_.room.world().hash()}}}); }

    /// Lets the clock run for so long.
    void wait(service::Duration duration) {
        for (const service::Time end = match_.now + duration; match_.now < end; match_.now += 1ms) {
            if (match_.room.poll(match_.now)) {
                seal();
            }
        }
    }

    static constexpr ClientId id = 1;
    /// Of all chunks, joined.
    std::string data;
    bool refused = false;
    std::optional<Closed> closed;

private:
    void collect() {
        const service::RoomOutput output = match_.room.take_output();
        for (const service::Delivery& delivery : output.deliveries) {
            if (const auto* last = std::get_if<Closed>(&delivery.content)) {
                closed = *last;
                continue;
            }
            const play::Response response =
                *play::decode_response(std::get<service::Packet>(delivery.content).joined());
            refused = refused || std::holds_alternative<AssetRefused>(response.message);
            if (const auto* chunk = std::get_if<AssetChunk>(&response.message)) {
                data += chunk->data;
            }
        }
        if (output.snapshot_order) {
            match_.room.snapshot_encoded(service::encode_snapshot(*output.snapshot_order));
            collect();
        }
    }

    Match& match_;
};

TEST(Assets, AChunksHeadAndDataAreItsMessage) {
    for (const std::size_t size : {1, 100, 128, 20'000}) {
        const AssetChunk chunk{std::string(64, 'a'), 70'000, std::string(size, 'x')};
        EXPECT_EQ(play::encode_chunk_head({.id = chunk.asset_id, .size_bytes = 70'000}, size) +
                      chunk.data,
                  play::encode(play::Response{chunk}));
    }
}

TEST(Assets, ABatchThatNamesAnUnknownOneNeverReachesTheQueue) {
    const Status status =
        service::CheckedBatch::make({{crate(7, id_of(cube_hull(0.31F)))}}, server_store()).status();
    EXPECT_EQ(status.code, Code::not_found);
    EXPECT_EQ(status.field, "commands[0].create_body.shapes[0].asset");
}

TEST(Assets, AQueuedBatchHoldsItsOwnUntilItsTickAndNoLonger) {
    Match match;
    const AssetId id = *server_store().add(cube_hull(0.32F));
    ASSERT_TRUE(match.room.queue(checked({crate(7, id), DestroyBody{7}})).ok());
    server_store().drop(id);
    EXPECT_TRUE(match.step().batches.at(0).result.ok());
    EXPECT_EQ(server_store().find(id), nullptr);
}

TEST(Assets, AScriptHoldsItsOwnThroughAReset) {
    const AssetId uploaded = *server_store().add(cube_hull(0.33F));
    Scene scene = arena();
    scene.assets = {{cube_hull(0.34F).geometry, "small"}};
    scene.script = {{2, {crate(7, uploaded), crate(8, "small")}}};
    Match match(scene);
    server_store().drop(uploaded);
    match.room.reset(*World::create(arena(), {.assets = &server_store()}));
    EXPECT_TRUE(match.step(2).batches.at(0).result.ok());

    Fetcher late(match);
    late.seal({DestroyBody{7}});
    late.report();
    EXPECT_TRUE(late.can_fetch(uploaded));
}

TEST(Assets, OneThatAFrameNamedIsHeldUntilTheReplicaHasPassedThatFrame) {
    Match match;
    Fetcher replica(match);
    const AssetId id = *server_store().add(cube_hull(0.35F));
    replica.seal({crate(7, id), DestroyBody{55}});  // Rejected, and the replica needs it even so.
    server_store().drop(id);
    replica.seal();
    EXPECT_TRUE(replica.can_fetch(id));
    EXPECT_EQ(replica.data, encode_asset(cube_hull(0.35F)));

    replica.report();
    replica.seal();
    EXPECT_EQ(server_store().find(id), nullptr);
    EXPECT_FALSE(replica.can_fetch(id));
}

TEST(Assets, OneThatASnapshotNamedOutlastsItsBody) {
    Match match;
    ASSERT_TRUE(
        match.room
            .seal({checked({BodyDef{
                .id = 7, .shapes = {{.geometry = std::get<Hull>(cube_hull(0.36F).geometry)}}}})})
            .ok());
    Fetcher replica(match);
    replica.seal({DestroyBody{7}});
    EXPECT_TRUE(replica.can_fetch(id_of(cube_hull(0.36F))));
}

TEST(Assets, AReplicaThatNeverReportsHoldsOnlySoMany) {
    const AssetHandles assets{cooked(cube_hull(1)), cooked(cube_hull(2)), cooked(cube_hull(3))};
    Match match(arena(), {}, {.max_held_asset_bytes = 2 * info_of(*assets[0]).size_bytes});
    Fetcher replica(match);
    for (const AssetHandle& asset : assets) {
        replica.seal({crate(7, info_of(*asset).id), DestroyBody{7}});
    }
    EXPECT_FALSE(replica.can_fetch(info_of(*assets[0]).id));
    EXPECT_TRUE(replica.can_fetch(info_of(*assets[1]).id));
}

TEST(Assets, AnotherWorldsAreRefused) {
    const Match other(arena_on(cube_hull(0.37F)));
    Match match;
    Fetcher replica(match);
    EXPECT_FALSE(replica.can_fetch(id_of(cube_hull(0.37F))));
    EXPECT_THAT(replica.data, IsEmpty());
    EXPECT_FALSE(replica.closed);
}

TEST(Assets, ALargeOneIsSentNoFasterThanItIsAcknowledged) {
    const AssetDef level = padded_mesh(play::asset_window_bytes + 3 * play::max_chunk_bytes);
    Match match(arena_on(level));
    Fetcher replica(match);
    replica.send({.asset_ids = {id_of(level)}});
    EXPECT_EQ(replica.data.size(), play::asset_window_bytes);
    replica.send({.asset_bytes_received = play::max_chunk_bytes});
    EXPECT_EQ(replica.data.size(), play::asset_window_bytes + play::max_chunk_bytes);
    replica.send({.asset_bytes_received = replica.data.size()});
    EXPECT_TRUE(replica.data == encode_asset(level));
}

TEST(Assets, ABadRequestForThemEndsTheStreamAndNamesItsField) {
    const AssetDef level = cube_hull(1);
    const auto ending = [&](const play::Request& request, const play::Join& join = spectator()) {
        Match match(arena_on(level));
        Fetcher client(match, join);
        client.send(request);
        EXPECT_EQ(client.closed.value().reason, CloseReason::bad_request);
        return client.closed->message;
    };
    EXPECT_THAT(ending({.asset_ids = {id_of(level), "level"}}), HasSubstr("asset_ids[1]: must be"));
    EXPECT_THAT(ending({.asset_bytes_received = 1}), HasSubstr("asset_bytes_received: is more"));
    EXPECT_THAT(ending({.asset_ids = {id_of(level)}}, spectator(play::ClientKind::thin)),
                HasSubstr("asset_ids: is for replicas only"));
    const play::Request many{.asset_ids =
                                 std::vector(play::max_assets_per_request + 1, id_of(level))};
    EXPECT_THAT(play::decode_request(play::encode(many)).status().message,
                HasSubstr("max_assets_per_request"));
}

TEST(Assets, AskingWithoutAcknowledgingIsAFlood) {
    const AssetDef level = padded_mesh(100'000);
    Match match(arena_on(level));
    Fetcher replica(match);
    for (int i = 0; i < 5; ++i) {
        replica.send({.asset_ids = std::vector(play::max_assets_per_request, id_of(level))});
    }
    EXPECT_EQ(replica.closed.value().reason, CloseReason::flooding);
    EXPECT_THAT(replica.closed->message, HasSubstr("max_awaited_assets"));
}

TEST(Assets, APlayerThatFetchesIsNotIdleUnlessItAcknowledgesNothing) {
    Match match(arena_on(cube_hull(1)), {.kind = Clock::real_time},
                {.max_idle_ms = 200, .max_asset_wait_ms = 1000});
    Fetcher replica(match, player());
    replica.send({.asset_ids = {id_of(cube_hull(1))}});
    for (std::uint64_t bytes = 1; bytes <= 3; ++bytes) {
        replica.wait(900ms);
        replica.send({.asset_bytes_received = bytes});
    }
    EXPECT_FALSE(replica.closed);
    replica.wait(1100ms);
    EXPECT_THAT(replica.closed.value().message, HasSubstr("max_asset_wait_ms is 1000"));
}

TEST(Assets, AStrictClockWaitsForAPlayerThatFetchesThroughOneTimeoutOnly) {
    Match match(arena_on(cube_hull(1)), {.kind = Clock::strict, .strict_timeout = 1s});
    Fetcher replica(match, player());
    replica.send({.asset_ids = {id_of(cube_hull(1))}});
    replica.wait(900ms);
    EXPECT_EQ(match.tick(), 0);
    replica.wait(1100ms);
    const Tick reached = match.tick();
    EXPECT_NEAR(static_cast<double>(reached), 60, 2);

    replica.send({.asset_bytes_received = replica.data.size()});
    replica.wait(900ms);
    EXPECT_EQ(match.tick(), reached);
}

}  // namespace
}  // namespace isostep::test
