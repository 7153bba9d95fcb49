// Assets: geometry that is cooked once, never changes, and is shared by shapes, saves and worlds.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "isostep/geometry.hpp"
#include "isostep/status.hpp"

namespace isostep {

struct Asset;
/// An asset lives for as long as a handle, a world or a save holds it.
using AssetHandle = std::shared_ptr<const Asset>;
using AssetHandles = std::vector<AssetHandle>;

/// A cylinder or a cone is a hull.
enum class AssetKind : std::uint8_t { hull = 1, mesh = 2, height_field = 3, compound = 4 };

/// What cooking made of an asset.
struct AssetInfo {
    AssetId id{};
    AssetKind kind = AssetKind::hull;
    std::uint64_t size_bytes = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t triangle_count = 0;
    std::uint32_t child_count = 0;
    /// Vertices that became one with another.
    std::uint32_t welded_vertices = 0;
    /// Triangles that had no area, or repeated another.
    std::uint32_t dropped_triangles = 0;
    /// The box around it, m.
    Vec3 lower{};
    Vec3 upper{};

    static constexpr auto fields() {
        using R = AssetInfo;
        return FieldList{field(1, "id", &R::id),
                         field(2, "kind", &R::kind),
                         field(3, "size_bytes", &R::size_bytes),
                         field(4, "vertex_count", &R::vertex_count),
                         field(5, "triangle_count", &R::triangle_count),
                         field(6, "child_count", &R::child_count),
                         field(7, "welded_vertices", &R::welded_vertices),
                         field(8, "dropped_triangles", &R::dropped_triangles),
                         field(9, "lower", &R::lower),
                         field(10, "upper", &R::upper)};
    }
};

const AssetInfo& info_of(const Asset& asset);
/// The bytes that it was cooked from, which give the same asset on every peer.
std::string_view bytes_of(const Asset& asset);

/// The protobuf bytes of `isostep.v1.Asset`, without the name.
std::string encode_asset(const AssetDef& definition);
AssetId asset_id_of(std::string_view bytes);

/// Where worlds find assets by id. Worlds that are given one store share every asset, those that
/// their shapes give outright too. Any number of threads may call it at once.
class AssetStore {
public:
    AssetStore();
    AssetStore(const AssetStore&) = delete;
    AssetStore& operator=(const AssetStore&) = delete;
    ~AssetStore();

    /// Cooks an asset and keeps it until `drop`.
    Result<AssetId> add(const AssetDef& definition);
    /// Checks and cooks an asset's bytes, unless that asset lives already. The store finds it for
    /// as long as it lives.
    Result<AssetHandle> cook(std::string bytes);
    /// Null if absent.
    [[nodiscard]] AssetHandle find(std::string_view id) const;

    /// Holds an asset, of this store or any other, until `drop`.
    void keep(const AssetHandle& asset);
    /// Returns whether it was kept. It lives on while anything else holds it.
    bool drop(std::string_view id);
    /// In id order.
    [[nodiscard]] AssetHandles kept() const;

private:
    struct Shelves;
    std::unique_ptr<Shelves> shelves_;
};

}  // namespace isostep
