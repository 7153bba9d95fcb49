#include "isostep/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "includes.hpp"
#include "isostep/printable.hpp"
#include "json_reader.hpp"
#include "mesh_files.hpp"
#include "scene_writer.hpp"
#include "word_text.hpp"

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

/// It names the first few places.
Status warning_of(const LevelNote& note) {
    constexpr std::size_t max_named = 3;
    const std::size_t named = std::min(note.places.size(), max_named);
    const std::size_t more = note.places.size() - named;
    return {Code::invalid_argument,
            fmt::format("{}{}{}{}", note.file, named > 0 ? ": " : "",
                        fmt::join(std::span(note.places).first(named), ", "),
                        more > 0 ? fmt::format(" and {} more", more) : ""),
            note.reason};
}

}  // namespace

Result<SceneFile> SceneFile::read(const std::filesystem::path& path, const FileLimits& limits,
                                  const ImportProgress& progress) {
    if (formats::is_level(path)) {
        return import_level(path, {}, limits, progress);
    }
    if (Status status = formats::check_is_no_other_model(path); !status.ok()) {
        return status;
    }
    if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
        return Status{Code::invalid_argument, printable(path.string()),
                      "is a folder, not a scene file"};
    }
    Result<std::string> bytes = formats::read_bytes(path, limits.max_bytes);
    if (!bytes.ok()) {
        return bytes.status();
    }
    return parse(path.string(), std::move(*bytes), limits, progress);
}

Result<SceneFile> SceneFile::import_level(const std::filesystem::path& path,
                                          const LevelOptions& options, const FileLimits& limits,
                                          const ImportProgress& progress) {
    SceneFile file;
    file.name_ = printable(path.string());
    formats::GrowingScene growing(file.scene_, limits, progress);
    Status status = formats::check(options);
    status = status.ok() ? formats::add_level(growing, path, options) : status;
    if (!status.ok()) {
        return status;
    }
    file.notes_ = std::move(growing.notes);
    file.level_origins_ = std::move(growing.origins);
    return file;
}

Result<SceneFile> SceneFile::parse(const std::string& name, std::string bytes,
                                   const FileLimits& limits, const ImportProgress& progress) {
    SceneFile file;
    file.name_ = printable(name);
    file.json_ = std::move(bytes);
    file.limits_ = limits;
    if (Status status = formats::check_size(name, file.json_.size(), limits.max_bytes);
        !status.ok()) {
        return status;
    }

    v1::SceneFile message;
    std::optional<formats::TextError> error = formats::make_strict_json(file.json_);
    if (!error) {
        error = formats::read_json(file.json_, limits, message);
    }
    if (error) {
        return formats::status_of(name, *error);
    }

    const v1::SceneFile includes = formats::take_includes(message);
    // The engine's own decoder supplies the defaults, as it does for a scene in a request.
    Result<Scene> scene = decode_scene(message.SerializeAsString());
    if (!scene.ok()) {
        return file.locate(scene.status());
    }
    file.scene_ = std::move(*scene);
    const std::filesystem::path folder = std::filesystem::path(name).parent_path();
    Result<formats::MeshOrigins> origins = formats::read_mesh_files(file.scene_, folder, limits);
    if (!origins.ok()) {
        return file.locate(origins.status());
    }
    file.origins_ = std::move(*origins);
    if (includes.levels().empty() && includes.asset_files().empty()) {
        return file;
    }
    formats::GrowingScene growing(file.scene_, limits, progress);
    if (const Status status = formats::add_includes(growing, includes, folder); !status.ok()) {
        return file.locate(status);
    }
    file.notes_ = std::move(growing.notes);
    file.level_origins_ = std::move(growing.origins);
    return file;
}

Status SceneFile::write(const std::filesystem::path& path) const {
    return formats::write_scene(scene_, std::filesystem::path(name_).filename().string(), path);
}

std::string SceneFile::place_in_level(const std::string& path) const {
    const std::size_t open = path.find('[');
    const std::size_t close = path.find(']');
    const auto origins = level_origins_.find(path.substr(0, open));
    std::size_t index = 0;
    if (origins == level_origins_.end() || close == std::string::npos ||
        formats::read_whole(path.substr(open + 1, close - open - 1), index) != std::errc{} ||
        index >= origins->second.size() || origins->second[index].empty()) {
        return "";
    }
    return origins->second[index] + (close + 2 < path.size() ? ": " + path.substr(close + 2) : "");
}

Status SceneFile::locate(const Status& failure) const {
    if (failure.ok()) {
        return {};
    }
    if (const std::string place = place_in_level(failure.field); !place.empty()) {
        return {failure.code, place, failure.message};
    }
    if (json_.empty()) {
        return {failure.code, name_, failure.to_string()};
    }
    formats::TextError error{.path = failure.field, .message = failure.message};
    const std::string outermost = error.path.substr(0, error.path.find('.'));
    if (const auto origin = origins_.find(outermost); origin != origins_.end()) {
        error.path.replace(0, outermost.size(), origin->second.path);
        error.message += " (in the mesh of " + printable(origin->second.file) + ")";
    }
    v1::SceneFile scratch;
    error.line = formats::find_line(json_, limits_, scratch, error.path);
    Status located = formats::status_of(name_, error);
    located.code = failure.code;
    return located;
}

std::vector<Status> SceneFile::warnings(AssetStore& store) const {
    std::vector<Status> warnings;
    for (const LevelNote& note : notes_) {
        if (note.is_warning) {
            warnings.push_back(warning_of(note));
        }
    }
    std::set<AssetId> seen;
    std::size_t dropped_from_levels = 0;
    formats::for_each_mesh(scene_, [&](const auto& geometry, const std::string& path) {
        const Mesh& mesh = std::get<Mesh>(geometry);
        const Result<AssetHandle> asset = store.cook(encode_asset({mesh}));
        if (!asset.ok() || !seen.insert(info_of(**asset).id).second) {
            return;
        }
        if (!place_in_level(path).empty()) {
            dropped_from_levels += info_of(**asset).dropped_triangles;
            return;
        }
        const MeshOrigin origin = origins_.contains(path) ? origins_.at(path) : MeshOrigin{path};
        for (std::string& doubt : doubts_about(mesh, info_of(**asset), origin.file)) {
            warnings.push_back({Code::invalid_argument,
                                fmt::format("{}: {}.mesh", name_, origin.path), std::move(doubt)});
        }
    });
    if (dropped_from_levels > 0) {
        warnings.push_back(
            {Code::invalid_argument, name_,
             fmt::format("dropped {} triangles, which have no area or repeat another",
                         dropped_from_levels)});
    }
    return warnings;
}

}  // namespace isostep
