#include <limits>
#include <random>

#include "engine/world/fixtures.hpp"

namespace isostep::test {
namespace {

/// 0 for a miss.
BodyId body_hit(const World& world, const Ray& ray) {
    return must(world.cast_ray(ray)).value_or(Hit{}).body_id;
}

/// The fraction at which a ray enters a ball of radius 0.5, or infinity.
double entry_into_ball(const Ray& ray, Vector centre) {
    const Vector offset = ray.origin - centre;
    const double a = dot(ray.translation, ray.translation);
    const double b = dot(offset, ray.translation);
    const double discriminant = b * b - a * (dot(offset, offset) - 0.25);
    const double fraction = discriminant < 0 ? -1 : (-b - std::sqrt(discriminant)) / a;
    return fraction >= 0 && fraction <= 1 ? fraction : std::numeric_limits<double>::infinity();
}

TEST(Rays, OneHitsEachShapeWhereGeometrySays) {
    struct Case {
        ShapeDef shape;
        Vector point;
        Vector normal;
    };
    const double third = 1 / std::sqrt(3.0);
    const Hull corner{{{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const std::vector<Case> cases{
        {{Sphere{1}}, {-0.8, 0.6, 0}, {-0.8, 0.6, 0}},
        {{Capsule{0.5F, 1}}, {-0.4, 0.9, 0.3}, {-0.8, 0, 0.6}},
        {{Capsule{0.5F, 1}}, {-0.3, 1.4, 0}, {-0.6, 0.8, 0}},
        {{Box{{1, 2, 3}}, {0, 0, 5}, turn({0, 0, 1}, pi / 2)}, {-2, 0.5, 7}, {-1, 0, 0}},
        {{corner}, {-0.5, 0.25, 0.25}, {-third, third, third}}};
    const Position far{1e7, -2e7, 3e7};
    for (const Case& each : cases) {
        const ShapeDef decoy{Sphere{1}, {0, 30, 0}};
        const World world =
            make_world(space, {{.id = 4, .position = far, .shapes = {decoy, each.shape}}});
        const Vector origin = far + each.point - Vector{5, 0, 0};
        const Hit hit = must(world.cast_ray({origin.as<double>(), {20, 0, 0}})).value();
        EXPECT_EQ(std::pair(hit.body_id, hit.shape), std::pair(4U, 1U));
        EXPECT_NEAR(hit.fraction, 0.25, 1e-5);
        EXPECT_TRUE(near(hit.point - far, each.point, 1e-4));
        EXPECT_TRUE(near(hit.normal, each.normal, 1e-4));
    }
}

TEST(Rays, OneMissesWhatItStartsInsideStopsShortOfOrMasksOut) {
    BodyDef marked = ball(3, {6, 0, 0});
    marked.shapes[0].filter.category = 4;
    const World world = make_world(space, {cube(1, {}), ball(2, {3, 0, 0}), marked});
    EXPECT_EQ(body_hit(world, {{-2, 0, 0}, {10, 0, 0}}), 1U);
    EXPECT_EQ(body_hit(world, {{0, 0, 0}, {10, 0, 0}}), 2U);
    EXPECT_EQ(body_hit(world, {{-2, 0, 0}, {1.4F, 0, 0}}), 0U);
    EXPECT_EQ(must(world.cast_ray({{-2, 0, 0}, {10, 0, 0}}, {.mask = 6})).value().body_id, 3U);
    EXPECT_EQ(body_hit(world, {{-2, 0, 0}, {}}), 0U);
}

TEST(Rays, OfShapesHitAtOnceTheLeastIdWins) {
    const World world =
        make_world(space, {typed(BodyType::static_body, cube(9, {})), cube(7, {}), cube(8, {})});
    EXPECT_EQ(body_hit(world, {{0, 5, 0}, {0, -10, 0}}), 7U);
}

TEST(Rays, OneSeesACommandBeforeTheNextStep) {
    const Ray down{{0, 5, 0}, {0, -10, 0}};
    World world = make_world(earth, {ground(), ball(1, {9, 0.5, 0})});
    step_until_asleep(world);
    EXPECT_EQ(body_hit(world, {{9, 5, 0}, down.translation}), 1U);
    command(world, {TeleportBody{1, Position{0, 1, 0}}});
    EXPECT_EQ(body_hit(world, down), 1U);
    command(world, {DestroyBody{1}});
    EXPECT_EQ(body_hit(world, down), ground_id);
}

TEST(Rays, TheyAgreeWithASearchOfEveryBodyInAMovingCrowd) {
    std::mt19937 generator(1);
    std::uniform_real_distribution<float> spread(-6, 6);
    const auto draw = [&] { return Vec3{spread(generator), spread(generator), spread(generator)}; };
    World world = make_world(space, {});
    for (BodyId id = 1; id <= 200; ++id) {
        const BodyDef body = ball(id, Vector(draw()).as<double>());
        command(world, {id % 3 == 0 ? typed(BodyType::static_body, body) : moving(body, draw())});
    }
    int hits = 0;
    for (int i = 0; i < 400; ++i) {
        step(world, i % 20 == 0 ? 1 : 0);
        const Ray ray{Vector(draw()).as<double>(), draw()};
        std::pair<double, BodyId> first{std::numeric_limits<double>::infinity(), 0};
        for (const BodyState& body : world.bodies()) {
            first = std::min(first, {entry_into_ball(ray, body.position), body.id});
        }
        ASSERT_EQ(body_hit(world, ray), first.second) << "ray " << i;
        hits += first.second != 0 ? 1 : 0;
    }
    EXPECT_GT(hits, 50);
}

TEST(Rays, ABadOneIsRefused) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const World world;
    EXPECT_TRUE(blames(world.cast_ray({{nan, 0, 0}}).status(), Code::invalid_argument, "origin.x"));
    EXPECT_TRUE(blames(world.cast_ray({{}, {0, nan, 0}}).status(), Code::invalid_argument,
                       "translation.y"));
}

}  // namespace
}  // namespace isostep::test
