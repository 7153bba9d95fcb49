#include "mesh_files.hpp"

#include <set>
#include <utility>

#include "isostep/obj_file.hpp"
#include "text_file.hpp"

namespace isostep::formats {
namespace {

using AssetGeometry = decltype(AssetDef::geometry);

class MeshFileReader {
public:
    MeshFileReader(Scene& scene, std::filesystem::path folder, const FileLimits& limits)
        : assets_(&scene.assets), folder_(std::move(folder)), limits_(limits) {}

    Status replace(AssetGeometry& geometry, const std::string& path) {
        const Mesh named = std::get<Mesh>(geometry);
        Result<Mesh> mesh = read(named);
        if (!mesh.ok()) {
            return mesh.status();
        }
        geometry = std::move(*mesh);
        held_.insert(asset_id_of(encode_asset({geometry})));
        origins_[path] = {path, named.file};
        return {};
    }

    Status replace(Geometry& geometry, const std::string& path) {
        const Mesh& named = std::get<Mesh>(geometry);
        AssetId& id = id_by_request_[encode_asset({named})];
        if (id.empty()) {
            Result<Mesh> mesh = read(named);
            if (!mesh.ok()) {
                return mesh.status();
            }
            AssetDef asset{std::move(*mesh)};
            id = asset_id_of(encode_asset(asset));
            if (held_.insert(id).second) {
                origins_[fmt::format("assets[{}]", assets_->size())] = {path, named.file};
                assets_->push_back(std::move(asset));
            }
        }
        geometry = id;
        return {};
    }

    [[nodiscard]] const MeshOrigins& origins() const { return origins_; }

private:
    [[nodiscard]] Result<Mesh> read(const Mesh& named) const {
        if (!named.vertices.empty() || !named.indices.empty() ||
            !named.triangle_materials.empty()) {
            return Status{Code::invalid_argument, "",
                          "cannot stand beside vertices, indices or triangle_materials"};
        }
        Result<Mesh> mesh = read_obj(path_from(folder_, named.file), named.materials, limits_);
        if (!mesh.ok()) {
            return Status{mesh.status().code, "", mesh.status().to_string()};
        }
        mesh->weld_distance = named.weld_distance;
        return mesh;
    }

    std::vector<AssetDef>* assets_;
    std::filesystem::path folder_;
    FileLimits limits_;
    /// By the bytes of a mesh that names a file, so that a thousand instances read it once.
    std::map<std::string, AssetId> id_by_request_;
    std::set<AssetId> held_;
    MeshOrigins origins_;
};

}  // namespace

Result<MeshOrigins> read_mesh_files(Scene& scene, const std::filesystem::path& folder,
                                    const FileLimits& limits) {
    MeshFileReader reader(scene, folder, limits);
    Status status;
    for_each_mesh(scene, [&](auto& geometry, const std::string& path) {
        if (status.ok() && !std::get<Mesh>(geometry).file.empty()) {
            status = reader.replace(geometry, path).within(path + ".mesh.file");
        }
    });
    if (!status.ok()) {
        return status;
    }
    return reader.origins();
}

}  // namespace isostep::formats
