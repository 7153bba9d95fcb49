// glTF's bodies, colliders, materials and filters, against physics.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "formats/level_files.hpp"

namespace isostep::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsNan;

struct GltfPhysics : ::testing::Test {
    GltfPhysics() {
        file.add_mesh(unit_cube());
        shapes() = R"([{"type": "box"}, {"type": "plane"}])"_json;
    }

    Json& shapes() { return file.json["extensions"]["KHR_implicit_shapes"]["shapes"]; }
    Json& list(const char* name) {
        return file.json["extensions"]["KHR_physics_rigid_bodies"][name];
    }

    /// Without a collider in `physics`, it has a unit box.
    void add(Json node, Json physics = Json::object()) {
        if (!physics.contains("trigger") && !physics["collider"].contains("geometry")) {
            physics["collider"]["geometry"]["shape"] = 0;
        }
        node["extensions"]["KHR_physics_rigid_bodies"] = physics;
        file.json["nodes"].push_back(node);
    }
    void add_floor(Json collider = Json::object()) {
        collider["geometry"]["shape"] = 1;
        add({{"name", "floor"}}, {{"collider", collider}});
    }

    [[nodiscard]] Result<SceneFile> read(const LevelOptions& options = {}) const {
        return import("a.glb", file.glb(), options);
    }

    Gltf file;
};

TEST_F(GltfPhysics, EachShapeHasTheMassOfItsVolumeUnderAnyScale) {
    constexpr double pi = std::numbers::pi;
    const std::vector<std::pair<const char*, double>> volumes{
        {R"({"type": "box", "box": {"size": [1, 2, 3]}})", 6},
        {R"({"type": "sphere"})", pi / 6},
        {R"({"type": "capsule", "capsule": {"height": 2, "radiusTop": 1, "radiusBottom": 1}})",
         10 * pi / 3},
        {R"({"type": "capsule", "capsule": {"height": 2, "radiusTop": 0.8, "radiusBottom": 1}})",
         8.328},
        {R"({"type": "cylinder"})", pi / 32},
        {R"({"type": "cylinder", "cylinder": {"height": 3, "radiusTop": 1, "radiusBottom": 0}})",
         pi}};
    add({}, {{"motion", Json::object()}});
    for (const auto& [shape, volume] : volumes) {
        shapes()[0] = Json::parse(shape);
        for (const Vec3 scale : {Vec3{2, 2, 2}, Vec3{1, -2, 4}}) {
            file.json["nodes"][0]["scale"] = {scale.x, scale.y, scale.z};
            // A hull lies within the round form.
            EXPECT_NEAR(world_of(read()).mass_properties(1)->mass / (8000 * volume), 1,
                        scale.x == 2 ? 0.01 : 0.08)
                << shape;
        }
    }
}

TEST_F(GltfPhysics, CollidersBelowAMotionAreOneBodyAndAMotionBelowItIsAnother) {
    add({{"name", "cart"}, {"children", {1, 2}}, {"scale", {2, 2, 2}}},
        {{"motion", {{"isKinematic", true}}}});
    add({{"translation", {2, 1, 0}}});
    add({{"name", "load"}, {"translation", {2, 5, 0}}}, {{"motion", {{"mass", 3}}}});
    const World world = world_of(read(), 200);
    EXPECT_EQ(world.body_count(), 2U);
    EXPECT_NEAR(body_named(world, "load").position.y, 4, 0.01);
    EXPECT_EQ(world.mass_properties(2)->mass, 3);
}

TEST_F(GltfPhysics, MassPropertiesAndVelocitiesAreInTheNodesAxesAndTheLevelsUnits) {
    add(R"({"rotation": [0, 0.70710678, 0, 0.70710678], "scale": [100, 100, 100]})"_json,
        R"({"motion": {
        "mass": 2, "centerOfMass": [0.25, 0, 0], "gravityFactor": 0.5, "linearVelocity": [300, 0, 0], "angularVelocity": [0, 0, 1],
        "inertiaDiagonal": [20000, 30000, 40000], "inertiaOrientation": [0, 0, 0.70710678, 0.70710678]}})"_json);
    World world = world_of(read({.units = LengthUnit::cm}));
    const MassProperties mass = *world.mass_properties(1);
    EXPECT_NEAR(mass.center_of_mass.x, 0.25, 1e-6);
    EXPECT_NEAR(mass.inertia.xx, 3, 1e-5);
    EXPECT_NEAR(mass.inertia.yy, 2, 1e-5);
    EXPECT_NEAR(world.body(1)->linear_velocity.z, -3, 1e-5);
    EXPECT_NEAR(world.body(1)->angular_velocity.x, 1, 1e-5);
    world.step();
    EXPECT_NEAR(world.body(1)->linear_velocity.y, -9.81 / 120, 1e-5);
}

