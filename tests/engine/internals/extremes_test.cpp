// Worlds at the edges of the limits: they need not look right, but must stay finite, equal and
// loadable.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "isostep/testing.hpp"
#include "isostep/world.hpp"
#include "targets/playground.hpp"

namespace isostep {
namespace {

class WildBodies {
public:
    explicit WildBodies(std::uint32_t seed) : engine_(seed) {}

    BodyDef next() {
        BodyDef body{.type = one_in(6) ? BodyType::kinematic : BodyType::dynamic,
                     .position = {signed_unit(), 1 + signed_unit(), signed_unit()},
                     .rotation = {signed_unit(), signed_unit(), signed_unit(), 0.1F},
                     .linear_velocity = velocity(),
                     .angular_velocity = velocity(),
                     .shapes = {shape()}};
        if (one_in(2)) {
            body.shapes.push_back(shape());
        }
        if (one_in(3)) {
            body.mass = of_any_order(limits::min_mass_kg, limits::max_mass_kg);
        }
        if (one_in(2)) {
            body.inertia = {of_any_order(1e-15, 1e22), of_any_order(1e-15, 1e22),
                            of_any_order(1e-15, 1e22)};
        }
        if (one_in(3)) {
            body.center_of_mass = vector(size());
        }
        if (one_in(5)) {
            body.locks = {one_in(2), one_in(2), one_in(2), one_in(2), one_in(2), one_in(2)};
        }
        body.bullet = one_in(4);
        body.fast_spin = one_in(4);
        return body;
    }

    /// Between two of the bodies 1 to `bodies`.
    JointDef joint(BodyId bodies) {
        const std::vector<JointKind> kinds = test::joint_kinds();
        const auto a = static_cast<BodyId>(engine_() % bodies);
        return {.body_a = 1 + a,
                .body_b = 1 + (a + 1 + static_cast<BodyId>(engine_() % (bodies - 1))) % bodies,
                .kind = kinds[engine_() % kinds.size()],
                .frame_a = {vector(one_in(3) ? size() : 1)},
                .collide = one_in(2)};
    }

private:
    bool one_in(std::uint32_t n) { return engine_() % n == 0; }
    float signed_unit() { return static_cast<float>(engine_() % 2001) / 1000 - 1; }
    Vec3 vector(float scale) {
        return {scale * signed_unit(), scale * signed_unit(), scale * signed_unit()};
    }
    Vec3 velocity() { return vector(one_in(4) ? of_any_order(1, limits::max_velocity) : 1); }
    float size() { return of_any_order(limits::min_size_m, limits::max_size_m); }

    float of_any_order(double low, double high) {
        return static_cast<float>(low * std::pow(high / low, 0.5 + 0.499 * signed_unit()));
    }

    Geometry geometry() {
        if (one_in(6)) {
            const float radius = of_any_order(0.01, 1000);
            return Cone{radius, radius * of_any_order(0.1, 10), 5};
        }
        if (one_in(3)) {
            return Sphere{size()};
        }
        return one_in(2) ? Geometry(Capsule{size(), size()})
                         : Geometry(Box{{size(), size(), size()}});
    }

    ShapeDef shape() {
        return {.geometry = geometry(),
                .position = one_in(3) ? vector(size()) : Vec3{},
                .density = of_any_order(limits::min_density_kg_m3, limits::max_density_kg_m3),
                .material = {of_any_order(0.01, limits::max_friction), one_in(3) ? 1.0F : 0.0F,
                             one_in(3) ? of_any_order(0.01, limits::max_friction) : 0,
                             one_in(5) ? velocity() : Vec3{}},
                .sensor = one_in(8)};
    }

    std::mt19937 engine_;
};

TEST(Extremes, EveryStateLoadsFromItsSnapshotAndStepsAlikeOnEveryWidth) {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        WildBodies bodies(seed);
        Scene scene{
            .bodies = {{.type = BodyType::static_body,
                        .shapes = {{Box{{50, 0.5F, 50}}}, {test::bowl(), {-8, 0.6F, -8}}}}}};
        std::generate_n(std::back_inserter(scene.bodies), 12, [&] { return bodies.next(); });
        std::generate_n(std::back_inserter(scene.joints), seed % 2 * 8,
                        [&] { return bodies.joint(13); });
        World wide = *World::create(scene);
        World reloaded = *World::create(scene, {.simd = Simd::scalar});
        while (wide.tick() < 12) {
            ASSERT_TRUE(wide.step() && reloaded.step());
            ASSERT_EQ(wide.hash(), reloaded.hash()) << "seed " << seed;
            const Status status = reloaded.load(wide.snapshot());
            ASSERT_TRUE(status.ok()) << "seed " << seed << ": " << status.to_string();
        }
    }
}

Scene balls(int count, double spacing) {
    Scene scene{.settings = {.gravity = {}}};
    for (int i = 0; i < count; ++i) {
        scene.bodies.push_back({.position = {spacing * i, 0, 0}, .shapes = {{Sphere{0.5F}}}});
    }
    return scene;
}

TEST(Extremes, BodiesInsideEachOtherStepAlikeOnEveryWidthAndInAnyOrder) {
    World wide = *World::create(balls(70, 0.01));
    World scalar = *World::create(balls(70, 0.01), {.simd = Simd::scalar});
    while (wide.tick() < 5) {
        testing::shuffle_derived_state(wide, wide.tick());
        ASSERT_TRUE(wide.step() && scalar.step());
        ASSERT_EQ(wide.hash(), scalar.hash());
    }
}

TEST(Extremes, ASceneWithThousandsOfBodiesInOnePlaceIsRefused) {
    const Status status = World::create(balls(1500, 0)).status();
    EXPECT_EQ(status.code, Code::resource_exhausted);
    EXPECT_EQ(status.field, "bodies");
    EXPECT_NE(status.message.find("max_pairs"), std::string::npos);
}

TEST(Extremes, AWorldWhoseBodiesAllMeetFailsUntilItIsRestored) {
    Scene scene = balls(1500, 0);
    // From all round a circle, they reach its centre on the first tick.
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        const auto angle = static_cast<float>(i);
        scene.bodies[i].position = {300 * std::cos(angle), 0, 300 * std::sin(angle)};
        scene.bodies[i].linear_velocity = {-300 * std::cos(angle), 0, -300 * std::sin(angle)};
    }
    scene.settings.tick_rate = 1;
    ThreadPool pool(3);
    World world = *World::create(scene, {.tasks = &pool});
    Save start;
    world.save(start);
    const Hash hash = world.hash();

    EXPECT_EQ(world.advance({.tick = 1}).status().code, Code::resource_exhausted);
    EXPECT_FALSE(world.step());
    EXPECT_EQ(world.apply({{DestroyBody{1}}}).status().message, world.status().message);
    world.restore(start);
    EXPECT_TRUE(world.status().ok());
    EXPECT_EQ(world.hash(), hash);
}

}  // namespace
}  // namespace isostep
