// glTF's limits and drives, on each axis, against their formulas.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "formats/level_files.hpp"
#include "isostep/math.hpp"

namespace isostep::test {
namespace {

/// A weightless cube of 6 kg and 1 kg m^2, which is joined at its centre to the world's origin.
struct GltfJoints : ::testing::TestWithParam<int> {
    GltfJoints() {
        file.json.update(
            R"({"extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "box"}]}}, "nodes": [
            {"extensions": {"KHR_physics_rigid_bodies": {"motion": {"mass": 6, "gravityFactor": 0}, "collider": {"geometry": {"shape": 0}}}}},
            {"extensions": {"KHR_physics_rigid_bodies": {"joint": {"connectedNode": 0, "joint": 0}}}}]})"_json);
        joint() = R"({"limits": [], "drives": []})"_json;
    }

    Json& joint() {
        return file.json["extensions"]["KHR_physics_rigid_bodies"]["physicsJoints"][0];
    }
    Json& motion() {
        return file.json["nodes"][0]["extensions"]["KHR_physics_rigid_bodies"]["motion"];
    }

    void limit(const char* kind, const std::vector<int>& axes, const Json& min, const Json& max) {
        joint()["limits"].push_back(
            {{std::string(kind) + "Axes", axes}, {"min", min}, {"max", max}});
    }
    /// Locks all but the axis of this kind.
    void leave_free(const std::string& kind) {
        limit(kind.c_str(), {second, third}, 0, 0);
        limit(kind == "linear" ? "angular" : "linear", {0, 1, 2}, 0, 0);
    }
    [[nodiscard]] Json along(double own, double others = 0) const {
        Json vector{others, others, others};
        vector[axis] = own;
        return vector;
    }
    template <class Vector>
    [[nodiscard]] static double part(const Vector& vector, int index) {
        return std::array{vector.x, vector.y, vector.z}.at(static_cast<std::size_t>(index));
    }

    [[nodiscard]] BodyState after(Tick ticks) const {
        return *world_of(import("a.glb", file.glb()), ticks).body(1);
    }
    [[nodiscard]] double angle_after(Tick ticks) const {
        const Quat turn = after(ticks).rotation;
        return 2 * std::atan(part(turn, axis) / turn.w);
    }

    const int axis = GetParam();
    const int second = (axis + 1) % 3;
    const int third = (axis + 2) % 3;
    Gltf file;
};

INSTANTIATE_TEST_SUITE_P(, GltfJoints, ::testing::Range(0, 3));

TEST_P(GltfJoints, ASliderStopsAtEitherEnd) {
    leave_free("linear");
    limit("linear", {axis}, -0.25, 0.75);
    for (const double end : {-0.25, 0.75}) {
        motion()["linearVelocity"] = along(2 * end, 1);
        EXPECT_NEAR(part(after(60).position, axis), end, 0.01);
        EXPECT_NEAR(part(after(60).position, second), 0, 0.01);
    }
}

TEST_P(GltfJoints, AHingeStopsAtEitherEndAndWithoutALimitTurnsRoundAndRound) {
    leave_free("angular");
    motion()["angularVelocity"] = along(10, 1);
    EXPECT_NEAR(part(after(120).angular_velocity, axis), 10, 0.05);
    EXPECT_NEAR(part(after(120).angular_velocity, third), 0, 0.01);
    limit("angular", {axis}, -0.5, 2.5);
    for (const double end : {-0.5, 2.5}) {
        motion()["angularVelocity"] = along(2 * end);
        EXPECT_NEAR(angle_after(60), end, 0.02);
    }
}

TEST_P(GltfJoints, AHingesRangeMayLieBeyondHalfATurn) {
    leave_free("angular");
    limit("angular", {axis}, 0, 5);
    motion()["angularVelocity"] = along(4);
    EXPECT_NEAR(angle_after(120), 5 - 2 * std::numbers::pi, 0.02);
}

