// PlayService over real streams, and the desyncs that AuditService then lists.
#include "isostep/testing.hpp"
#include "service/served.hpp"

namespace isostep::test {
namespace {

using play::CloseReason;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Scene fast_arena() {
    Scene scene = arena();
    scene.settings.tick_rate = 500;
    return scene;
}

void send_turn(Connection& client, Tick tick, std::int32_t move_x) {
    client.send(
        {.inputs = {{1, tick, {.move_x = move_x}}}, .hash_reports = {client.peer.report()}});
}

TEST(Play, ReplicasOfAStrictWorldAgreeOnEveryTickThoughOneJoinsLate) {
    Served served;
    served.create(fast_arena(), v1::CLOCK_STRICT);
    std::vector<std::unique_ptr<Connection>> clients;
    clients.push_back(served.join(player()));
    Tick tick = clients[0]->peer.last<play::Joined>().tick;
    for (std::int32_t turn = 1; turn <= 200; ++turn) {
        if (turn == 80) {
            clients.push_back(served.join(player()));
        }
        for (const auto& client : clients) {
            client->read_to_tick(tick);
            send_turn(*client, tick + 1, 100 * turn);
        }
        clients[0]->read_to_tick(++tick);
        ASSERT_EQ(clients[0]->peer.last_frame().inputs.size(), clients.size());
    }
    for (const auto& client : clients) {
        client->read_to_tick(tick);
        EXPECT_THAT(client->peer.mismatches(), IsEmpty());
        EXPECT_EQ(to_hex(client->peer.world().hash()), served.info().hash());
    }
    EXPECT_EQ(served.info().desync_count(), 0);
}

TEST(Play, AFlippedBitIsReportedAtItsTickListedAndHealed) {
    Served served;
    served.create();
    const auto client = served.join(player(2));
    for (const Tick tick : {10, 20}) {
        served.step(10);
        client->read_to_tick(tick - 1);
        client->send({.hash_reports = {client->peer.report()}});
        ASSERT_TRUE(testing::flip_bit(client->peer.world(), 1, "position.x", 0).ok());
        client->read_to_tick(tick);
        const play::HashReport wrong = client->peer.report();
        client->send({.hash_reports = {wrong},
                      .snapshot_request = play::SnapshotRequest{wrong.snapshot_number}});
        client->send({.hash_reports = {wrong}});
        while (client->peer.loads() == wrong.snapshot_number) {
            ASSERT_TRUE(client->read());
        }
        EXPECT_EQ(client->peer.last<play::DesyncNotice>().tick, tick);
        EXPECT_EQ(to_hex(client->peer.world().hash()), served.info().hash());
    }

    auto request = Served::about<v1::ListDesyncsRequest>();
    request.set_page_size(1);
    request.set_page_token(served.call(&Audit::ListDesyncs, request)->next_page_token());
    const auto page = served.call(&Audit::ListDesyncs, request);
    EXPECT_EQ(page->total_size(), 2);
    ASSERT_EQ(page->desyncs_size(), 1);
    EXPECT_EQ(page->desyncs(0).seat_id(), 2);
    EXPECT_EQ(page->desyncs(0).tick(), 20);
    EXPECT_EQ(page->desyncs(0).last_agreed_tick(), 19);
    EXPECT_EQ(page->desyncs(0).server_hash(), served.info().hash());
    EXPECT_EQ(page->next_page_token(), "");
}

TEST(Play, AThinClientNeedsNothingButTheGeneratedMessages) {
    Served served;
    served.create(arena(), v1::CLOCK_REAL_TIME);
    Connection client(served.channel);
    v1::PlayRequest request;
    request.mutable_join()->set_world_id("arena");
    request.mutable_join()->set_kind(v1::CLIENT_KIND_THIN);
    request.mutable_join()->mutable_view()->set_exact(true);
    request.add_inputs()->set_epoch(1);
    request.mutable_inputs(0)->mutable_input()->set_move_x(-axis_max);
    ASSERT_TRUE(client.stream->Write(request));

    v1::PlayResponse response;
    ASSERT_TRUE(client.stream->Read(&response));
    EXPECT_EQ(response.joined().seat_id(), 1);
    EXPECT_EQ(response.joined().clock(), v1::CLOCK_REAL_TIME);
    for (int states = 0; states < 2; states += response.has_tick_state() ? 1 : 0) {
        ASSERT_TRUE(client.stream->Read(&response));
    }
    ASSERT_EQ(response.tick_state().bodies_size(), 4);
    EXPECT_LT(response.tick_state().bodies(0).linear_velocity().x(), 0);
}

TEST(Play, ASeatIsFreedWhenItsPlayerLeavesOrVanishes) {
    Served served;
    served.create();
    const auto polite = served.join(player(1));
    auto vanishing = served.join(player(2));
    polite->stream->WritesDone();
    EXPECT_EQ(polite->finish().reason, CloseReason::left);
    vanishing.reset();
    while (served.info().player_count() > 0) {
    }
    EXPECT_EQ(served.join(player(2))->peer.last<play::Joined>().seat_id, 2);
}

TEST(Play, ABadFirstRequestIsAnsweredWithTheReason) {
    Served served;
    served.create();
    EXPECT_EQ(served.join({.world_id = "other"})->finish().message,
              "join.world_id: there is no world other");
    EXPECT_THAT(served.join({.world_id = "\x1b[2J"})->finish().message,
                ::testing::StartsWith("join.world_id: must be"));
    EXPECT_THAT(served.join({.world_id = "arena", .simulation_version = 77})->finish().message,
                HasSubstr("client's is 77"));

    Connection empty(served.channel);
    empty.send({});
    EXPECT_EQ(empty.finish().message, "join: is required in the first request");
}

TEST(Play, AStreamThatNeverJoinsIsClosed) {
    const Served served({.max_join_wait_ms = 1});
    EXPECT_THAT(Connection(served.channel).finish().message, HasSubstr("max_join_wait_ms"));
}

TEST(Play, AnOversizedRequestClosesTheStreamAndNamesTheLimit) {
    Served served;
    served.create();
    const auto closing_message = [&](const play::Request& request) {
        const auto client = served.join(player());
        client->send(request);
        const play::Closed closed = client->finish();
        EXPECT_EQ(closed.reason, CloseReason::bad_request);
        return closed.message;
    };
    EXPECT_THAT(closing_message({.inputs = {{1, 1, {.data = std::string(100'000, 'x')}}}}),
                HasSubstr("max_request_bytes"));
    EXPECT_THAT(closing_message({.inputs = std::vector<play::TickInput>(257)}),
                HasSubstr("max_inputs_per_request"));
    EXPECT_THAT(closing_message({.hash_reports = std::vector<play::HashReport>(257)}),
                HasSubstr("max_reports_per_request"));
}

TEST(Play, AFlooderIsDroppedWithTheReasonWhileTheOtherPlaysOn) {
    Served served({.max_requests_per_s = 20});
    served.create({.settings = {.tick_rate = 20}, .seats = {{1}, {2}}}, v1::CLOCK_REAL_TIME);
    const auto other = served.join(player());
    const auto flooder = served.join(player());
    while (flooder->send({.inputs = {{1, 0, {}}}})) {
    }
    const play::Closed closed = flooder->finish();
    EXPECT_EQ(closed.reason, CloseReason::flooding);
    EXPECT_THAT(closed.message, HasSubstr("max_requests_per_s is 20"));
    other->read_to_tick(closed.last_tick + 2);
    EXPECT_THAT(other->peer.mismatches(), IsEmpty());
}

TEST(Play, AReplicaThatAnswersALongStepInOneBurstIsHeardInOrder) {
    Served served({.max_requests_per_s = 1});
    served.create();
    const auto client = served.join(player());
    served.step(1000);
    std::vector<play::HashReport> reports;
    for (Tick tick = 1; tick <= 1000; ++tick) {
        client->read_to_tick(tick);
        reports.push_back(client->peer.report());
        reports.back().hash += tick >= 900 ? 1 : 0;
    }
    for (const play::HashReport& report : reports) {
        ASSERT_TRUE(client->send({.hash_reports = {report}}));
    }
    const auto notice = client->read_until<play::DesyncNotice>();
    EXPECT_EQ(notice.tick, 900);
    EXPECT_EQ(notice.last_agreed_tick, 899);
}

TEST(Play, AClientThatStopsReadingIsDroppedWithTheReasonWhileTheOtherPlaysOn) {
    Served served({.max_backlog_bytes = 500'000});
    served.create(padded_arena(100), v1::CLOCK_REAL_TIME);
    const auto other = served.join(player(1));
    const auto stuck = served.join({.world_id = "arena",
                                    .seat_id = 2,
                                    .kind = play::ClientKind::thin,
                                    .view = {.exact = true}},
                                   true);
    while (other->peer.all<play::TickFrame>().empty() || other->peer.last_frame().leaves.empty()) {
        ASSERT_TRUE(other->read());
    }
    const play::Closed closed = stuck->finish();
    EXPECT_EQ(closed.reason, CloseReason::too_slow);
    EXPECT_THAT(closed.message, HasSubstr("max_backlog_bytes"));
    other->read_to_tick(closed.last_tick + 3);
    EXPECT_THAT(other->peer.mismatches(), IsEmpty());
}

TEST(Play, AResetReloadsAReplicaInTheNextEpoch) {
    Served served;
    served.create();
    const auto client = served.join(player());
    served.step(30);
    client->read_to_tick(30);
    auto request = Served::about<v1::StepWorldRequest>();
    request.set_reset_snapshot(world_after(arena(), 2).snapshot());
    const std::string hash = served.call(&Worlds::StepWorld, request)->hash();
    client->send({.hash_reports = {client->peer.report()}});
    while (client->peer.world().tick() != 3) {
        ASSERT_TRUE(client->read());
    }
    EXPECT_EQ(client->peer.report().epoch, 2);
    EXPECT_EQ(to_hex(client->peer.world().hash()), hash);

    served.call(&Worlds::DestroyWorld, Served::about<v1::DestroyWorldRequest>());
    const play::Closed closed = client->finish();
    EXPECT_EQ(closed.reason, CloseReason::world_destroyed);
    EXPECT_EQ(closed.last_tick, 3);
    EXPECT_THAT(client->peer.all<play::DesyncNotice>(), IsEmpty());
}

}  // namespace
}  // namespace isostep::test
