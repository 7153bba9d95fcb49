// Fast bodies and thin sensors.
#include "scenery.hpp"

namespace isostep::test {
namespace {

constexpr BodyId gate_id = 2;

BodyDef sensing(BodyDef body) {
    body.shapes[0].sensor = true;
    return body;
}

/// 0.1 m thick, across the y axis.
BodyDef gate(double height) {
    return sensing(fixed(gate_id, {0, height, 0}, {Box{{2, 0.05F, 2}}}));
}

using Counts = std::pair<std::size_t, std::size_t>;

Counts enters_and_exits(const std::vector<BodyDef>& bodies) {
    const auto count = [&](EventKind kind) {
        World world = make_world(space, bodies);
        return events_within(world, 12, kind).size();
    };
    return {count(EventKind::sensor_enter), count(EventKind::sensor_exit)};
}

TEST(Crossings, P4ASensorBehindAThinWallSeesNothingAndWithoutTheWallOneEnterAndOneExit) {
    for (int trial = 0; trial < 20; ++trial) {
        const BodyDef sphere = shot(1, {0, 3 + 0.1 * trial, 0}, {0, -120, 0});
        for (const Build build : {Build::boxes, Build::mesh}) {
            EXPECT_EQ(enters_and_exits({sphere, gate(-0.056), fixed(3, {}, sheet(build, 2))}),
                      Counts(0, 0));
        }
        EXPECT_EQ(enters_and_exits({sphere, gate(0)}), Counts(1, 1));
    }
}

TEST(Crossings, EveryShapeTriggersASensorOfEveryBuild) {
    for (const Projectile& projectile : projectiles()) {
        for (const Build build : {Build::boxes, Build::hulls, Build::mesh, Build::height_field}) {
            for (const BodyType type : {BodyType::dynamic, BodyType::kinematic}) {
                const BodyDef body{.id = 1,
                                   .type = type,
                                   .position = {0, 3, 0},
                                   .linear_velocity = {20, -390, 0},
                                   .angular_velocity = {10, 0, 0},
                                   .shapes = projectile.shapes};
                const std::size_t shapes = projectile.shapes.size();
                EXPECT_EQ(enters_and_exits({body, sensing(fixed(gate_id, {}, sheet(build, 2)))}),
                          Counts(shapes, shapes))
                    << projectile.name;
            }
        }
    }
}

TEST(Crossings, ANearMissIsNone) {
    EXPECT_EQ(enters_and_exits({shot(1, {2.105, 3, 0}, {0, -120, 0}), gate(0)}), Counts(0, 0));
    EXPECT_EQ(enters_and_exits({shot(1, {2.095, 3, 0}, {0, -120, 0}), gate(0)}), Counts(1, 1));
}

TEST(Crossings, AFastSensorSeesWhatItSweepsOver) {
    const BodyDef sweeping = moving(typed(BodyType::kinematic, gate(-3)), {0, 120, 0});
    for (const BodyDef& visitor :
         {fixed(1, {}, {Sphere{0.1F}}), shot(1, {}, {}), shot(1, {0, 4, 0}, {0, -200, 0})}) {
        EXPECT_EQ(enters_and_exits({sweeping, visitor}), Counts(1, 1));
    }
    // Their ways overlap, but the visitor keeps ahead.
    EXPECT_EQ(enters_and_exits({sweeping, shot(1, {0, -2.5, 0}, {0, 120, 0})}), Counts(0, 0));
}

TEST(Crossings, ASensorBeforeAWallIsCrossedOnTheWayToIt) {
    EXPECT_EQ(enters_and_exits({shot(1, {0, 1.5, 0}, {0, -120, 0}), gate(1), ground()}),
              Counts(1, 1));
}

}  // namespace
}  // namespace isostep::test
