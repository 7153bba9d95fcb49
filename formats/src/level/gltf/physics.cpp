#include "level/gltf/physics.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "isostep/printable.hpp"
#include "word_text.hpp"

namespace isostep::formats::gltf {
namespace {

constexpr auto suffixes =
    std::to_array<std::pair<std::string_view, Hint>>({{"col", Hint::surface},
                                                      {"colonly", Hint::surface},
                                                      {"convcol", Hint::hull},
                                                      {"convcolonly", Hint::hull},
                                                      {"rigid", Hint::rigid},
                                                      {"navmesh", Hint::no_collision},
                                                      {"occonly", Hint::no_collision},
                                                      {"vehicle", Hint::vehicle},
                                                      {"noimp", Hint::removed}});

/// A suffix follows `-`, `_` or `$`, and Blender's number for a copy may follow it.
Hint hint_in(std::string_view name) {
    name = name.substr(0, name.find_last_not_of("0123456789._ ") + 1);
    const std::size_t mark = name.find_last_of("-_$");
    const std::string suffix =
        mark == std::string_view::npos ? "" : lower_case(name.substr(mark + 1));
    for (const auto& [text, hint] : suffixes) {
        if (suffix == text) {
            return hint;
        }
    }
    return Hint::none;
}

}  // namespace

NodePhysics::NodePhysics(const Value& root, const Node& node) : hint(hint_in(node.name)) {
    if (const Value mesh = node.json["mesh"]; mesh && hint == Hint::none) {
        hint = hint_in(mesh.item_of(root["meshes"])["name"].text(""));
    }
    body = node.json.extension("KHR_physics_rigid_bodies");
    Value lists = root.extension("KHR_physics_rigid_bodies");
    if (body) {
        joint = body["joint"];
        joints = lists["physicsJoints"];
        shapes = root.extension("KHR_implicit_shapes")["shapes"];
    } else {
        dialect = Dialect::omi;
        body = node.json.extension("OMI_physics_body");
        lists = root.extension("OMI_physics_body");
        joint = node.json.extension("OMI_physics_joint");
        joints = root.extension("OMI_physics_joint")["physicsJoints"];
        shapes = root.extension("OMI_collider")["colliders"].or_else(
            root.extension("OMI_physics_shape")["shapes"]);
    }
    materials = lists["physicsMaterials"];
    filters = lists["collisionFilters"];
    // Godot up to 4.2 has the motion in the extension itself, and the collider in another.
    motion = body["type"] ? body : body["motion"];
    collider = body["collider"]
                   .or_else(node.json.extension("OMI_collider"))
                   .or_else(node.json.extension("OMI_physics_shape"));
    trigger = body["trigger"];
}

void warn_of_other_keys(LevelBuilder& builder, const Value& object,
                        std::initializer_list<std::string_view> known) {
    for (const std::string_view key : object.keys()) {
        if (key != "name" && key != "extras" && key != "extensions" &&
            std::ranges::find(known, key) == known.end()) {
            builder.warn("an unknown key is ignored", object.place() + " " + excerpt(key));
        }
    }
}

void NodePhysics::warn_of_other_keys(LevelBuilder& builder) const {
    if (!body["type"]) {
        gltf::warn_of_other_keys(builder, body, {"motion", "collider", "trigger", "joint"});
    }
    gltf::warn_of_other_keys(
        builder, motion,
        {"type", "isKinematic", "mass", "centerOfMass", "inertiaDiagonal", "inertiaOrientation",
         "linearVelocity", "angularVelocity", "gravityFactor"});
    for (const Value* each : {&collider, &trigger}) {
        gltf::warn_of_other_keys(
            builder, *each,
            {"geometry", "shape", "collider", "nodes", "physicsMaterial", "collisionFilter"});
        gltf::warn_of_other_keys(builder, (*each)["geometry"],
                                 {"shape", "mesh", "node", "convexHull"});
    }
    gltf::warn_of_other_keys(builder, joint, {"connectedNode", "joint", "enableCollision"});
}

bool NodePhysics::is_deliberate() const {
    return motion || collider || trigger || hint == Hint::surface || hint == Hint::hull ||
           hint == Hint::rigid;
}

Value shape_index_of(const Value& owner) {
    return owner["geometry"]["shape"].or_else(owner["shape"]).or_else(owner["collider"]);
}

}  // namespace isostep::formats::gltf
