#include <gmock/gmock.h>

#include "observed.hpp"

namespace isostep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using enum EventKind;

TEST(Events, ADroppedCubeTouchesHitsAndFallsAsleep) {
    World world = make_world(earth, {ground({.tag = 4}), cube(1, {3, 2.3, -2}, {.tag = 9})});
    const std::vector<Event> events = events_of(world, 120);
    ASSERT_THAT(kinds_of(events), ElementsAre(contact_begin, hit, sleep));
    const Event& blow = events[1];
    EXPECT_EQ(std::pair(blow.body_a, blow.body_b), std::pair(1U, ground_id));
    EXPECT_EQ(std::pair(blow.tag_a, blow.tag_b), std::pair(9U, 4U));
    EXPECT_NEAR(blow.speed, std::sqrt(2 * gravity * 1.8), gravity * tick_s);
    EXPECT_TRUE(near(blow.point, {3, 0, -2}, 0.01));
    EXPECT_TRUE(near(blow.normal, {0, -1, 0}, 1e-4));
    EXPECT_EQ(events[2].body_a, 1U);
}

TEST(Events, EachImpactIsOneHitAtItsSpeedWhereverInATickItFalls) {
    for (const float restitution : {0.0F, 0.7F}) {
        for (const float speed : {0.9F, 1.1F, 1.5F, 4.0F, 12.0F, 90.0F}) {
            for (int phase = 0; phase < 16; ++phase) {
                const double gap = speed * tick_s * (3 + phase / 16.0);
                World world = make_world(
                    space,
                    {ball(1, {}), moving(ball(2, {1 + gap, 0, 0}, {.restitution = restitution}),
                                         {-speed, 0, 0})});
                command(world, {ChangeBody{.id = 2, .bullet = true}});
                const std::vector<Event> hits = of_kind(events_of(world, 10), hit);
                ASSERT_EQ(hits.size(), speed > 1 ? 1U : 0U) << speed << " m/s, phase " << phase;
                for (const Event& each : hits) {
                    EXPECT_NEAR(each.speed, speed, 0.01 * speed) << "phase " << phase;
                }
            }
        }
    }
}

TEST(Events, ACubeThatTipsOverHitsAgainThoughItAlreadyTouches) {
    BodyDef tall{.id = 1,
                 .position = {0, 2.02, 0},
                 .rotation = turn({0, 0, 1}, 0.2),
                 .shapes = {{Box{{0.25F, 2, 1}}}}};
    World world = make_world(earth, {ground(), tall});
    const std::vector<Event> hits = of_kind(events_of(world, 240), hit);
    ASSERT_FALSE(hits.empty());
    // Its top comes down at about sqrt(3 g L).
    EXPECT_NEAR(hits.front().speed, std::sqrt(3 * gravity * 4), 1.5);
}

TEST(Events, SlidingOverSeamsIsNoHit) {
    std::vector<BodyDef> bodies{moving(cube(1, {0, 0.5, 0}, {.friction = 0}), {5, 0, 0})};
    for (BodyId i = 0; i < 10; ++i) {
        bodies.push_back(typed(BodyType::static_body, cube(10 + i, {1.0 * i, -0.5, 0})));
    }
    World world = make_world(earth, bodies);
    EXPECT_THAT(of_kind(events_of(world, 90), hit), IsEmpty());
}

TEST(Events, DestroyingABodyEndsItsContactsAndWakesItsNeighbours) {
    World world = make_world(earth, stack(2));
    step_until_asleep(world);
    const TickResult result =
        must(world.advance({.tick = world.tick() + 1, .batches = {{{DestroyBody{1}}}}}));
    ASSERT_THAT(kinds_of(result.events), ElementsAre(wake, contact_end, contact_end));
    EXPECT_EQ(result.events[0].body_a, 2U);
    EXPECT_EQ(std::pair(result.events[1].body_a, result.events[1].body_b), std::pair(1U, 2U));
    EXPECT_EQ(result.events[2].body_b, ground_id);
}

TEST(Events, ThoseOfApplyComeWithTheNextTickAndARestoreLeavesNone) {
    World world = make_world(earth, stack(1));
    world.step();
    EXPECT_THAT(kinds_of(world.events()), ElementsAre(contact_begin));
    Save save;
    world.save(save);
    command(world, {TeleportBody{1, Position{0, 9, 0}}});
    command(world, {TeleportBody{1, Position{0, 0.5, 0}}});
    world.step();
    EXPECT_THAT(kinds_of(world.events()), ElementsAre(contact_end, contact_begin));
    world.restore(save);
    EXPECT_THAT(world.events(), IsEmpty());
}

