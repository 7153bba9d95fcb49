#include "scene_files.hpp"

#include "isostep/scene_file.hpp"

namespace isostep::c {

Result<Scene> read_scene(const std::filesystem::path& file) {
    const Result<SceneFile> read = SceneFile::read(file);
    return read.ok() ? Result(read->scene()) : read.status();
}

Result<Started> start_from_file(const std::filesystem::path& file, const Execution& execution) {
    const Result<SceneFile> read = SceneFile::read(file);
    if (!read.ok()) {
        return read.status();
    }
    Result<World> world = World::create(read->scene(), execution);
    if (!world.ok()) {
        return read->locate(world.status());
    }
    return Started{*std::move(world), Script(read->scene())};
}

}  // namespace isostep::c
