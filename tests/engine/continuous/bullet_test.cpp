// Bullets against bodies that move.
#include "isostep/testing.hpp"
#include "scenery.hpp"

namespace isostep::test {
namespace {

constexpr Material elastic{.friction = 0, .restitution = 1};

Vector momentum(const World& world) {
    Vector sum;
    for (const BodyState& body : world.bodies()) {
        sum = sum + world.mass_properties(body.id)->mass * Vector(body.linear_velocity);
    }
    return sum;
}

/// 2 cm thick, across the y axis.
BodyDef board(BodyId id, Position position, Vec3 velocity) {
    return {.id = id,
            .position = position,
            .linear_velocity = velocity,
            .shapes = {{Box{{2, 0.01F, 2}}}}};
}

void expect_order_along_y(World& world, BodyId last, Tick ticks) {
    for (Tick tick = 0; tick < ticks; ++tick) {
        world.step();
        for (BodyId id = 1; id < last; ++id) {
            ASSERT_LT(state(world, id).position.y, state(world, id + 1).position.y)
                << "body " << id << " on tick " << world.tick();
        }
    }
}

TEST(Bullets, P3TwoThatMeetHeadOnSwapSpeedsAndNeverSides) {
    for (const auto& [up, down] :
         {std::pair{100.0F, -100.0F}, {390.0F, -20.0F}, {300.0F, 90.0F}, {0.0F, -250.0F}}) {
        for (const double apart : {0.21, 1.0, 3.3334, 10.0}) {
            World world =
                make_world(space, {bullet(shot(1, {}, {0, up, 0}, elastic)),
                                   bullet(shot(2, {0, apart, 0}, {0, down, 0}, elastic))});
            expect_order_along_y(world, 2, 10);
            EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, down, 0}, 2)) << apart;
            EXPECT_TRUE(near(state(world, 2).linear_velocity, {0, up, 0}, 2)) << apart;
        }
    }
}

TEST(Bullets, TwoWhoseWaysCrossExchangeTheirSpeedsAlongTheLineOfCentres) {
    Dice dice(3);
    for (int trial = 0; trial < 40; ++trial) {
        const Vector normal = dice.direction();
        const Vector first = 100 * normal + dice.between(0, 80) * dice.direction();
        const Vector second = dice.between(0, 15) * dice.direction() - 50 * normal;
        const double time_s = dice.between(0.01, 0.05);
        const auto arriving = [&](BodyId id, Vector place, Vector velocity) {
            return bullet(
                shot(id, (place - time_s * velocity).as<double>(), velocity.as<float>(), elastic));
        };
        World world =
            make_world(space, {arriving(1, {}, first), arriving(2, 0.2 * normal, second)});
        step(world, 8);
        const Vector exchanged = dot(first - second, normal) * normal;
        EXPECT_TRUE(near(state(world, 1).linear_velocity, first - exchanged, 8)) << trial;
        EXPECT_TRUE(near(state(world, 2).linear_velocity, second + exchanged, 8)) << trial;
    }
}

TEST(Bullets, TwoWhoseWaysCrossAtDifferentTimesFlyOn) {
    World world = make_world(space, {bullet(shot(1, {-1, 0, 0}, {300, 0, 0})),
                                     bullet(shot(2, {0, -4, 0}, {0, 300, 0}))});
    step(world, 2);
    EXPECT_TRUE(near(state(world, 1).position, {9, 0, 0}, 1e-4));
    EXPECT_TRUE(near(state(world, 2).position, {0, 6, 0}, 1e-4));
}

TEST(Bullets, ARowKeepsItsOrderBetweenTwoWalls) {
    for (const BodyId count : {5U, 40U}) {
        Dice dice(count);
        std::vector<BodyDef> bodies{room(Build::boxes, 10)};
        for (BodyId id = 1; id <= count; ++id) {
            const auto speed = static_cast<float>(id > 3 ? -350 : dice.between(-350, 350));
            bodies.push_back(bullet(shot(id, {0, 0.25 * id - 8, 0}, {0, speed, 0}, elastic)));
        }
        World world = make_world(space, bodies);
        expect_order_along_y(world, count, 60);
        EXPECT_GT(state(world, 1).position.y, -10);
    }
}

TEST(Bullets, EveryShapeHandsItsMomentumToABoardWhateverThatDoes) {
    for (const Projectile& projectile : projectiles()) {
        for (const float speed : {0.0F, 100.0F, -100.0F}) {
            SCOPED_TRACE(projectile.name + " at a board of " + std::to_string(speed));
            World world = make_world(space, {bullet({.id = 1,
                                                     .position = {0, -4, 0},
                                                     .linear_velocity = {0, 300, 0},
                                                     .shapes = projectile.shapes}),
                                             board(2, {}, {0, speed, 0})});
            const Vector before = momentum(world);
            expect_order_along_y(world, 2, 8);
            EXPECT_LT(state(world, 1).linear_velocity.y, state(world, 2).linear_velocity.y + 1);
            EXPECT_TRUE(near(momentum(world), before, 1e-3 * length(before)));
        }
    }
}

