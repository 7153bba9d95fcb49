// OBJ levels, levels in a scene, and the scene that an import writes.
#include <gmock/gmock.h>

#include <fstream>
#include <locale>

#include "formats/level_files.hpp"
#include "isostep/v1/scene_file.pb.h"
#include "support/file_contents.hpp"

namespace isostep::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// In centimetres with Z up: a floor at 0, and a shelf at 50 that starts at a Y of 100.
constexpr const char* room =
    "mtllib absent.mtl\r\no Floor\r\nv 0 0 0\r\nv 400 0 0\r\nv 400 400 0\r\nv 0 400 0\r\nf 1 2 "
    "\\\r\n3 4\r\n"
    "o Étagère\r\nusemtl ice\r\nv 0 100 50\r\nv 200 100 50\r\nv 0 300 50\r\nf -3 -2 -1\r\nl 1 "
    "2\r\n";

struct IncludedLevels : ::testing::Test {
    [[nodiscard]] Result<SceneFile> read(const std::string& json) const {
        return SceneFile::read(folder.write("s.json", json));
    }

    ScratchFolder folder;
    std::string obj = folder.write("部屋.obj", room);
    std::string yard = folder.write("yard.gltf", contents_of(ISOSTEP_LEVELS "/yard.gltf"));
};

TEST_F(IncludedLevels, AnObjsObjectsAreBodiesInItsUnitsWithItsUpAxis) {
    const Result<SceneFile> file = SceneFile::import_level(
        obj, {.units = LengthUnit::cm, .up = UpAxis::z, .materials = {{"ice", {.tag = 7}}}});
    const World world = world_of(file);
    const Hit hit = **world.cast_ray({{0.5, 9, -1.5}, {0, -20, 0}});
    EXPECT_NEAR(hit.point.y, 0.5, 1e-5);
    EXPECT_EQ(world.body(hit.body_id)->name, "Étagère");
    EXPECT_EQ(hit.tag, 7U);
    EXPECT_NEAR(height_at(world, 3.5, -0.5), 0, 1e-5);
    EXPECT_THAT(notes_of(file), HasSubstr("lines and curves are left out"));
}

TEST_F(IncludedLevels, AnObjectWithoutAreaAndAMaterialThatNoFaceHasAreWarnings) {
    const Result<SceneFile> file =
        import("a.obj", std::string(room) + "o sliver\nf 1 1 2\n", {.materials = {{"Ice"}}});
    EXPECT_EQ(world_of(file).body_count(), 3U);
    EXPECT_THAT(notes_of(file), AllOf(HasSubstr("no area is left out @ \"sliver\""),
                                      HasSubstr("the material @ \"Ice\"")));
}

TEST_F(IncludedLevels, ALevelIsPlacedAndNumberedAfterTheScenesOwnBodies) {
    const Result<SceneFile> file = read(R"({"bodies": [{"name": "mine"}],
        "script": [{"tick": 1, "commands": [{"create_body": {"id": 10}}]}],
        "levels": [{"file": "yard.gltf"},
                   {"file": "yard.gltf", "name_prefix": "b/", "first_id": 100, "scale": 2, "position": [50, 1, 0], "rotation": {"y": 1}}]})");
    const World world = world_of(file, 200);
    EXPECT_EQ(body_named(world, "mine").id, 1U);
    EXPECT_EQ(body_named(world, "Floor").id, 11U);
    EXPECT_EQ(body_named(world, "b/Floor").id, 100U);
    const Position crate = body_named(world, "b/Crate").position;
    EXPECT_NEAR(crate.x, 44, 0.01);
    EXPECT_NEAR(crate.y, 2, 0.01);
    EXPECT_NEAR(body_named(world, "b/Door").position.y, 3.2, 0.01);
}

TEST_F(IncludedLevels, AWorldInCentimetresGetsTheLevelInCentimetres) {
    const World world = world_of(
        read(
            R"({"settings": {"length_scale": 100, "gravity": [0, -981, 0]}, "levels": [{"file": "yard.gltf"}]})"),
        200);
    EXPECT_NEAR(body_named(world, "Crate").position.y, 50, 1);
}

