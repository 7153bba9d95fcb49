// The forms that a shape can have, each in its own frame.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "isostep/material.hpp"

namespace isostep {

struct Sphere {
    float radius = 0;  ///< m

    static constexpr auto fields() {
        return FieldList{field(1, "radius", &Sphere::radius, allowed::size)};
    }
};

/// Lies along the shape's Y axis.
struct Capsule {
    float radius = 0;       ///< m
    float half_height = 0;  ///< From the middle to the centre of either cap, m.

    static constexpr auto fields() {
        return FieldList{field(1, "radius", &Capsule::radius, allowed::size),
                         field(2, "half_height", &Capsule::half_height, allowed::size)};
    }
};

struct Box {
    Vec3 half_extents{};  ///< m

    static constexpr auto fields() {
        return FieldList{field(1, "half_extents", &Box::half_extents, allowed::size)};
    }
};

/// The convex hull of some points, which must span a volume.
struct Hull {
    std::vector<Vec3> points{};  ///< m

    static constexpr auto fields() {
        return FieldList{field(1, "points", &Hull::points,
                               {-limits::max_size_m, limits::max_size_m, limits::max_hull_points})};
    }
};

/// A prism about the Y axis, with its corners on the circle and the first of them toward +X.
struct Cylinder {
    float radius = 0;       ///< m
    float half_height = 0;  ///< m
    std::uint32_t sides = 32;

    static constexpr auto fields() {
        return FieldList{field(1, "radius", &Cylinder::radius, allowed::size),
                         field(2, "half_height", &Cylinder::half_height, allowed::size),
                         field(3, "sides", &Cylinder::sides, between(3, limits::max_sides))};
    }
};

/// A pyramid on the base of the same `Cylinder`, with its tip at +Y.
struct Cone {
    float radius = 0;       ///< m
    float half_height = 0;  ///< m
    std::uint32_t sides = 32;
    /// Above 0, the cone is cut off flat, m.
    float top_radius = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "radius", &Cone::radius, allowed::size),
                         field(2, "half_height", &Cone::half_height, allowed::size),
                         field(3, "sides", &Cone::sides, between(3, limits::max_sides)),
                         field(4, "top_radius", &Cone::top_radius, allowed::size_or_zero)};
    }
};

/// A material of a mesh or a height field. The first in the list is number 1, and number 0 is the
/// shape's own.
struct SurfaceMaterial {
    /// The faces of a mesh file that name it take this material.
    std::string name{};
    Material material{};

    static constexpr auto fields() {
        return FieldList{field(1, "name", &SurfaceMaterial::name, allowed::name),
                         field(2, "material", &SurfaceMaterial::material)};
    }
};

namespace allowed {
constexpr Allowed surface_coordinates(std::size_t max_size) {
    return {-limits::max_surface_coordinate_m, limits::max_surface_coordinate_m, max_size};
}
inline constexpr std::size_t max_samples =
    limits::max_height_field_side * limits::max_height_field_side;
inline constexpr Allowed samples_along_side = between(2, limits::max_height_field_side);
inline constexpr Allowed surface_materials = up_to(limits::max_surface_materials);
}  // namespace allowed

/// Triangles, solid from both sides. It has no mass, and passes through meshes and height fields.
struct Mesh {
    /// x, y and z of each vertex, m.
    std::vector<float> vertices{};
    /// Three vertices for each triangle, counted from 0.
    std::vector<std::uint32_t> indices{};
    std::vector<SurfaceMaterial> materials{};
    /// Empty, or a material's number for each triangle.
    std::vector<std::uint32_t> triangle_materials{};
    /// Vertices this close become one, so that their triangles are neighbours, m.
    float weld_distance = 1e-4F;
    /// An OBJ file, in place of the vertices and indices. Only a scene file may name one.
    std::string file{};

