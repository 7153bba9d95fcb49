// The benchmark scenes against their published sizes, and a part of each on every execution.
#include <algorithm>
#include <cmath>

#include "engine/world/fixtures.hpp"
#include "isostep/bench/benchmark.hpp"

namespace isostep::test {
namespace {

struct Published {
    const char* name;
    Tick ticks;
    // Of the scene as it starts.
    std::size_t fixed_bodies;
    std::size_t dynamic_bodies;
    std::size_t shapes;
    std::size_t joints;
    std::size_t triangles;
    /// Enough for the first bodies to meet something.
    Tick short_ticks;
};

void PrintTo(const Published& published, std::ostream* out) { *out << published.name; }

bool is_dynamic(const BodyDef& body) { return body.type == BodyType::dynamic; }

bool is_near(const BodyDef& body, double x, double z) {
    return std::hypot(body.position.x - x, body.position.z - z) < 200;
}

/// Keeps the first dynamic bodies with their joints, and of large_world's floor the part on which
/// its first sphere lands.
Scene thinned(Scene scene) {
    constexpr std::size_t max_dynamic = 400;
    std::size_t dynamic = 0;
    BodyId last_dynamic = 0;
    std::erase_if(scene.bodies, [&](const BodyDef& body) {
        if (!is_dynamic(body)) {
            return !is_near(body, 0, 0) && !is_near(body, -3600, -3600);
        }
        last_dynamic = ++dynamic <= max_dynamic ? body.id : last_dynamic;
        return dynamic > max_dynamic;
    });
    std::erase_if(scene.joints, [&](const JointDef& joint) { return joint.body_b > last_dynamic; });
    return scene;
}

class BenchmarkScene : public ::testing::TestWithParam<Published> {
protected:
    bench::Benchmark benchmark = *bench::find_benchmark(GetParam().name);
    Scene scene = benchmark.make_scene();
};

TEST_P(BenchmarkScene, HasItsPublishedSize) {
    const Published& published = GetParam();
    std::size_t dynamic = 0;
    std::size_t shapes = 0;
    for (const BodyDef& body : scene.bodies) {
        dynamic += is_dynamic(body) ? 1 : 0;
        shapes += body.shapes.size();
    }
    std::size_t triangles = 0;
    for (const AssetDef& asset : scene.assets) {
        const Mesh* mesh = std::get_if<Mesh>(&asset.geometry);
        triangles += mesh == nullptr ? 0 : mesh->indices.size() / 3;
    }
    EXPECT_EQ(benchmark.ticks, published.ticks);
    EXPECT_EQ(scene.bodies.size() - dynamic, published.fixed_bodies);
    EXPECT_EQ(dynamic, published.dynamic_bodies);
    EXPECT_EQ(shapes, published.shapes);
    EXPECT_EQ(scene.joints.size(), published.joints);
    EXPECT_EQ(triangles, published.triangles);
}

TEST_P(BenchmarkScene, ShortenedEndsOnOneHashForAllWorkersAndWidths) {
    scene = thinned(std::move(scene));
    AssetStore store;
    for (const AssetDef& asset : scene.assets) {
        must(store.add(asset));
    }
    benchmark.make_scene = [&] { return scene; };
    benchmark.ticks = GetParam().short_ticks;
    const bench::Report expected =
        must(bench::run(benchmark, {.simd = Simd::scalar, .assets = &store}, 1));
    const Counters& counters = expected.profile.counters;
    EXPECT_GT(counters.awake_contacts + counters.awake_joints, 0U);
    std::uint32_t workers = 1;
    for (const Simd simd : available_simd()) {
        ThreadPool pool(++workers);
        EXPECT_EQ(must(bench::run(benchmark, {&pool, simd, &store}, 1)).hash, expected.hash)
            << workers << " workers on " << simd_name(simd);
    }
}

INSTANTIATE_TEST_SUITE_P(
    All, BenchmarkScene,
    ::testing::Values(Published{"large_pyramid", 200, 1, 5050, 5051, 0, 0, 5},
                      Published{"many_pyramids", 100, 1, 10'780, 10'781, 0, 0, 5},
                      Published{"joint_grid", 100, 100, 9900, 10'000, 19'800, 0, 10},
                      Published{"junkyard", 500, 2, 10'584, 10'590, 0, 0, 150},
                      Published{"convex_pile", 500, 1, 5120, 5121, 0, 0, 50},
                      Published{"washer", 1000, 2, 8000, 8041, 0, 0, 100},
                      Published{"rain", 400, 100, 0, 200, 0, 128 + 512, 120},
                      Published{"trees100", 500, 1, 50, 1101, 0, 60'000, 40},
                      Published{"trees50", 500, 1, 50, 1101, 0, 240'000, 40},
                      Published{"trees25", 500, 1, 50, 1101, 0, 960'000, 40},
                      Published{"large_world", 500, 1'000'000, 0, 1'000'000, 0, 0, 40}),
    ::testing::PrintToStringParamName());

/// The world with every action of a run applied, and never stepped.
World after_all_actions(const bench::Benchmark& benchmark, const Scene& scene) {
    World world = must(World::create(scene));
    for (Tick tick = 1; tick <= benchmark.ticks; ++tick) {
        Frame frame{.tick = tick};
        benchmark.act(world, frame);
        for (const Batch& batch : frame.batches) {
            must(world.apply(batch));
        }
    }
    return world;
}

TEST(BenchmarkActions, RainEndsWith300RagdollsWhoseJointsStartClosed) {
    const bench::Benchmark& rain = *bench::find_benchmark("rain");
    const World world = after_all_actions(rain, rain.make_scene());
    EXPECT_EQ(world.body_count(), 100 + 300 * 14U);
    std::size_t filters = 0;
    float widest_gap = 0;
    for (const JointState& state : world.joints()) {
        const auto& [x, y, z] = state.offset;
        if (std::holds_alternative<FilterJoint>(state.joint.kind)) {
            ++filters;
        } else {
            widest_gap = std::max(widest_gap, std::hypot(x, y, z));
        }
    }
    EXPECT_EQ(filters, 300U);
    EXPECT_EQ(world.joints().size(), 300 + 3900U);
    EXPECT_LT(widest_gap, 0.05);
}

TEST(BenchmarkActions, LargeWorldDrops99Spheres) {
    const World world = after_all_actions(*bench::find_benchmark("large_world"), {});
    ASSERT_EQ(world.body_count(), 99U);
    EXPECT_EQ(world.bodies().back().position.x, -3600 + 800 * 8);
    EXPECT_EQ(world.bodies().back().position.z, -3600 + 800 * 9);
}

TEST(BenchmarkGeometry, TheWashersSeamsAreThoseOfBox3DsTrigonometry) {
    const Scene scene = bench::find_benchmark("washer")->make_scene();
    const Vec3 corner = std::get<Hull>(scene.bodies.at(1).shapes.at(9).geometry).points.at(0);
    EXPECT_NEAR(std::atan2(corner.y, corner.x) * 180 / pi, 9 * 10.134 - 1.018, 0.01);
}

}  // namespace
}  // namespace isostep::test
