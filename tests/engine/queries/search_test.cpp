// What all kinds of query share: modes, filters, order, batches, threads and the checks of input.
#include <gmock/gmock.h>

#include <thread>

#include "engine/queries/zoo.hpp"
#include "engine/world/awkward_tasks.hpp"
#include "isostep/assets.hpp"
#include "isostep/testing.hpp"

namespace isostep::test {
namespace {

using samples::Random;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Kind = decltype(Query::kind);

/// One of each kind that reaches all shapes on the x axis from 0 to 20, in that order.
std::vector<Kind> kinds_along_x() {
    return {Ray{{-2, 0, 0}, {30, 0, 0}}, ShapeCast{Sphere{0.2F}, {-2, 0, 0}, {}, {30, 0, 0}},
            Overlap{Box{{30, 1, 1}}}, ClosestPoint{{-2, 0, 0}}};
}

std::vector<BodyId> bodies_hit(const World& world, const Query& query) {
    std::vector<BodyId> ids;
    for (const Hit& hit : must(world.query(query)).hits) {
        ids.push_back(hit.body_id);
    }
    return ids;
}

std::vector<Query> random_queries(const Zoo& zoo, Random& random, std::size_t count) {
    std::vector<Query> queries;
    while (queries.size() < count) {
        queries.push_back(zoo.random_query(random));
    }
    return queries;
}

std::vector<std::string> bits_of_batch(const World& world, const std::vector<Query>& queries) {
    std::vector<std::string> all;
    for (const Result<QueryResult>& result : world.query(queries)) {
        all.push_back(bits_of(result));
    }
    return all;
}

TEST(Search, EachModeGivesTheStartOfTheWholeList) {
    Random random(0);
    const Zoo zoo(random, {});
    for (const Query& query : random_queries(zoo, random, 600)) {
        QueryResult expected = must(zoo.world.query({query.kind, QueryMode::all}));
        std::vector<Hit>& hits = expected.hits;
        ASSERT_EQ(expected.found, !hits.empty());
        ASSERT_TRUE(std::is_sorted(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
            // Other distances may be equal only as floats.
            return a.distance == 0 && b.distance == 0 ? std::tie(a.body_id, a.shape, a.child) <
                                                            std::tie(b.body_id, b.shape, b.child)
                                                      : a.distance < b.distance;
        }));
        const std::size_t wanted = query.mode == QueryMode::all
                                       ? query.max_hits
                                       : static_cast<std::size_t>(query.mode == QueryMode::first);
        expected.truncated = query.mode == QueryMode::all && hits.size() > wanted;
        hits.resize(std::min(hits.size(), wanted));
        ASSERT_EQ(bits_of(zoo.world.query(query)), bits_of(expected));
    }
}

TEST(Search, OfShapesAtOneDistanceTheLeastIdsComeFirst) {
    BodyDef twins = cube(8, {});
    twins.shapes.push_back(twins.shapes[0]);
    BodyDef wide = typed(BodyType::static_body, cube(3, {0.5, 0.1, -0.2}));
    wide.shapes[0].geometry = Box{{1, 3.3F, 1.7F}};
    World world =
        make_world(space, {typed(BodyType::static_body, cube(9, {})), twins, cube(7, {}), wide});
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        testing::shuffle_derived_state(world, seed);
        for (const Kind& kind : kinds_along_x()) {
            EXPECT_THAT(bodies_hit(world, {kind}), ElementsAre(3));
            EXPECT_THAT(bodies_hit(world, {kind, QueryMode::all}), ElementsAre(3, 7, 8, 8, 9));
            EXPECT_EQ(must(world.query({kind, QueryMode::all, {}, 3})).hits.back().shape, 0U);
            EXPECT_FALSE(must(world.query({kind, QueryMode::all, {}, 5})).truncated);
        }
    }
}

