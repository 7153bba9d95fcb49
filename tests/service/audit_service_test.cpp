// The calls of AuditService that look at past ticks, and that watch.
#include "isostep/testing.hpp"
#include "service/served.hpp"

namespace isostep::test {
namespace {

using grpc::StatusCode;

/// The arena after so many ticks.
World arena_at(Tick tick) {
    World world = *World::create(arena());
    while (world.tick() < tick) {
        world.step();
    }
    return world;
}

TEST(AuditService, GivesTheHashTreeOfAPastTick) {
    Served served;
    served.create();
    served.step(500);
    const World own = arena_at(45);
    auto request = Served::about<v1::GetHashTreeRequest>();
    request.set_tick(45);
    const auto root = served.call(&Audit::GetHashTree, request);
    EXPECT_EQ(root->hash(), to_hex(own.hash()));
    EXPECT_EQ(root->parts_size(), section_count);

    request.set_section("bodies");
    const auto bodies = served.call(&Audit::GetHashTree, request);
    EXPECT_EQ(bodies->parts_size(), own.body_count());
    std::uint64_t next_id = 0;
    for (const v1::HashNode& part : bodies->parts()) {
        EXPECT_EQ(part.first_id(), next_id);
        EXPECT_EQ(part.hash(),
                  to_hex(own.hash(Section::bodies, {part.first_id(), part.last_id()})));
        next_id = std::uint64_t{part.last_id()} + 1;
    }
    EXPECT_EQ(next_id, std::uint64_t{1} << 32U);

    request.set_tick(501);
    EXPECT_TRUE(fails(served.call(&Audit::GetHashTree, request).status, StatusCode::OUT_OF_RANGE,
                      "0 to 500"));
    request.set_section("wheels");
    EXPECT_TRUE(fails(served.call(&Audit::GetHashTree, request).status,
                      StatusCode::INVALID_ARGUMENT, "section"));
}

TEST(AuditService, ComparesAnUploadedSnapshotWithItsTick) {
    Served served;
    served.create();
    served.step(500);
    World own = arena_at(45);
    ASSERT_TRUE(testing::flip_bit(own, 1, "position.y", 4).ok());
    auto request = Served::about<v1::DiffSnapshotRequest>();
    request.set_snapshot(own.snapshot());
    const auto found = served.call(&Audit::DiffSnapshot, request);
    ASSERT_EQ(found->differences_size(), 1);
    EXPECT_EQ(found->differences(0).field(), "position.y");
    EXPECT_EQ(found->differences(0).ulps(), 16U);

    request.mutable_snapshot()->pop_back();
    EXPECT_TRUE(fails(served.call(&Audit::DiffSnapshot, request).status,
                      StatusCode::INVALID_ARGUMENT, "checksum"));
}

TEST(AuditService, FindsTheFirstOfAClientsHashesThatDiffers) {
    Served served;
    served.create();
    served.step(50);
    auto request = Served::about<v1::CheckHashesRequest>();
    for (const Tick tick : {40, 10, 30, 20}) {
        v1::TickHash& each = *request.add_hashes();
        each.set_tick(tick);
        each.set_hash(to_hex(arena_at(tick).hash() + (tick > 20 ? 1 : 0)));
    }
    const auto found = served.call(&Audit::CheckHashes, request);
    EXPECT_EQ(found->differing_count(), 2U);
    EXPECT_EQ(found->first_differing().tick(), 30U);
    EXPECT_EQ(found->last_agreed_tick(), 20U);

    request.mutable_hashes(1)->set_tick(51);
    EXPECT_TRUE(fails(served.call(&Audit::CheckHashes, request).status, StatusCode::OUT_OF_RANGE,
                      "hashes[1].tick"));
}

TEST(AuditService, TellsAWatcherOfEachReportOnceItIsWhole) {
    Served served;
    served.create();
    grpc::ClientContext context;
    const auto watch = Audit(served.channel).WatchDesyncs(&context, {});
    watch->WaitForInitialMetadata();

    const auto client = served.join(player(2));
    served.step(3);
    client->read_to_tick(3);
    play::HashReport wrong = client->peer.report();
    ++wrong.hash;
    client->send({.hash_reports = {wrong}});
    v1::WatchDesyncsResponse message;
    ASSERT_TRUE(watch->Read(&message));
    EXPECT_EQ(message.desync().tick(), 3U);
    EXPECT_FALSE(message.desync().open());
    context.TryCancel();
    EXPECT_EQ(watch->Finish().error_code(), StatusCode::CANCELLED);
}

}  // namespace
}  // namespace isostep::test
