// Random matches under random faults. To run others: ISOSTEP_SEEDS=FIRST-LAST network_test
// --gtest_filter='Faults*'
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>
#include <sstream>

#include "isostep/testing.hpp"
#include "network/simulator.hpp"
#include "support/dice_rules.hpp"

namespace isostep::test {
namespace {

using Player = Simulator::Player;

const DiceRules rules;

class Trial {
public:
    explicit Trial(std::uint64_t seed) : random_(seed), simulator_(setup(seed)) {
        for (std::size_t i = 0; i < sent_.size(); ++i) {
            join(i);
        }
    }

    void suffer_faults() {
        for (int round = 0; round < 12; ++round) {
            simulator_.run_for(below(one_in(8) ? 3000 : 500) * 1ms);
            strike(below(sent_.size()));
        }
    }

    void expect_convergence();

private:
    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
    bool one_in(std::uint32_t count) { return below(count) == 0; }

    Setup setup(std::uint64_t seed) {
        Setup setup{.scene = ball_court(3),
                    .clock = one_in(4) ? Clock::strict : Clock::real_time,
                    .rules = &rules,
                    .seed = seed};
        setup.scene.settings.tick_rate = one_in(2) ? 30 : 60;
        setup.scene.rules = one_in(2) ? "dice" : "";
        setup.match = {.input_delay_ticks = below(3),
                       .resume_grace_ms = 600'000,
                       .spectator_delay_ms = one_in(3) ? 400U : 0U,
                       .wait_for_players = one_in(3),
                       .start_timeout_ms = 2000};
        setup.limits.max_history_ticks = one_in(3) ? 40 : 4096;
        setup.limits.max_desyncs_per_minute = 1;
        return setup;
    }

    LinkConditions link() {
        return {below(400) * 1ms, below(80) * 1ms, one_in(3) ? 0 : below(30) / 100.0,
                below(10) / 100.0};
    }

    /// The last is a spectator. Each is in before the faults begin, since a first join is not
    /// retried.
    void join(std::size_t index) {
        SessionOptions options{
            .spectator = index + 1 == sent_.size(),
            .kind = one_in(4) ? play::ClientKind::thin : play::ClientKind::replica,
            .execution = {.rules = one_in(2) ? &rules : nullptr},
            .reconnect_timeout = 600s};
        options.before_hash = [this, index](World& world) {
            if (std::exchange(flips_due_.at(index), false)) {
                flipped_.at(index).push_back(world.tick());
                ASSERT_TRUE(testing::flip_bit(world, 1, "position.x", 0).ok());
            }
        };
        options.prediction =
            one_in(2) ? std::optional(PredictionOptions{.max_ticks = 2 + below(12)}) : std::nullopt;
        Player& player = simulator_.join(link(), std::move(options));
        player.picture = (2 + below(16)) * 1ms;
        player.drift = (static_cast<double>(below(200)) - 100) * 1e-4;
        simulator_.run_until([&] { return player.session.phase() != Session::Phase::joining; });
    }

    [[nodiscard]] int sealed_messages() const {
        int count = 0;
        for (const Frame& frame : simulator_.frames()) {
            count += static_cast<int>(frame.messages.size());
        }
        return count;
    }

    void strike(std::size_t index);
    void expect_messages_in_order();
    void expect_final_state(std::size_t index);

