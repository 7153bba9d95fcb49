// The client library against a real server in the same process.
#include "isostep/client.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <set>

#include "client/hosted.hpp"
#include "isostep/client_group.hpp"
#include "isostep/testing.hpp"

namespace isostep {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;

/// A loopback port that this test holds, and on which nothing ever answers.
class DeadPort {
public:
    /// Connecting is refused unless it is `listening`.
    explicit DeadPort(bool listening) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
        sockaddr_in name{};
        name.sin_family = AF_INET;
        name.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socklen_t size = sizeof name;
        EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&name), size), 0);
        EXPECT_EQ(getsockname(socket_, reinterpret_cast<sockaddr*>(&name), &size), 0);
        EXPECT_TRUE(!listening || listen(socket_, 1) == 0);
        address_ = "127.0.0.1:" + std::to_string(ntohs(name.sin_port));
    }
    DeadPort(const DeadPort&) = delete;
    DeadPort& operator=(const DeadPort&) = delete;
    ~DeadPort() { close(socket_); }

    [[nodiscard]] const std::string& address() const { return address_; }

private:
    int socket_;
    std::string address_;
};

TEST(Client, JoiningReturnsWithTheWorldAsItStands) {
    const Hosted hosted;
    const Hash hash = hosted.backend.step_world("arena", 25)->hash;
    const Client client = *hosted.join({.seat_id = 2});
    EXPECT_EQ(client.session().joined().seat_id, 2U);
    EXPECT_EQ(client.session().tick(), 25U);
    EXPECT_EQ(client.session().world().hash(), hash);
}

