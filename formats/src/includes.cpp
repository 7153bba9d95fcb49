#include "includes.hpp"

#include <algorithm>
#include <utility>

#include "isostep/assets.hpp"
#include "isostep/printable.hpp"
#include "isostep/wire.hpp"
#include "text_file.hpp"

namespace isostep::formats {
namespace {

/// The engine's own decoder supplies the defaults. It takes all that the message's class writes.
template <class T>
T decoded(const google::protobuf::Message& message) {
    return *wire::decode<T>(message.SerializeAsString());
}

LevelOptions options_of(const v1::Level& level) {
    const v1::HeightMapOptions& map = level.height_map();
    LevelOptions options{
        .units = static_cast<LengthUnit>(std::max(level.units() - 1, 0)),
        .up = level.up() == v1::UP_AXIS_Z ? UpAxis::z : UpAxis::y,
        .position = decoded<Position>(level.position()),
        .rotation = level.has_rotation() ? decoded<Quat>(level.rotation()) : Quat{},
        .first_id = level.first_id(),
        .name_prefix = level.name_prefix(),
        .collide_all = level.collide_all(),
        .material = decoded<Material>(level.material()),
        .height_map = {.columns = map.columns(), .big_endian = map.big_endian()}};
    options.scale = level.has_scale() ? level.scale() : options.scale;
    for (const v1::SurfaceMaterial& material : level.materials()) {
        options.materials.push_back(decoded<SurfaceMaterial>(material));
    }
    options.height_map.spacing = map.has_spacing() ? map.spacing() : options.height_map.spacing;
    options.height_map.height = map.has_height() ? map.height() : options.height_map.height;
    if (map.has_hole_value()) {
        options.height_map.hole_value = map.hole_value();
    }
    return options;
}

/// The failure of another file, as that of the value which names it.
Status of_name(const Status& status) { return {status.code, "", status.to_string()}; }

Status add_asset_file(GrowingScene& target, const std::filesystem::path& path) {
    const Result<std::string> bytes =
        read_named_file(path, limits::max_asset_bytes, "max_asset_bytes");
    if (!bytes.ok()) {
        return bytes.status();
    }
    const std::string name = printable(path.string());
    const AssetId id = asset_id_of(*bytes);
    if (const std::string stem = path.stem().string(); stem.size() == id.size() && stem != id) {
        return {Code::invalid_argument, name,
                "is damaged, since its bytes do not have the id in its name"};
    }
    Result<AssetDef> asset = wire::decode<AssetDef>(*bytes);
    if (!asset.ok()) {
        return {Code::invalid_argument, name, "is no encoded Asset: " + asset.status().to_string()};
    }
    if (target.asset_ids.insert(id).second) {
        append(target.scene.assets, *std::move(asset), target.origins["assets"], name);
    }
    return {};
}

Status add(GrowingScene& target, const v1::Level& level, const std::filesystem::path& folder) {
    if (level.file().empty()) {
        return {Code::invalid_argument, "file", "is required"};
    }
    const LevelOptions options = options_of(level);
    if (Status status = check(options); !status.ok()) {
        return status;
    }
    const Status status = add_level(target, path_from(folder, level.file()), options);
    return status.ok() ? status : of_name(status).within("file");
}

}  // namespace

v1::SceneFile take_includes(v1::SceneFile& file) {
    v1::SceneFile includes;
    includes.mutable_levels()->Swap(file.mutable_levels());
    includes.mutable_asset_files()->Swap(file.mutable_asset_files());
    file.clear_imported_from();
    file.clear_schema();
    return includes;
}

Status add_includes(GrowingScene& target, const v1::SceneFile& includes,
                    const std::filesystem::path& folder) {
    for (int i = 0; i < includes.asset_files_size(); ++i) {
        if (const Status status =
                add_asset_file(target, path_from(folder, includes.asset_files(i)));
            !status.ok()) {
            return of_name(status).within("asset_files", static_cast<std::size_t>(i));
        }
    }
    for (int i = 0; i < includes.levels_size(); ++i) {
        if (const Status status = add(target, includes.levels(i), folder); !status.ok()) {
            return status.within("levels", static_cast<std::size_t>(i));
        }
    }
    return {};
}

}  // namespace isostep::formats
