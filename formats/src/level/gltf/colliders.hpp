// Gives the bodies of a glTF file their shapes.
#pragma once

#include "level/gltf/meshes.hpp"
#include "level/gltf/physics.hpp"
#include "level/mesh_shapes.hpp"

namespace isostep::formats::gltf {

/// A node's wish for shapes on a body.
struct Collider {
    const Node* node = nullptr;
    std::size_t body = 0;
    /// From its geometry to the world.
    Matrix transform{1};
    /// The collider or the trigger. If it is absent, the geometry is the node's mesh.
    Value json{};
    bool is_sensor = false;
    bool is_convex = false;
    /// In the file's lists. Each may be absent.
    Value material{};
    Value filter{};
};

/// Any function may throw a `Refusal`.
class Colliders {
public:
    Colliders(Document& document, const Nodes& nodes);

    /// `is_pinned` says that the body can only turn about a point that is held.
    void add(const Collider& collider, const Filter& filter, bool is_pinned);

private:
    std::vector<ShapeDef> shapes_of(const Collider& collider, bool is_pinned);
    std::vector<ShapeDef> shapes_of(const Collider& collider, const Mesh& mesh, bool is_convex,
                                    bool is_pinned);
    std::vector<ShapeDef> plane(const Collider& collider, const Value& form);
    [[nodiscard]] Matrix within_body(const Collider& collider) const;
    Material material_of(const Collider& collider);

    Document& document_;
    LevelBuilder& builder_;
    Meshes meshes_;
    MeshShapes mesh_shapes_;
    // Of a material that names none.
    Combine friction_combine_;
    Combine restitution_combine_;
};

}  // namespace isostep::formats::gltf