TEST(Search, AFilterHidesWhatItNames) {
    std::vector<BodyDef> bodies;
    for (BodyId id = 1; id <= 7; ++id) {
        bodies.push_back(ball(id, {2.0 * id, 0, 0}));
    }
    bodies[0].type = bodies[4].type = BodyType::static_body;
    bodies[1].type = BodyType::kinematic;
    bodies[2].shapes[0].filter.category = std::uint64_t{1} << 40U;
    bodies[2].can_sleep = bodies[5].can_sleep = false;
    bodies[4].shapes[0].sensor = bodies[5].shapes[0].sensor = true;
    bodies[6].enabled = false;
    World world = make_world(space, bodies);
    step(world, 35);
    ASSERT_EQ(world.awake_body_count(), 2U);
    for (const Kind& kind : kinds_along_x()) {
        const auto seen = [&](const QueryFilter& filter) {
            return bodies_hit(world, {kind, QueryMode::all, filter});
        };
        EXPECT_THAT(seen({}), ElementsAre(1, 2, 3, 4));
        EXPECT_THAT(seen({.mask = std::uint64_t{3} << 40U}), ElementsAre(3));
        EXPECT_THAT(seen({.mask = 0}), IsEmpty());
        EXPECT_THAT(seen({.ignore_bodies = {4, 99, 1}}), ElementsAre(2, 3));
        EXPECT_THAT(seen({.ignore_static = true}), ElementsAre(2, 3, 4));
        EXPECT_THAT(seen({.ignore_kinematic = true}), ElementsAre(1, 3, 4));
        EXPECT_THAT(seen({.ignore_dynamic = true}), ElementsAre(1, 2));
        EXPECT_THAT(seen({.include_sensors = true}), ElementsAre(1, 2, 3, 4, 5, 6));
        EXPECT_THAT(bodies_hit(world, {kind, QueryMode::first, {.ignore_bodies = {1}}}),
                    ElementsAre(2));
        EXPECT_FALSE(must(World().query({kind})).found);
    }
}

TEST(Search, AnswersDoNotDependOnTheShapeOfTheTrees) {
    Random random(1);
    Zoo zoo(random, {1e7, 0, 0});
    const std::vector<Query> queries = random_queries(zoo, random, 200);
    const std::vector<std::string> expected = bits_of_batch(zoo.world, queries);
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        testing::shuffle_derived_state(zoo.world, seed);
        EXPECT_EQ(bits_of_batch(zoo.world, queries), expected);
    }
}

TEST(Search, BatchesOnAnyTaskSystemAndFromManyThreadsGiveTheAnswersOfSingleQueries) {
    Random random(2);
    Zoo zoo(random, {});
    std::vector<Query> queries = random_queries(zoo, random, 100);
    queries[40].max_hits = 0;
    std::vector<std::string> expected(queries.size());
    std::transform(queries.begin(), queries.end(), expected.begin(),
                   [&](const Query& query) { return bits_of(zoo.world.query(query)); });
    const auto ask = [&] { EXPECT_EQ(bits_of_batch(zoo.world, queries), expected); };

    for (const AwkwardTasks::Order order : AwkwardTasks::orders) {
        AwkwardTasks tasks(order);
        ASSERT_TRUE(zoo.world.set_execution({&tasks}).ok());
        ask();
        EXPECT_GT(tasks.widest_fork(), 1U);
    }
    ThreadPool pool(3);
    ASSERT_TRUE(zoo.world.set_execution({&pool}).ok());
    const std::array<std::jthread, 3> others{std::jthread(ask), std::jthread(ask),
                                             std::jthread(ask)};
    EXPECT_THAT(zoo.world.query(std::span<const Query>()), IsEmpty());
}