TEST_F(GltfPhysics, AMassOrAnInertiaOfZeroIsInfinite) {
    add({{"name", "vane"}}, R"({"motion": {"mass": 0, "inertiaDiagonal": [0, 0, 1]}})"_json);
    add({{"translation", {0.8, 2, 0.8}}}, {{"motion", {{"mass", 5}}}});
    const BodyState vane = body_named(world_of(read(), 60), "vane");
    EXPECT_EQ(vane.position.y, 0);
    EXPECT_EQ(vane.angular_velocity.x, 0);
    EXPECT_LT(vane.angular_velocity.z, -0.1);
}

TEST_F(GltfPhysics, FrictionsAreAveragedUnlessOneMaterialNamesARule) {
    list("physicsMaterials") = R"([{"dynamicFriction": 0.2}, {"dynamicFriction": 0.8}])"_json;
    add_floor({{"physicsMaterial", 0}});
    add({{"translation", {0, 0.5, 0}}},
        R"({"motion": {"linearVelocity": [9, 0, 0]}, "collider": {"physicsMaterial": 1}})"_json);
    for (const auto& [rule, friction] :
         {std::pair(Json(), 0.5), {"minimum", 0.2}, {"maximum", 0.8}, {"multiply", 0.16}}) {
        list("physicsMaterials")[0]["frictionCombine"] = rule;
        EXPECT_NEAR(world_of(read(), 30).body(2)->linear_velocity.x, 9 - friction * 9.81 / 2, 0.05)
            << rule;
    }
}

TEST_F(GltfPhysics, FiltersKeepApartJustThePairsThatTheyName) {
    list("collisionFilters") = R"([
        {"collisionSystems": ["a", "b"], "collideWithSystems": ["a", "c"]},
        {"collisionSystems": ["c", "d"], "collideWithSystems": ["b"]},
        {"collisionSystems": ["d"]},
        {"collisionSystems": ["a"], "notCollideWithSystems": ["b"]}])"_json;
    add_floor({{"collisionFilter", 0}});
    const std::vector<bool> lands{true, true, false, false, true};
    for (std::size_t i = 0; i < lands.size(); ++i) {
        add({{"translation", {3 * i, 1, 0}}},
            {{"motion", Json::object()},
             {"collider", {{"collisionFilter", i < 4 ? Json(i) : Json()}}}});
    }
    const World world = world_of(read(), 60);
    for (BodyId i = 0; i < lands.size(); ++i) {
        EXPECT_EQ(world.body(2 + i)->position.y > 0, lands[i]) << i;
    }
}

TEST_F(GltfPhysics, ATriggerIsASensorAndAMeshWithoutAColliderIsOnlyDrawn) {
    add({}, R"({"trigger": {"geometry": {"mesh": 0, "convexHull": true}}})"_json);
    file.json["nodes"].push_back({{"name", "statue"}, {"mesh", 0}});
    EXPECT_THAT(height_at(world_of(read()), 0, 0), IsNan());
    EXPECT_TRUE(read()->scene().bodies.at(0).shapes.at(0).sensor);
    EXPECT_THAT(notes_of(read()), HasSubstr("collide_all @ nodes[1] \"statue\""));
    EXPECT_NEAR(height_at(world_of(read({.collide_all = true})), 0, 0), 0.5, 1e-4);
}

TEST_F(GltfPhysics, AMeshTriggerHasAnInsideAndAMisspeltKeyIsSaid) {
    add({}, R"({"trigger": {"geometry": {"mesh": 0}}, "moton": {}})"_json);
    EXPECT_TRUE(world_of(read())
                    .query({.kind = Overlap{Sphere{0.1F}}, .filter = {.include_sensors = true}})
                    ->found);
    EXPECT_THAT(notes_of(read()), HasSubstr("\"moton\""));
}

TEST_F(GltfPhysics, AnEndlessPlaneIsAsWideInAnyUnits) {
    add_floor();
    EXPECT_NEAR(height_at(world_of(read({.units = LengthUnit::mm})), 4900, 10), 0, 1e-3);
}