TEST(Bullets, OneWakesASleepingBoardWhichAnOrdinaryFastBodyPasses) {
    for (const bool is_bullet : {true, false}) {
        World world = make_world(space, {board(2, {}, {})});
        step_until_asleep(world);
        BodyDef body = shot(1, {0, -3, 0}, {0, 300, 0});
        body.bullet = is_bullet;
        must(world.create_body(body));
        step(world, 4);
        EXPECT_EQ(state(world, 2).linear_velocity.y > 3, is_bullet);
    }
}

TEST(Bullets, OneBouncesOffAKinematicSheetOfAnyBuildWhichLosesNoTime) {
    for (const Build build : {Build::boxes, Build::hulls, Build::mesh, Build::height_field}) {
        for (const float speed : {-90.0F, 1.0F, 90.0F}) {
            const BodyDef bat = typed(BodyType::kinematic, fixed(2, {}, sheet(build, 3)));
            World world = make_world(space, {bullet(shot(1, {0.3, -4, 0}, {0, 200, 0}, elastic)),
                                             moving(bat, {0, speed, 0})});
            expect_order_along_y(world, 2, 6);
            EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, 2 * speed - 200, 0}, 1));
            EXPECT_NEAR(state(world, 2).position.y, speed / 10, 1e-4);
        }
    }
}

TEST(Bullets, ASleepingOneIsStruckByAFastBody) {
    for (const BodyType type : {BodyType::kinematic, BodyType::dynamic}) {
        World world = make_world(space, {bullet(shot(2, {}, {}))});
        step_until_asleep(world);
        must(world.create_body(typed(type, board(1, {0, -3, 0}, {0, 100, 0}))));
        expect_order_along_y(world, 2, 6);
        EXPECT_NEAR(state(world, 2).linear_velocity.y, 100, 2);
    }
}

TEST(Bullets, ASwungClubDrivesOneOff) {
    const BodyDef club{.id = 2,
                       .type = BodyType::kinematic,
                       .rotation = turn({0, 0, 1}, -0.9),
                       .angular_velocity = {0, 0, 30},
                       .shapes = {{Box{{1, 0.01F, 0.2F}}, {1, 0, 0}}}};
    World world = make_world(space, {bullet(shot(1, {1.5, 0, 0}, {})), club});
    step(world, 4);
    EXPECT_GT(length(state(world, 1).linear_velocity), 40);
}

TEST(Bullets, OneIsNotCarriedThroughAWall) {
    World world = make_world(
        space, {fixed(ground_id, {}, sheet(Build::mesh, 5)), bullet(shot(1, {0, 0.5, 0}, {})),
                typed(BodyType::kinematic, board(2, {0, 1, 0}, {0, -200, 0}))});
    step(world, 5);
    EXPECT_GT(state(world, 1).position.y, 0);
}

/// Bullets and other fast bodies of every shape, in a room with a fan and a sensor.
Scene shooting_gallery() {
    Scene scene{.settings = earth, .bodies = {room(Build::mesh, 4)}};
    scene.bodies.push_back(
        {.type = BodyType::kinematic,
         .angular_velocity = {0, 20, 0},
         .shapes = {{Box{{2, 0.5F, 0.02F}}},
                    {.geometry = Sphere{0.3F}, .position = {3, 0, 0}, .sensor = true}}});
    const std::vector<Projectile> kinds = projectiles({.restitution = 0.7F});
    Dice dice(4);
    for (std::uint32_t i = 0; i < 72; ++i) {
        scene.bodies.push_back({.position = {1.1 * (i % 6) - 2.8, i < 36 ? -2.0 : 2.0,
                                             1.1 * (i % 36 - i % 6) / 6 - 2.8},
                                .linear_velocity = (150 * dice.direction()).as<float>(),
                                .shapes = kinds[i % kinds.size()].shapes,
                                .bullet = i % 3 != 0});
    }
    return scene;
}

TEST(Bullets, GiveOneRunOnEveryWorkerCountAndWidth) {
    expect_one_run_on_every_execution(shooting_gallery(), 12);
}

TEST(Bullets, GiveOneRunThroughSnapshotsAndShuffles) {
    World straight = must(World::create(shooting_gallery()));
    World other = must(World::create(shooting_gallery()));
    while (straight.tick() < 40) {
        if (other.tick() % 5 == 4) {
            other = must(World::from_snapshot(other.snapshot()));
        }
        testing::shuffle_derived_state(other, other.tick());
        straight.step();
        other.step();
        ASSERT_EQ(other.hash(), straight.hash()) << "tick " << straight.tick();
        ASSERT_EQ(other.events().size(), straight.events().size());
    }
    for (const BodyState& body : straight.bodies()) {
        const Position& p = body.position;
        EXPECT_LT(std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}), 4) << body.id;
    }
}

}  // namespace
}  // namespace isostep::test
