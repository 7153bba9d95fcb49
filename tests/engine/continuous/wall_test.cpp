// Fast bodies against static geometry.
#include "scenery.hpp"

namespace isostep::test {
namespace {

struct Setting {
    float unit = 1;
    std::uint32_t tick_rate = 60;
    Vector origin{};
};

/// Throws each projectile down at a sheet, spinning, at up to 400 m/s and 60 degrees off square.
void expect_sheet_stops_all(Build build, const Setting& setting, int throws) {
    const Settings settings{
        .gravity = {}, .tick_rate = setting.tick_rate, .length_scale = setting.unit};
    const ShapeDef floor = sheet(build, 400, setting.unit);
    Dice dice(1);
    for (const Projectile& projectile : projectiles({}, setting.unit)) {
        for (int trial = 0; trial < throws; ++trial) {
            const double speed = dice.between(30, 400);
            const Vector aim = dice.direction() + Vector{0, -1.2, 0};
            const BodyDef body{
                .id = 1,
                .position = (setting.origin + Vector{0, setting.unit * dice.between(0.6, 1), 0})
                                .as<double>(),
                .rotation = dice.rotation(),
                .linear_velocity = (setting.unit * speed / length(aim) * aim).as<float>(),
                .angular_velocity = (trial % 2 * 45 * dice.direction()).as<float>(),
                .shapes = projectile.shapes};
            World world =
                make_world(settings, {fixed(ground_id, setting.origin.as<double>(), floor), body});
            step(world, setting.tick_rate / 2);
            const BodyState end = state(world, 1);
            ASSERT_GT(end.position.y - setting.origin.y, 0) << projectile.name << ' ' << trial;
            ASSERT_GT(end.linear_velocity.y, -setting.unit) << projectile.name << ' ' << trial;
        }
    }
}

class Walls : public ::testing::TestWithParam<Build> {};

TEST_P(Walls, StopEveryShapeAtEverySpeedAndAngle) { expect_sheet_stops_all(GetParam(), {}, 12); }

TEST_P(Walls, StopThemTenThousandKilometresAway) {
    expect_sheet_stops_all(GetParam(), {.origin = {1e7, -1e7, 1e7}}, 4);
}

TEST_P(Walls, StopThemInCentimetres) { expect_sheet_stops_all(GetParam(), {.unit = 100}, 4); }

TEST_P(Walls, StopThemAtOtherTickRates) {
    expect_sheet_stops_all(GetParam(), {.tick_rate = 20}, 4);
    expect_sheet_stops_all(GetParam(), {.tick_rate = 240}, 2);
}

TEST_P(Walls, KeepRicochetsInAClosedRoom) {
    const Material rubber{.friction = 0, .restitution = 1};
    Dice dice(2);
    for (const Projectile& projectile : projectiles(rubber)) {
        // The first heads straight into a corner.
        for (const Vector aim : {Vector{0.577, 0.577, 0.577}, dice.direction()}) {
            World world = make_world(earth, {room(GetParam(), 2),
                                             {.id = 1,
                                              .rotation = dice.rotation(),
                                              .linear_velocity = (400 * aim).as<float>(),
                                              .shapes = projectile.shapes}});
            double travelled = 0;
            for (Vector before; world.tick() < 120; before = state(world, 1).position) {
                world.step();
                const Position p = state(world, 1).position;
                ASSERT_LT(std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}), 2)
                    << projectile.name << " on tick " << world.tick();
                travelled += length(p - before);
            }
            EXPECT_GT(travelled, 10) << projectile.name << " is stuck";
        }
    }
}

TEST_P(Walls, HoldALightBodyThatAHeavyOneStrikes) {
    for (const float speed : {20.0F, 60.0F, 300.0F}) {
        for (const double gap : {0.0, 0.03, 0.3}) {
            World world = make_world(space, {fixed(ground_id, {}, sheet(GetParam(), 50)),
                                             shot(1, {0, 0.105 + gap, 0}, {}),
                                             bullet(moving(cube(2, {0, 2, 0}), {0, -speed, 0}))});
            step(world, 60);
            EXPECT_GT(state(world, 1).position.y, 0) << speed << " m/s, gap " << gap;
            EXPECT_GT(state(world, 2).position.y, 0.4) << speed << " m/s, gap " << gap;
        }
    }
}

TEST_P(Walls, StopTheTipOfARodThatOnlySpins) {
    // In one tick the tip would swing right through the sheet's corner.
    World world = make_world(space, {fixed(ground_id, {2.8, 0, 0}, sheet(GetParam(), 1)),
                                     {.id = 1,
                                      .rotation = turn({0, 0, 1}, -pi / 2 + 0.4),
                                      .angular_velocity = {0, 0, -45},
                                      .shapes = {{Capsule{0.02F, 2}}}}});
    step(world, 3);
    EXPECT_GT(state(world, 1).linear_velocity.y, 5);
}

