// A character against slopes, steps and walls, made of hulls and of a mesh, at three tick rates.
#include "rigs.hpp"

namespace isostep::test {
namespace {

const Input slanting{.move_z = -axis_max, .view_yaw = view_turn / 8};

class Level : public ::testing::TestWithParam<std::tuple<Form, std::uint32_t>> {
protected:
    static Form form() { return std::get<0>(GetParam()); }

    static Rig rig_of(std::vector<BodyDef> bodies, const CharacterController& controller = {}) {
        return {{controller}, std::move(bodies), at_rate(std::get<1>(GetParam()))};
    }

    /// The highest that its feet come.
    static double peak(Rig& rig, double seconds, const Input& input) {
        double highest = -1e9;
        rig.play(seconds, input, [&] { highest = std::max(highest, rig.feet().y); });
        return highest;
    }

    static int ticks_in_the_air(Rig& rig, double seconds, const Input& input) {
        int count = 0;
        rig.play(seconds, input, [&] { count += rig.character().grounded ? 0 : 1; });
        return count;
    }
};

TEST_P(Level, C1ASlopeBeyondTheLimitBlocks) {
    for (const double angle : {47 * degree, 60 * degree, 85 * degree}) {
        for (const Input& input : {forward, slanting}) {
            Rig rig = rig_of({ramp(form(), angle), person()});
            EXPECT_LT(peak(rig, 1.5, input), 0.01) << angle / degree;
            EXPECT_TRUE(rig.character().grounded);
        }
    }
}

TEST_P(Level, C1ItClimbsASlopeWithinTheLimitAtItsSpeedAndThenStands) {
    for (const double angle : {30 * degree, 45 * degree}) {
        BodyDef sleepless = person();
        sleepless.can_sleep = false;
        Rig rig = rig_of({ramp(form(), angle), sleepless});
        EXPECT_EQ(ticks_in_the_air(rig, 1, forward), 0);
        const Vector start = rig.feet();
        rig.play(1, forward);
        EXPECT_TRUE(near(rig.feet() - start, {0, 5 * std::sin(angle), -5 * std::cos(angle)}, 0.02));
        rig.play(0.2);
        const Vector stand = rig.feet();
        rig.play(5);
        EXPECT_TRUE(near(rig.feet(), stand, 0.002)) << angle / degree;
        EXPECT_EQ(ticks_in_the_air(rig, 3, backward), 0);
        EXPECT_NEAR(rig.feet().y, 0, 0.005);
    }
}

TEST_P(Level, ItSlidesDownASteepSlopeAndCannotJumpUpIt) {
    Rig rig = rig_of({ramp(form(), 50 * degree), person({0, 2.7, -3})}, {.air_acceleration = 40});
    rig.play(2, forward);
    EXPECT_LT(rig.feet().y, 0.01);
    // With its run turned into height, it would reach 2.25 m.
    for (int jump = 0; jump < 10; ++jump) {
        EXPECT_LT(peak(rig, 0.2, {.move_z = -axis_max, .buttons = 1}), 1.4);
        rig.play(0.1, forward);
    }
}

TEST_P(Level, C2ItClimbsStairsAndStaysGroundedGoingDown) {
    for (const float radius : {0.15F, 0.3F, 0.5F}) {
        for (const float run : {0.3F, 0.6F}) {
            SCOPED_TRACE(::testing::Message() << "radius " << radius << ", run " << run);
            Rig rig = rig_of({stairs(form(), 10, 0.2F, run), person({}, radius)});
            EXPECT_EQ(ticks_in_the_air(rig, 2, forward), 0);
            EXPECT_NEAR(rig.feet().y, 2, 0.005);
            EXPECT_EQ(ticks_in_the_air(rig, 2.5, backward), 0);
            EXPECT_NEAR(rig.feet().y, 0, 0.005);
        }
    }
}

TEST_P(Level, ItClimbsStairsSlowlyOrAtASlantAndStandsOnThem) {
    for (const Input& input : {Input{.move_z = -axis_max / 10}, slanting}) {
        Rig rig = rig_of({stairs(form(), 20, 0.2F, 0.3F), person({0, 0, -0.6})});
        EXPECT_EQ(ticks_in_the_air(rig, 1.3, input), 0);
        rig.play(0.2);
        const Vector stand = rig.feet();
        EXPECT_GT(stand.y, 0.3);
        rig.play(1);
        EXPECT_TRUE(near(rig.feet(), stand, 0.002));
        EXPECT_FALSE(rig.body().awake);
    }
}

TEST_P(Level, C2ALedgeBlocksIfItIsHigherThanAStep) {
    for (const float radius : {0.15F, 0.3F, 0.5F}) {
        for (const float height : {0.3F, 0.32F, 0.5F}) {
            for (const Input& input : {forward, slanting}) {
                Rig rig = rig_of({stairs(form(), 1, height, 1), person({}, radius)});
                EXPECT_NEAR(peak(rig, 0.8, input), height <= 0.3F ? height : 0, 0.03)
                    << "radius " << radius << ", height " << height;
            }
        }
    }
}

TEST_P(Level, ItStepsOverAKerbWithASteepFace) {
    Rig rig = rig_of({profile(form(), {{1, 0}, {1.1F, 0.25F}, {30, 0.25F}}), person()});
    rig.play(1, forward);
    EXPECT_NEAR(rig.feet().y, 0.25, 0.005);
}

TEST_P(Level, ALowCeilingKeepsItOffAStep) {
    Rig rig = rig_of({stairs(form(), 1, 0.2F, 1), block(2, {-5, 1.9, -9}, {5, 3, 2}), person()});
    EXPECT_LT(peak(rig, 1, forward), 0.13);
    EXPECT_GT(rig.feet().z, -1);
    rig.play(1, backward);
    EXPECT_GT(rig.feet().z, 3);
}

TEST_P(Level, ItSlidesAlongAWallAndStopsInACorner) {
    Rig rig = rig_of({stairs(form(), 1, 3, 1), block(2, {-9, 0, -5}, {-8, 3, 5}), person()});
    rig.play(1.5, slanting, [&] { EXPECT_GT(rig.feet().z, -0.702); });
    EXPECT_TRUE(near(rig.velocity(), {-5 * std::sqrt(0.5), 0, 0}, 0.02));
    rig.play(1.5, slanting);
    EXPECT_TRUE(near(rig.feet(), {-7.7, 0, -0.7}, 0.003));
}

TEST_P(Level, ItRunsOffACliffOnAParabola) {
    Rig rig = rig_of({profile(form(), {{2, 0}, {2, -5}, {30, -5}}), person()});
    Vector landed;
    rig.play(2, forward, [&] { landed = rig.character().landing_speed > 0 ? rig.feet() : landed; });
    // It falls 5 m in 1 s.
    EXPECT_TRUE(near(landed, {0, -5, -7}, 0.35));
}

TEST_P(Level, ItStandsAndJumpsInAGrooveOfSteepFaces) {
    Rig rig = rig_of({profile(form(), {{1, 0}, {2, -2}, {3, 0}, {9, 0}}), person({0, -1, -2})});
    rig.play(1);
    ASSERT_TRUE(rig.character().grounded);
    const double bottom = rig.feet().y;
    EXPECT_NEAR(peak(rig, 1, button) - bottom, 1, 0.02);
}

TEST_P(Level, AJumpReachesALedgeThatIsNotMuchHigherThanItself) {
    for (const float height : {0.9F, 1.25F}) {
        Rig rig = rig_of({stairs(form(), 1, height, 1), person()});
        rig.play(0.5, forward);
        rig.play(1.5, {.move_z = -axis_max, .buttons = 1});
        EXPECT_NEAR(rig.feet().y, height < 1 ? height : 0, 0.005);
    }
}

TEST_P(Level, AJumpUpStairsIsNotCutShort) {
    Rig rig = rig_of({stairs(form(), 3, 0.2F, 0.3F), person({0, 0, -0.7})});
    rig.play(0.1);
    EXPECT_GT(peak(rig, 0.6, {.move_z = -axis_max, .buttons = 1}), 0.97);
}

INSTANTIATE_TEST_SUITE_P(Character, Level,
                         ::testing::Combine(::testing::Values(Form::boxes, Form::mesh),
                                            ::testing::Values(30U, 60U, 240U)),
                         [](const auto& each) {
                             return (std::get<0>(each.param) == Form::mesh ? "Mesh" : "Hulls") +
                                    std::to_string(std::get<1>(each.param));
                         });

TEST(Character, ItStaysOnRollingHillsAtItsSpeed) {
    HeightField field{.columns = 41, .rows = 41, .spacing = 0.5F};
    for (int row = 0; row < 41; ++row) {
        for (int column = 0; column < 41; ++column) {
            field.heights.push_back(static_cast<float>(0.4 * std::sin(0.6 * (row - 36)) *
                                                       std::cos(0.5 * (column - 30))));
        }
    }
    const BodyDef hills{.id = ground_id,
                        .type = BodyType::static_body,
                        .position = {-15, 0, -18},
                        .shapes = {{field}}};
    Rig rig({CharacterController{}}, {hills, person({0, 0.1, 0})});
    rig.play(0.3);
    const Input input{.move_z = -axis_max, .view_yaw = view_turn / 12};
    rig.play(0.2, input);
    Vector last = rig.feet();
    double distance = 0;
    rig.play(3, input, [&] {
        EXPECT_TRUE(rig.character().grounded);
        distance += length(rig.feet() - std::exchange(last, rig.feet()));
    });
    EXPECT_NEAR(distance, 15, 0.4);
}

TEST(Character, ABoxOrACylinderClimbsStairsToo) {
    for (const Geometry& geometry :
         {Geometry{Box{{0.3F, 0.9F, 0.3F}}}, Geometry{Cylinder{0.3F, 0.9F, 12}}}) {
        BodyDef body = person();
        body.shapes = {{geometry}};
        Rig rig({CharacterController{}}, {stairs(Form::boxes, 10, 0.2F, 0.3F), body});
        rig.play(2, forward);
        EXPECT_NEAR(rig.feet().y, 2, 0.005);
    }
}

TEST(Character, ItPassesWhatItsFilterOrASensorLetsPass) {
    BodyDef sensor = block(2, {-5, 0, -2}, {5, 0.2, -1});
    sensor.shapes[0].sensor = true;
    BodyDef ghost = block(3, {-5, 0, -4}, {5, 3, -3});
    ghost.shapes[0].filter.mask = 2;
    Rig rig({CharacterController{}}, {ground(), sensor, ghost, person()});
    rig.play(1.5, forward, [&] { EXPECT_LT(rig.feet().y, 0.001); });
    EXPECT_LT(rig.feet().z, -7);
}

}  // namespace
}  // namespace isostep::test
