// What only shows in large worlds.
#include <array>

#include "fixtures.hpp"
#include "isostep/bench/benchmark.hpp"
#include "isostep/bench/mixed_pile.hpp"

namespace isostep::test {
namespace {

TEST(Determinism, APileOfAThousandOnEveryWorkerCountAndInstructionSet) {
    expect_one_run_on_every_execution(bench::mixed_pile(1000, 1), 240);
}

/// A pile of 100 that never sleeps, in the middle of a field of `crowd` bodies, and with its ids
/// spread among theirs.
World pile_among(BodyId crowd, BodyType type) {
    Scene scene = bench::mixed_pile(100, 1);
    for (BodyDef& body : scene.bodies) {
        body.id *= 1000;
        body.can_sleep = false;
    }
    for (BodyId i = 0; i < crowd; ++i) {
        const BodyId row = i / 316;
        BodyDef body =
            typed(type, ball(i + 1 + i / 999, {2.0 * (i % 316) - 316, -3, 2.0 * row - 316}));
        body.gravity_scale = 0;
        scene.bodies.push_back(body);
    }
    std::sort(scene.bodies.begin(), scene.bodies.end(),
              [](const BodyDef& a, const BodyDef& b) { return a.id < b.id; });
    return must(World::create(scene));
}

/// The bytes that saves and restores copy while the pile tumbles, once the first save is paid for.
std::size_t steady_bytes(World world) {
    step(world, 40);
    EXPECT_EQ(world.awake_body_count(), 100U);
    Save save;
    world.save(save);
    std::size_t bytes = 0;
    for (int round = 0; round < 20; ++round) {
        world.step();
        bytes += world.save(save);
        const Hash saved = world.hash();
        step(world, 3);
        bytes += world.restore(save);
        EXPECT_EQ(world.hash(), saved);
    }
    return bytes;
}

TEST(SaveCost, AHundredThousandStaticOrSleepingBodiesAtMostDoubleIt) {
    const std::size_t alone = steady_bytes(pile_among(0, BodyType::dynamic));
    // Each of the 40 copies holds at least a position for each awake body.
    EXPECT_GE(alone, sizeof(Position) * 100 * 40);
    EXPECT_LE(steady_bytes(pile_among(100'000, BodyType::static_body)), 2 * alone);
    EXPECT_LE(steady_bytes(pile_among(100'000, BodyType::dynamic)), 2 * alone);
}

/// The hash, the contacts in order, and what a fan of rays hits.
std::string observe(const World& world) {
    std::string seen = to_hex(world.hash()) + contact_bits(world);
    for (const float x : {-4.0F, -2.0F, 0.0F, 2.0F, 4.0F}) {
        const Hit hit = must(world.cast_ray({{0, 30, 0}, {x, -31, x / 2}})).value();
        seen += std::to_string(hit.body_id) + " " + std::to_string(hit.fraction) + "\n";
    }
    return seen;
}

TEST(Rollback, FiveHundredSpheresGoBackSevenTicksOnEveryTick) {
    Scene scene = bench::mixed_pile(500, 1);
    for (BodyDef& body : scene.bodies) {
        if (body.type == BodyType::dynamic) {
            body.shapes = {{.geometry = Sphere{0.45F}, .material = {.restitution = 0.8F}}};
        }
    }
    World straight = must(World::create(scene));
    World world = must(World::create(scene));
    std::vector<std::string> seen{observe(straight)};
    std::array<Save, 8> saves;
    world.save(saves[0]);
    for (Tick now = 1; now <= 120; ++now) {
        straight.step();
        seen.push_back(observe(straight));
        world.restore(saves[(now - std::min<Tick>(now, 8)) % saves.size()]);
        while (world.tick() < now) {
            world.step();
            world.save(saves[world.tick() % saves.size()]);
            ASSERT_TRUE(observe(world) == seen[world.tick()]) << world.tick() << " from " << now;
        }
    }
}

class Quality : public ::testing::TestWithParam<std::string> {};

TEST_P(Quality, TheSceneEndsWithinItsLimits) {
    const bench::Benchmark* benchmark = bench::find_benchmark(GetParam());
    ASSERT_NE(benchmark, nullptr);
    const bench::Report report = must(bench::run(*benchmark, {}, 1));
    ASSERT_GT(report.figures.size(), 1U);
    for (const bench::Figure& figure : report.figures) {
        EXPECT_TRUE(figure.within_limits()) << figure.name << " is " << figure.value << ", outside "
                                            << figure.min << " to " << figure.max;
    }
}

std::vector<std::string> benchmark_names() {
    std::vector<std::string> names;
    for (const bench::Benchmark& benchmark : bench::benchmarks()) {
        names.emplace_back(benchmark.name);
    }
    return names;
}

INSTANTIATE_TEST_SUITE_P(Benchmarks, Quality, ::testing::ValuesIn(benchmark_names()));

}  // namespace
}  // namespace isostep::test
