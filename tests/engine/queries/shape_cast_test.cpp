// What a character needs of a shape cast: it slides on what it touches, and stops at what it goes
// into.
#include "engine/world/fixtures.hpp"

namespace isostep::test {
namespace {

constexpr Vec3 up{0, 1, 0};

/// Each stands on the ground when its position is 0.9 m above it.
std::vector<Geometry> walkers() {
    return {Sphere{0.9F}, Capsule{0.3F, 0.6F}, Box{{0.5F, 0.9F, 0.5F}}, Cylinder{0.5F, 0.9F, 16}};
}

BodyDef fixed(BodyId id, Geometry geometry, Position position = {}, Quat rotation = {}) {
    return {.id = id,
            .type = BodyType::static_body,
            .position = position,
            .rotation = rotation,
            .shapes = {{std::move(geometry)}}};
}

/// Level at y = 0, from -8 to 8 at least: a box, a huge box, flush tiles, and a height field.
std::vector<std::vector<BodyDef>> floors() {
    std::vector<BodyDef> tiles;
    for (int x = -8; x < 8; ++x) {
        for (int z = -8; z < 8; ++z) {
            tiles.push_back(typed(BodyType::static_body, cube(0, {x + 0.5, -0.5, z + 0.5})));
        }
    }
    const HeightField field{33, 33, std::vector<float>(std::size_t{33} * 33), 0.5F};
    return {{ground()},
            {fixed(1, Box{{1e5F, 1, 1e5F}}, {300, -1, 700})},
            tiles,
            {fixed(1, field, {-8, 0, -8})}};
}

Mesh quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    return {{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, d.x, d.y, d.z}, {0, 1, 2, 0, 2, 3}};
}

std::optional<Hit> first_hit(const World& world, const ShapeCast& cast) {
    const QueryResult result = must(world.query({cast}));
    return result.found ? std::optional(result.hits.at(0)) : std::nullopt;
}

template <class Check>
void for_each_walker_and_floor(const Check& check) {
    int floor_number = 0;
    for (const std::vector<BodyDef>& floor : floors()) {
        SCOPED_TRACE("floor " + std::to_string(floor_number++));
        const World world = make_world(space, floor);
        for (const Geometry& walker : walkers()) {
            SCOPED_TRACE("geometry " + std::to_string(walker.index()));
            check(world, walker);
        }
    }
}

TEST(ShapeCasts, P11AnUprightCapsuleHitsAPanelThatOnlyItsTopHalfCanTouch) {
    const World world =
        make_world(space, {fixed(1, quad({3, 1.1F, -2}, {3, 3, -2}, {3, 3, 2}, {3, 1.1F, 2}))});
    const Hit hit = first_hit(world, {Capsule{0.3F, 0.6F}, {0, 0.9, 0}, {}, {10, 0, 0}}).value();
    EXPECT_NEAR(hit.distance, 2.7, 1e-6);
    EXPECT_TRUE(near(hit.normal, {-1, 0, 0}, 1e-6));
    EXPECT_NEAR(hit.point.x, 3, 1e-6);
    EXPECT_NEAR(hit.point.y, 1.3, 0.2 + 1e-6);
}

TEST(ShapeCasts, OneSlidesAlongAFloorThatItRestsOnAndLeavesItFreely) {
    for_each_walker_and_floor([](const World& world, const Geometry& walker) {
        for (const double sunk : {-1e-5, 0.0, 1e-7, 9e-4}) {
            for (const Vec3 way : {Vec3{5, 0, 0}, Vec3{-3, 0, 3}, Vec3{1.3F, 0, -4.1F},
                                   Vec3{0, 2, 0}, Vec3{4, 0.01F, 0}, Vec3{}}) {
                EXPECT_FALSE(first_hit(world, {walker, {0, 0.9 - sunk, 0}, {}, way}))
                    << "sunk by " << sunk << ", going " << way.x;
            }
        }
    });
}

TEST(ShapeCasts, OneIsStoppedAtOnceByAFloorThatItRestsOnAndGoesInto) {
    for_each_walker_and_floor([](const World& world, const Geometry& walker) {
        for (const Vec3 way : {Vec3{0, -1, 0}, Vec3{0, -1e-5F, 0}, Vec3{3, -0.1F, 1}}) {
            const Hit hit = first_hit(world, {walker, {0.2, 0.8999, 0.3}, {}, way}).value();
            EXPECT_EQ(hit.fraction, 0);
            EXPECT_TRUE(near(hit.normal, up, 1e-6));
            EXPECT_NEAR(hit.point.y, 0, 1e-6);
        }
    });
}

TEST(ShapeCasts, OneThatLandsOnAnEdgeWithinASurfaceGetsTheNormalOfItsFace) {
    const World world = make_world(space, floors().back());
    for (const Geometry& walker : walkers()) {
        for (const Vec3 way : {Vec3{0, -2, 0}, Vec3{2, -2, 0}, Vec3{1, -2, 1}, Vec3{-4, -2, 0}}) {
            const Hit hit = first_hit(world, {walker, {0, 1.9, 0}, {}, way}).value();
            EXPECT_NEAR(hit.fraction, 0.5, 1e-6);
            EXPECT_TRUE(near(hit.normal, up, 1e-6));
        }
    }
}

TEST(ShapeCasts, OneThatStartsDeeperThanItsSkinHitsAtOnceWithTheWayOut) {
    for_each_walker_and_floor([](const World& world, const Geometry& walker) {
        for (const Vec3 way : {Vec3{0, 1, 0}, Vec3{1, 0, 0}, Vec3{}}) {
            const Hit hit = first_hit(world, {walker, {0.4, 0.898, 0.3}, {}, way}).value();
            EXPECT_EQ(hit.fraction, 0);
            EXPECT_TRUE(near(hit.normal, up, 1e-6));
        }
    });
}

TEST(ShapeCasts, TinyStepsNeverSinkIntoAFloor) {
    for_each_walker_and_floor([](const World& world, const Geometry& walker) {
        for (const Vec3 way : {Vec3{0, -3e-4F, 0}, Vec3{0.2F, -1e-4F, 0}}) {
            ShapeCast cast{walker, {0, 0.901, 0}, {}, way};
            for (int tick = 0; tick < 35; ++tick) {
                const double share = first_hit(world, cast).value_or(Hit{.fraction = 1}).fraction;
                cast.position = (cast.position + share * Vector(way)).as<double>();
            }
            EXPECT_NEAR(cast.position.y, 0.9, way.x == 0 ? 1e-6 : 1e-3);
        }
    });
}

TEST(ShapeCasts, AWalkerStopsAtARampAndSlidesUpItsPlane) {
    const Vector normal{-0.6, 0.8, 0};
    const World world = make_world(
        space, {ground(), fixed(1, quad({2, 0, -4}, {2, 0, 4}, {10, 6, 4}, {10, 6, -4}))});
    for (const Geometry& walker : walkers()) {
        ShapeCast cast{walker, {0, 0.8999, 0}, {}, {5, 0, 0}};
        const Hit hit = first_hit(world, cast).value();
        EXPECT_EQ(hit.body_id, 1U);
        EXPECT_TRUE(near(hit.normal, normal, 1e-6));

        const Vector left = (1 - hit.fraction) * Vector(cast.translation);
        cast.position.x += hit.distance;
        cast.translation = (left - dot(left, hit.normal) * Vector(hit.normal)).as<float>();
        EXPECT_FALSE(first_hit(world, cast));
    }
}

/// Moves as docs/queries.md says. Returns the least upward part of the normals that it met.
double slide(const World& world, ShapeCast& cast, Vector way) {
    double least_upward = 1;
    for (int round = 0; round < 6; ++round) {
        cast.translation = way.as<float>();
        const std::optional<Hit> hit = first_hit(world, cast);
        const double share = hit ? hit->fraction : 1;
        cast.position = (cast.position + share * Vector(cast.translation)).as<double>();
        if (!hit) {
            return least_upward;
        }
        least_upward = std::min<double>(least_upward, hit->normal.y);
        way = (1 - share) * (way - dot(way, hit->normal) * Vector(hit->normal));
    }
    ADD_FAILURE() << "it is stuck";
    return least_upward;
}

TEST(ShapeCasts, AWalkerCrossesHillsWithoutSinkingOrMeetingAWall) {
    HeightField hills{100, 100, {}, 0.5F};
    for (int row = 0; row < 100; ++row) {
        for (int column = 0; column < 100; ++column) {
            hills.heights.push_back(
                static_cast<float>(std::sin(0.21 * column) * std::cos(0.17 * row)));
        }
    }
    const World world = make_world(space, {fixed(1, hills, {-25, 0, -25})});
    for (const Geometry& walker : {walkers()[1], walkers()[2]}) {
        ShapeCast cast{walker, {0, 3, 0}};
        for (int tick = 0; tick < 2000; ++tick) {
            const double heading = 1e-5 * tick * (tick + 1000) / 2;
            const Vector way{0.06 * std::cos(heading), tick % 3 == 0 ? -0.2 : -0.02,
                             0.06 * std::sin(heading)};
            // The steepest slope is 23 degrees.
            ASSERT_GT(slide(world, cast, way), std::cos(pi / 6)) << "on tick " << tick;
            ASSERT_FALSE(first_hit(world, {walker, cast.position})) << "on tick " << tick;
        }
    }
}

TEST(ShapeCasts, AStepIsAnObstacleOnlyIfItIsHigherThanTheSkin) {
    for (const float metre : {1.0F, 100.0F}) {
        const Box box{{metre, metre, metre}};
        const ShapeCast cast{box, {0, metre, 0}, {}, {5 * metre, 0, 0}};
        const auto hit_on_step = [&](double height_m) {
            const BodyDef step = fixed(1, box, {4 * metre, (height_m - 1) * metre, 0});
            return first_hit(make_world({.length_scale = metre}, {step}), cast);
        };
        EXPECT_FALSE(hit_on_step(0.0009));
        EXPECT_NEAR(hit_on_step(0.0011).value().fraction, 0.4, 1e-6);
    }
}

TEST(ShapeCasts, TheSmallestShapesDoNotPassThroughATriangle) {
    const World world = make_world(space, floors().back());
    for (const Geometry& speck : {Geometry(Sphere{1e-4F}), Geometry(Box{{1e-4F, 1e-4F, 1e-4F}})}) {
        EXPECT_NEAR(first_hit(world, {speck, {0, 1, 0}, {}, {0, -2, 0}}).value().distance, 0.9999,
                    1e-6);
    }
}

TEST(ShapeCasts, ShapesWithOneCentreHitWithAUnitNormal) {
    for (const Geometry& target : walkers()) {
        const World world = make_world(space, {fixed(1, target)});
        for (const Geometry& walker : walkers()) {
            const Hit hit = first_hit(world, {walker, {}, {}, {1, 0, 0}}).value();
            EXPECT_EQ(hit.fraction, 0);
            EXPECT_NEAR(length(hit.normal), 1, 1e-6);
            EXPECT_LT(length(hit.point), 1.2);
        }
    }
}

TEST(Overlaps, AShapeThatOnlyTouchesCountsAndOneAHairAwayDoesNot) {
    for_each_walker_and_floor([](const World& world, const Geometry& walker) {
        EXPECT_TRUE(must(world.query({Overlap{walker, {0.2, 0.9, 0.3}}})).found);
        EXPECT_FALSE(must(world.query({Overlap{walker, {0.2, 0.90001, 0.3}}})).found);
    });
}

}  // namespace
}  // namespace isostep::test
