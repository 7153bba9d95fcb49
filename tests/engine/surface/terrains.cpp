#include "engine/surface/terrains.hpp"

namespace isostep::terrains {
namespace {

Vec3 sum(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

Vec3 sample(const HeightField& field, std::uint32_t column, std::uint32_t row, const Vec3& offset) {
    return sum(offset, {static_cast<float>(column) * field.spacing,
                        field.heights[row * field.columns + column],
                        static_cast<float>(row) * field.spacing});
}

}  // namespace

HeightField field(std::uint32_t cells, float spacing, const Height& height) {
    HeightField result{.columns = cells + 1, .rows = cells + 1, .spacing = spacing};
    result.heights.resize(std::size_t{result.columns} * result.rows);
    for (std::uint32_t i = 0; i < result.heights.size(); ++i) {
        const Vec3 place = sample(result, i % result.columns, i / result.columns, centring(result));
        result.heights[i] = height(place.x, place.z);
    }
    return result;
}

Vec3 centring(const HeightField& field) {
    return {-field.spacing * static_cast<float>(field.columns - 1) / 2, 0,
            -field.spacing * static_cast<float>(field.rows - 1) / 2};
}

Mesh mesh_of(const HeightField& field, const Vec3& offset) {
    Mesh result;
    for (std::uint32_t row = 0; row + 1 < field.rows; ++row) {
        for (std::uint32_t column = 0; column + 1 < field.columns; ++column) {
            const Vec3 first = sample(field, column, row, offset);
            const Vec3 opposite = sample(field, column + 1, row + 1, offset);
            add_triangle(result, {first, sample(field, column, row + 1, offset), opposite});
            add_triangle(result, {first, opposite, sample(field, column + 1, row, offset)});
        }
    }
    return result;
}

Mesh mesh(std::uint32_t cells, float spacing, const Height& height) {
    const HeightField source = field(cells, spacing, height);
    return mesh_of(source, centring(source));
}

void add_triangle(Mesh& mesh, const std::array<Vec3, 3>& corners) {
    for (const Vec3& corner : corners) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size() / 3));
        mesh.vertices.insert(mesh.vertices.end(), {corner.x, corner.y, corner.z});
    }
}

void add_parallelogram(Mesh& mesh, const Vec3& corner, const Vec3& side, const Vec3& other_side) {
    const Vec3 opposite = sum(sum(corner, side), other_side);
    // They wind opposite ways, which must not matter.
    add_triangle(mesh, {corner, sum(corner, side), opposite});
    add_triangle(mesh, {corner, sum(corner, other_side), opposite});
}

void add_box(Mesh& mesh, const Vec3& lower, const Vec3& upper) {
    const std::array<Vec3, 3> sides{
        {{upper.x - lower.x, 0, 0}, {0, upper.y - lower.y, 0}, {0, 0, upper.z - lower.z}}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (const Vec3& corner : {lower, sum(lower, sides[axis])}) {
            add_parallelogram(mesh, corner, sides[(axis + 1) % 3], sides[(axis + 2) % 3]);
        }
    }
}

Vec3 corner_of(const Mesh& mesh, std::size_t triangle, std::size_t corner) {
    const float* vertex = &mesh.vertices[3 * std::size_t{mesh.indices[3 * triangle + corner]}];
    return {vertex[0], vertex[1], vertex[2]};
}

}  // namespace isostep::terrains
