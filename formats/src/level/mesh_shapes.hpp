// Makes shapes of a level's meshes. Instances of a mesh share its assets.
#pragma once

#include <array>
#include <map>
#include <tuple>

#include "level/level_builder.hpp"

namespace isostep::formats {

enum class MeshForm : std::uint8_t {
    surface,
    hull,
    /// One for each of its separate pieces.
    hulls,
};

class MeshShapes {
public:
    explicit MeshShapes(LevelBuilder& builder) : builder_(builder) {}

    /// `transform` is from the mesh to its body. The mesh is known by its address, so it must stay
    /// there. The shapes have only a geometry and its place.
    std::vector<ShapeDef> make(const Mesh& mesh, MeshForm form, const Matrix& transform,
                               const std::string& place);

private:
    using Key = std::tuple<const Mesh*, MeshForm, std::array<double, 9>>;

    std::vector<AssetId> add_assets(Mesh mesh, MeshForm form, const std::string& place);

    LevelBuilder& builder_;
    std::map<Key, std::vector<AssetId>> assets_;
};

/// One asset, or several if the mesh is too large for one.
std::vector<AssetId> add_surface(LevelBuilder& builder, Mesh mesh, const std::string& place);
/// Points that span no volume are given a little thickness.
AssetId add_hull(LevelBuilder& builder, std::vector<Vec3> points, const std::string& place);

}  // namespace isostep::formats
