// A session against messages that are written by hand, most of which no server should send.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <random>

#include "isostep/session.hpp"
#include "session/small_arena.hpp"

namespace isostep {
namespace {

using ::testing::StartsWith;
using Messages = std::vector<play::Response>;

/// The messages of a server that does all it should, to be put in any order or altered.
struct Transcript {
    World world = *World::create(small_arena());
    play::Joined joined{.seat_id = 1, .epoch = 1, .tick_rate = 60, .max_input_lead_ticks = 8};
    play::SnapshotChunk chunk{world.snapshot()};
    play::SnapshotStart start{
        .snapshot_number = 1, .epoch = 1, .hash = world.hash(), .size_bytes = chunk.data.size()};

    play::TickFrame next_frame() {
        world.step();
        return {1, world.tick(), encode_frame({.tick = world.tick()}), world.hash()};
    }

    [[nodiscard]] Messages loaded_then(const Messages& more) const {
        Messages all{{joined}, {start}, {chunk}};
        all.insert(all.end(), more.begin(), more.end());
        return all;
    }
};

Session after(const Messages& messages, SessionOptions options = {}) {
    options.world_id = "arena";
    Session session = *Session::create(std::move(options));
    EXPECT_TRUE(session.take_request().has_value());
    for (const play::Response& message : messages) {
        session.receive(play::encode(message));
    }
    return session;
}

void expect_fault(const Messages& messages, const std::string& error, SessionOptions options = {}) {
    Session session = after(messages, std::move(options));
    EXPECT_EQ(session.phase(), Session::Phase::ended) << error;
    EXPECT_EQ(session.status().code, Code::data_loss) << error;
    EXPECT_THAT(session.status().to_string(), StartsWith(error));
    EXPECT_FALSE(session.take_request().has_value());
}

TEST(BadServer, MessagesOutOfPlaceEndTheSession) {
    Transcript good;
    const play::TickFrame first = good.next_frame();
    const play::TickFrame second = good.next_frame();
    expect_fault({{first}}, "joined: must be the first");
    expect_fault({{good.joined}, {good.joined}}, "joined: came twice");
    expect_fault({{good.joined}}, "joined.seat_id: is 1", {.seat_id = 2});
    expect_fault({{good.joined}, {first}}, "tick_frame: came before a whole snapshot");
    expect_fault({{good.joined}, {good.chunk}}, "snapshot_chunk: came outside");
    expect_fault({{good.joined}, {good.start}, {good.start}}, "snapshot_start: came in the middle");
    expect_fault(good.loaded_then({{good.start}}), "snapshot_start: is no later");
    expect_fault(good.loaded_then({{second}}), "tick_frame.tick: is 2 instead of 1");
    expect_fault(good.loaded_then({{first}, {first}}), "tick_frame.tick: is 1 instead of 2");
    expect_fault(good.loaded_then({{play::TickState{}}}), "tick_state: is not for a replica");
}

TEST(BadServer, AFrameThatIsNotValidEndsTheSession) {
    const Transcript good;
    const auto frame = [&](Epoch epoch, const std::string& bytes) {
        return good.loaded_then({{play::TickFrame{epoch, 1, bytes, 0}}});
    };
    expect_fault(frame(2, encode_frame({.tick = 1})), "tick_frame.epoch: is 2 instead of 1");
    expect_fault(frame(1, "\xFF"), "tick_frame.frame: is not valid protobuf");
    expect_fault(frame(1, encode_frame({.tick = 5})), "tick_frame.frame.tick: ");
    expect_fault(frame(1, encode_frame({.tick = 1, .joins = {77}})), "tick_frame.frame.joins");
}

TEST(BadServer, ASnapshotThatIsAlteredOrNotAsAnnouncedIsRefused) {
    Transcript altered;
    altered.chunk.data[altered.chunk.data.size() / 2] ^= 1;
    expect_fault(altered.loaded_then({}), "snapshot");
    Transcript cut;
    cut.chunk.data.resize(--cut.start.size_bytes);
    expect_fault(cut.loaded_then({}), "snapshot");
    Transcript overlong;
    overlong.chunk.data += 'x';
    expect_fault(overlong.loaded_then({}), "snapshot_chunk.data: runs past");
    Transcript other;
    ++other.start.hash;
    expect_fault(other.loaded_then({}), "snapshot: does not have the tick and hash");
}

TEST(BadServer, ASnapshotOverTheLimitIsRefusedBeforeItsFirstByte) {
    const Transcript good;
    const Session session = after({{good.joined}, {good.start}}, {.max_snapshot_bytes = 100});
    EXPECT_EQ(session.status().code, Code::resource_exhausted);
    EXPECT_THAT(session.status().message, ::testing::EndsWith("max_snapshot_bytes is 100"));
}

TEST(BadServer, AThinClientRefusesFramesOldStatesAndUnorderedBodies) {
    Transcript good;
    const SessionOptions thin{.kind = play::ClientKind::thin};
    const play::TickState state{.epoch = 1, .tick = 4};
    const play::TickState unordered{.epoch = 1, .bodies = {{.id = 2}, {.id = 1}}};
    expect_fault({{good.joined}, {good.start}}, "snapshot_start: is not for a thin", thin);
    expect_fault({{good.joined}, {good.next_frame()}}, "tick_frame: is not for a thin", thin);
    expect_fault({{good.joined}, {state}, {state}}, "tick_state: is no later", thin);
    expect_fault({{good.joined}, {unordered}}, "tick_state.bodies: are not in id order", thin);
}

TEST(Session, AHealFromAnOlderSnapshotTellsOfNoTickTwice) {
    Transcript good;
    const play::TickFrame first = good.next_frame();
    const play::TickFrame second = good.next_frame();
    play::TickFrame differing = second;
    ++differing.hash;
    play::SnapshotStart again = good.start;
    again.snapshot_number = 2;

    Session session = after({});
    std::vector<Tick> told;
    for (const play::Response& message :
         good.loaded_then({{first}, {differing}, {again}, {good.chunk}, {first}, {second}})) {
        const SessionEvent event = session.receive(play::encode(message));
        if (const auto* ticked = std::get_if<event::Ticked>(&event)) {
            told.push_back(ticked->tick);
        }
    }
    EXPECT_THAT(told, ::testing::ElementsAre(1, 2));
}

TEST(BadServer, AnyDamageToAStreamEndsTheSessionOrLeavesItWithTheTruth) {
    Transcript good;
    const Messages messages = good.loaded_then({{good.next_frame()}, {good.next_frame()}});
    EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const std::size_t damaged = random() % messages.size();
        Session session = after({});
        for (std::size_t i = 0; i < messages.size(); ++i) {
            std::string bytes = play::encode(messages[i]);
            if (i == damaged) {
                bytes.replace(random() % bytes.size(), random() % 3, 1,
                              static_cast<char>(random()));
            }
            session.receive(bytes);
        }
        if (session.phase() == Session::Phase::playing && session.tick() == 2) {
            RC_ASSERT(session.hash() == good.world.hash());
        }
        RC_ASSERT(session.phase() != Session::Phase::ended || !session.status().ok());
    }));
}

