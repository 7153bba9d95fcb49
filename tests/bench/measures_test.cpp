// The measuring program's arithmetic, schedules and usage. No test here depends on a real time.
#include "measures.hpp"

#include <gmock/gmock.h>

#include <array>
#include <sstream>

#include "fork_timer.hpp"
#include "save_schedule.hpp"
#include "ticking.hpp"

namespace isostep::bench {
namespace {

using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;

TEST(Timing, TheMedianIsTheMiddleValueOrTheMeanOfTheMiddleTwo) {
    EXPECT_EQ(median({9, 1, 2}), 2);
    EXPECT_EQ(median({9, 1, 2, 4}), 3);
}

TEST(Timing, RatiosAreTakenWithinEachRound) {
    const std::array<double, 6> times{1, 2, 10, 30, 100, 50};
    std::size_t calls = 0;
    const auto next = [&] { return times.at(calls++); };
    const Comparison comparison = alternate(3, next, next);
    EXPECT_EQ(comparison.first_ms, 10);
    EXPECT_EQ(comparison.second_ms, 30);
    EXPECT_EQ(comparison.ratio, 2);
}

TEST(ForkTimer, CountsNestedForksOnceAndALoneTaskAsSerial) {
    static std::uint64_t now_ns = 0;
    ForkTimer timer([] { return now_ns; });
    const auto work = [](std::uint32_t /*index*/) { now_ns += 10; };
    const auto fork_three = [&](std::uint32_t /*index*/) { timer.run(3, TaskRef(&work)); };

    timer.run(1, TaskRef(&work));
    EXPECT_EQ(timer.totals().forked_ns, 0U);
    timer.run(2, TaskRef(&fork_three));
    EXPECT_EQ(timer.totals().forked_ns, 60U);
    timer.run(1, TaskRef(&fork_three));
    EXPECT_EQ(timer.totals().forked_ns, 90U);
    EXPECT_EQ(timer.totals().forks, 2U);
}

/// Its state is its tick. It writes down each call by its first letter.
struct Diarist {
    bool restores = true;
    std::uint64_t state = 0;
    std::array<std::uint64_t, save_slots> ring{};
    std::string calls{};

    void tick() {
        ++state;
        calls += 't';
    }
    std::size_t save(std::size_t slot) {
        ring.at(slot) = state;
        calls += 's';
        return 64;
    }
    void restore(std::size_t slot) {
        state = restores ? ring.at(slot) : state;
        calls += 'r';
    }
    [[nodiscard]] std::uint64_t fingerprint() const { return state; }
};

TEST(SaveSchedule, ATickPrecedesEverySaveAndARestoreGoesBackThree) {
    Diarist engine;
    EXPECT_EQ(time_saves(engine, 2).save_bytes, 64);
    EXPECT_THAT(engine.calls, EndsWith("rtstststsrtstststsr"));
    EXPECT_EQ(engine.state, save_slots + 4 + 4 - 9);
}

TEST(SaveSchedule, ARestoreThatDoesNothingIsCaught) {
    Diarist engine{.restores = false};
    EXPECT_THROW(time_saves(engine, 1), std::runtime_error);
}

TEST(MeasuredScenes, PyramidsStandOnTheirGroundAndApart) {
    World one = must(World::create(pyramids(1)));
    World five = must(World::create(pyramids(5)));
    run_ticks(one, 1);
    run_ticks(five, 1);
    EXPECT_EQ(five.awake_body_count(), 5 * 55U);
    EXPECT_EQ(five.profile().counters.awake_islands, 5U);
    EXPECT_EQ(five.contacts().size(), 5 * one.contacts().size());
}

TEST(MeasuredScenes, TheTwentyBodiesLandAndStayAwake) {
    World world = must(World::create(twenty_bodies(1)));
    run_ticks(world, landing_ticks);
    EXPECT_GE(world.contacts().size(), 20U);
    run_ticks(world, 600);
    EXPECT_EQ(world.awake_body_count(), 20U);
}

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

Outcome run_with(const Measure& measure, const std::vector<std::string_view>& arguments) {
    std::ostringstream out;
    std::ostringstream err;
    const int status = run_program(std::array{measure}, arguments, out, err);
    return {status, out.str(), err.str()};
}

Measure echo() {
    return {.name = "echo",
            .summary = "Prints its options",
            .flags = {"--workers", "--rounds", "--scene"},
            .defaults = {.rounds = 3, .scenes = {"a", "b", "broken"}},
            .run = [](const Options& options) {
                std::vector<Row> rows;
                for (const std::string_view scene : options.scenes) {
                    if (scene == "broken") {
                        throw std::runtime_error("it broke");
                    }
                    rows.push_back({std::string(scene), options.workers, {{"n", options.rounds}}});
                }
                return rows;
            }};
}

TEST(MeasuringProgram, PrintsARowOfJsonForEachChosenScene) {
    const Outcome outcome =
        run_with(echo(), {"echo", "--scene", "b", "--workers", "2", "--scene", "a"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, R"([{"scene": "b", "workers": 2, "n": 3},
 {"scene": "a", "workers": 2, "n": 3}]
)");
}

TEST(MeasuringProgram, BadUsageIsExit2AndAFailureExit3) {
    const auto expect = [](const std::vector<std::string_view>& arguments, int status,
                           const std::string& reason) {
        const Outcome outcome = run_with(echo(), arguments);
        EXPECT_EQ(outcome.status, status) << reason;
        EXPECT_THAT(outcome.err, HasSubstr(reason));
        EXPECT_EQ(outcome.out, "");
    };
    expect({}, 2, "Prints its options");
    expect({"other"}, 2, "Prints its options");
    expect({"echo", "--ticks", "1"}, 2, "--ticks: is not among");
    expect({"echo", "--rounds", "0"}, 2, "--rounds: must be");
    expect({"echo", "--rounds", "2x"}, 2, "--rounds: must be");
    expect({"echo", "--workers"}, 2, "--workers: must be");
    expect({"echo", "--scene", "c"}, 2, "one of a, b, broken");
    expect({"echo"}, 3, "echo: it broke");
}

TEST(MeasuringProgram, TheSmallWorldIsMeasuredAwakeAndInContact) {
    const Outcome outcome = run_with(small_world(), {"small_world", "--rounds", "1"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, ContainsRegex(R"("awake_bodies": 20, "awake_contacts": [1-9])"));
}

}  // namespace
}  // namespace isostep::bench
