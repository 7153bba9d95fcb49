// glTF's meshes, transforms and containers, seen by rays; and files that are broken.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "formats/level_files.hpp"
#include "isostep/math.hpp"

namespace isostep::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsNan;

struct GltfGeometry : ::testing::Test {
    GltfGeometry() { file.json["nodes"] = R"([{"mesh": 0, "name": "куб"}])"_json; }

    [[nodiscard]] World world() const { return world_of(import("a.glb", file.glb())); }
    Json& primitive() { return file.json["meshes"][0]["primitives"][0]; }

    void expect_unit_cube() const {
        const World cube = world();
        EXPECT_NEAR(height_at(cube, 0.45, -0.4), 0.5, 1e-4);
        EXPECT_NEAR(height_at(cube, -0.45, 0.4), 0.5, 1e-4);
        EXPECT_THAT(height_at(cube, 0.55, 0), IsNan());
        EXPECT_EQ(body_named(cube, "куб").type, BodyType::static_body);
    }

    Gltf file;
};

TEST_F(GltfGeometry, ABufferReadsAlikeInAGlbAFileAndADataUri) {
    file.add_mesh({.vertices = {0, 1, 0, 0, 1, 2, 2, 1, 0}});
    const ScratchFolder folder;
    std::ignore = folder.write("a b ü.bin", file.buffer);
    const Hash hash = world().hash();
    for (const char* uri :
         {"a%20b%20%C3%BC.bin", "a b ü.bin",
          "data:application/gltf-buffer;base64,AAAAAAAAgD8AAAAAAAAAAAAAgD8AAABAAAAAQAAAgD8AAAAA"}) {
        EXPECT_EQ(world_of(SceneFile::read(folder.write("a.GLTF", "\xEF\xBB\xBF" + file.text(uri))))
                      .hash(),
                  hash)
            << uri;
    }
}

TEST_F(GltfGeometry, DracoAndMeshoptDataAreUnpacked) {
    for (const std::size_t mesh :
         {file.add_draco_mesh(unit_cube(), true), file.add_draco_mesh(unit_cube(), false),
          file.add_meshopt_mesh(unit_cube())}) {
        file.json["nodes"][0]["mesh"] = mesh;
        expect_unit_cube();
    }
}

