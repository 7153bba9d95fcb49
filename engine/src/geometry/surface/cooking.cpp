// Checks a mesh or a height field, and takes it through the steps of cooking.
#include <string>

#include "geometry/surface/adjacency.hpp"
#include "geometry/surface/walk.hpp"
#include "geometry/surface/welding.hpp"
#include "geometry/surface_cooking.hpp"

namespace isostep {
namespace {

using geometry::MeshTriangle;
using geometry::Vec3d;
using Numbers = std::vector<std::uint32_t>;

Status invalid(const char* name, const std::string& message) {
    return {Code::invalid_argument, name, message};
}

Status wrong_size(const char* name, const std::string& rule, std::size_t size) {
    return invalid(name, "must have " + rule + ", but has " + std::to_string(size));
}

/// `things` are what the numbers refer to.
Status check_below(const char* name, const Numbers& numbers, std::size_t count,
                   const char* things) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] >= count) {
            return invalid("", "must be less than " + std::to_string(count) + ", the number of " +
                                   things + ", but is " + std::to_string(numbers[i]))
                .within(name, i);
        }
    }
    return {};
}

Status check_materials(const char* name, const Numbers& numbers, std::size_t material_count,
                       std::size_t owner_count, const std::string& owner) {
    if (!numbers.empty() && numbers.size() != owner_count) {
        return wrong_size(
            name, "no elements or " + std::to_string(owner_count) + ", one for each " + owner,
            numbers.size());
    }
    return check_below(name, numbers, material_count + 1, "materials with the shape's own");
}

Status check(const Mesh& mesh) {
    if (!mesh.file.empty()) {
        return invalid("file", "only a scene file may name a file");
    }
    if (mesh.vertices.size() % 3 != 0) {
        return wrong_size("vertices", "a multiple of 3 elements", mesh.vertices.size());
    }
    if (mesh.indices.size() % 3 != 0) {
        return wrong_size("indices", "a multiple of 3 elements", mesh.indices.size());
    }
    if (mesh.indices.empty()) {
        return invalid("indices", "must not be empty: a mesh needs a triangle");
    }
    const Status status =
        check_below("indices", mesh.indices, mesh.vertices.size() / 3, "vertices");
    return status.ok() ? check_materials("triangle_materials", mesh.triangle_materials,
                                         mesh.materials.size(), mesh.indices.size() / 3, "triangle")
                       : status;
}

Status check(const HeightField& field) {
    const std::size_t samples = std::size_t{field.columns} * field.rows;
    if (field.heights.size() != samples) {
        return wrong_size("heights", std::to_string(samples) + " elements, columns times rows",
                          field.heights.size());
    }
    const std::size_t cells = std::size_t{field.columns - 1} * (field.rows - 1);
    const Status status = check_below("holes", field.holes, cells, "cells");
    return status.ok() ? check_materials("cell_materials", field.cell_materials,
                                         field.materials.size(), cells, "cell")
                       : status;
}

/// A triangle has none if its width is lost in the rounding of its length.
bool has_area(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    constexpr double least_width_share = 0x1p-22;
    const double longest_squared =
        max(max(length_squared(b - a), length_squared(c - b)), length_squared(a - c));
    return length(cross(b - a, c - a)) > least_width_share * longest_squared;
}

std::vector<MeshTriangle> triangles_with_area(const Mesh& mesh, const std::vector<Vec3>& vertices,
                                              const Numbers& welded) {
    std::vector<MeshTriangle> triangles;
    triangles.reserve(mesh.indices.size() / 3);
    for (std::size_t index = 0; index < mesh.indices.size() / 3; ++index) {
        const std::uint32_t a = welded[mesh.indices[3 * index]];
        const std::uint32_t b = welded[mesh.indices[3 * index + 1]];
        const std::uint32_t c = welded[mesh.indices[3 * index + 2]];
        if (has_area(widened(vertices[a]), widened(vertices[b]), widened(vertices[c]))) {
            const Numbers& materials = mesh.triangle_materials;
            triangles.push_back(
                {{a, b, c},
                 static_cast<std::uint32_t>(index),
                 static_cast<std::uint8_t>(materials.empty() ? 0 : materials[index])});
        }
    }
    return triangles;
}

template <class Tree>
CookedSurface cooked_from(Tree tree) {
    std::optional<Aabb> stored;
    const geometry::Branches top = tree.branches(tree.root());
    for (std::size_t slot = 0; slot < block_size; ++slot) {
        if (top.links[slot] != geometry::no_link) {
            stored = merged(stored.value_or(top.box(slot)), top.box(slot));
        }
    }
    const WorldBox exact = geometry::Stretch{tree.unit()}.of(*stored);
    const Aabb nearest{narrowed(exact.lower), narrowed(exact.upper)};
    return {std::make_shared<const Surface>(Surface{std::move(tree)}),
            contains(widened(nearest), exact) ? nearest : enclosing(exact)};
}

}  // namespace

Result<CookedSurface> cook_surface(const Mesh& mesh) {
    if (Status status = check(mesh); !status.ok()) {
        return status;
    }
    std::vector<Vec3> vertices(mesh.vertices.size() / 3);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        vertices[i] = {mesh.vertices[3 * i], mesh.vertices[3 * i + 1], mesh.vertices[3 * i + 2]};
    }
    const Numbers welded = geometry::weld(vertices, mesh.weld_distance);
    std::vector<MeshTriangle> triangles = triangles_with_area(mesh, vertices, welded);
    if (triangles.empty()) {
        return invalid("indices", "must make a triangle with an area, but all are degenerate");
    }
    geometry::drop_repeats(vertices.size(), triangles);
    geometry::mark_bends(vertices, triangles);

    geometry::MeshTree tree(vertices, triangles);
    const auto vertex_count = static_cast<std::uint32_t>(tree.vertex_count());
    CookedSurface cooked = cooked_from(std::move(tree));
    cooked.vertex_count = vertex_count;
    cooked.triangle_count = static_cast<std::uint32_t>(triangles.size());
    cooked.dropped_triangles =
        static_cast<std::uint32_t>(mesh.indices.size() / 3 - triangles.size());
    for (std::uint32_t vertex = 0; vertex < welded.size(); ++vertex) {
        cooked.welded_vertices += welded[vertex] == vertex ? 0U : 1U;
    }
    return cooked;
}

Result<CookedSurface> cook_surface(const HeightField& field) {
    if (Status status = check(field); !status.ok()) {
        return status;
    }
    geometry::HeightGrid grid(field);
    const std::uint32_t cell_count = grid.cell_count();
    if (cell_count == 0) {
        return invalid("holes", "must leave at least one cell");
    }
    CookedSurface cooked = cooked_from(std::move(grid));
    cooked.vertex_count = field.columns * field.rows;
    cooked.triangle_count = 2 * cell_count;
    return cooked;
}

}  // namespace isostep
