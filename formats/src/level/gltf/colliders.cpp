#include "level/gltf/colliders.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "level/mesh_parts.hpp"
#include "level/simple_shapes.hpp"

namespace isostep::formats::gltf {
namespace {

constexpr Allowed length = between(0, 1e9);
constexpr double endless_plane_m = 10'000;

RoundBody round_body_of(const Value& form, Dialect dialect, bool is_capsule) {
    if (const Value one_radius = form["radius"]) {
        // Godot's own form, in which the height of a capsule includes its caps.
        const double radius = one_radius.number({}, length);
        return {radius, radius,
                std::max(form["height"].number(2, length) - (is_capsule ? 2 * radius : 0), 0.0)};
    }
    const double radius = dialect == Dialect::khr ? 0.25 : 0.5;
    const double omi_height = is_capsule ? 1 : 2;
    const double height = dialect == Dialect::khr ? 0.5 : omi_height;
    return {form["radiusBottom"].number(radius, length), form["radiusTop"].number(radius, length),
            form["height"].number(height, length)};
}

Combine combine_of(const Value& name, Combine absent) {
    return name ? static_cast<Combine>(1 +
                                       name.choice({"average", "minimum", "maximum", "multiply"}))
                : absent;
}

/// Two materials that name no rule are averaged. But the engine's average overrides the other
/// rules, so in a file that has one of those, a material that names none must defer.
Combine usual_combine(const Value& root, const char* key) {
    for (const char* extension : {"KHR_physics_rigid_bodies", "OMI_physics_body"}) {
        for (const Value& material : root.extension(extension)["physicsMaterials"].items()) {
            if (combine_of(material[key], Combine::average) != Combine::average) {
                return Combine::unspecified;
            }
        }
    }
    return Combine::average;
}

}  // namespace

Colliders::Colliders(Document& document, const Nodes& nodes)
    : document_(document),
      builder_(document.builder()),
      meshes_(document, nodes),
      mesh_shapes_(builder_),
      friction_combine_(usual_combine(document.root(), "frictionCombine")),
      restitution_combine_(usual_combine(document.root(), "restitutionCombine")) {}

Matrix Colliders::within_body(const Collider& collider) const {
    return builder_.into(collider.body) * collider.transform;
}

Material Colliders::material_of(const Collider& collider) {
    const Value& json = collider.material;
    if (!json) {
        return builder_.options().material;
    }
    warn_of_other_keys(builder_, json,
                       {"staticFriction", "dynamicFriction", "restitution", "frictionCombine",
                        "restitutionCombine"});
    const double friction = json["dynamicFriction"].number(0.6, allowed::friction);
    const double restitution = json["restitution"].number(0, between(0, 1e9));
    if (!nearly_equal(json["staticFriction"].number(friction), friction)) {
        builder_.mention("static friction is taken to equal dynamic friction", json.place());
    }
    if (restitution > 1) {
        builder_.warn("a restitution above 1 is taken as 1", json.place());
    }
    return {.friction = narrowed(friction),
            .restitution = narrowed(std::min(restitution, 1.0)),
            .friction_combine = combine_of(json["frictionCombine"], friction_combine_),
            .restitution_combine = combine_of(json["restitutionCombine"], restitution_combine_)};
}

// Meshes pass through each other. So a body that is free to fall on one needs hulls, and one that
// is not, such as a water wheel, has them only for their mass.
std::vector<ShapeDef> Colliders::shapes_of(const Collider& collider, const Mesh& mesh,
                                           bool is_convex, bool is_pinned) {
    const std::string& place = collider.node->place;
    const auto make = [&](MeshForm form) {
        return mesh_shapes_.make(mesh, form, within_body(collider), place);
    };
    if (is_convex ||
        (!collider.is_sensor && builder_.body(collider.body).type != BodyType::dynamic)) {
        return make(is_convex ? MeshForm::hull : MeshForm::surface);
    }
    if (collider.is_sensor || !is_pinned) {
        builder_.warn(
            "the mesh of a dynamic body or a trigger becomes a hull for each separate piece, which "
            "fills any hollow",
            place);
        return make(MeshForm::hulls);
    }
    builder_.mention(
        "the mesh of a dynamic body that is held in place stays one, and passes through other "
        "meshes",
        place);
    std::vector<ShapeDef> shapes = make(MeshForm::surface);
    for (ShapeDef& hull : make(MeshForm::hull)) {
        hull.filter = {.category = 0, .mask = 0};
        shapes.push_back(std::move(hull));
    }
    return shapes;
}

std::vector<ShapeDef> Colliders::plane(const Collider& collider, const Value& form) {
    const std::string& place = collider.node->place;
    if (!form["sizeX"] || !form["sizeZ"]) {
        builder_.mention(fmt::format("an endless plane is made {} m wide", endless_plane_m), place);
    }
    const auto half = [&](const char* key, int axis) {
        const double scale = std::max(glm::length(collider.transform[axis]), 1e-9);
        return narrowed(form[key].number(endless_plane_m * builder_.metre() / scale, length) / 2);
    };
    const float x = half("sizeX", 0);
    const float z = half("sizeZ", 2);
    if (builder_.body(collider.body).type == BodyType::dynamic) {
        return SimpleShapes{builder_, within_body(collider), place}.box({2 * x, 0.002, 2 * z});
    }
    Mesh mesh{{-x, 0, -z, -x, 0, z, x, 0, z, x, 0, -z}, {0, 1, 2, 0, 2, 3}};
    move_vertices(mesh, within_body(collider));
    std::vector<ShapeDef> shapes;
    for (const AssetId& id : add_surface(builder_, std::move(mesh), place)) {
        shapes.push_back({id});
    }
    return shapes;
}

std::vector<ShapeDef> Colliders::shapes_of(const Collider& collider, bool is_pinned) {
    if (!collider.json) {
        return shapes_of(collider, meshes_.at(collider.node->json["mesh"]), collider.is_convex,
                         is_pinned);
    }
    if (const Value geometry = collider.json["geometry"]; geometry["mesh"] || geometry["node"]) {
        return shapes_of(
            collider,
            geometry["mesh"] ? meshes_.at(geometry["mesh"]) : meshes_.below(geometry["node"]),
            geometry["convexHull"].flag(), is_pinned);
    }
    const NodePhysics physics(document_.root(), *collider.node);
    if (!shape_index_of(collider.json)) {
        collider.json["geometry"].refuse("must have a shape, a mesh or a node");
    }
    const Value shape = shape_index_of(collider.json).item_of(physics.shapes);
    static_cast<void>(shape["type"].choice(
        {"box", "sphere", "capsule", "cylinder", "plane", "convex", "hull", "trimesh"}));
    const std::string type(shape["type"].text());
    const Value form = shape[type.c_str()].or_else(shape);
    const SimpleShapes simple{builder_, within_body(collider), collider.node->place};
    if (type == "box") {
        return simple.box(form["size"].vector(glm::dvec3(1), length));
    }
    if (type == "sphere") {
        const double radius = form["radius"].number(0.5, length);
        return simple.capsule({radius, radius, 0});
    }
    if (type == "capsule" || type == "cylinder") {
        const RoundBody body = round_body_of(form, physics.dialect, type == "capsule");
        return type == "capsule" ? simple.capsule(body) : simple.cylinder(body);
    }
    return type == "plane"
               ? plane(collider, form)
               : shapes_of(collider, meshes_.at(form["mesh"]), type != "trimesh", is_pinned);
}

void Colliders::add(const Collider& collider, const Filter& filter, bool is_pinned) {
    const Material material = material_of(collider);
    for (ShapeDef& shape : shapes_of(collider, is_pinned)) {
        shape.material = material;
        shape.sensor = collider.is_sensor;
        shape.filter = shape.filter.category == 0 ? shape.filter : filter;
        builder_.add_shape(collider.body, std::move(shape));
    }
}

}  // namespace isostep::formats::gltf
