#include "assets/asset_cooking.hpp"

#include "assets/cooker.hpp"
#include "geometry/cone.hpp"
#include "geometry/hull_cooking.hpp"
#include "geometry/polytope.hpp"
#include "geometry/surface_cooking.hpp"
#include "isostep/wire.hpp"
#include "state/arrays.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

/// Fills in an asset from each kind of geometry.
class Oven {
public:
    Oven(Asset& asset, AssetStore& store) : asset_(asset), info_(asset.info), store_(store) {}

    Status operator()(const Hull& hull) {
        const auto polytope = cook_hull(hull.points);
        return polytope.ok() ? take_polytope(*polytope) : polytope.status().within("hull.points");
    }

    Status operator()(const Cylinder& cylinder) {
        return (*this)(
            Cone{cylinder.radius, cylinder.half_height, cylinder.sides, cylinder.radius});
    }

    Status operator()(const Cone& cone) { return take_polytope(polytope_of(cone)); }

    Status operator()(const Mesh& mesh) {
        info_.kind = AssetKind::mesh;
        return take_surface(cook_surface(mesh), mesh.materials).within("mesh");
    }

    Status operator()(const HeightField& field) {
        info_.kind = AssetKind::height_field;
        return take_surface(cook_surface(field), field.materials).within("height_field");
    }

    Status operator()(const Compound& compound) {
        info_.kind = AssetKind::compound;
        info_.child_count = count_of(compound.children);
        if (compound.children.empty()) {
            return {Code::invalid_argument, "compound.children", "must not be empty"};
        }
        Cooker cooker({.store = &store_});
        return check_each(compound.children, "compound.children",
                          [&](const CompoundChild& child) { return add_child(cooker, child); });
    }

    /// Refused by the field list.
    Status operator()(std::monostate /*unset*/) const { return {}; }

private:
    Status take_polytope(const std::shared_ptr<const Polytope>& polytope) {
        asset_.polytope = polytope;
        info_.vertex_count = static_cast<std::uint32_t>(polytope->view().vertex_count());
        set_bounds(polytope->bounds());
        return {};
    }

    Status take_surface(const Result<CookedSurface>& cooked,
                        const std::vector<SurfaceMaterial>& materials) {
        if (!cooked.ok()) {
            return cooked.status();
        }
        asset_.surface = cooked->surface;
        for (const SurfaceMaterial& each : materials) {
            asset_.materials.push_back(each.material);
        }
        info_.vertex_count = cooked->vertex_count;
        info_.triangle_count = cooked->triangle_count;
        info_.welded_vertices = cooked->welded_vertices;
        info_.dropped_triangles = cooked->dropped_triangles;
        set_bounds(cooked->bounds);
        return {};
    }

    Status add_child(Cooker& cooker, const CompoundChild& child) {
        Result<Piece> piece = cooker.piece_of(child.geometry);
        if (!piece.ok()) {
            return piece.status();
        }
        piece->frame = {child.position, unit_rotation(child.rotation)};
        piece->child = count_of(asset_.children);
        piece->density = child.density;
        piece->material = child.material;

        const Aabb turned = bounds_of(convex_of(*piece), piece->frame.rotation);
        const Aabb box{turned.lower + child.position, turned.upper + child.position};
        set_bounds(piece->child == 0 ? box : merged(box, {info_.lower, info_.upper}));
        asset_.children.push_back(*std::move(piece));
        return {};
    }

    void set_bounds(const Aabb& box) {
        info_.lower = box.lower;
        info_.upper = box.upper;
    }

    Asset& asset_;
    AssetInfo& info_;
    AssetStore& store_;
};

}  // namespace

std::string encode_asset(const AssetDef& definition) {
    return definition.name.empty() ? wire::encode(definition)
                                   : wire::encode(AssetDef{definition.geometry});
}

Result<AssetHandle> cook_asset(const AssetKey& key, std::string bytes, AssetStore& store) {
    const Result<AssetDef> definition = wire::decode<AssetDef>(bytes);
    Status status = definition.ok() ? check_fields(*definition) : definition.status();
    Asset asset{key, {.id = id_of(key), .size_bytes = bytes.size()}, std::move(bytes)};
    if (status.ok()) {
        status = std::visit(Oven(asset, store), definition->geometry);
    }
    if (!status.ok()) {
        return status;
    }
    return std::make_shared<const Asset>(std::move(asset));
}

}  // namespace isostep
