// The example scene that uses every feature: each of its exhibits does what its comment says.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "isostep/scene_file.hpp"
#include "isostep/world.hpp"

namespace isostep {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

/// The scene after four seconds.
class Playground : public ::testing::Test {
protected:
    void SetUp() override {
        const Result<SceneFile> file = SceneFile::read(ISOSTEP_SCENES "/playground.json");
        ASSERT_TRUE(file.ok()) << file.status().to_string();
        scene = file->scene();
        Result<World> created = World::create(scene);
        ASSERT_TRUE(created.ok()) << file->locate(created.status()).to_string();
        world = std::move(*created);
        const Script script(scene);
        while (world.tick() < 240) {
            Frame frame{.tick = world.tick() + 1};
            script.add_to(frame);
            const TickResult result = *world.advance(frame);
            for (const Result<CreatedIds>& batch : result.batches) {
                ASSERT_TRUE(batch.ok()) << batch.status().to_string();
            }
            for (const Event& event : result.events) {
                events_.emplace_back(static_cast<double>(frame.tick) / 60, event);
            }
        }
    }

    [[nodiscard]] BodyState body(const std::string& name) const {
        for (const BodyState& each : world.bodies()) {
            if (each.name == name) {
                return each;
            }
        }
        return {};
    }

    [[nodiscard]] std::vector<double> seconds_of(EventKind kind) const {
        std::vector<double> seconds;
        for (const auto& [second, event] : events_) {
            if (event.kind == kind) {
                seconds.push_back(second);
            }
        }
        return seconds;
    }

    Scene scene;
    World world;

private:
    std::vector<std::pair<double, Event>> events_;
};

TEST_F(Playground, HasEveryShapeAndEveryJoint) {
    std::set<std::size_t> shapes;
    for (const BodyDef& each : scene.bodies) {
        for (const ShapeDef& shape : each.shapes) {
            shapes.insert(shape.geometry.index());
        }
    }
    // A compound and a mesh are among the assets.
    EXPECT_TRUE(std::holds_alternative<Compound>(scene.assets.at(0).geometry));
    EXPECT_TRUE(std::holds_alternative<Mesh>(scene.assets.at(1).geometry));
    EXPECT_EQ(shapes.size() + 2, std::variant_size_v<Geometry> - 1);

    std::set<std::size_t> joints;
    for (const JointDef& joint : scene.joints) {
        joints.insert(joint.kind.index());
    }
    EXPECT_EQ(joints.size(), std::variant_size_v<JointKind> - 1);
}

TEST_F(Playground, ThePuckSlidesDownTheIceAndStopsOnTheFelt) {
    // The usual friction would hold it on the slope. At friction 1, a fall of 1.3 m is worth at
    // most as long a slide.
    EXPECT_GT(body("puck").position.x, 0);
    EXPECT_LT(body("puck").position.x, 1.3);
    EXPECT_NEAR(body("puck").position.y, 0.5 + 0.1, 0.01);
    EXPECT_FALSE(body("puck").awake);
}

TEST_F(Playground, TheBeltCarriesTheCrateThroughTheGate) {
    // At 1 m/s, after slipping for 1 / (2 x 0.6 x 10) m.
    const double slip = 1.0 / 12;
    EXPECT_THAT(seconds_of(EventKind::sensor_enter), ElementsAre(DoubleNear(1.7 + slip, 0.05)));
    EXPECT_THAT(seconds_of(EventKind::sensor_exit), ElementsAre(DoubleNear(2.3 + slip, 0.05)));
}

TEST_F(Playground, TheMarbleFallsThroughTheHoleAndTheTablesStand) {
    EXPECT_NEAR(body("marble").position.y, 0.1, 0.01);
    EXPECT_NEAR(body("cone").position.y, 0.9 + 0.25, 0.01);
    EXPECT_NEAR(body("late table").position.y, 0, 0.01);
    EXPECT_NEAR(world.mass_properties(body("table").id)->mass /
                    world.mass_properties(body("stool").id)->mass,
                8, 1e-3);
}

TEST_F(Playground, TheExplosionMovesTheShardAndNotTheStool) {
    EXPECT_GT(body("shard").position.z, 0.1);
    EXPECT_FALSE(body("stool").awake);
}

TEST_F(Playground, EachJointHoldsOrDrivesItsBody) {
    const Position pendulum = body("pendulum").position;
    EXPECT_NEAR(std::hypot(pendulum.x + 6, pendulum.y - 3), 0.5, 0.005);
    EXPECT_NEAR(body("fan").angular_velocity.z, -2, 0.01);
    EXPECT_NEAR(body("drawer").position.x, -2 + 0.5, 0.01);
    EXPECT_NEAR(body("lamp").position.y, 3 - 1, 0.01);
    // A spring sags by g over the square of its angular frequency.
    EXPECT_NEAR(body("wheel").position.y, 3 - 10 / std::pow(2 * std::numbers::pi * 2, 2), 0.005);
    EXPECT_NEAR(body("wheel").angular_velocity.z, 10, 0.05);
    EXPECT_NEAR(body("drone").position.y, 3 + 0.5 * 4, 0.02);
    EXPECT_NEAR(body("plunger").position.y, 3 - 1, 0.01);
}

TEST_F(Playground, TheSignBreaksOffAndTheGhostFallsOutOfTheWorld) {
    EXPECT_THAT(seconds_of(EventKind::joint_break), ElementsAre(DoubleNear(1, 0.02)));
    EXPECT_THAT(seconds_of(EventKind::out_of_bounds),
                ElementsAre(DoubleNear(std::sqrt(2 * 13.0 / 10), 0.02)));
    EXPECT_EQ(world.joints().size(), scene.joints.size() - 2);
}

}  // namespace
}  // namespace isostep
