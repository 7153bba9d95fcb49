// The binary formats of levels, and glTF's JSON.
#include "formats/level_files.hpp"
#include "fuzz/targets.hpp"
#include "support/file_contents.hpp"

namespace isostep::fuzz {
namespace {

std::vector<std::string> seeds() {
    test::Gltf file;
    file.json = test::Json::parse(contents_of(ISOSTEP_EXAMPLE_LEVELS "/yard.gltf"));
    const std::string physics = file.json.dump();
    file.json["nodes"][0] = {{"name", "a-col"}, {"mesh", file.add_mesh(test::unit_cube())}};
    file.json["nodes"][1] = {{"name", "b-rigid"},
                             {"mesh", file.add_meshopt_mesh(test::unit_cube())}};
    file.json["nodes"][5] = {{"name", "c-convcol"},
                             {"mesh", file.add_draco_mesh(test::unit_cube(), false)}};
    return {physics, file.glb(), test::Png{2, {1, 255, 2, 255, 3, 255, 4, 255}, 2}.bytes()};
}

bool run(std::string_view bytes) {
    const std::string name = bytes.starts_with("\x89PNG") ? "level.png" : "level.gltf";
    const Result<SceneFile> file =
        test::import(name, bytes, {}, {.max_level_vertices = 100'000, .max_level_parts = 1000});
    Result<World> world = file.ok() ? World::create(file->scene()) : file.status();
    if (world.ok()) {
        exercise(*world);
    }
    require(
        world.ok() || (file.ok() ? file->locate(world.status()) : file.status()).field.find(name) !=
                          std::string::npos,
        "an error names the file");
    return world.ok();
}

}  // namespace

Target level_target() { return {"level", seeds, run}; }

}  // namespace isostep::fuzz