TEST_F(GltfGeometry, QuantisedInterleavedPositionsTakeTheirScaleFromTheNode) {
    const Mesh cube = unit_cube();
    file.add_mesh(cube);
    std::vector<std::int16_t> numbers;
    for (std::size_t i = 0; i < cube.vertices.size(); ++i) {
        numbers.insert(numbers.end(), i % 3 == 0 ? 3 : 0, 77);
        numbers.push_back(static_cast<std::int16_t>(cube.vertices[i] * 65'534));
    }
    const std::size_t index = file.add_accessor(numbers, 5122, 3);
    primitive()["attributes"]["POSITION"] = index;
    file.json["bufferViews"].back()["byteStride"] = 12;
    for (const bool normalised : {false, true}) {
        file.json["accessors"][index].update(
            {{"byteOffset", 6}, {"count", 8}, {"normalized", normalised}});
        file.json["nodes"][0]["scale"] = std::vector(3, normalised ? 0.5 : 1 / 65'534.0);
        expect_unit_cube();
    }
}

TEST_F(GltfGeometry, StripsAndFansCoverTheirSquare) {
    for (const auto& [mode, order] :
         {std::pair(5, std::vector<std::uint32_t>{0, 1, 3, 2}), {6, {0, 1, 2, 3}}}) {
        const std::size_t mesh = file.add_mesh({{0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0}, order});
        file.json["meshes"][mesh]["primitives"][0]["mode"] = mode;
        file.json["nodes"][0]["mesh"] = mesh;
        for (const auto& [x, z] : {std::pair(0.5, 0.1), {0.5, 0.9}, {0.1, 0.5}, {0.9, 0.5}}) {
            EXPECT_NEAR(height_at(world(), x, z), 1, 1e-4) << mode;
        }
    }
}

TEST_F(GltfGeometry, SparseValuesAndMorphWeightsMoveVertices) {
    file.add_mesh({.vertices = {0, 0, 0, 0, 0, 4, 4, 0, 0}});
    const std::size_t raised = file.add_accessor(std::vector<float>{0, 8, 4}, 5126, 3);
    file.json["accessors"][0]["sparse"] = {
        {"count", 1},
        {"values", {{"bufferView", raised}}},
        {"indices", {{"bufferView", file.add_view("\1")}, {"componentType", 5121}}}};
    EXPECT_NEAR(height_at(world(), 1, 1), 2, 1e-4);
    primitive()["targets"][0]["POSITION"] =
        file.add_accessor(std::vector<float>{0, 2, 0, 0, 2, 0, 0, 2, 0}, 5126, 3);
    file.json["meshes"][0]["weights"] = {0.5};
    EXPECT_NEAR(height_at(world(), 1, 1), 3, 1e-4);
}

TEST_F(GltfGeometry, AnyChainOfTransformsPutsAPointWhereApplyingThemInTurnDoes) {
    file.add_mesh({.vertices = {1, 2, 3, 2, 2, 3, 1, 3, 4}});
    std::mt19937 random(1);
    const auto any = [&] { return std::uniform_real_distribution<float>(-2, 2)(random); };
    const auto factor = [&] { return std::exp(any()) * (any() < -1 ? -1.0F : 1.0F); };
    for (int round = 0; round < 100; ++round) {
        Vec3 point{1.25F, 2.25F, 3.25F};
        file.json["nodes"] = Json::array();
        for (int depth = 0; depth <= round % 3; ++depth) {
            const Vec3 scale{factor(), factor(), factor()};
            const Vec3 move{any(), any(), any()};
            const Quat turn = math::rotation_about({any(), any(), any()}, any());
            point = math::to_world(turn, {point.x * scale.x, point.y * scale.y, point.z * scale.z});
            point = {point.x + move.x, point.y + move.y, point.z + move.z};
            file.json["nodes"][depth] =
                depth == 0 ? Json{{"mesh", 0}} : Json{{"children", {depth - 1}}};
            file.json["nodes"][depth].update({{"scale", {scale.x, scale.y, scale.z}},
                                              {"translation", {move.x, move.y, move.z}},
                                              {"rotation", {turn.x, turn.y, turn.z, turn.w}}});
        }
        EXPECT_LT(world().query({ClosestPoint{{point.x, point.y, point.z}}})->hits.at(0).distance,
                  1e-3)
            << round;
    }
}

TEST_F(GltfGeometry, EachInstanceIsABodyAndAllShareOneAsset) {
    file.add_mesh(unit_cube());
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", file.add_accessor(std::vector<float>{0, 0, 0, 10, 0, 0}, 5126, 3)},
        {"SCALE", file.add_accessor(std::vector<float>{1, 1, 1, -1, 3, 1}, 5126, 3)}};
    expect_unit_cube();
    EXPECT_NEAR(height_at(world(), 10, 0), 1.5, 1e-4);
    EXPECT_EQ(import("a.glb", file.glb())->scene().assets.size(), 1U);
}

TEST_F(GltfGeometry, WhatIsLeftOutIsSaidWithItsPlace) {
    file.add_mesh(unit_cube());
    primitive()["mode"] = 1;
    file.json.update(
        R"({"extensionsUsed": ["ACME_wind"], "extensionsRequired": ["KHR_lights_punctual"], "animations": [{}]})"_json);
    EXPECT_THAT(
        notes_of(import("a.glb", file.glb())),
        AllOf(HasSubstr("no area @ meshes[0].primitives[0]"), HasSubstr("nothing in it collides"),
              HasSubstr("unknown extension is ignored @ \"ACME_wind\""), HasSubstr("animations")));
}

TEST_F(GltfGeometry, AWrongValueIsRefusedWithItsPlaceAndCause) {
    file.add_mesh(unit_cube());
    file.add_meshopt_mesh(unit_cube());
    file.json["nodes"].push_back({{"mesh", 1}});
    const std::vector<std::tuple<const char*, Json, const char*>> faults{
        {"/asset/version", "1.0", "asset.version: is \"1.0\", and only glTF 2"},
        {"/nodes/0/mesh", 9, "nodes[0].mesh: is 9, but meshes has only 2"},
        {"/nodes/0/translation",
         {1, "2", 3},
         "nodes[0].translation[1]: must be a number, not \"2\""},
        {"/nodes/0/translation", {1e20, 0, 0}, "nodes[0] \"куб\": position.x: must be"},
        {"/nodes/0/children", {0}, "nodes[0]: is its own ancestor"},
        {"/nodes/0/children", {1, 1}, "nodes[0].children[1]: is a child of nodes[0] already"},
        {"/accessors/0/count", 4'000'000'000, "accessors[0]: has 4000000000 elements"},
        {"/accessors/0/count", 7, "indices: names vertex 7, but there are only 7"},
        {"/accessors/0", {{"count", 1'000'000'000}, {"type", "VEC3"}}, "no buffer view backs that"},
        {"/accessors/1/count", 35, "35 corners"},
        {"/bufferViews/0/byteOffset", 1'000'000, "bufferViews[0]: ends at byte 1000096"},
        {"/bufferViews/2/extensions/EXT_meshopt_compression/count", 100'000'000, "cannot unpack"},
        {"/buffers/0/uri", "http://127.0.0.1:1/a.bin", "nothing is fetched"},
        {"/buffers/0/uri", "%2Fa.bin", "must be a relative path"},
        {"/buffers/0/uri", "absent.bin", "absent.bin: cannot be read"},
        {"/extensionsRequired/0", "ACME_wind", "\"ACME_wind\", which is not supported"}};
    for (const auto& [pointer, value, error] : faults) {
        Gltf broken = file;
        broken.json[Json::json_pointer(pointer)] = value;
        const Result<SceneFile> read = import("a.glb", broken.glb());
        const Status status =
            read.ok() ? read->locate(World::create(read->scene()).status()) : read.status();
        EXPECT_THAT(status.to_string(), AllOf(HasSubstr("a.glb: "), HasSubstr(error)));
    }
    EXPECT_THAT(import("a.glb", file.glb(), {}, {.max_level_triangles = 23}).status().message,
                HasSubstr("max_level_triangles, 23"));
    EXPECT_THAT(import("a.gltf", "{\"a\": 1,\n\"a\": 2}").status().to_string(),
                HasSubstr("a.gltf:2: \"a\" is given twice"));
    EXPECT_THAT(import("a.gltf", std::string(1000, '[')).status().message, HasSubstr("max_depth"));
}

TEST_F(GltfGeometry, EveryTruncationIsRefused) {
    file.add_mesh(unit_cube());
    const std::string bytes = file.glb();
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THAT(import("a.glb", bytes.substr(0, size)).status().field,
                    HasSubstr("a.glb: byte "))
            << size;
    }
}

}  // namespace
}  // namespace isostep::test