TEST(Session, ASnapshotMayComeInPieces) {
    const Transcript good;
    const Session session = after({{good.joined},
                                   {good.start},
                                   {play::SnapshotChunk{good.chunk.data.substr(0, 100)}},
                                   {play::SnapshotChunk{good.chunk.data.substr(100)}}});
    EXPECT_EQ(session.world().hash(), good.world.hash());
}

TEST(Session, AKindOfMessageThatItDoesNotKnowIsIgnored) {
    Session session = after(Transcript().loaded_then({}));
    // An empty message in field 100.
    EXPECT_TRUE(std::holds_alternative<std::monostate>(session.receive({"\xA2\x06\x00", 3})));
    EXPECT_EQ(session.phase(), Session::Phase::playing);
}

TEST(Session, ItTakesTheServersWordForADesyncOfTheSnapshotThatItHolds) {
    const Transcript good;
    const auto asks_after = [&](std::uint32_t snapshot_number) {
        const play::DesyncNotice notice{.epoch = 1, .snapshot_number = snapshot_number};
        Session session = after(good.loaded_then({{notice}}));
        return play::decode_request(session.take_request().value())->snapshot_request.has_value();
    };
    EXPECT_TRUE(asks_after(1));
    EXPECT_FALSE(asks_after(0));
}

TEST(Session, UnsentReportsStayWithinOneRequestAndKeepTheOneThatDiffers) {
    Transcript good;
    Session session = after(good.loaded_then({}));
    for (Tick tick = 1; tick <= 400; ++tick) {
        play::TickFrame frame = good.next_frame();
        frame.hash += tick == 300 ? 1 : 0;
        session.receive(play::encode(play::Response{frame}));
    }
    EXPECT_TRUE(session.request_is_urgent());
    const Result<play::Request> request = play::decode_request(session.take_request().value());
    ASSERT_TRUE(request.ok()) << request.status().to_string();
    EXPECT_EQ(request->hash_reports.back().tick, 300U);
    EXPECT_EQ(request->inputs.at(0).tick, 401U);
}

TEST(Session, OptionsThatNoServerWouldTakeAreRefusedAtOnce) {
    EXPECT_EQ(Session::create({}).status().field, "world_id");
    EXPECT_EQ(Session::create({.world_id = "a", .seat_id = 1, .spectator = true}).status().field,
              "seat_id");
    EXPECT_EQ(Session::create({.world_id = "a", .input_lead_ticks = 257}).status().field,
              "input_lead_ticks");
    EXPECT_EQ(after({}, {.spectator = true}).set_input({}).code, Code::failed_precondition);
}

}  // namespace
}  // namespace isostep
