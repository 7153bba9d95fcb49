// Small level files, made with the encoders of each format's own library.
#pragma once

#include <nlohmann/json.hpp>

#include "isostep/scene_file.hpp"
#include "isostep/world.hpp"
#include "support/scratch_folder.hpp"

namespace isostep::test {

using Json = nlohmann::json;

/// A cube of side 1 about the origin.
Mesh unit_cube();

struct Gltf {
    /// Returns the index of the new buffer view.
    std::size_t add_view(std::string_view bytes);
    /// These return the index of the new accessor, or mesh.
    template <class T>
    std::size_t add_accessor(const std::vector<T>& numbers, int component_type, std::size_t width) {
        return add_accessor(
            add_view({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)}),
            component_type, width, numbers.size() / width);
    }
    std::size_t add_accessor(std::size_t view, int component_type, std::size_t width,
                             std::size_t count);
    std::size_t add_mesh(const Mesh& mesh);
    std::size_t add_draco_mesh(const Mesh& mesh, bool is_sequential);
    std::size_t add_meshopt_mesh(const Mesh& mesh);

    /// The JSON, with its buffer at this URI.
    [[nodiscard]] std::string text(const std::string& uri) const;
    [[nodiscard]] std::string glb() const;

    Json json{{"asset", {{"version", "2.0"}}}};
    std::string buffer;
};

struct Png {
    std::uint32_t columns = 0;
    /// Each pixel's channels in turn: grey, grey and alpha, RGB or RGBA.
    std::vector<std::uint16_t> numbers{};
    std::uint32_t channels = 1;
    int depth = 8;
    bool is_interlaced = false;

    /// With a gamma chunk.
    [[nodiscard]] std::string bytes() const;
};

/// Imports the bytes as a file of that name.
Result<SceneFile> import(const std::string& name, std::string_view bytes,
                         const LevelOptions& options = {}, const FileLimits& limits = {});
/// These two throw on a failure.
World world_of(const Result<SceneFile>& file, Tick ticks = 0);
BodyState body_named(const World& world, const std::string& name);

/// Of a ray from far above. NaN if it hits nothing.
double height_at(const World& world, double x, double z);
/// Each note's reason and places.
std::string notes_of(const Result<SceneFile>& file);

}  // namespace isostep::test
