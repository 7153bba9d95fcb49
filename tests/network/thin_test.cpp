// Thin clients: deltas, the area of interest and the budget.
#include <gmock/gmock.h>

#include <cmath>

#include "isostep/bench/car_yard.hpp"
#include "isostep/testing.hpp"
#include "network/simulator.hpp"

namespace isostep::test {
namespace {

using Player = Simulator::Player;

SessionOptions thin(const play::View& view = {}) {
    return {.kind = play::ClientKind::thin, .view = view};
}

double bytes_per_s(Simulator& simulator, const Player& player, std::chrono::seconds time) {
    const std::uint64_t before = player.bytes_received;
    simulator.run_for(time);
    return static_cast<double>(player.bytes_received - before) / static_cast<double>(time.count());
}

/// With the bodies 1001 and up, a metre apart along x, which soon sleep.
Scene with_row(Scene scene, std::uint32_t count) {
    scene.settings.can_sleep = true;
    for (std::uint32_t i = 1; i <= count; ++i) {
        scene.bodies.push_back(
            {.id = 1000 + i, .position = {1.0 * i, 0.2, 5}, .shapes = {{Box{{0.2F, 0.2F, 0.2F}}}}});
    }
    return scene;
}

TEST(Deltas, GiveEachBodyToWithinItsRoundingOnEveryTickThatArrives) {
    Simulator simulator({bench::car_yard(1, 12)});
    std::map<Tick, std::vector<BodyState>> truth;
    simulator.before_tick = [&] { truth[simulator.tick()] = simulator.room().world().bodies(); };
    Player& player = simulator.join({150ms, 30ms, 0.2, 0.1}, thin());
    player.steer = bench::weaving_input;
    simulator.run_for(1s);
    int checked = 0;
    player.on_event = [&](const SessionEvent& event) {
        if (!std::holds_alternative<event::Ticked>(event)) {
            return;
        }
        for (const BodyState& real : truth.at(player.session.tick())) {
            // One that has stopped is sent again only now and then, if that delta was lost.
            if (std::abs(real.linear_velocity.x) > 0.2F) {
                const BodyState seen = player.session.body(real.id).value();
                ++checked;
                EXPECT_EQ(seen.name, real.name);
                EXPECT_NEAR(seen.position.x, real.position.x, 0.5 / 1024);
                EXPECT_NEAR(seen.rotation.y, real.rotation.y, 2.0 / 8192);
                EXPECT_NEAR(seen.linear_velocity.z, real.linear_velocity.z, 0.51 / 64);
            }
        }
    };
    simulator.run_for(5s);
    EXPECT_GT(checked, 100);
}

TEST(Deltas, SleepingBodiesCostNothingAndAChangeToOneStillArrives) {
    std::vector<double> rates;
    for (const std::uint32_t count : {1, 300}) {
        Simulator simulator({with_row(ball_court(1), count)});
        Player& player = simulator.join(bad_link, thin());
        player.steer = nullptr;
        simulator.run_for(3s);
        rates.push_back(bytes_per_s(simulator, player, 3s));
        EXPECT_FALSE(player.session.body(1000 + count)->awake);
        simulator.queue({ChangeBody{.id = 1001, .name = "renamed", .type = BodyType::static_body},
                         DestroyBody{1}});
        simulator.run_for(1s);
        EXPECT_EQ(player.session.body(1001)->name, "renamed");
        EXPECT_FALSE(player.session.body(1));
    }
    EXPECT_NEAR(rates[1], rates[0], 0.05 * rates[0]);
}

TEST(Deltas, StayWithinTheBudgetAndStarveNoBody) {
    for (const bool blocked : {false, true}) {
        Scene scene = bench::car_yard(1, 100);
        scene.settings.gravity = {0, -0.01F, 0};
        for (std::size_t i = 1; i <= 100; ++i) {
            scene.bodies[i].linear_velocity = {0, 1, 0};
        }
        Simulator simulator({scene});
        Player& player = simulator.join({100ms}, thin({.bytes_per_s = 24'000}));
        player.udp_blocked = blocked;
        simulator.run_for(1s);
        EXPECT_NEAR(bytes_per_s(simulator, player, 3s), 22'000, 2000);
        for (const BodyState& real : simulator.room().world().bodies()) {
            EXPECT_NEAR(player.session.body(real.id)->position.y, real.position.y, 0.6);
            EXPECT_NEAR(player.session.pose(real.id)->position.y, real.position.y, 0.4);
        }
    }
}

TEST(Deltas, TheAreaOfInterestFollowsTheSeatsBodyOrTheCentreThatIsSet) {
    Simulator simulator({with_row(ball_court(1), 100)});
    Player& player = simulator.join(bad_link, thin({.radius = 13}));
    player.steer = nullptr;
    const auto expect_around = [&](double x) {
        simulator.run_for(2s);
        for (std::uint32_t i = 1; i <= 100; ++i) {
            if (const double distance = std::hypot(i - x, 5); distance < 12.9 || distance > 14.4) {
                EXPECT_EQ(player.session.body(1000 + i).has_value(), distance < 13) << i;
            }
        }
        EXPECT_TRUE(player.session.body(1) && player.session.body(100));
    };
    expect_around(1.5);
    simulator.queue({TeleportBody{1, Position{60, 0.5, 0}}});
    expect_around(60);
    ASSERT_TRUE(player.session.set_view({.radius = 13, .center = Position{20, 0, 0}}).ok());
    expect_around(20);
    EXPECT_EQ(player.session.set_view({.radius = -1}).field, "view.radius");
}

TEST(Deltas, ACrowdThatJoinsAtOnceIsServedAndAPauseLeavesNobodyBehind) {
    Simulator simulator({.scene = bench::car_yard(1, 60), .limits = {.max_thin_spectators = 9}});
    for (int i = 0; i < 10; ++i) {
        simulator.join(
            good_link,
            {.spectator = true, .kind = play::ClientKind::thin, .view = {.bytes_per_s = 12'000}});
    }
    simulator.run_for(500ms);
    simulator.room().pause();
    simulator.run_for(100ms);
    EXPECT_THAT(simulator.players().back().session.status().message,
                ::testing::HasSubstr("max_thin_spectators"));
    for (std::size_t i = 0; i < 9; ++i) {
        for (const BodyState& real : simulator.room().world().bodies()) {
            EXPECT_NEAR(simulator.players()[i].session.body(real.id).value().position.y,
                        real.position.y, 1e-3);
        }
    }
}

TEST(BecomingThin, HappensInTheSameSeatToAReplicaThatKeepsDesyncingOrFallingBehind) {
    for (const play::ThinCause cause :
         {play::ThinCause::desyncs, play::ThinCause::falling_behind}) {
        Simulator simulator({ball_court(1)});
        const auto flip = [cause](World& world) {
            if (cause == play::ThinCause::desyncs && world.tick() % 60 == 0) {
                ASSERT_TRUE(testing::flip_bit(world, 1, "position.x", 0).ok());
            }
        };
        Player& player =
            simulator.join(good_link, {.before_hash = flip, .prediction = PredictionOptions{}});
        player.tick_cost = cause == play::ThinCause::falling_behind ? 30ms : 0ms;
        simulator.run_for(25s);

        ASSERT_EQ(player.all<play::BecameThin>().size(), 1U);
        const play::BecameThin notice = player.all<play::BecameThin>()[0];
        EXPECT_EQ(notice.cause, cause);
        EXPECT_THAT(simulator.warnings().at(0), ::testing::HasSubstr(notice.message));
        EXPECT_EQ(simulator.room().seats()[0].thin_reason, notice.message);
        EXPECT_FALSE(simulator.frames().back().inputs.at(0).missing);
        EXPECT_NEAR(player.session.body(1)->position.x,
                    simulator.room().world().body(1)->position.x, 0.5);
    }
}

}  // namespace
}  // namespace isostep::test
