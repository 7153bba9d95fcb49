#include "level/mesh_shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "level/mesh_parts.hpp"

namespace isostep::formats {
namespace {

/// Even with three vertices each, they fit one asset.
constexpr std::size_t triangles_per_asset = 2'000'000;
constexpr std::size_t max_hulls = 64;
/// Of a hull that would be flat: the share of its size, and the least length.
constexpr double thickness = 0.002;

double largest(const glm::dvec3& vector) {
    return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// Those that lie farthest in a few hundred directions. A cooked hull has fewer still.
std::vector<Vec3> outermost(const std::vector<Vec3>& points) {
    std::vector<Vec3> kept;
    for (int code = 0; code < 7 * 7 * 7; ++code) {
        const glm::dvec3 direction = glm::ivec3(code % 7, code / 7 % 7, code / 49) - 3;
        kept.push_back(std::ranges::max(
            points, {}, [&](const Vec3& point) { return glm::dot(widened(point), direction); }));
    }
    return kept;
}

std::vector<Vec3> thickened(const std::vector<Vec3>& points) {
    double size = 1;
    for (const Vec3& point : points) {
        size = std::max(size, largest(widened(point) - widened(points.front())));
    }
    std::vector<Vec3> corners;
    for (const Vec3& point : outermost(points)) {
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 side = glm::ivec3(corner % 2, corner / 2 % 2, corner / 4);
            corners.push_back(narrowed(widened(point) + (side - 0.5) * size * thickness));
        }
    }
    return corners;
}

std::vector<Vec3> points_of(const Mesh& mesh) {
    std::vector<Vec3> points(mesh.vertices.size() / 3);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = narrowed(vertex_of(mesh, i));
    }
    return points;
}

/// Whether cooking would leave it a triangle. It cooks only a mesh that has none of a plain size.
bool has_area(const Mesh& mesh) {
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const glm::dvec3 corner = vertex_of(mesh, mesh.indices[i]);
        const glm::dvec3 first = vertex_of(mesh, mesh.indices[i + 1]) - corner;
        const glm::dvec3 second = vertex_of(mesh, mesh.indices[i + 2]) - corner;
        const double sides = glm::length(first) + glm::length(second);
        if (glm::length(glm::cross(first, second)) >
            sides * (10 * mesh.weld_distance + sides / 1000)) {
            return true;
        }
    }
    return AssetStore().add({mesh}).ok();
}

/// The part of a transform that goes into the vertices. The engine welds and cooks them before it
/// scales them, so a scale far from 1 leaves a power of 16 there, which many instances share.
glm::dmat3 baked_part(const Matrix& matrix, Transform& rest) {
    const glm::dvec3 size = glm::abs(rest.scale);
    if (!rest.is_exact || std::min({size.x, size.y, size.z}) < 1e-3 * largest(size)) {
        rest = {rest.position};
        return {matrix};
    }
    int exponent = 0;
    std::frexp(largest(size), &exponent);
    const double factor = std::ldexp(1.0, exponent / 4 * 4);
    rest.scale /= factor;
    return glm::dmat3(factor);
}

}  // namespace

std::vector<AssetId> add_surface(LevelBuilder& builder, Mesh mesh, const std::string& place) {
    const std::size_t count = mesh.indices.size() / 3;
    if (!has_area(mesh)) {
        builder.warn("a mesh that has no area is left out", place);
        return {};
    }
    if (count <= triangles_per_asset && mesh.vertices.size() <= 9 * triangles_per_asset) {
        return {builder.add_asset({std::move(mesh)}, place)};
    }
    std::vector<TriangleList> lists((count + triangles_per_asset - 1) / triangles_per_asset);
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        lists[triangle / triangles_per_asset].push_back(triangle);
    }
    std::vector<AssetId> ids;
    for (Mesh& part : parts_of(mesh, lists)) {
        ids.push_back(builder.add_asset({std::move(part)}, place));
    }
    return ids;
}

AssetId add_hull(LevelBuilder& builder, std::vector<Vec3> points, const std::string& place) {
    if (points.size() > limits::max_hull_points) {
        points = outermost(points);
    }
    if (const std::optional<AssetId> id = builder.add_hull({points}, place)) {
        return *id;
    }
    builder.warn("a hull that would be flat is given a little thickness", place);
    if (const std::optional<AssetId> id = builder.add_hull({thickened(points)}, place)) {
        return *id;
    }
    throw Refusal{
        place, fmt::format("has a hull that reaches beyond {} of its origin", limits::max_size_m)};
}

std::vector<AssetId> MeshShapes::add_assets(Mesh mesh, MeshForm form, const std::string& place) {
    if (form == MeshForm::surface) {
        return add_surface(builder_, std::move(mesh), place);
    }
    const std::vector<TriangleList> pieces =
        form == MeshForm::hulls ? connected_pieces(mesh) : std::vector<TriangleList>();
    if (pieces.size() > max_hulls) {
        builder_.warn(fmt::format("a mesh of over {} pieces becomes one hull", max_hulls), place);
    }
    if (pieces.size() < 2 || pieces.size() > max_hulls) {
        return {add_hull(builder_, points_of(mesh), place)};
    }
    std::vector<AssetId> ids;
    for (const Mesh& piece : parts_of(mesh, pieces)) {
        ids.push_back(add_hull(builder_, points_of(piece), place));
    }
    return ids;
}

std::vector<ShapeDef> MeshShapes::make(const Mesh& mesh, MeshForm form, const Matrix& transform,
                                       const std::string& place) {
    if (form == MeshForm::hull ? mesh.vertices.empty() : mesh.indices.empty()) {
        builder_.warn("a mesh without triangles is left out", place);
        return {};
    }
    Transform rest = Transform::of(transform);
    const glm::dmat3 baked = baked_part(transform, rest);
    Key key{&mesh, form, {}};
    for (int i = 0; i < 9; ++i) {
        std::get<2>(key).at(static_cast<std::size_t>(i)) = baked[i / 3][i % 3];
    }
    const auto [entry, is_new] = assets_.try_emplace(key);
    std::vector<AssetId>& ids = entry->second;
    if (is_new) {
        builder_.count_triangles(mesh.indices.size() / 3);
        builder_.count_vertices(mesh.vertices.size() / 3);
        Mesh moved = mesh;
        move_vertices(moved, Matrix(baked));
        ids = add_assets(std::move(moved), form, place);
    }
    std::vector<ShapeDef> shapes;
    shapes.reserve(ids.size());
    for (const AssetId& id : ids) {
        shapes.push_back(
            {id, narrowed(rest.position), narrowed(rest.rotation), narrowed(rest.scale)});
    }
    return shapes;
}

}  // namespace isostep::formats
