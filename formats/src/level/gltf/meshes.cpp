#include "level/gltf/meshes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "level/gltf/accessor.hpp"
#include "level/gltf/compression.hpp"
#include "level/mesh_parts.hpp"

namespace isostep::formats::gltf {
namespace {

enum Mode : std::uint8_t { triangles = 4, strip = 5, fan = 6 };

std::vector<std::uint32_t> triangles_of(std::vector<std::uint32_t> corners,
                                        const Value& primitive) {
    const std::size_t mode = primitive["mode"].count(triangles);
    if (mode > fan) {
        primitive["mode"].refuse(fmt::format("must be from 0 to 6, not {}", mode));
    }
    if (mode == triangles && corners.size() % 3 != 0) {
        primitive.refuse(
            fmt::format("has {} corners, which are no whole triangles", corners.size()));
    }
    if (mode == triangles) {
        return corners;
    }
    std::vector<std::uint32_t> indices;
    for (std::size_t i = 0; mode > triangles && i + 2 < corners.size(); ++i) {
        const std::size_t flip = mode == strip ? i % 2 : 0;
        indices.insert(indices.end(), {corners[mode == strip ? i : 0], corners[i + 1 + flip],
                                       corners[i + 2 - flip]});
    }
    return indices;
}

/// Primitives may share one long accessor, so it reads only the stretch that this one uses.
Mesh read_plain(Document& document, const Value& primitive, const Value& weights) {
    const Accessor positions(document, primitive["attributes"]["POSITION"], 3);
    std::vector<std::uint32_t> corners;
    if (primitive["indices"]) {
        corners = Accessor(document, primitive["indices"], 1).indices();
    } else {
        corners.resize(positions.size());
        std::iota(corners.begin(), corners.end(), 0);
    }
    if (corners.empty()) {
        return {};
    }
    const auto [first, last] = std::ranges::minmax(corners);
    if (last >= positions.size()) {
        primitive["indices"].refuse(
            fmt::format("names vertex {}, but there are only {}", last, positions.size()));
    }
    const std::size_t count = std::size_t{last} - first + 1;
    Mesh mesh{.vertices = positions.reals(first, count)};
    for (std::size_t target = 0; target < weights.size(); ++target) {
        const Value index = primitive["targets"].at(target)["POSITION"];
        if (const double weight = weights.at(target).number(); weight != 0 && index) {
            std::ranges::transform(mesh.vertices, Accessor(document, index, 3).reals(first, count),
                                   mesh.vertices.begin(), [weight](double base, double move) {
                                       return narrowed(base + weight * move);
                                   });
        }
    }
    for (std::uint32_t& corner : corners) {
        corner -= first;
    }
    mesh.indices = triangles_of(std::move(corners), primitive);
    return mesh;
}

}  // namespace

std::uint32_t Meshes::material_of(const Value& primitive) const {
    const std::vector<SurfaceMaterial>& materials = document_.builder().options().materials;
    if (materials.empty() || !primitive["material"]) {
        return 0;
    }
    const auto found = std::ranges::find(
        materials, primitive["material"].item_of(document_.root()["materials"])["name"].text(""),
        &SurfaceMaterial::name);
    return found == materials.end() ? 0 : static_cast<std::uint32_t>(found - materials.begin()) + 1;
}

Mesh Meshes::read_primitive(const Value& primitive, const Value& weights) {
    LevelBuilder& builder = document_.builder();
    if (!primitive["attributes"]["POSITION"]) {
        builder.warn("a primitive without positions is left out", primitive.place());
        return {};
    }
    const Value draco = primitive.extension("KHR_draco_mesh_compression");
    Mesh mesh = draco ? unpack_draco(draco, document_.view(draco["bufferView"]), builder)
                      : read_plain(document_, primitive, weights);
    if (!std::ranges::all_of(mesh.vertices, [](float number) { return std::isfinite(number); })) {
        primitive.refuse("has a position that is not finite");
    }
    if (draco && weights) {
        builder.warn("the morph targets of a Draco mesh are not applied", primitive.place());
    }
    if (mesh.indices.empty()) {
        builder.warn("points and lines are left out, as they have no area", primitive.place());
    } else if (const std::uint32_t material = material_of(primitive); material != 0) {
        mesh.materials = builder.options().materials;
        mesh.triangle_materials.assign(mesh.indices.size() / 3, material);
    }
    return mesh;
}

const Mesh& Meshes::at(const Value& index) {
    const Value list = document_.root()["meshes"];
    const auto [entry, is_new] = by_index_.try_emplace(index.index_in(list));
    if (is_new) {
        const Value json = list.at(entry->first);
        for (const Value& primitive : json["primitives"].items()) {
            append(entry->second, read_primitive(primitive, json["weights"]));
            document_.builder().check_triangles(entry->second.indices.size() / 3);
        }
    }
    return entry->second;
}

// A node that is in the scene has its transform to place it there. One that is kept aside has it to
// place the geometry.
const Mesh& Meshes::below(const Value& node_index) {
    const auto [entry, is_new] =
        by_node_.try_emplace(node_index.index_in(document_.root()["nodes"]));
    if (!is_new) {
        return entry->second;
    }
    std::map<std::size_t, Matrix> transforms;
    for (const std::size_t index : nodes_.subtree(entry->first)) {
        const Node& node = nodes_.all[index];
        const Matrix& own = index == entry->first && node.world ? Matrix(1) : node.local;
        transforms[index] = index == entry->first ? own : transforms.at(*node.parent) * own;
        Mesh part = node.json["mesh"] ? at(node.json["mesh"]) : Mesh{};
        document_.builder().count_vertices(1 + (part.vertices.size() + part.indices.size()) / 3);
        move_vertices(part, transforms[index]);
        if (!std::ranges::all_of(part.vertices,
                                 [](float number) { return std::isfinite(number); })) {
            node.json.refuse("has a transform that is far too large, with those above it");
        }
        append(entry->second, part);
    }
    return entry->second;
}

}  // namespace isostep::formats::gltf