TEST_F(IncludedLevels, AFaultInALevelNamesTheScenesLineAndTheLevels) {
    std::ignore = folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    EXPECT_THAT(read("{\"levels\": [\n{\"file\": \"bad.obj\"}]}").status().to_string(),
                AllOf(HasSubstr("s.json:2: levels[0].file: "),
                      HasSubstr("bad.obj:2: a face names vertex 3")));
    EXPECT_THAT(read(R"({"levels": [{"file": "bad.obj", "scale": 0}]})").status().field,
                HasSubstr("levels[0].scale"));
    EXPECT_THAT(read(R"({"levels": [{"file": "s.json"}]})").status().message,
                HasSubstr("is no level"));
    EXPECT_THAT(
        read(R"({"levels": [{"file": "a.obj", "material": {"friction": -1}}]})").status().field,
        HasSubstr("s.json:1: levels[0].material.friction"));
    EXPECT_THAT(read(R"({"level": []})").status().message, HasSubstr("did you mean \"levels\""));
    EXPECT_THAT(SceneFile::read(folder.write("a.fbx", "")).status().message,
                HasSubstr("export it as glTF"));
}

TEST_F(IncludedLevels, AWrittenSceneHasTheSameHashesWithoutItsLevelsUnderAnyLocale) {
    struct Commas : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] std::string do_grouping() const override { return "\1"; }
    };
    const std::string png = folder.write("hill.png", Png{2, {0, 9, 20, 7}}.bytes());
    const std::string json =
        R"({"$schema": "a", "assets": [{"name": "rod", "cylinder": {"radius": 0.1, "half_height": 1}}],
        "bodies": [{"position": [0.1, 3, 0.2], "shapes": [{"asset": "rod"}]}],
        "levels": [{"file": "yard.gltf", "rotation": {"x": 0.01, "y": 0.3, "w": 1}}, {"file": "hill.png"},
                   {"file": "部屋.obj", "units": "cm", "up": "z"}]})";
    const Hash hash = world_of(read(json), 100).hash();
    const std::locale earlier = std::locale::global({std::locale::classic(), new Commas});
    const Status written = read(json)->write(folder.path() / "out.json");
    for (const std::string& level : {obj, yard, png}) {
        std::filesystem::remove(level);
    }
    const Result<SceneFile> again = SceneFile::read(folder.path() / "out.json");
    std::locale::global(earlier);
    EXPECT_EQ(written.to_string(), "ok");
    EXPECT_EQ(world_of(again, 100).hash(), hash);
}

TEST_F(IncludedLevels, AnImportReplacesOnlyWhatAnImportWroteAndADamagedAssetIsNoticed) {
    const Result<SceneFile> file = SceneFile::read(obj);
    const std::filesystem::path out = folder.path() / "out.json";
    EXPECT_TRUE(file->write(out).ok());
    EXPECT_TRUE(file->write(out).ok());
    EXPECT_EQ(file->write(folder.write("mine.json", "{}")).code, Code::already_exists);
    EXPECT_FALSE(file->write(folder.write("kept.json", "{// \"imported_from\": 1\n}")).ok());
    EXPECT_FALSE(file->write(obj).ok());
    EXPECT_EQ(contents_of(obj), room);
    std::ofstream(std::filesystem::directory_iterator(folder.path() / "out.assets")->path(),
                  std::ios::app)
        << "x";
    EXPECT_THAT(SceneFile::read(out).status().message, HasSubstr("is damaged"));
}

TEST(SceneFileMessage, HasEveryFieldOfScene) {
    const google::protobuf::Descriptor& scene = *v1::Scene::descriptor();
    for (int i = 0; i < scene.field_count(); ++i) {
        const auto* const twin =
            v1::SceneFile::descriptor()->FindFieldByNumber(scene.field(i)->number());
        ASSERT_NE(twin, nullptr);
        EXPECT_EQ(twin->DebugString(), scene.field(i)->DebugString());
    }
}

}  // namespace
}  // namespace isostep::test
