// A cooked asset, and the pieces that geometry turns into.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "geometry/convex.hpp"
#include "geometry/surface.hpp"
#include "isostep/assets.hpp"

namespace isostep {

/// An asset's id as the 32 bytes that records hold.
using AssetKey = std::array<std::uint8_t, 32>;

AssetKey key_of_bytes(std::string_view bytes);
AssetId id_of(const AssetKey& key);
/// Nothing unless it has the form of an id.
std::optional<AssetKey> parse_asset_id(std::string_view id);

/// One convex shape or one surface, with its scale applied. A compound is a piece for each child,
/// and any other geometry is one. Each piece of a body becomes a `Shape` of the state.
struct Piece {
    ShapeKind kind = ShapeKind::sphere;
    // As in `Convex`.
    float radius = 0;
    Vec3 half_extents{};
    /// Of a hull or a surface.
    AssetHandle asset{};
    /// Of a surface, and else zero.
    Vec3 scale{};
    /// Within the geometry.
    Transform frame{};
    /// The index of the `ShapeDef` that it comes from, and its own within that.
    std::uint32_t source = 0;
    std::uint32_t child = 0;
    // A child's own.
    std::optional<float> density{};
    std::optional<Material> material{};
};

struct Asset {
    AssetKey key{};
    AssetInfo info{};
    std::string bytes{};
    // It has those of its kind.
    std::shared_ptr<const Polytope> polytope{};
    std::shared_ptr<const Surface> surface{};
    /// The first is number 1.
    std::vector<Material> materials{};
    std::vector<Piece> children{};
};

/// For a piece that is no surface.
inline Convex convex_of(const Piece& piece) {
    return {piece.kind, piece.radius, piece.half_extents,
            piece.asset ? piece.asset->polytope.get() : nullptr};
}

/// In id order.
inline AssetHandles handles_of(const std::map<AssetKey, AssetHandle>& assets) {
    AssetHandles handles;
    handles.reserve(assets.size());
    for (const auto& [key, handle] : assets) {
        handles.push_back(handle);
    }
    return handles;
}

/// Around a surface's asset, once it is scaled.
WorldBox scaled_bounds(const Asset& asset, const Vec3& scale);

}  // namespace isostep
