// Scene files that name mesh files.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "isostep/scene_file.hpp"
#include "isostep/world.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* triangle = "v 0.1 0 0\nv 0 0 7.038531e-26\nv 0 1 1\nusemtl ice\nf 1 2 3\n";

class MeshFiles : public ::testing::Test {
protected:
    MeshFiles() { write("a.obj", triangle); }

    void write(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories((folder_.path() / name).parent_path());
        std::ignore = folder_.write(name, text);
    }

    [[nodiscard]] Result<SceneFile> read(const std::string& json) const {
        return SceneFile::read(folder_.write("s.json", json));
    }

    /// One static body, whose shapes stand on the second line.
    [[nodiscard]] Result<SceneFile> read_shapes(const std::string& shapes) const {
        return read("{\"bodies\": [{\"type\": \"static\", \"shapes\": [\n" + shapes + "]}]}");
    }

    /// With paths from the folder.
    [[nodiscard]] std::string text_of(const Status& status) const {
        const std::string prefix = folder_.path().string() + "/";
        std::string text = status.to_string();
        while (text.find(prefix) != std::string::npos) {
            text.erase(text.find(prefix), prefix.size());
        }
        return text;
    }

    [[nodiscard]] std::string error_of(const std::string& shapes) const {
        const Result<SceneFile> file = read_shapes(shapes);
        return text_of(file.ok() ? file->locate(World::create(file->scene()).status())
                                 : file.status());
    }

private:
    ScratchFolder folder_;
};

TEST_F(MeshFiles, AFileGivesTheWorldOfTheSameNumbersWrittenInTheScene) {
    const std::string rest = R"("weld_distance": 0, "materials": [{"name": "ice"}]}})";
    const Result<SceneFile> named = read_shapes(R"({"mesh": {"file": "a.obj", )" + rest);
    const Result<SceneFile> written = read_shapes(
        R"({"mesh": {"vertices": [0.1, 0, 0, 0, 0, 7.038531e-26, 0, 1, 1], "indices": [0, 1, 2],
                     "triangle_materials": [1], )" +
        rest);
    EXPECT_EQ(World::create(named->scene())->hash(), World::create(written->scene())->hash());
}

TEST_F(MeshFiles, AFileIsOneAssetWhereverAndHoweverItIsNamed) {
    write("levels/é 箱.OBJ", triangle);
    const Result<SceneFile> file = read(R"({
        "assets": [{"name": "rock", "mesh": {"file": "a.obj"}}],
        "bodies": [{"type": "static", "shapes": [{"mesh": {"file": "./a.obj"}, "scale": [2, 2, 2]},
            {"mesh": {"file": "levels\\é 箱.OBJ"}}, {"asset": "rock"}]}],
        "script": [{"tick": 1, "commands": [
            {"create_body": {"type": "static", "shapes": [{"mesh": {"file": "a.obj"}}]}}]}]})");
    ASSERT_TRUE(file.ok()) << file.status().to_string();
    EXPECT_EQ(file->scene().assets.size(), 1U);
    World world = *World::create(file->scene());
    Frame frame{.tick = 1};
    Script(file->scene()).add_to(frame);
    EXPECT_TRUE(world.advance(frame)->batches.at(0).ok());
    EXPECT_EQ(world.assets().size(), 1U);
}

TEST_F(MeshFiles, OtherMaterialsMakeAnotherAsset) {
    const Result<SceneFile> file = read_shapes(R"({"mesh": {"file": "a.obj"}},
        {"mesh": {"file": "a.obj", "materials": [{"name": "ice"}]}}, {"mesh": {"file": "a.obj"}})");
    EXPECT_EQ(file->scene().assets.size(), 2U);
}

TEST_F(MeshFiles, AnErrorInTheFileHasBothPlaces) {
    write("b.obj", "v 0 0 0\n\nf 1 2 3");
    const std::string place = "s.json:2: bodies[0].shapes[0].mesh.file: ";
    EXPECT_EQ(error_of(R"({"mesh": {"file": "b.obj"}})"),
              place + "b.obj:3: a face names vertex 3, but the file has only 1");
    EXPECT_EQ(error_of(R"({"mesh": {"file": "c.obj"}})"),
              place + "c.obj: cannot be read: No such file or directory");
    EXPECT_EQ(error_of(R"({"mesh": {"file": "a.obj", "indices": [0]}})"),
              place + "cannot stand beside vertices, indices or triangle_materials");
    EXPECT_EQ(error_of(R"({"mesh": {"file": "a.obj\u0000b"}})"),
              place + "holds a NUL, which no file's name does");
}

TEST_F(MeshFiles, AnErrorOfTheEngineLeadsToTheShapeThatNamesTheFile) {
    EXPECT_THAT(error_of(R"({"mesh": {"file": "a.obj", "materials": [
                                {"material": {"friction": -1}}]}})"),
                StartsWith("s.json:3: bodies[0].shapes[0].mesh.materials[0].material.friction: "));
    write("flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3");
    EXPECT_THAT(error_of(R"({"mesh": {"file": "flat.obj"}})"),
                AllOf(StartsWith("s.json:2: bodies[0].shapes[0].mesh"), HasSubstr("flat.obj")));
}

TEST_F(MeshFiles, DroppedTrianglesAndUnusedMaterialsAreWarnedOfOnce) {
    write("b.obj", std::string(triangle) + "f 1 1 2\nf 1 2 3\n");
    const std::string faulty = R"({"mesh": {"file": "b.obj", "materials": [{"name": "Ice"}]}},)";
    const Result<SceneFile> file = read_shapes(
        R"({"mesh": {"file": "a.obj"}},)" + faulty + faulty +
        R"({"mesh": {"vertices": [0, 0, 0, 1, 0, 0, 0, 1, 0], "indices": [0, 1, 2, 0, 0, 0]}})");
    AssetStore store;
    std::vector<std::string> texts;
    for (const Status& warning : file->warnings(store)) {
        texts.push_back(text_of(warning));
    }
    EXPECT_THAT(
        texts,
        ElementsAre(
            StartsWith("s.json: bodies[0].shapes[1].mesh: dropped 2 of the 3 triangles of b.obj,"),
            R"(s.json: bodies[0].shapes[1].mesh: no face of b.obj has the material "Ice")",
            StartsWith("s.json: bodies[0].shapes[3].mesh: dropped 1 of the 2 triangles,")));
}

TEST_F(MeshFiles, TheEngineItselfOpensNoFile) {
    const Scene scene{.bodies = {{.type = BodyType::static_body,
                                  .shapes = {{.geometry = Mesh{.file = "a.obj"}}}}}};
    EXPECT_EQ(World::create(scene).status().field, "bodies[0].shapes[0].mesh.file");
}

}  // namespace
}  // namespace isostep
