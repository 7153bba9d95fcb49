// A scene file: the JSON form of `isostep.v1.Scene`. docs/scenes.md lists what may be in one.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "isostep/file_limits.hpp"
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
    /// each mesh file too. One that shapes name becomes an asset, after the scene's own.
    static Result<SceneFile> read(const std::filesystem::path& path, const FileLimits& limits = {});
    /// The same for a file's bytes. Errors call the file `name`, and mesh files are found from it.
    static Result<SceneFile> parse(const std::string& name, std::string bytes,
                                   const FileLimits& limits = {});

    [[nodiscard]] const Scene& scene() const { return scene_; }

    /// Adds the file and the line to a failure whose `field` is a path within the scene. A field
    /// that the file leaves out gets the line of the nearest object around it.
    [[nodiscard]] Status locate(const Status& failure) const;

    /// What is allowed but may be a mistake: triangles that cooking drops,
    /// and materials that no face of a mesh file takes. It cooks the meshes that
    /// `store` lacks, so call it with the store of a living world of this scene.
    [[nodiscard]] std::vector<Status> warnings(AssetStore& store) const;

private:
    SceneFile() = default;

    std::string name_;
    std::string json_;
    FileLimits limits_;
    Scene scene_;
    /// By the path of each asset that was read from a file.
    std::map<std::string, MeshOrigin> origins_;
};

}  // namespace isostep