TEST(Client, ItsInputsDriveItsBodyInAStrictWorld) {
    Scene scene = small_arena(240);
    scene.settings.gravity = {};
    const Hosted hosted(scene,
                        {.clock = Clock::strict, .strict_timeout_ms = 600'000, .paused = true});
    Client client = *hosted.join({.seat_id = 3});
    ASSERT_TRUE(client.set_input({.move_y = axis_max}).ok());
    ASSERT_TRUE(hosted.backend.resume_world("arena").ok());
    play_to(client, 48);

    const World& world = client.session().world();
    const float gained = 1500 / world.mass_properties(ball_of(3))->mass * 48 / 240;
    EXPECT_NEAR(world.body(ball_of(3))->linear_velocity.y, gained, 1e-3);
    EXPECT_EQ(world.hash(), *hosted.backend.hash_at("arena", 48));
}

TEST(ClientGroup, OneThreadPlaysAllItsClientsOverBothTransportsAndAFailedJoinTakesNoIndex) {
    const Hosted hosted(small_arena(240), {.clock = Clock::real_time});
    ClientGroup group;
    for (const bool udp : {true, false, true}) {
        EXPECT_EQ(group.join(hosted.server.address(), {.world_id = "none"}).code, Code::not_found);
        ASSERT_TRUE(group.join(hosted.server.address(), {.world_id = "arena"}, {.udp = udp}).ok());
    }
    ASSERT_EQ(group.size(), 3U);
    const Tick last = hosted.backend.world("arena")->tick + 60;
    std::set<std::size_t> arrived;
    while (arrived.size() < group.size()) {
        const std::vector<std::size_t>& ready = group.wait(patience);
        ASSERT_FALSE(ready.empty());
        for (const std::size_t index : ready) {
            group[index].update();
            const Session& session = group[index].session();
            if (session.tick() >= last && session.network().uses_udp == (index != 1)) {
                EXPECT_EQ(session.world().hash(), *hosted.backend.hash_at("arena", session.tick()));
                arrived.insert(index);
            }
        }
    }
}

TEST(Client, AFlippedBitIsReportedAtItsTickAndHealed) {
    const Hosted hosted(small_arena(240), {.clock = Clock::real_time, .paused = true});
    const auto flip = [](World& world) {
        if (world.tick() == 30) {
            EXPECT_TRUE(testing::flip_bit(world, ball_of(1), "linear_velocity.y", 0).ok());
        }
    };
    Client client = *hosted.join({.before_hash = flip});
    ASSERT_TRUE(hosted.backend.resume_world("arena").ok());

    const auto caught = await<event::Desynced>(client);
    EXPECT_EQ(caught.tick, 30U);
    EXPECT_EQ(await<play::DesyncNotice>(client).tick, 30U);
    play_to(client, await<event::Loaded>(client).tick + 20);
    client.leave();

    const std::vector<DesyncReport> audit = *hosted.backend.desyncs("arena");
    ASSERT_EQ(audit.size(), 1U);
    EXPECT_EQ(audit[0].tick, 30U);
    EXPECT_EQ(audit[0].client_hash, to_hex(caught.client_hash));
    EXPECT_EQ(client.session().hash(), *hosted.backend.hash_at("arena", client.session().tick()));
}

TEST(Client, LeavingSendsTheLastReport) {
    const Hosted hosted;
    const auto flip = [](World& world) {
        EXPECT_TRUE(testing::flip_bit(world, ball_of(1), "position.x", 0).ok());
    };
    Client client = *hosted.join({.before_hash = flip}, {.leave_timeout = patience});
    ASSERT_TRUE(hosted.backend.step_world("arena", 1).ok());
    await<event::Desynced>(client);
    client.leave();
    EXPECT_EQ(hosted.backend.desyncs("arena")->size(), 1U);
}

TEST(Client, CatchingUpOnManyTicksIsNoFlood) {
    const Hosted hosted({.seats = {{.id = 1}}});
    Client client = *hosted.join();
    const Hash hash = hosted.backend.step_world("arena", 50'000)->hash;
    play_to(client, 50'000);
    EXPECT_EQ(client.session().hash(), hash);
    ASSERT_TRUE(hosted.backend.step_world("arena", 1).ok());
    EXPECT_EQ(await<event::Ticked>(client).tick, 50'001U);
}

TEST(Client, ASnapshotAndAStateMayExceedGrpcsUsualLimit) {
    Scene scene;
    for (BodyId id = 1; id <= 5000; ++id) {
        scene.bodies.push_back({.id = id, .name = std::string(1000, 'n')});
    }
    const Hosted hosted(scene);
    for (const play::ClientKind kind : {play::ClientKind::replica, play::ClientKind::thin}) {
        const Result<Client> client =
            hosted.join({.spectator = true, .kind = kind, .view = {.exact = true}});
        ASSERT_TRUE(client.ok()) << client.status().to_string();
        EXPECT_EQ(client->session().bodies().size(), 5000U);
    }
    const Result<Client> frugal =
        hosted.join({.spectator = true, .kind = play::ClientKind::thin, .view = {.exact = true}},
                    {.max_message_bytes = 100'000});
    EXPECT_EQ(frugal.status().code, Code::resource_exhausted);
    EXPECT_THAT(frugal.status().message, HasSubstr("100000"));
}

TEST(Client, AZeroTimeoutReturnsAtOnceYetMakesProgress) {
    const Hosted hosted;
    Client client = *hosted.join();
    EXPECT_TRUE(std::holds_alternative<std::monostate>(client.next_event(0ms)));
    const Hash hash = hosted.backend.step_world("arena", 3)->hash;
    while (client.active() && client.session().tick() < 3) {
        client.next_event(0ms);
    }
    EXPECT_EQ(client.session().hash(), hash);
}

TEST(Client, NoServerIsAnErrorThatNamesTheAddress) {
    const DeadPort port(false);
    const Status status = Client::join(port.address(), {.world_id = "arena"}).status();
    EXPECT_EQ(status.code, Code::unavailable);
    EXPECT_THAT(status.message, HasSubstr(port.address() + " is unavailable"));
    EXPECT_EQ(Backend(port.address()).resume_world("arena").code, Code::unavailable);
}

TEST(Client, AServerThatNeverAnswersIsAnErrorThatNamesTheTimeout) {
    const DeadPort port(true);
    const Status status =
        Client::join(port.address(), {.world_id = "arena"}, {.join_timeout = 50ms}).status();
    EXPECT_EQ(status.code, Code::unavailable);
    EXPECT_THAT(status.message, AllOf(HasSubstr(port.address()), HasSubstr("join_timeout, 50 ms")));
}

TEST(Client, AnUnknownWorldOrSeatIsNamed) {
    const Hosted hosted;
    const Status world = Client::join(hosted.server.address(), {.world_id = "nowhere"}).status();
    EXPECT_EQ(world.code, Code::not_found);
    EXPECT_THAT(world.message, HasSubstr("nowhere"));
    const Status seat = hosted.join({.seat_id = 77}).status();
    EXPECT_EQ(seat.code, Code::not_found);
    EXPECT_THAT(seat.message, HasSubstr("77"));
}

TEST(Client, ASeatIsTakenUntilItsClientIsGone) {
    const Hosted hosted;
    {
        const Client first = *hosted.join({.seat_id = 2}, {.leave_timeout = patience});
        const Status refusal = hosted.join({.seat_id = 2}).status();
        EXPECT_FALSE(refusal.ok());
        EXPECT_THAT(refusal.message, AllOf(HasSubstr("seat"), HasSubstr("2")));
    }
    EXPECT_EQ(hosted.join({.seat_id = 2}).status().to_string(), "ok");
}

TEST(Client, AfterLeavingItHasEndedWellAndKeepsItsState) {
    const Hosted hosted;
    Client client = *hosted.join();
    client.leave();
    client.leave();
    EXPECT_FALSE(client.active());
    EXPECT_TRUE(await<event::Ended>(client).status.ok());
    EXPECT_TRUE(client.session().body(ball_of(1)).has_value());
}

TEST(Client, ADestroyedWorldAndAStoppedServerEachGiveTheirReason) {
    Hosted hosted;
    Client first = *hosted.join();
    ASSERT_TRUE(hosted.backend.destroy_world("arena").ok());
    EXPECT_EQ(await<event::Ended>(first).reason, play::CloseReason::world_destroyed);
    EXPECT_FALSE(first.session().status().ok());

    ASSERT_TRUE(hosted.backend.create_world("arena", small_arena()).ok());
    Client second = *hosted.join();
    hosted.server.stop();
    EXPECT_EQ(await<event::Ended>(second).reason, play::CloseReason::server_stopping);
    EXPECT_EQ(second.session().status().code, Code::unavailable);
}

TEST(Client, BeingDroppedGivesTheServersReason) {
    const Hosted hosted(small_arena(), {}, {.max_reloads_per_minute = 2});
    const auto flip = [](World& world) {
        EXPECT_TRUE(testing::flip_bit(world, ball_of(1), "position.x", 0).ok());
    };
    Client client = *hosted.join({.before_hash = flip});
    for (int reloads = 0; reloads < 2; ++reloads) {
        ASSERT_TRUE(hosted.backend.step_world("arena", 1).ok());
        await<event::Loaded>(client);
    }
    ASSERT_TRUE(hosted.backend.step_world("arena", 1).ok());
    const auto ended = await<event::Ended>(client);
    EXPECT_EQ(ended.reason, play::CloseReason::flooding);
    EXPECT_THAT(ended.status.message, HasSubstr("max_reloads_per_minute"));
}

}  // namespace
}  // namespace isostep
