// A scene file: the JSON form of `isostep.v1.Scene`. docs/scenes.md lists what may be in one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "isostep/scene.hpp"

namespace isostep {

/// What reading one file may cost.
struct FileLimits {
    std::size_t max_bytes = std::size_t{256} << 20U;
    /// JSON objects and lists, each of which takes far more memory than text.
    std::size_t max_containers = 16'000'000;
    std::size_t max_depth = 64;
};

/// A scene together with the text that it came from, so that an error can name its line.
///
/// The `field` of every failure here starts with the place: `ball.json:7: bodies[1].name`.
class SceneFile {
public:
    /// Checks the syntax, the keys and the types, and leaves the values to `World::create`.
    static Result<SceneFile> read(const std::filesystem::path& path, const FileLimits& limits = {});
    /// The same for a file's bytes. Errors call the file `name`.
    static Result<SceneFile> parse(const std::string& name, std::string bytes,
                                   const FileLimits& limits = {});

    [[nodiscard]] const Scene& scene() const { return scene_; }

    /// Adds the file and the line to a failure whose `field` is a path within the scene. A field
    /// that the file leaves out gets the line of the nearest object around it.
    [[nodiscard]] Status locate(const Status& failure) const;

private:
    SceneFile() = default;

    std::string name_;
    std::string json_;
    FileLimits limits_;
    Scene scene_;
};

}  // namespace isostep