    std::mt19937_64 random_;
    /// By player: how many messages it has sent, and its bit flips.
    std::array<int, 4> sent_{};
    std::array<bool, 4> flips_due_{};
    std::array<std::vector<Tick>, 4> flipped_{};
    BodyId last_spawned_ = 1000;
    Simulator simulator_;
};

void Trial::strike(std::size_t index) {
    Player& player = simulator_.players()[index];
    while (player.seat() != 0 && one_in(2) &&
           player.session.send_message(std::to_string(sent_.at(index))).ok()) {
        ++sent_.at(index);
    }
    switch (below(11)) {
        case 0:
            player.link = link();
            break;
        case 1:
            player.partitioned = !player.partitioned;
            break;
        case 2:
            player.udp_blocked = !player.udp_blocked;
            break;
        case 3:
            simulator_.cut(player, one_in(2));
            break;
        case 4:
            for (Player& each : simulator_.players()) {
                simulator_.cut(each);
            }
            break;
        case 5:
            simulator_.stalled = true;
            simulator_.run_for(below(1500) * 1ms);
            simulator_.stalled = false;
            break;
        case 6:
            player.tick_cost = below(60) * 1ms;
            break;
        case 7:
            player.busy_until = simulator_.now() + below(2000) * 1ms;
            break;
        case 8:
            flips_due_.at(index) = true;
            break;
        case 9:
            // Its frame is too large for a datagram.
            simulator_.queue({BodyDef{.id = ++last_spawned_,
                                      .name = std::string(1000, 'n'),
                                      .position = {0, 3, 0},
                                      .shapes = {{Box{{0.3F, 0.3F, 0.3F}}}}},
                              GameEvent{.data = std::string(500, 'e')}});
            simulator_.queue({DestroyBody{last_spawned_ - 1}});
            break;
        default:
            simulator_.room().pause();
            simulator_.run_for(below(500) * 1ms);
            ASSERT_TRUE(simulator_.room().resume(simulator_.now()).ok());
    }
}

void Trial::expect_convergence() {
    flips_due_ = {};
    for (Player& player : simulator_.players()) {
        player.link = good_link;
        player.partitioned = player.udp_blocked = false;
        player.tick_cost = {};
    }
    const auto keeps_up = [this](const Player& player) {
        EXPECT_EQ(player.session.status().to_string(), "ok");
        const Tick delay = player.session.joined().delay_ticks;
        const std::vector<SeatInput>& inputs = simulator_.frames().back().inputs;
        const auto is_own = [&](const SeatInput& each) {
            return each.seat_id == player.seat() && !each.missing;
        };
        return player.playing() && player.session.tick() + delay + 4 >= simulator_.tick() &&
               (player.seat() == 0 || std::ranges::any_of(inputs, is_own));
    };
    // All must keep up for half a second on end.
    Time since = simulator_.now();
    simulator_.run_until(
        [&] {
            since =
                !simulator_.frames().empty() && std::ranges::all_of(simulator_.players(), keeps_up)
                    ? since
                    : simulator_.now();
            return simulator_.now() - since > 500ms || ::testing::Test::HasFailure();
        },
        30s);

    // The stream may still be held up by what it lost.
    simulator_.run_until(
        [&] { return sealed_messages() >= std::accumulate(sent_.begin(), sent_.end(), 0); }, 30s);

    simulator_.queue({Finish{"over"}});
    simulator_.run_until(
        [&] {
            return std::ranges::all_of(simulator_.players(), [](const Player& player) {
                return player.session.phase() == Session::Phase::ended;
            });
        },
        10s);
    for (std::size_t i = 0; i < sent_.size(); ++i) {
        expect_final_state(i);
    }
    expect_messages_in_order();
}

void Trial::expect_final_state(std::size_t index) {
    const Player& player = simulator_.players()[index];
    const World& world = simulator_.room().world();
    EXPECT_EQ(player.all<event::Ended>().back().result, "over");
    EXPECT_EQ(player.session.tick(), world.tick());
    EXPECT_EQ(player.session.game_data(), world.game().data);
    ASSERT_EQ(player.session.bodies().size(), world.body_count());
    for (const BodyState& body : world.bodies()) {
        EXPECT_NEAR(player.session.body(body.id).value().position.x, body.position.x,
                    player.session.is_replica() ? 0 : 1e-3);
    }
    std::vector<Tick> alarms;
    for (const event::Desynced& desync : player.all<event::Desynced>()) {
        alarms.push_back(desync.tick);
    }
    EXPECT_EQ(alarms, flipped_.at(index));
    for (const play::DesyncNotice& notice : player.all<play::DesyncNotice>()) {
        EXPECT_THAT(alarms, ::testing::Contains(notice.tick));
    }
    // An audit may be cut short, but never names another cause or field.
    for (const DesyncReport& report : simulator_.reports()) {
        EXPECT_THAT(report.diagnosis.cause,
                    ::testing::AnyOf(Cause::outside_change, Cause::undecided));
        EXPECT_LE(report.diagnosis.differences.size(), 1U);
    }
}

void Trial::expect_messages_in_order() {
    std::map<SeatId, int> counts;
    for (const Frame& frame : simulator_.frames()) {
        EXPECT_TRUE(frame.leaves.empty());
        for (const GameMessage& message : frame.messages) {
            EXPECT_EQ(message.data, std::to_string(counts[message.seat_id]++));
        }
    }
    for (std::size_t i = 0; i < sent_.size(); ++i) {
        EXPECT_EQ(counts[simulator_.players()[i].seat()], sent_.at(i));
    }
}

/// The seeds are dealt out among so many tests, which CTest runs side by side.
constexpr std::uint64_t shares = 4;

class Faults : public ::testing::TestWithParam<std::uint64_t> {};
INSTANTIATE_TEST_SUITE_P(, Faults, ::testing::Range(std::uint64_t{0}, shares));

TEST_P(Faults, NoTwoPartiesEverConfirmDifferentFramesAndAllConvergeAfterwards) {
    const char* const chosen = std::getenv("ISOSTEP_SEEDS");  // NOLINT(concurrency-mt-unsafe)
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    char dash = 0;
    ASSERT_TRUE(std::istringstream(chosen ? chosen : "1-200") >> first >> dash >> last);
    for (std::uint64_t seed = first + GetParam(); seed <= last && !HasFailure(); seed += shares) {
        SCOPED_TRACE("ISOSTEP_SEEDS=" + std::to_string(seed) + "-" + std::to_string(seed));
        try {
            Trial trial(seed);
            trial.suffer_faults();
            trial.expect_convergence();
        } catch (const std::exception& error) {
            ADD_FAILURE() << error.what();
        }
    }
}

}  // namespace
}  // namespace isostep::test
