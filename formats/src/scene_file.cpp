#include "isostep/scene_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "isostep/printable.hpp"
#include "isostep/v1/scene.pb.h"
#include "json_reader.hpp"
#include "mesh_files.hpp"

namespace isostep {
namespace {

std::vector<std::string> doubts_about(const Mesh& mesh, const AssetInfo& info,
                                      const std::string& file) {
    std::vector<std::string> doubts;
    const std::string of_file = file.empty() ? "" : " of " + printable(file);
    if (info.dropped_triangles > 0) {
        doubts.push_back(
            fmt::format("dropped {} of the {} triangles{}, which have no area or repeat another",
                        info.dropped_triangles, mesh.indices.size() / 3, of_file));
    }
    for (std::size_t i = 0; !file.empty() && i < mesh.materials.size(); ++i) {
        if (std::ranges::find(mesh.triangle_materials, i + 1) == mesh.triangle_materials.end()) {
            doubts.push_back(fmt::format("no face{} has the material {}", of_file,
                                         excerpt(mesh.materials[i].name)));
        }
    }
    return doubts;
}

}  // namespace

Result<SceneFile> SceneFile::read(const std::filesystem::path& path, const FileLimits& limits) {
    if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
        return Status{Code::invalid_argument, printable(path.string()),
                      "is a folder, not a scene file"};
    }
    Result<std::string> bytes = formats::read_bytes(path, limits.max_bytes);
    if (!bytes.ok()) {
        return bytes.status();
    }
    return parse(path.string(), std::move(*bytes), limits);
}

Result<SceneFile> SceneFile::parse(const std::string& name, std::string bytes,
                                   const FileLimits& limits) {
    SceneFile file;
    file.name_ = printable(name);
    file.json_ = std::move(bytes);
    file.limits_ = limits;
    if (Status status = formats::check_size(name, file.json_.size(), limits.max_bytes);
        !status.ok()) {
        return status;
    }

    v1::Scene message;
    std::optional<formats::TextError> error = formats::make_strict_json(file.json_);
    if (!error) {
        error = formats::read_json(file.json_, limits, message);
    }
    if (error) {
        return formats::status_of(name, *error);
    }

    // The engine's own decoder supplies the defaults, as it does for a scene in a request.
    Result<Scene> scene = decode_scene(message.SerializeAsString());
    if (!scene.ok()) {
        return file.locate(scene.status());
    }
    file.scene_ = std::move(*scene);
    Result<formats::MeshOrigins> origins =
        formats::read_mesh_files(file.scene_, std::filesystem::path(name).parent_path(), limits);
    if (!origins.ok()) {
        return file.locate(origins.status());
    }
    file.origins_ = std::move(*origins);
    return file;
}

Status SceneFile::locate(const Status& failure) const {
    if (failure.ok()) {
        return {};
    }
    formats::TextError error{.path = failure.field, .message = failure.message};
    const std::string outermost = error.path.substr(0, error.path.find('.'));
    if (const auto origin = origins_.find(outermost); origin != origins_.end()) {
        error.path.replace(0, outermost.size(), origin->second.path);
        error.message += " (in the mesh of " + printable(origin->second.file) + ")";
    }
    v1::Scene scratch;
    error.line = formats::find_line(json_, limits_, scratch, error.path);
    Status located = formats::status_of(name_, error);
    located.code = failure.code;
    return located;
}

std::vector<Status> SceneFile::warnings(AssetStore& store) const {
    std::vector<Status> warnings;
    std::set<AssetId> seen;
    formats::for_each_mesh(scene_, [&](const auto& geometry, const std::string& path) {
        const Mesh& mesh = std::get<Mesh>(geometry);
        const Result<AssetHandle> asset = store.cook(encode_asset({mesh}));
        if (!asset.ok() || !seen.insert(info_of(**asset).id).second) {
            return;
        }
        const MeshOrigin origin = origins_.contains(path) ? origins_.at(path) : MeshOrigin{path};
        for (std::string& doubt : doubts_about(mesh, info_of(**asset), origin.file)) {
            warnings.push_back({Code::invalid_argument,
                                fmt::format("{}: {}.mesh", name_, origin.path), std::move(doubt)});
        }
    });
    return warnings;
}

}  // namespace isostep