    static constexpr auto fields() {
        return FieldList{field(1, "vertices", &Mesh::vertices,
                               allowed::surface_coordinates(3 * limits::max_mesh_vertices)),
                         field(2, "indices", &Mesh::indices, up_to(3 * limits::max_mesh_triangles)),
                         field(3, "materials", &Mesh::materials, allowed::surface_materials),
                         field(4, "triangle_materials", &Mesh::triangle_materials,
                               up_to(limits::max_mesh_triangles)),
                         field(5, "weld_distance", &Mesh::weld_distance, allowed::size_or_zero),
                         field(6, "file", &Mesh::file, up_to(4096))};
    }
};

/// A mesh on a grid. The sample of column c and row r is at (c spacing, height, r spacing). The
/// cell that starts there is number r (columns - 1) + c, and is split from that corner to the
/// opposite.
struct HeightField {
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    /// Row by row, m.
    std::vector<float> heights{};
    float spacing = 1;  ///< m
    /// The numbers of the cells that are left out.
    std::vector<std::uint32_t> holes{};
    std::vector<SurfaceMaterial> materials{};
    /// Empty, or a material's number for each cell.
    std::vector<std::uint32_t> cell_materials{};

    static constexpr auto fields() {
        using R = HeightField;
        return FieldList{
            field(1, "columns", &R::columns, allowed::samples_along_side),
            field(2, "rows", &R::rows, allowed::samples_along_side),
            field(3, "heights", &R::heights, allowed::surface_coordinates(allowed::max_samples)),
            field(4, "spacing", &R::spacing, allowed::size),
            field(5, "holes", &R::holes, up_to(allowed::max_samples)),
            field(6, "materials", &R::materials, allowed::surface_materials),
            field(7, "cell_materials", &R::cell_materials, up_to(allowed::max_samples))};
    }
};

using ConvexGeometry = std::variant<std::monostate, Sphere, Capsule, Box, Hull, Cylinder, Cone>;

struct CompoundChild {
    ConvexGeometry geometry{};
    Vec3 position{};  ///< Within the compound, m.
    Quat rotation{};
    // Absent, these are the shape's.
    std::optional<float> density{};
    std::optional<Material> material{};

    static constexpr auto fields() {
        using R = CompoundChild;
        return FieldList{
            field(1, "position", &R::position, allowed::offset), field(2, "rotation", &R::rotation),
            field(3, "density", &R::density, allowed::density), field(4, "material", &R::material),
            one_of(20, &R::geometry, "sphere", "capsule", "box", "hull", "cylinder", "cone")};
    }
};

/// Convex parts that make one shape. A child's number is its index here.
struct Compound {
    std::vector<CompoundChild> children{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "children", &Compound::children, up_to(limits::max_shapes_per_body))};
    }
};

/// The SHA-256 of an asset's bytes, as 64 lower-case hex digits.
using AssetId = std::string;

/// A form that is given outright, or the id of an asset. Within a scene, the name of one of the
/// scene's assets may stand for its id.
using Geometry = std::variant<std::monostate, Sphere, Capsule, Box, Hull, Cylinder, Cone, Mesh,
                              HeightField, Compound, AssetId>;

/// The field list's entry for a `Geometry`.
template <class Owner>
constexpr auto geometry_field(Geometry Owner::* member) {
    return one_of(20, member, "sphere", "capsule", "box", "hull", "cylinder", "cone", "mesh",
                  "height_field", "compound", "asset");
}

/// What an asset is made from. Its protobuf bytes, those of `isostep.v1.Asset`, are the asset's.
struct AssetDef {
    std::variant<std::monostate, Hull, Cylinder, Cone, Mesh, HeightField, Compound> geometry{};
    /// For a scene's shapes to refer to. The bytes that the engine makes of an asset leave it out.
    std::string name{};

    static constexpr auto fields() {
        return FieldList{one_of(23, &AssetDef::geometry, "hull", "cylinder", "cone", "mesh",
                                "height_field", "compound"),
                         field(1, "name", &AssetDef::name, allowed::name)};
    }
};

}  // namespace isostep