INSTANTIATE_TEST_SUITE_P(Builds, Walls,
                         ::testing::Values(Build::boxes, Build::hulls, Build::mesh,
                                           Build::height_field));

TEST(FastBodies, AMeshThatFallsFastStopsOnAThinFloor) {
    World world = make_world(space, {fixed(ground_id, {}, sheet(Build::boxes, 100)),
                                     {.id = 1,
                                      .position = {0, 3, 0},
                                      .rotation = turn({1, 0, 0}, 0.3),
                                      .linear_velocity = {0, -100, 0},
                                      .shapes = {sheet(Build::mesh, 1)},
                                      .mass = 10,
                                      .inertia = Inertia{4, 7, 4}}});
    step(world, 2);
    EXPECT_NEAR(state(world, 1).position.y, std::sin(0.3), 0.02);
}

double first_peak(BodyDef body, double drop) {
    body.position.y += drop;
    World world = make_world(earth, {ground(), body});
    while (state(world, 1).linear_velocity.y <= 0) {
        world.step();
    }
    double peak = 0;
    while (state(world, 1).linear_velocity.y > 0) {
        world.step();
        peak = std::max(peak, state(world, 1).position.y - (body.position.y - drop));
    }
    return peak;
}

TEST(FastBodies, P6ACubeDroppedFlatFromTenMetresBouncesBackToThatHeight) {
    for (const double drop : {9.5, 10.0}) {
        const double peak = first_peak(cube(1, {0, 0.5, 0}, {.restitution = 1}), drop);
        EXPECT_GT(peak, drop - 0.5);
        EXPECT_LT(peak, drop + 0.05);
    }
}

TEST(FastBodies, ABounceGainsNoHeightFromAnyDrop) {
    const Material rubber{.restitution = 1};
    for (int trial = 0; trial < 40; ++trial) {
        const double drop = 0.5 * std::pow(1.14, trial);
        for (const BodyDef& body :
             {cube(1, {0, 0.5, 0}, rubber), shot(1, {0, 0.1, 0}, {}, rubber)}) {
            const double peak = first_peak(body, drop);
            EXPECT_GT(peak, 0.95 * drop - 0.03) << drop;
            EXPECT_LT(peak, drop + 0.005) << drop;
        }
    }
}

TEST(FastBodies, ARicochetKeepsItsSpeedAlongTheWallAndRestitutionOfTheRest) {
    const Material slick{.friction = 0, .restitution = 0.5F};
    for (const float along : {0.0F, 50.0F, 300.0F}) {
        World world = make_world(space, {ground(), shot(1, {0, 3, 0}, {along, -100, 0}, slick)});
        step(world, 5);
        EXPECT_TRUE(near(state(world, 1).linear_velocity, {along, 50, 0}, 0.1));
    }
}

TEST(FastBodies, AnImpactBeginsAContactAndIsAHitAtFullSpeed) {
    const auto events = [](EventKind kind) {
        World world = make_world(space, {fixed(ground_id, {}, sheet(Build::boxes, 5)),
                                         shot(1, {1, 3, 2}, {0, -120, 0}, {.restitution = 0.5F})});
        return events_within(world, 10, kind);
    };
    EXPECT_EQ(events(EventKind::contact_begin).size(), 1U);
    const std::vector<Event> hits = events(EventKind::hit);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_NEAR(hits[0].speed, 120, 0.1);
    EXPECT_TRUE(near(hits[0].point, {1, 0, 2}, 0.03));
}

TEST(FastBodies, PassWhatTheirFilterLetsThemAndAreCounted) {
    BodyDef ghost = shot(1, {0, 1, 0}, {0, -120, 0});
    ghost.shapes[0].filter.mask = 0;
    World world = make_world(space, {fixed(ground_id, {}, sheet(Build::boxes, 5)), ghost,
                                     shot(2, {1, 1, 0}, {0, -1, 0})});
    world.step();
    EXPECT_NEAR(state(world, 1).position.y, -1, 1e-4);
    EXPECT_EQ(world.profile().counters.fast_bodies, 1U);
}

TEST(FastBodies, KeepTheirLocksWhenStopped) {
    BodyDef body = moving(cube(1, {0, 3, 0.25}), {30, -200, 0}, {0, 0, 20});
    body.locks = {.linear_z = true, .angular_x = true, .angular_y = true};
    World world = make_world(earth, {ground(), body});
    step(world, 10);
    const BodyState end = state(world, 1);
    EXPECT_GT(end.position.y, 0.4);
    EXPECT_EQ(end.position.z, 0.25);
    EXPECT_EQ(std::tuple(end.rotation.x, end.rotation.y), std::tuple(0.0F, 0.0F));
}

}  // namespace
}  // namespace isostep::test
