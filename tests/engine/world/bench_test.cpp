// The benchmark runner, on a scene small enough to follow by hand.
#include "fixtures.hpp"
#include "isostep/bench/benchmark.hpp"

namespace isostep::test {
namespace {

/// A ball that an action before each tick speeds up by 1 m/s.
bench::Benchmark rocket(BodyId pushed, double max_speed) {
    return {.name = "rocket",
            .ticks = 10,
            .make_scene = [] { return Scene{.settings = space, .bodies = {{.id = 1}}}; },
            .act = [=](const World& /*world*/,
                       Frame& frame) { frame.batches = {{{ApplyImpulse{pushed, {1, 0, 0}}}}}; },
            .measure =
                [=](const std::vector<BodyState>& /*start*/, const World& end) {
                    return std::vector<bench::Figure>{
                        {"speed_m_s", state(end, 1).linear_velocity.x, 0, max_speed}};
                },
            .min_mean_awake = 1};
}

TEST(Bench, EachRepeatRunsEveryTickAndActionOnAFreshWorld) {
    const bench::Report report = must(bench::run(rocket(1, 11), {}, 3));
    EXPECT_EQ(report.figures.at(0).value, 10);
    EXPECT_TRUE(report.within_limits());

    World world = make_world(space, {{.id = 1}});
    for (int tick = 1; tick <= 10; ++tick) {
        command(world, {ApplyImpulse{1, {1, 0, 0}}});
        world.step();
    }
    EXPECT_EQ(report.hash, world.hash());
}

TEST(Bench, OneFigureBeyondItsLimitSpoilsTheReport) {
    EXPECT_FALSE(must(bench::run(rocket(1, 9), {}, 1)).within_limits());
}

TEST(Bench, ARefusedActionOrNoRepeatsIsAnError) {
    EXPECT_EQ(bench::run(rocket(2, 11), {}, 1).status().code, Code::not_found);
    EXPECT_EQ(bench::run(rocket(1, 11), {}, 0).status().field, "repeats");
}

TEST(Bench, PhaseTimesAddUpOverEveryTickButTheFirst) {
    // Each reading is 1 ns after the last, so every tick of this scene takes equally long.
    const Execution execution{.now_ns = [] {
        static std::uint64_t now_ns = 0;
        return ++now_ns;
    }};
    bench::Benchmark benchmark = rocket(1, 11);
    const Profile ten_ticks = must(bench::run(benchmark, execution, 1)).profile;
    benchmark.ticks = 2;
    const Profile two_ticks = must(bench::run(benchmark, execution, 1)).profile;
    EXPECT_GT(two_ticks.times.solver_ns, 0U);
    EXPECT_EQ(ten_ticks.times.solver_ns, 9 * two_ticks.times.solver_ns);
    EXPECT_EQ(ten_ticks.counters.awake_bodies, 1U);
}

TEST(Bench, EveryHashButTheFirstIsTimedIfThereIsAClock) {
    // Each reading is 1 ms after the last, and a hash lies between two.
    const Execution execution{.now_ns = [] {
        static std::uint64_t now_ns = 0;
        return now_ns += 1'000'000;
    }};
    EXPECT_EQ(must(bench::run(rocket(1, 11), execution, 1)).hash_ms, 9);
    EXPECT_EQ(must(bench::run(rocket(1, 11), {}, 1)).hash_ms, 0);
}

TEST(Bench, ThereAreElevenScenesAndNoOther) {
    EXPECT_EQ(bench::benchmarks().size(), 11U);
    EXPECT_EQ(bench::find_benchmark("no_such_scene"), nullptr);
}

}  // namespace
}  // namespace isostep::test
