#include <gmock/gmock.h>

#include <random>
#include <set>

#include "observed.hpp"

namespace isostep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using enum EventKind;

constexpr BodyId zone_id = 50;

BodyDef sensor(BodyDef body) {
    body.shapes[0].sensor = true;
    return body;
}

BodyDef zone(Position position) {
    return sensor({.id = zone_id,
                   .type = BodyType::static_body,
                   .position = position,
                   .shapes = {{Box{{2, 2, 2}}}}});
}

std::vector<EventKind> sensed(World& world, Tick ticks) {
    std::vector<EventKind> kinds = kinds_of(events_of(world, ticks));
    std::erase_if(kinds,
                  [](EventKind kind) { return kind != sensor_enter && kind != sensor_exit; });
    return kinds;
}

TEST(Sensors, P8ACubeThatSleepsInsideLeavesOnlyWhenItIsDeleted) {
    World world = make_world(earth, {ground(), zone({}), cube(1, {0, 4, 0})});
    EXPECT_THAT(sensed(world, 300), ElementsAre(sensor_enter));
    ASSERT_FALSE(state(world, 1).awake);
    World loaded = must(World::from_snapshot(world.snapshot()));
    for (World* each : {&world, &loaded}) {
        ASSERT_EQ(each->sensor_overlaps().size(), 1U);
        command(*each, {DestroyBody{1}});
        const Event exit = of_kind(events_of(*each, 1), sensor_exit).at(0);
        EXPECT_EQ(std::pair(exit.body_a, exit.body_b), std::pair(zone_id, 1U));
        EXPECT_THAT(sensed(*each, 30), IsEmpty());
    }
}

TEST(Sensors, EveryWayOfLeavingASleeperGivesOneExit) {
    const std::vector<Command> ways{DestroyBody{zone_id},
                                    TeleportBody{zone_id, Position{50, 0, 0}},
                                    TeleportBody{1, Position{50, 0.5, 0}},
                                    ChangeBody{.id = zone_id, .enabled = false},
                                    ChangeBody{.id = 1, .enabled = false},
                                    ChangeBody{.id = 1, .type = BodyType::static_body},
                                    ChangeShape{.body_id = zone_id, .filter = Filter{.mask = 2}}};
    for (const Command& way : ways) {
        World world = make_world(earth, {ground(), zone({}), cube(1, {0, 0.5, 0})});
        step_until_asleep(world);
        command(world, {way});
        EXPECT_THAT(sensed(world, 60), ElementsAre(sensor_exit)) << &way - ways.data();
        EXPECT_THAT(world.sensor_overlaps(), IsEmpty());
    }
}

TEST(Sensors, OneThatAppearsAroundASleeperSeesIt) {
    World world = make_world(earth, stack(1));
    step_until_asleep(world);
    command(world, {zone({})});
    EXPECT_THAT(sensed(world, 90), ElementsAre(sensor_enter));
}

TEST(Sensors, AMovingOneSeesSleepersAndStaticShapesAndWakesNothing) {
    const BodyDef probe =
        sensor(typed(BodyType::kinematic, moving(ball(zone_id, {-3, 0.7, 0}), {2, 0, 0})));
    World world = make_world(earth, {ground(), cube(1, {0, 0.5, 0}), probe,
                                     typed(BodyType::static_body, cube(2, {3, 0.5, 0}))});
    const std::vector<Event> events = events_of(world, 300);
    EXPECT_THAT(kinds_of(events), ElementsAre(contact_begin, sleep, sensor_enter, sensor_exit,
                                              sensor_enter, sensor_exit));
}

TEST(Sensors, OneNeitherStopsNorWeighsAnything) {
    BodyDef body = ball(1, {0, 9, 0});
    const float mass = make_world(earth, {body}).mass_properties(1).value().mass;
    body.shapes.push_back({.geometry = Sphere{3}, .position = {1, 0, 0}, .sensor = true});
    World world = make_world(earth, {ground(), zone({0, 4, 0}), body});
    EXPECT_EQ(world.mass_properties(1).value().mass, mass);
    step_until_asleep(world);
    EXPECT_TRUE(near(state(world, 1).position, {0, 0.5, 0}, 0.002));
}

TEST(Sensors, TheOverlapsAndEventsOfBallsMatchTheDistancesOfTheirCentres) {
    std::mt19937 random(3);
    const auto draw = [&](double size) {
        std::uniform_real_distribution<double> each(-size, size);
        return Vector{each(random), each(random), each(random)};
    };
    std::vector<BodyDef> bodies;
    for (BodyId id = 1; id <= 60; ++id) {
        BodyDef body = typed(static_cast<BodyType>(1 + id % 3), ball(id, draw(2.5).as<double>()));
        body.linear_velocity = id % 3 == 0 || id % 5 == 0 ? Vec3{} : draw(1.5).as<float>();
        body.linear_damping = 1.5F;
        bodies.push_back(id % 2 == 0 ? sensor(body) : body);
    }
    World world = make_world(space, bodies);
    std::set<std::pair<BodyId, BodyId>> inside;
    for (int tick = 0; tick < 240; ++tick) {
        for (const Event& event : events_of(world, 1)) {
            const std::pair ids(event.body_a, event.body_b);
            ASSERT_TRUE(event.kind != sensor_enter || inside.insert(ids).second);
            ASSERT_TRUE(event.kind != sensor_exit || inside.erase(ids) == 1);
        }
        ASSERT_EQ(world.sensor_overlaps().size(), inside.size());
        const std::vector<BodyState> now = world.bodies();
        for (BodyId pair = 0; pair < 30 * 30; ++pair) {
            const BodyState& a = now[2 * (pair / 30) + 1];
            const BodyState& b = now[2 * std::size_t{pair % 30}];
            const double gap = length(Vector(a.position) - b.position) - 1;
            const bool both_static = a.id % 3 == 0 && b.id % 3 == 0;
            ASSERT_TRUE(std::abs(gap) < 0.002 ||
                        inside.contains({a.id, b.id}) == (gap < 0 && !both_static))
                << a.id << " and " << b.id << " on tick " << tick;
        }
    }
    EXPECT_FALSE(inside.empty());
}

}  // namespace
}  // namespace isostep::test
