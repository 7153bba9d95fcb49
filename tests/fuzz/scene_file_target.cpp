// The text formats: a scene's JSON, and the OBJ of its meshes.
#include "fuzz/targets.hpp"
#include "isostep/obj_file.hpp"
#include "isostep/scene_file.hpp"
#include "support/file_contents.hpp"

namespace isostep::fuzz {
namespace {

std::vector<std::string> seeds() {
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(ISOSTEP_EXAMPLE_SCENES)) {
        files.push_back(contents_of(entry.path()));
    }
    return files;
}

bool run(std::string_view bytes) {
    const FileLimits limits{.max_bytes = 1U << 20U};
    const bool is_obj = parse_obj("mesh.obj", std::string(bytes), {}, limits).ok();
    const Result<SceneFile> file =
        SceneFile::parse(ISOSTEP_EXAMPLE_SCENES "/scene.json", std::string(bytes), limits);
    if (!file.ok()) {
        return is_obj;
    }
    const Result<World> world = World::create(file->scene());
    require(world.ok() || file->locate(world.status()).field.starts_with(ISOSTEP_EXAMPLE_SCENES),
            "an error names the file");
    return world.ok();
}

}  // namespace

Target scene_file_target() { return {"scene_file", seeds, run}; }

}  // namespace isostep::fuzz