TEST(Events, WithTheSettingOffOnlyShapesThatAskReportContacts) {
    Settings quiet = earth;
    quiet.contact_events = false;
    BodyDef asking = cube(2, {5, 1, 0});
    asking.shapes[0].contact_events = true;
    World world = make_world(quiet, {ground(), cube(1, {0, 1, 0}), asking});
    const std::vector<Event> events = events_of(world, 30);
    ASSERT_THAT(kinds_of(events), ElementsAre(contact_begin, hit));
    EXPECT_EQ(events[0].body_a, 2U);
    EXPECT_EQ(events[1].body_a, 2U);
}

TEST(Events, AShapeInAGrooveOfAMeshBeginsAndEndsOnce) {
    const Mesh groove{.vertices = {-2, 2, -2, 0, 0, -2, 2, 2, -2, -2, 2, 2, 0, 0, 2, 2, 2, 2},
                      .indices = {0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2}};
    World world = make_world(earth, {{.id = 9, .type = BodyType::static_body, .shapes = {{groove}}},
                                     ball(1, {0, 1.5, 0}, {.friction = 0})});
    EXPECT_THAT(kinds_of(events_of(world, 120)), ElementsAre(contact_begin, hit, sleep));
    // Each side bears its weight over the root of 2.
    const double weight = world.mass_properties(1).value().mass * gravity;
    ASSERT_EQ(world.contacts().size(), 1U);
    EXPECT_NEAR(world.contacts()[0].force, weight * std::sqrt(2), 0.01 * weight);
    command(world, {DestroyBody{9}});
    EXPECT_THAT(kinds_of(events_of(world, 1)), ElementsAre(wake, contact_end));
}

TEST(Events, SleepAndWakeAlwaysTellTheTruthEvenOfABodyStruckAsItFallsAsleep) {
    for (int arrival = 28; arrival < 35; ++arrival) {
        BodyDef ram =
            typed(BodyType::kinematic, moving(ball(2, {-1.5 - 2 * arrival, 0.6, 0}), {120, 0, 0}));
        ram.bullet = true;
        World world = make_world(earth, {ground(), cube(1, {0, 0.5, 0}), ram});
        bool awake = true;
        while (world.tick() < 40) {
            for (const Event& event : events_of(world, 1)) {
                awake = event.kind == wake || (awake && event.kind != sleep);
            }
            ASSERT_EQ(state(world, 1).awake, awake) << "arrival " << arrival;
        }
    }
}

TEST(Events, TheyNameACompoundsChild) {
    const Compound row{{{Box{{1, 1, 1}}, {0, -1, 0}}, {Box{{1, 1, 1}}, {5, -1, 0}}}};
    const BodyDef floor{
        .id = 9, .type = BodyType::static_body, .shapes = {{Sphere{1}, {0, 9, 0}}, {row}}};
    World world = make_world(earth, {floor, ball(1, {5, 0.5, 0})});
    const Event begin = events_of(world, 1).at(0);
    EXPECT_EQ(std::tuple(begin.body_b, begin.shape_b, begin.child_b), std::tuple(9U, 1U, 1U));
}

std::uint64_t ticking_clock() {
    static thread_local std::uint64_t now = 0;
    return now += 10;
}

TEST(Profile, ThePhasesAddUpAndTheCountersTellOfTheTick) {
    std::vector<BodyDef> bodies = stack(3);
    bodies.push_back(moving(ball(4, {9, 9, 0}), {9, 0, 0}));
    World world = must(World::create({earth, bodies}, {.now_ns = ticking_clock}));
    world.step();
    std::uint64_t sum = 0;
    const PhaseTimes& times = world.profile().times;
    for_each_field<PhaseTimes>([&](const auto& each) {
        EXPECT_GT(times.*each.member, 0U) << each.name;
        sum += times.*each.member;
    });
    EXPECT_EQ(sum, 2 * times.total_ns);
    const Counters& counters = world.profile().counters;
    EXPECT_EQ(std::tuple(counters.bodies, counters.awake_bodies, counters.awake_islands),
              std::tuple(5U, 4U, 2U));
    EXPECT_EQ(std::tuple(counters.awake_contacts, counters.full_tests, counters.moved_shapes),
              std::tuple(3U, 3U, 1U));
}

}  // namespace
}  // namespace isostep::test