TEST_P(GltfJoints, AMirroredJointMovesAsTheMirrorImage) {
    limit("linear", {axis}, -0.2, 0.5);
    limit("angular", {axis}, -0.3, 0.6);
    joint()["drives"][0] = {
        {"type", "linear"}, {"axis", second}, {"positionTarget", 1}, {"stiffness", 9}};
    motion().update({{"linearVelocity", along(1)},
                     {"angularVelocity", along(1)},
                     {"inertiaDiagonal", {1, 1.5, 2}},
                     {"inertiaOrientation", {0.1, 0.1, 0.1, 1}}});
    const BodyState plain = after(45);
    for (int flipped = 0; flipped < 3; ++flipped) {
        file.json["nodes"][2] = {{"children", {0, 1}}, {"scale", {1, 1, 1}}};
        file.json["nodes"][2]["scale"][flipped] = -1;
        const BodyState image = after(45);
        for (int each = 0; each < 3; ++each) {
            const double sign = each == flipped ? -1 : 1;
            EXPECT_NEAR(part(image.position, each), sign * part(plain.position, each), 1e-3);
            EXPECT_NEAR(part(image.angular_velocity, each),
                        -sign * part(plain.angular_velocity, each), 1e-3);
        }
    }
}

TEST_P(GltfJoints, TwoAngularAxesMakeAConeAboutTheThird) {
    limit("linear", {0, 1, 2}, 0, 0);
    limit("angular", {second, third}, {}, 0.5);
    motion()["angularVelocity"] = along(0, 1);
    const Json pole = along(1);
    EXPECT_NEAR(part(math::to_world(after(60).rotation, {pole[0], pole[1], pole[2]}), axis),
                std::cos(0.5), 0.01);
}

TEST_P(GltfJoints, ThreeLinearAxesBoundTheDistance) {
    limit("linear", {0, 1, 2}, -1.5, 1.5);
    motion()["linearVelocity"] = along(0, 2);
    const Position at = after(60).position;
    EXPECT_NEAR(std::hypot(at.x, at.y, at.z), 1.5, 0.02);
}

TEST_P(GltfJoints, ADriveNearsItsVelocityAsItsDampingAndItsModeSay) {
    leave_free("linear");
    for (const auto& [mode, rate] : {std::pair("force", 2.0 / 6), {"acceleration", 2.0}}) {
        joint()["drives"][0] = {{"type", "linear"},
                                {"mode", mode},
                                {"axis", axis},
                                {"velocityTarget", -3},
                                {"damping", 2}};
        EXPECT_NEAR(part(after(60).linear_velocity, axis), -3 * (1 - std::exp(-rate)), 0.02)
            << mode;
    }
    joint()["drives"][0]["maxForce"] = 1.5;
    EXPECT_NEAR(part(after(60).linear_velocity, axis), -1.5 / 6, 0.01);
    joint()["drives"][0].update(
        {{"positionTarget", -9}, {"stiffness", 50}, {"velocityTarget", -0.1}});
    EXPECT_NEAR(part(after(20).linear_velocity, axis), -0.5 / 6, 0.01);
}

TEST_P(GltfJoints, ADriveSwingsAboutItsTargetAsASpringDoes) {
    leave_free("angular");
    joint()["drives"][0] = {{"type", "angular"},
                            {"mode", "force"},
                            {"axis", axis},
                            {"positionTarget", 0.5},
                            {"stiffness", 4}};
    EXPECT_NEAR(angle_after(60), 0.5 * (1 - std::cos(2)), 0.01);
}

TEST_P(GltfJoints, ASoftLockIsASpring) {
    leave_free("linear");
    joint()["limits"].push_back({{"linearAxes", {axis}}, {"min", 0}, {"max", 0}, {"stiffness", 6}});
    motion()["linearVelocity"] = along(1);
    EXPECT_NEAR(part(after(60).position, axis), std::sin(1), 0.01);
    joint()["limits"].back()["stiffness"] = 0;
    EXPECT_NEAR(part(after(60).position, axis), 1, 0.01);
}

TEST_P(GltfJoints, APinnedMeshKeepsItsHollow) {
    file.add_mesh(
        {{-1, 1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1, 0, 0, 0}, {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4}});
    file.json["nodes"][0]["extensions"]["KHR_physics_rigid_bodies"]["collider"]["geometry"] = {
        {"mesh", 0}};
    EXPECT_NEAR(height_at(world_of(import("a.glb", file.glb())), 0.1, 0), 1, 1e-3);
    leave_free("angular");
    EXPECT_NEAR(height_at(world_of(import("a.glb", file.glb())), 0.1, 0), 0.1, 1e-3);
}

}  // namespace
}  // namespace isostep::test
