#include "assets/cooker.hpp"

#include <algorithm>

#include "geometry/polytope.hpp"
#include "state/assets.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

std::optional<Piece> primitive_of(const Sphere& sphere) {
    return Piece{.kind = ShapeKind::sphere, .radius = sphere.radius};
}

std::optional<Piece> primitive_of(const Capsule& capsule) {
    return Piece{ShapeKind::capsule, capsule.radius, {0, capsule.half_height, 0}};
}

std::optional<Piece> primitive_of(const Box& box) {
    return Piece{.kind = ShapeKind::box, .half_extents = box.half_extents};
}

template <class Other>
std::optional<Piece> primitive_of(const Other& /*form*/) {
    return std::nullopt;
}

template <class Variant>
std::optional<Piece> primitive_in(const Variant& geometry) {
    return std::visit([](const auto& form) { return primitive_of(form); }, geometry);
}

/// For geometry that is given outright and is no primitive.
template <class Variant>
std::string asset_bytes(const Variant& geometry) {
    AssetDef definition;
    std::visit(
        [&]<class Form>(const Form& form) {
            if constexpr (std::is_assignable_v<decltype(definition.geometry)&, const Form&>) {
                definition.geometry = form;
            }
        },
        geometry);
    return encode_asset(definition);
}

/// For an asset that is no compound.
Piece whole(const AssetHandle& asset) {
    return {.kind = asset->surface ? ShapeKind::surface : ShapeKind::hull, .asset = asset};
}

bool is_uniform(const Vec3& scale) {
    return scale.x > 0 && scale.x == scale.y && scale.x == scale.z;
}

Status bad_scale(std::string rule) { return {Code::invalid_argument, "scale", std::move(rule)}; }

Status uneven_scale(const char* form) {
    return bad_scale(std::string("must be one positive number on all axes for ") + form);
}

Status after_scaling(const Status& status) {
    return status.ok() ? status : bad_scale("makes a size that " + status.message);
}

Status scale_primitive(Piece& piece, const Vec3& scale) {
    piece.radius *= scale.x;
    piece.half_extents = scaled(piece.half_extents, abs(scale));
    if (piece.kind == ShapeKind::box) {
        return after_scaling(check_fields(piece.half_extents, allowed::size));
    }
    if (!is_uniform(scale)) {
        return uneven_scale("a sphere or a capsule");
    }
    const float half_height =
        piece.kind == ShapeKind::capsule ? piece.half_extents.y : piece.radius;
    return after_scaling(check_fields(Capsule{piece.radius, half_height}));
}

}  // namespace

Status check_scale(const Vec3& scale) {
    const Vec3 size = abs(scale);
    if (min(min(size.x, size.y), size.z) >= static_cast<float>(limits::min_scale)) {
        return {};
    }
    return bad_scale("must be at least 0.0001 in size on each axis; give all of x, y and z");
}

Status check_scaled_surface(const Asset& surface, const Vec3& scale) {
    return after_scaling(
        check_fields(scaled_bounds(surface, scale), plus_minus(limits::max_surface_coordinate_m)));
}

AssetHandle AssetSources::find(const AssetKey& key) const {
    if (AssetHandle used = in_use != nullptr ? in_use->find(key) : nullptr) {
        return used;
    }
    if (held != nullptr) {
        const auto place = std::partition_point(
            held->begin(), held->end(), [&](const AssetHandle& each) { return each->key < key; });
        if (place != held->end() && (*place)->key == key) {
            return *place;
        }
    }
    return store->find(id_of(key));
}

Status Cooker::add_named(const std::vector<AssetDef>& assets) {
    return check_each(assets, "assets", [&](const AssetDef& definition) {
        const Result<AssetHandle> asset = cook(encode_asset(definition));
        if (asset.ok() && !definition.name.empty() &&
            !named_.emplace(definition.name, *asset).second) {
            return Status{Code::already_exists, "name", "is that of an earlier asset"};
        }
        return asset.status();
    });
}

Status Cooker::add_pieces(const Geometry& geometry, const Vec3& scale, std::vector<Piece>& pieces) {
    if (Status status = check_scale(scale); !status.ok()) {
        return status;
    }
    if (const std::optional<Piece> primitive = primitive_in(geometry)) {
        return add_scaled(*primitive, scale, pieces);
    }
    const auto* id = std::get_if<AssetId>(&geometry);
    const Result<AssetHandle> asset = id != nullptr ? find(*id) : cook(asset_bytes(geometry));
    if (!asset.ok()) {
        return asset.status();
    }
    if ((*asset)->info.kind != AssetKind::compound) {
        return add_scaled(whole(*asset), scale, pieces);
    }
    if (!is_uniform(scale)) {
        return uneven_scale("a compound");
    }
    for (const Piece& child : (*asset)->children) {
        if (Status status = add_scaled(child, scale, pieces); !status.ok()) {
            return status;
        }
    }
    return {};
}

Result<Piece> Cooker::piece_of(const ConvexGeometry& geometry) {
    if (const std::optional<Piece> primitive = primitive_in(geometry)) {
        return *primitive;
    }
    const Result<AssetHandle> asset = cook(asset_bytes(geometry));
    return asset.ok() ? Result<Piece>(whole(*asset)) : asset.status();
}

Result<AssetHandle> Cooker::cook(std::string bytes) {
    Result<AssetHandle> asset = sources_.store->cook(std::move(bytes));
    if (asset.ok()) {
        met_.emplace((*asset)->key, *asset);
    }
    return asset;
}

AssetHandles Cooker::met() const { return handles_of(met_); }

Result<AssetHandle> Cooker::find(const AssetId& id_or_name) {
    if (const auto named = named_.find(id_or_name); named != named_.end()) {
        return named->second;
    }
    const std::optional<AssetKey> key = parse_asset_id(id_or_name);
    if (!key) {
        return Status{Code::invalid_argument, "asset",
                      "must be an asset's id, which is 64 lower-case hex digits, or within a "
                      "scene the name of one of its assets"};
    }
    const AssetHandle asset = sources_.find(*key);
    if (!asset) {
        return Status{Code::not_found, "asset", "there is no asset " + id_or_name};
    }
    return met_[*key] = asset;
}

Status Cooker::add_scaled(const Piece& piece, const Vec3& scale, std::vector<Piece>& pieces) {
    Piece& added = pieces.emplace_back(piece);
    if (piece.kind == ShapeKind::surface) {
        added.scale = scale;
        return check_scaled_surface(*piece.asset, scale);
    }
    if (is_uniform(scale) && scale.x == 1) {
        return {};
    }
    added.frame.position = scaled(piece.frame.position, scale);
    if (Status status = check_fields(added.frame.position, allowed::offset); !status.ok()) {
        return after_scaling(status);
    }
    if (piece.kind != ShapeKind::hull) {
        return scale_primitive(added, scale);
    }
    const Result<AssetHandle> hull = scaled_hull(*piece.asset, scale);
    if (!hull.ok()) {
        return bad_scale("makes a hull that is refused: " + hull.status().to_string());
    }
    added.asset = *hull;
    return {};
}

/// Contacts read a hull's planes and edges too often to scale them each time, and a hull is small.
/// So each scale of one is an asset of its own.
Result<AssetHandle> Cooker::scaled_hull(const Asset& hull, const Vec3& scale) {
    const geometry::PolytopeView& view = hull.polytope->view();
    Hull points;
    for (std::size_t index = 0; index < view.vertex_count(); ++index) {
        points.points.push_back(scaled(view.vertex(index), scale));
    }
    return cook(encode_asset({std::move(points)}));
}

}  // namespace isostep
