// Turns geometry into pieces, for one batch, scene or query.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "assets/asset.hpp"

namespace isostep {

class Assets;

/// Where a world looks for an asset.
struct AssetSources {
    /// Takes what is cooked too.
    AssetStore* store = nullptr;
    /// Those of its shapes. They need not be in the store, after a restore.
    const Assets* in_use = nullptr;
    /// Others that it holds, in id order.
    const AssetHandles* held = nullptr;

    /// Null if absent.
    [[nodiscard]] AssetHandle find(const AssetKey& key) const;
};

// A path in these statuses is `scale`.
Status check_scale(const Vec3& scale);
Status check_scaled_surface(const Asset& surface, const Vec3& scale);

/// It cooks nothing that lives already, and holds all that it meets.
class Cooker {
public:
    explicit Cooker(AssetSources sources) : sources_(sources) {}

    /// Cooks a scene's assets, and lets their names stand for their ids from now on.
    Status add_named(const std::vector<AssetDef>& assets);

    /// Appends the pieces of geometry that has passed its field list. A path in the status starts
    /// within the shape: `hull.points`, or `scale`.
    Status add_pieces(const Geometry& geometry, const Vec3& scale, std::vector<Piece>& pieces);
    /// As above, for a compound's child.
    Result<Piece> piece_of(const ConvexGeometry& geometry);

    Result<AssetHandle> cook(std::string bytes);

    /// In id order.
    [[nodiscard]] AssetHandles met() const;

private:
    Result<AssetHandle> find(const AssetId& id_or_name);
    Status add_scaled(const Piece& piece, const Vec3& scale, std::vector<Piece>& pieces);
    Result<AssetHandle> scaled_hull(const Asset& hull, const Vec3& scale);

    AssetSources sources_;
    std::map<std::string, AssetHandle> named_;
    std::map<AssetKey, AssetHandle> met_;
};

}  // namespace isostep
