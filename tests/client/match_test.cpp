// A whole match over real sockets.
#include <gmock/gmock.h>

#include <thread>

#include "client/hosted.hpp"
#include "support/dice_rules.hpp"

namespace isostep {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

const test::DiceRules rules;

struct DiceServer {
    Server server = *Server::start(
        {.listen = "127.0.0.1:0", .workers = 1, .log_level = LogLevel::off, .rules = &rules});
    Backend backend{server.address()};

    void create(const std::string& id, const MatchSettings& match = {}) const {
        Scene scene = small_arena();
        scene.rules = "dice";
        ASSERT_EQ(backend.create_world(id, scene, {Clock::real_time}, match).status().to_string(),
                  "ok");
    }

    [[nodiscard]] Client join(const SessionOptions& options,
                              const ConnectionOptions& connection = {}) const {
        return *Client::join(server.address(), options, connection);
    }
};

TEST(Match, RunsFromItsReservationsToItsResultOverUdp) {
    const DiceServer dice;
    dice.create("cup", {.wait_for_players = true});
    EXPECT_EQ(dice.backend.reserve_seat("cup", 2, "ann", "red")->data, "red");
    EXPECT_EQ(dice.backend.world("cup")->state, WorldState::waiting);
    Client ann = dice.join({.world_id = "cup",
                            .execution = {.rules = &rules},
                            .player_id = "ann",
                            .prediction = PredictionOptions{}},
                           {.simulated_link = {40ms, 10ms, 0.05}});
    ASSERT_TRUE(ann.set_input({.move_x = 77}).ok());
    while (ann.session().world().seat(2)->input.move_x != 77 ||
           !dice.backend.seats("cup")->at(1).uses_udp) {
        await<event::Ticked>(ann);
    }
    EXPECT_GT(await<event::Predicted>(ann).tick, 0U);

    ASSERT_TRUE(dice.backend.send_message("cup", "hello").ok());
    ASSERT_TRUE(ann.send_message("finish").ok());
    while (ann.active()) {
        ann.update();
    }
    EXPECT_EQ(std::get<event::Ended>(ann.update().back()).result, "by seat 2");
    EXPECT_EQ(dice.backend.world("cup")->state, WorldState::finished);
    EXPECT_EQ(dice.backend.finish_world("cup", "too late")->result, "by seat 2");
    EXPECT_EQ(dice.backend.read_world("cup", {})->game_data, "start join:ann hello finish ");
    EXPECT_EQ(*dice.backend.hash_at("cup", ann.session().tick()), ann.session().hash());
    EXPECT_THAT(dice.backend.send_message("cup", "").status().message, HasSubstr("has finished"));

    Client late = dice.join({.world_id = "cup"});
    EXPECT_FALSE(late.active());
    EXPECT_EQ(std::get<event::Ended>(late.next_event()).result, "by seat 2");
}

TEST(Match, ARuleThatThrowsStopsOnlyItsWorldWhoseClientsGetTheReasonAndTheLastTick) {
    const DiceServer dice;
    dice.create("doomed");
    dice.create("spared");
    Client doomed = dice.join({.world_id = "doomed"});
    Client spared = dice.join({.world_id = "spared", .kind = play::ClientKind::thin});
    const Tick tick = *dice.backend.send_message("doomed", "throw");
    const auto ended = await<event::Ended>(doomed);
    EXPECT_EQ(ended.reason, play::CloseReason::world_failed);
    EXPECT_THAT(ended.status.message, HasSubstr("after tick " + std::to_string(tick - 1) +
                                                ": rules: threw: out of dice"));
    EXPECT_EQ(dice.backend.world("doomed")->state, WorldState::failed);

    play_to(spared, dice.backend.world("spared")->tick + 10);
    ASSERT_TRUE(dice.backend.kick_seat("spared", 1, "enough").ok());
    EXPECT_EQ(await<event::Ended>(spared).status.message, "enough");
    ASSERT_TRUE(dice.backend.pause_world("spared").ok());
    EXPECT_EQ(dice.backend.finish_world("spared", "by the backend")->result, "by the backend");
}

TEST(Match, AClientThatTheServerDropsAsIdleComesBackByItselfInItsSeat) {
    const Hosted hosted(small_arena(), {Clock::real_time}, {.max_idle_ms = 300});
    Client client = *hosted.join({.seat_id = 2});
    // So that it has acknowledged its assets, and is no longer excused by them.
    play_to(client, client.session().tick() + 10);
    while (hosted.backend.seats("arena")->at(1).presence != Presence::dropped) {
        std::this_thread::yield();
    }
    EXPECT_THAT(await<event::Reconnecting>(client).cause.message, HasSubstr("max_idle_ms"));
    await<event::Resumed>(client);
    play_to(client, hosted.backend.world("arena")->tick + 1);
    EXPECT_TRUE(client.session().world().seat(2)->occupied);
    EXPECT_EQ(hosted.backend.world("arena")->desync_count, 0U);
}

TEST(Match, ARayAtAPastTickHitsABodyWhereItThenWas) {
    const Hosted hosted;
    const Scene scene{
        .settings = {.gravity = {}},
        .bodies = {{.id = 1, .linear_velocity = {60, 0, 0}, .shapes = {{Sphere{0.4F}}}}}};
    ASSERT_TRUE(hosted.backend.create_world("range", scene, {}, {.query_history_ticks = 8}).ok());
    ASSERT_TRUE(hosted.backend.step_world("range", 20).ok());
    const std::array queries{Query{Ray{{15, 5, 0}, {0, -10, 0}}}};
    for (Tick tick = 12; tick <= 20; ++tick) {
        EXPECT_EQ(hosted.backend.query_world("range", queries, tick)->results.at(0)->found,
                  tick == 15);
    }
    EXPECT_EQ(hosted.backend.query_world("range", queries, 11).status().code, Code::out_of_range);
    EXPECT_THAT(hosted.backend.create_world("far", scene, {}, {.query_history_ticks = 5000})
                    .status()
                    .message,
                HasSubstr("match.query_history_ticks: must be at most 1024"));
}

}  // namespace
}  // namespace isostep
