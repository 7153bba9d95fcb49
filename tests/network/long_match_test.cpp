// Whole minutes of play on bad links.
#include <gmock/gmock.h>

#include <iostream>

#include "isostep/bench/car_yard.hpp"
#include "isostep/testing.hpp"
#include "network/simulator.hpp"

namespace isostep::test {
namespace {

using Player = Simulator::Player;

TEST(LongMatch, EightCarsAmong200BodiesPlayWellOnABadLink) {
    Simulator simulator({bench::car_yard(8, 200)});
    std::uint64_t unshown_inputs = 0;
    for (int i = 0; i < 8; ++i) {
        // Predicting for all eight would take eight times as long, and change nothing on the wire.
        Player& player = simulator.join(
            bad_link, {.prediction = i == 0 ? std::optional(PredictionOptions{}) : std::nullopt,
                       .simulates = i < 2});
        player.steer = bench::weaving_input;
    }
    Player& first = simulator.players().front();
    simulator.run_for(2s);
    first.on_event = [&](const SessionEvent& event) {
        if (const auto* predicted = std::get_if<event::Predicted>(&event)) {
            unshown_inputs += predicted->tick == first.session.input_tick() ? 0 : 1;
            unshown_inputs +=
                first.session.predicted_world().seat(first.seat())->input == Input{} ? 1 : 0;
        }
    };
    for (Player& player : simulator.players()) {
        player.bytes_received = 0;
    }
    simulator.run_for(60s);

    double worst_late_share = 0;
    double most_bytes_per_s = 0;
    for (const Player& player : simulator.players()) {
        const NetworkFigures figures = player.session.network();
        EXPECT_GT(figures.sealed_inputs, 3600U);
        EXPECT_TRUE(player.all<event::Desynced>().empty());
        worst_late_share =
            std::max(worst_late_share, static_cast<double>(figures.missing_inputs) /
                                           static_cast<double>(figures.sealed_inputs));
        most_bytes_per_s =
            std::max(most_bytes_per_s, static_cast<double>(player.bytes_received) / 60);
    }
    EXPECT_LT(worst_late_share, 0.01);
    EXPECT_LT(most_bytes_per_s, 30'000);
    EXPECT_EQ(unshown_inputs, 0U);
    EXPECT_GT(first.session.network().rollbacks, 1800U);
    EXPECT_EQ(simulator.room().audit().desync_count(), 0U);
    std::cout << "worst late share " << worst_late_share << ", most bytes a second "
              << most_bytes_per_s << ", lead " << first.session.network().lead_ticks << " ticks\n";
}

TEST(LongMatch, At300MsNoAlarmIsFalseAndAFlippedBitIsNamedAtItsTick) {
    for (const Tick flip_tick : {0, 2000}) {
        Simulator simulator({ball_court(2)});
        const auto flip = [flip_tick](World& world) {
            if (world.tick() == flip_tick) {
                ASSERT_TRUE(testing::flip_bit(world, 2, "position.z", 0).ok());
            }
        };
        const LinkConditions link{300ms, 30ms, 0.05};
        const Player& victim =
            simulator.join(link, {.before_hash = flip, .prediction = PredictionOptions{}});
        const Player& other = simulator.join(link, {.prediction = PredictionOptions{}});
        simulator.run_until([&] { return victim.session.tick() >= 3600; });

        const auto& desyncs = simulator.room().audit().desyncs();
        EXPECT_TRUE(other.all<event::Desynced>().empty());
        ASSERT_EQ(desyncs.size(), flip_tick == 0 ? 0U : 1U);
        if (flip_tick != 0) {
            EXPECT_EQ(desyncs[0].seat, victim.seat());
            EXPECT_EQ(desyncs[0].notice.tick, flip_tick);
            EXPECT_EQ(desyncs[0].notice.last_agreed_tick, flip_tick - 1);
        }
    }
}

}  // namespace
}  // namespace isostep::test
