// A scene file: the JSON form of `isostep.v1.SceneFile`, or a level alone. docs/scenes.md and
// docs/levels.md list what may be in one.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "isostep/file_limits.hpp"
#include "isostep/level_options.hpp"
#include "isostep/scene.hpp"

namespace isostep {

/// Where a scene file names a mesh file.
struct MeshOrigin {
    /// Of the shape or the asset.
    std::string path{};
    /// As it was written.
    std::string file{};
};

/// A scene together with the text that it came from, so that an error can name its line.
///
/// The `field` of every failure here starts with the place: `ball.json:7: bodies[1].name`.
class SceneFile {
public:
    /// Checks the syntax, the keys and the types, and leaves the values to `World::create`. Reads
    /// every file that it names, so that the scene names none. A path whose ending is a level's is
    /// imported with the default options.
    static Result<SceneFile> read(const std::filesystem::path& path, const FileLimits& limits = {},
                                  const ImportProgress& progress = {});
    /// The same for a file's JSON. Errors call the file `name`, and other files are found from it.
    static Result<SceneFile> parse(const std::string& name, std::string bytes,
                                   const FileLimits& limits = {},
                                   const ImportProgress& progress = {});
    /// A scene of one level.
    static Result<SceneFile> import_level(const std::filesystem::path& path,
                                          const LevelOptions& options,
                                          const FileLimits& limits = {},
                                          const ImportProgress& progress = {});

    /// Writes the scene so that it needs no importer: its JSON at `path`, and each asset that has
    /// no name in a folder beside it. It replaces only a file that this function wrote.
    [[nodiscard]] Status write(const std::filesystem::path& path) const;

    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// What the import of its levels left out or changed.
    [[nodiscard]] const std::vector<LevelNote>& notes() const { return notes_; }

    /// Adds the file and the line to a failure whose `field` is a path within the scene. A field
    /// that the file leaves out gets the line of the nearest object around it.
    [[nodiscard]] Status locate(const Status& failure) const;

    /// What is allowed but may be a mistake: those of the `notes` that are warnings, triangles that
    /// cooking drops, and materials that no face of a mesh file takes. It cooks the meshes that
    /// `store` lacks, so call it with the store of a living world of this scene.
    [[nodiscard]] std::vector<Status> warnings(AssetStore& store) const;

private:
    SceneFile() = default;

    /// The file and the place in it, if the path lies within a part of a level. Otherwise empty.
    [[nodiscard]] std::string place_in_level(const std::string& path) const;

    std::string name_;
    std::string json_;
    FileLimits limits_;
    Scene scene_;
    /// By the path of each asset that was read from a file.
    std::map<std::string, MeshOrigin> origins_;
    /// By the name of a list, where in a level each entry comes from, if it does.
    std::map<std::string, std::vector<std::string>> level_origins_;
    std::vector<LevelNote> notes_;
};

}  // namespace isostep