TEST(Search, AnAssetServesAsItsGeometryDoesUnlessItIsASurface) {
    AssetStore store;
    const World world = must(World::create({.bodies = {cube(1, {3, 0, 0})}}, {.assets = &store}));
    const auto cast = [&](const Geometry& geometry) {
        return world.query({ShapeCast{geometry, {}, {}, {5, 0, 0}}});
    };
    const Cone cone{0.5F, 0.4F};
    const Compound compound{{{Sphere{0.25F}, {1, 0, 0}}, {cone}}};
    EXPECT_NEAR(must(cast(must(store.add({cone})))).hits.at(0).distance, 2, 1e-6);
    EXPECT_NEAR(must(cast(must(store.add({compound})))).hits.at(0).distance, 1.25, 1e-6);

    const Mesh mesh{{0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2}};
    const Code invalid = Code::invalid_argument;
    EXPECT_TRUE(blames(cast(must(store.add({mesh}))).status(), invalid, "shape_cast.asset"));
    EXPECT_TRUE(blames(cast(mesh).status(), invalid, "shape_cast.mesh"));
    EXPECT_TRUE(blames(cast(AssetId(64, 'a')).status(), Code::not_found, "shape_cast.asset"));
}

TEST(Search, ABadQueryIsRefusedWithItsField) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const std::vector<std::pair<Query, std::string>> cases{
        {{}, ""},
        {{Ray{{2e9, 0, 0}}}, "ray.origin.x"},
        {{ShapeCast{}}, "shape_cast"},
        {{ShapeCast{Sphere{0}}}, "shape_cast.sphere.radius"},
        {{ShapeCast{Sphere{1}, {}, {0, 0, 0, 0}}}, "shape_cast.rotation"},
        {{ShapeCast{Sphere{1}, {}, {}, {nan, 0, 0}}}, "shape_cast.translation.x"},
        {{Overlap{Hull{{{0, 0, 0}, {1, 0, 0}}}}}, "overlap.hull.points"},
        {{Overlap{Compound{}}}, "overlap.compound.children"},
        {{Overlap{HeightField{2, 2, {0, 0, 0, 0}}}}, "overlap.height_field"},
        {{ClosestPoint{{}, -1}}, "closest_point.max_distance"},
        {{ClosestPoint{}, QueryMode{}}, "mode"},
        {{ClosestPoint{}, QueryMode::all, {}, limits::max_query_hits + 1}, "max_hits"},
        {{ClosestPoint{}, QueryMode::all, {.ignore_bodies = std::vector<BodyId>(1025)}},
         "filter.ignore_bodies"}};
    const World world = make_world(space, {cube(1, {})});
    for (const auto& [query, field] : cases) {
        EXPECT_TRUE(blames(world.query(query).status(), Code::invalid_argument, field));
    }
}

TEST(Search, TheLargestAndSmallestValuesGiveFiniteHits) {
    Random random(3);
    const Zoo zoo(random, {});
    const Position edge{-1e9, -1e9, -1e9};
    const Quat faint{1e-20F, 0, 0, 2e-20F};
    for (const Kind& kind :
         std::vector<Kind>{ClosestPoint{edge}, Overlap{Box{{1e5F, 1e5F, 1e5F}}, {}, faint},
                           ShapeCast{Sphere{1e5F}, edge, {}, {1e9F, 1e9F, 1e9F}},
                           ShapeCast{Box{{1e5F, 1e-4F, 1e5F}}, {0, -1e9, 0}, faint, {0, 1e9F, 0}},
                           ShapeCast{Sphere{9}, {}, {}, {1e-44F, 0, 0}}}) {
        const QueryResult result = must(zoo.world.query({kind, QueryMode::all}));
        EXPECT_TRUE(result.found);
        for (const Hit& hit : result.hits) {
            EXPECT_TRUE(hit.fraction >= 0 && hit.fraction <= 1 && std::isfinite(hit.distance));
            EXPECT_LT(length(hit.point), 20);
            EXPECT_LT(length(hit.normal), 1.00001);
        }
    }
}

}  // namespace
}  // namespace isostep::test
