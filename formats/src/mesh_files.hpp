// The meshes of a scene, and the files that they name.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <string>

#include "isostep/scene_file.hpp"

namespace isostep::formats {

/// Calls `visit(geometry, path)` for each asset, and then each shape, whose geometry is a `Mesh`.
template <class SceneOrConst, class Visitor>
void for_each_mesh(SceneOrConst& scene, const Visitor& visit) {
    const auto visit_each = [&](auto& owners, const auto& list_path) {
        for (std::size_t i = 0; i < owners.size(); ++i) {
            if (std::holds_alternative<Mesh>(owners[i].geometry)) {
                visit(owners[i].geometry, fmt::format("{}[{}]", list_path(), i));
            }
        }
    };
    visit_each(scene.assets, [] { return "assets"; });
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        visit_each(scene.bodies[i].shapes, [&] { return fmt::format("bodies[{}].shapes", i); });
    }
    for (std::size_t entry = 0; entry < scene.script.size(); ++entry) {
        auto& commands = scene.script[entry].commands;
        for (std::size_t i = 0; i < commands.size(); ++i) {
            if (auto* body = std::get_if<BodyDef>(&commands[i].action)) {
                visit_each(body->shapes, [&] {
                    return fmt::format("script[{}].commands[{}].create_body.shapes", entry, i);
                });
            }
        }
    }
}

/// By the path of an asset.
using MeshOrigins = std::map<std::string, MeshOrigin>;

/// Leaves no `Mesh::file` in the scene. An asset's is read in place. A shape's becomes an asset,
/// unless one is the same already, and the shape gets its id. A failure's `field` is a path within
/// the scene.
Result<MeshOrigins> read_mesh_files(Scene& scene, const std::filesystem::path& folder,
                                    const FileLimits& limits);

}  // namespace isostep::formats