TEST_F(GltfPhysics, FiltersHoldBetweenTwoPlacementsOfALevel) {
    list("collisionFilters") =
        R"([{"collisionSystems": ["debris"], "notCollideWithSystems": ["debris"]}])"_json;
    add({}, R"({"motion": {"gravityFactor": 0}, "collider": {"collisionFilter": 0}})"_json);
    const ScratchFolder folder;
    std::ignore = folder.write("a.glb", file.glb());
    const std::string scene = folder.write(
        "s.json", R"({"levels": [{"file": "a.glb"}, {"file": "a.glb", "position": [0, 0.5, 0]}]})");
    EXPECT_EQ(world_of(SceneFile::read(scene), 30).body(2)->position.y, 0.5);
}

TEST_F(GltfPhysics, ALooseMeshBecomesAHullForEachPieceByMeshOrByNode) {
    Mesh pair = unit_cube();
    for (const std::uint32_t index : unit_cube().indices) {
        pair.indices.push_back(8 + index);
    }
    for (std::size_t i = 0; i < 24; ++i) {
        pair.vertices.push_back(pair.vertices[i] + (i % 3 == 0 ? 4.0F : 0.0F));
    }
    add_floor();
    add({{"translation", {0, 2, 0}}}, {{"motion", Json::object()}});
    file.json["nodes"].push_back({{"mesh", file.add_mesh(pair)}});
    file.json["scenes"][0]["nodes"] = {0, 1};
    for (const Json& geometry : {Json{{"mesh", 1}}, Json{{"node", 2}}}) {
        file.json["nodes"][1]["extensions"]["KHR_physics_rigid_bodies"]["collider"]["geometry"] =
            geometry;
        const World world = world_of(read(), 120);
        EXPECT_NEAR(height_at(world, 4, 0), 1, 0.01);
        EXPECT_NEAR(height_at(world, 2, 0), 0, 0.01);
        EXPECT_THAT(notes_of(read()), HasSubstr("a hull for each separate piece"));
    }
}

TEST_F(GltfPhysics, GodotsSuffixesChooseWhatCollidesAndHow) {
    const std::size_t bowl = file.add_mesh(
        {{-1, 1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1, 0, 0, 0}, {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4}});
    const double nothing = std::nan("");
    const std::vector<std::pair<const char*, double>> depths{
        {"a-col", 0.1}, {"b_ColOnly.001", 0.1}, {"c-convcol", 1},       {"d$convcolonly", 1},
        {"e-rigid", 1}, {"protocol", nothing},  {"f-navmesh", nothing}, {"g-noimp", nothing}};
    for (std::size_t i = 0; i < depths.size(); ++i) {
        file.json["nodes"][i] = {
            {"name", depths[i].first}, {"mesh", bowl}, {"translation", {5 * i, 0, 0}}};
    }
    const World world = world_of(read());
    for (std::size_t i = 0; i < depths.size(); ++i) {
        EXPECT_THAT(height_at(world, 5.0 * static_cast<double>(i) + 0.1, 0),
                    ::testing::NanSensitiveDoubleNear(depths[i].second, 1e-3))
            << depths[i].first;
    }
    EXPECT_EQ(body_named(world, "e-rigid").type, BodyType::dynamic);
}

TEST_F(GltfPhysics, EachOfOmisFormsGivesTheSameCapsule) {
    for (
        const char* form :
        {R"({"extensions": {"OMI_physics_shape": {"shapes": [{"type": "capsule", "capsule": {"height": 2}}]}},
             "nodes": [{"children": [1], "extensions": {"OMI_physics_body": {"motion": {"type": "dynamic"}}}},
                       {"extensions": {"OMI_physics_body": {"collider": {"shape": 0, "physicsMaterial": -1}}}}]})",
         R"({"extensions": {"OMI_physics_shape": {"shapes": [{"type": "capsule", "capsule": {"radius": 0.5, "height": 3}}]}},
             "nodes": [{"extensions": {"OMI_physics_body": {"motion": {"inertiaDiagonal": [0, 0, 0]}, "collider": {"shape": 0.0}}}}]})",
         R"({"extensions": {"OMI_collider": {"colliders": [{"type": "capsule", "radius": 0.5, "height": 3}]}},
             "nodes": [{"children": [1], "extensions": {"OMI_physics_body": {"type": "rigid"}}},
                       {"extensions": {"OMI_collider": {"collider": 0}}}]})"}) {
        file.json.update(Json::parse(form));
        const World world = world_of(read());
        EXPECT_NEAR(height_at(world, 0, 0), 1.5, 1e-4) << form;
        EXPECT_EQ(world.mass_properties(1)->mass, 1);
        EXPECT_FALSE(read()->scene().bodies.at(0).locks.angular_x);
    }
}

}  // namespace
}  // namespace isostep::test
