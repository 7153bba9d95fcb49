// The same frames give the same hashes, however and wherever the step runs.
#include <cfenv>
#include <thread>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "awkward_tasks.hpp"
#include "fixtures.hpp"
#include "isostep/bench/mixed_pile.hpp"
#include "isostep/testing.hpp"
#include "targets/example_scene.hpp"

namespace isostep::test {
namespace {

constexpr Tick pile_ticks = 45;

/// Large enough to be forked, and small enough for the sanitizers.
Scene pile() { return bench::mixed_pile(340, 1); }

/// Changes this thread's floating-point mode as a game might, until the end of the scope.
class OddFloatMode {
public:
    explicit OddFloatMode(int rounding) {
        std::fegetenv(&before_);
        std::fesetround(rounding);
#ifdef __SSE2__
        constexpr unsigned flush_denormal_results_and_operands = 0x8040;
        _mm_setcsr(_mm_getcsr() | flush_denormal_results_and_operands);
#endif
    }
    OddFloatMode(const OddFloatMode&) = delete;
    OddFloatMode& operator=(const OddFloatMode&) = delete;
    ~OddFloatMode() { std::fesetenv(&before_); }

    static std::pair<int, unsigned> current() {
#ifdef __SSE2__
        constexpr unsigned exception_flags = 0x3f;
        return {std::fegetround(), _mm_getcsr() & ~exception_flags};
#else
        return {std::fegetround(), 0};
#endif
    }

private:
    std::fenv_t before_{};
};

TEST(Determinism, TheExampleSceneOnEveryWorkerCountAndInstructionSet) {
    expect_one_run_on_every_execution(example_scene(), 180);
}

TEST(Determinism, APileOnEveryWorkerCountAndInstructionSet) {
    expect_one_run_on_every_execution(pile(), pile_ticks);
}

TEST(Determinism, APileOnTaskSystemsThatRunInlineInReverseLateOrOnFreshThreads) {
    const std::vector<Hash> expected = record(pile(), pile_ticks);
    for (const AwkwardTasks::Order order : AwkwardTasks::orders) {
        AwkwardTasks tasks(order);
        EXPECT_TRUE(same_run(record(pile(), pile_ticks, {&tasks}), expected))
            << "order " << static_cast<int>(order);
        EXPECT_GT(tasks.widest_fork(), 1U);
    }
}

TEST(Determinism, APileWhoseExecutionChangesOnEveryTick) {
    const std::vector<Hash> expected = record(pile(), pile_ticks);
    const std::vector<Simd> sets = available_simd();
    ThreadPool pool(3);
    World world = must(World::create(pile()));
    for (Tick tick = 1; tick <= pile_ticks; ++tick) {
        ASSERT_TRUE(
            world.set_execution({tick % 2 == 0 ? &pool : nullptr, sets[tick % sets.size()]}).ok());
        world.step();
        ASSERT_EQ(world.hash(), expected[tick]) << "on tick " << tick;
    }
}

TEST(Determinism, PilesThatShareOnePool) {
    const std::vector<Hash> expected = record(pile(), pile_ticks);
    ThreadPool pool(3);
    const auto play = [&] { EXPECT_TRUE(same_run(record(pile(), pile_ticks, {&pool}), expected)); };
    const std::jthread other(play);
    play();
}

TEST(Determinism, APileWhoseDerivedStateIsShuffledBeforeEveryTick) {
    const std::vector<Hash> expected = record(pile(), pile_ticks);
    World world = must(World::create(pile()));
    for (Tick tick = 1; tick <= pile_ticks; ++tick) {
        testing::shuffle_derived_state(world, tick);
        ASSERT_EQ(world.hash(), expected[tick - 1]) << "before tick " << tick;
        world.step();
        ASSERT_EQ(world.hash(), expected[tick]) << "on tick " << tick;
    }
}

TEST(Determinism, TheCallersFloatModeNeitherMattersNorChanges) {
    Scene scene = pile();
    BodyDef drifter = moving(ball(0, {0, 0, 500}), {1e-40F, 0, 0});
    drifter.linear_damping = 1;
    scene.script = {{1, {drifter}}, {5, {ApplyImpulse{4, {0.1F, 70, 0.3F}, Position{0.1, 0, 0}}}}};
    const Ray ray{{0.1, 50, 0.2}, {0.3F, -60, 0.1F}};
    const auto play = [&] {
        // Threads take their mode from the one that starts them.
        ThreadPool pool(2);
        World world = must(World::create(scene, {&pool}));
        std::vector<Hash> hashes = record(world, pile_ticks, Script(scene.script));
        command(world, {TeleportBody{3, Position{0.1, 70, 0.3}, Quat{1, 2, 3, 4}}});
        world = must(World::from_snapshot(world.snapshot()));
        hashes.push_back(world.hash());
        return std::tuple(hashes, must(world.cast_ray(ray)).value().point,
                          state(world, 4).position);
    };

    const auto [expected, hit, position] = play();
    for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO}) {
        const OddFloatMode mode(rounding);
        const auto set = OddFloatMode::current();
        const auto [actual, actual_hit, actual_position] = play();
        EXPECT_TRUE(same_run(actual, expected)) << "rounding " << rounding;
        EXPECT_TRUE(near(actual_hit, hit, 0));
        EXPECT_TRUE(near(actual_position, position, 0));
        EXPECT_EQ(OddFloatMode::current(), set);
    }
}

}  // namespace
}  // namespace isostep::test
