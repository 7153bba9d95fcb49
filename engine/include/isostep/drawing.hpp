// What a viewer needs to draw a world as it collides. Poses come from the world or the session.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isostep/world.hpp"

namespace isostep {

/// The numbers are those of `isostep.v1.ShapeKind`. A surface is a mesh or a height field.
enum class Form : std::uint8_t { sphere = 1, capsule = 2, box = 3, hull = 4, surface = 5 };

/// One convex shape or one surface. A compound has one for each child.
struct DrawnShape {
    BodyId body_id = 0;
    Form form = Form::sphere;
    bool sensor = false;
    /// A box's half extents; a sphere's radius on each axis; a capsule's radius, half height and
    /// radius; or the factors on an asset's triangles.
    Vec3 size{};
    Vec3 position{};  ///< Within the body, m.
    Quat rotation{};  ///< Within the body.
    /// Of a hull or a surface.
    AssetHandle asset{};
};

/// In the order of the bodies' ids.
std::vector<DrawnShape> drawn_shapes(const World& world);
/// Changes with any shape, so that a viewer knows when to ask again. It costs nothing.
Hash shapes_digest(const World& world);

/// Three corners for each triangle of a hull, a mesh or a height field, and none of a compound. A
/// hull's go anticlockwise, seen from outside.
std::vector<Vec3> triangles_of(const Asset& asset);

/// All that is hashed of a body, as the protobuf bytes of `isostep.v1.BodyRecord`.
std::optional<std::string> body_record(const World& world, BodyId id);

}  // namespace isostep
