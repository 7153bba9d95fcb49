// A match from its start to its result.
#include <gmock/gmock.h>

#include "network/simulator.hpp"
#include "support/dice_rules.hpp"

namespace isostep::test {
namespace {

using Player = Simulator::Player;
using ::testing::HasSubstr;

const DiceRules rules;

Setup dice_match() {
    Setup setup{.scene = ball_court(3), .rules = &rules};
    setup.scene.rules = "dice";
    return setup;
}

TEST(Seats, AReservedOneIsForItsPlayerAloneWhoseIdAndBytesReachEveryClient) {
    Simulator simulator({ball_court(2)});
    ASSERT_EQ(simulator.room().reserve(0, "ann", "red")->seat_id, 1U);
    const Player& wrong = simulator.join(good_link, {.seat_id = 1, .player_id = "bob"});
    const Player& any =
        simulator.join(good_link, {.kind = play::ClientKind::thin, .player_id = "bob"});
    const Player& ann = simulator.join(good_link, {.player_id = "ann"});
    simulator.run_for(500ms);
    EXPECT_EQ(wrong.session.status().code, Code::failed_precondition);
    EXPECT_EQ(ann.seat(), 1U);
    for (const Player* player : {&ann, &any}) {
        EXPECT_EQ(player->session.seats().at(0).data, "red");
        EXPECT_EQ(player->session.seats().at(1).player_id, "bob");
    }
}

TEST(Seats, APlayerWithSeveralGetsTheNextThatItIsNotIn) {
    Simulator simulator({ball_court(3)});
    ASSERT_TRUE(simulator.room().reserve(2, "ann", "").ok() &&
                simulator.room().reserve(3, "ann", "").ok());
    std::vector<const Player*> players;
    while (players.size() < 3) {
        players.push_back(&simulator.join(good_link, {.player_id = "ann"}));
        simulator.run_for(500ms);
    }
    EXPECT_EQ(players[0]->seat(), 2U);
    EXPECT_EQ(players[1]->seat(), 3U);
    EXPECT_EQ(players[2]->session.status().code, Code::already_exists);
}

TEST(Seats, ReassigningOrKickingRemovesThePlayerForGoodAndSaysWhy) {
    Simulator simulator({ball_court(2)});
    const Player& first = simulator.join(good_link, {.seat_id = 1, .player_id = "ann"});
    const Player& second = simulator.join(good_link, {.seat_id = 2});
    simulator.run_for(500ms);
    ASSERT_EQ(simulator.room().reserve(1, "ann", "blue")->presence, Presence::connected);
    ASSERT_EQ(simulator.room().reserve(1, "cy", "")->presence, Presence::empty);
    ASSERT_TRUE(simulator.room().kick(2, "cheating").ok());
    EXPECT_EQ(simulator.room().kick(3, "").status().code, Code::not_found);
    EXPECT_EQ(simulator.room().reserve(1, "\xff", "").status().field, "player_id");
    simulator.run_for(500ms);
    EXPECT_EQ(first.all<event::Ended>().at(0).reason, play::CloseReason::kicked);
    EXPECT_EQ(second.session.status().message, "cheating");
    const SeatState& seat = *simulator.room().world().seat(1);
    EXPECT_TRUE(seat.reserved && !seat.occupied && seat.player_id == "cy");
}

TEST(Start, AWorldWaitsAtTick0UntilItsPlayersAreReadyOrTheTimeoutPasses) {
    for (const bool comes : {true, false}) {
        Simulator simulator({.scene = ball_court(3),
                             .match = {.wait_for_players = true, .start_timeout_ms = 5000}});
        ASSERT_TRUE(simulator.room().reserve(1, "ann", "").ok() &&
                    simulator.room().reserve(2, "bob", "").ok());
        const Player& ann = simulator.join(bad_link, {.player_id = "ann"});
        Player& bob = simulator.join(good_link, {.player_id = "bob", .ready_when_loaded = false});
        simulator.run_for(3s);
        EXPECT_EQ(simulator.room().state(), WorldState::waiting);
        EXPECT_TRUE(ann.playing());
        if (comes) {
            bob.session.set_ready();
        }
        simulator.run_to(1);
        EXPECT_LT(std::chrono::abs(simulator.now() - (comes ? 3s : 5s)), 60ms);
        EXPECT_EQ(simulator.frames()[0].inputs.size(), 2U);
    }
}

TEST(Result, AMessageToTheRulesFinishesTheMatchForEveryKindOfClientAndThoseWhoComeLater) {
    Simulator simulator(dice_match());
    Player& with_rules = simulator.join(
        bad_link,
        {.seat_id = 1, .execution = {.rules = &rules}, .prediction = PredictionOptions{}});
    simulator.join(bad_link, {.seat_id = 2, .prediction = PredictionOptions{}});
    simulator.join(bad_link, {.spectator = true, .kind = play::ClientKind::thin});
    simulator.run_for(4s);
    const Tick hello = *simulator.room().queue_message("hello");
    ASSERT_TRUE(with_rules.session.send_message("finish").ok());
    simulator.run_for(3s);

    EXPECT_EQ(simulator.frames().at(hello - 1).messages.at(0).data, "hello");
    EXPECT_EQ(simulator.room().state(), WorldState::finished);
    EXPECT_EQ(simulator.room().resume(simulator.now()).code, Code::failed_precondition);
    for (const Player& player : simulator.players()) {
        EXPECT_EQ(player.session.tick(), simulator.tick());
        EXPECT_THAT(player.session.game_data(), ::testing::EndsWith("hello finish "));
        EXPECT_TRUE(std::ranges::any_of(player.all<event::Ticked>(), [](const event::Ticked& each) {
            return !each.game_events.empty();
        }));
    }
    EXPECT_FALSE(with_rules.all<event::Ticked>().back().frame.rule_commands);
    simulator.join(good_link);
    simulator.run_for(1s);
    for (const Player& player : simulator.players()) {
        EXPECT_TRUE(player.session.status().ok());
        EXPECT_EQ(player.all<event::Ended>().at(0).result, "by seat 1");
    }
}

TEST(Start, AWorldThatWasPausedBeforeItStillWaitsWhenItIsResumed) {
    Simulator simulator({.scene = ball_court(1), .match = {.wait_for_players = true}});
    simulator.room().pause();
    EXPECT_EQ(simulator.room().state(), WorldState::paused);
    for (const WorldState next : {WorldState::waiting, WorldState::running}) {
        ASSERT_TRUE(simulator.room().resume(simulator.now()).ok());
        EXPECT_EQ(simulator.room().state(), next);
    }
}

TEST(Messages, ThoseOfAPlayerWhoHasGoneAreNotTakenForTheNextOnes) {
    Simulator simulator({ball_court(1)});
    simulator.room().pause();
    Player& first = simulator.join(good_link);
    simulator.run_for(200ms);
    ASSERT_TRUE(first.session.send_message("forfeit").ok());
    simulator.leave(first);
    Player& second = simulator.join(good_link);
    simulator.run_for(200ms);
    ASSERT_TRUE(second.session.send_message("hello").ok());
    simulator.run_for(200ms);
    ASSERT_TRUE(simulator.room().resume(simulator.now()).ok());
    simulator.run_to(1);
    ASSERT_EQ(simulator.frames()[0].messages.size(), 1U);
    EXPECT_EQ(simulator.frames()[0].messages[0].data, "hello");
}

TEST(Messages, TheSessionHoldsAPlayerToTheRateThatTheServerAllows) {
    Simulator simulator({ball_court(1)});
    Player& player = simulator.join(good_link);
    simulator.run_for(200ms);
    int sent = 0;
    for (int i = 0; i < 5000; ++i) {
        sent += player.session.send_message("m").ok() ? 1 : 0;
        simulator.run_for(2ms);
    }
    EXPECT_TRUE(player.playing());
    EXPECT_NEAR(sent, 120 * (10 + 2), 5);
}

TEST(Join, SpectatorsWhoFillAWorldKeepNoPlayerFromResuming) {
    Simulator simulator({.scene = ball_court(1), .limits = {.max_clients = 1}});
    Player& player = simulator.join(good_link, {.player_id = "ann"});
    simulator.run_for(200ms);
    simulator.cut(player);
    const Player& spectator = simulator.join(good_link, {.spectator = true});
    simulator.run_for(1s);
    EXPECT_TRUE(player.playing() && spectator.playing());
    simulator.queue({Finish{}});
    simulator.run_for(100ms);
    EXPECT_EQ(simulator.room().seats().at(0).player_id, "ann");
}

TEST(Desync, RulesThatFailOnOneReplicaAloneAreADesyncThatHeals) {
    struct Flaky : DiceRules {
        void before_step(Game& game) const override {
            if (game.tick() == 50) {
                throw std::runtime_error("only here");
            }
        }
    };
    const Flaky flaky;
    Simulator simulator(dice_match());
    const Player& player = simulator.join(
        good_link, {.execution = {.rules = &flaky}, .prediction = PredictionOptions{}});
    simulator.run_to(120);
    EXPECT_EQ(simulator.room().audit().desyncs().at(0).notice.tick, 50U);
    EXPECT_GT(player.session.tick(), 110U);
}

TEST(Join, AReplicaWithAnotherVersionOfTheRulesIsRefusedWithBoth) {
    Simulator simulator(dice_match());
    const DiceRules newer(2);
    const Player& player = simulator.join(good_link, {.execution = {.rules = &newer}});
    simulator.run_for(100ms);
    EXPECT_THAT(player.session.status().message,
                HasSubstr(R"("dice" version 2 and the server's is "dice" version 1)"));
}

TEST(Messages, TooManyOrTooLargeAreRefusedBeforeTheyAreSent) {
    Simulator simulator({ball_court(1)});
    Player& player = simulator.join(good_link);
    simulator.run_for(200ms);
    simulator.room().pause();
    EXPECT_EQ(player.session.send_message(std::string(1025, 'x')).code, Code::invalid_argument);
    for (std::size_t i = 0; i < play::max_unsealed_messages; ++i) {
        ASSERT_TRUE(player.session.send_message("m").ok());
    }
    simulator.run_for(200ms);
    EXPECT_EQ(player.session.send_message("m").code, Code::resource_exhausted);
    ASSERT_TRUE(simulator.room().resume(simulator.now()).ok());
    simulator.run_for(200ms);
    EXPECT_TRUE(player.session.send_message("m").ok());
}

TEST(LagCompensation, ARecentTickIsKeptExactlyAndAnOlderOneGetsTheRange) {
    Simulator simulator({.scene = ball_court(1), .match = {.query_history_ticks = 20}});
    simulator.join(good_link);
    simulator.run_to(100);
    for (const Tick tick : {80, 93, 100}) {
        World past;
        past.restore(*simulator.room().capture(tick)->save);
        EXPECT_EQ(past.hash(), *simulator.room().audit().hash_at(tick));
    }
    EXPECT_THAT(simulator.room().capture(79).status().message, HasSubstr("ticks 80 to 99"));
}

}  // namespace
}  // namespace isostep::test
