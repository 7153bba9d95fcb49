// A glTF file as a level: which nodes are bodies, and which body each of the others is part of.
#include <algorithm>
#include <set>

#include "level/gltf/colliders.hpp"
#include "level/gltf/filters.hpp"
#include "level/gltf/joints.hpp"
#include "level/gltf/motion.hpp"
#include "level/readers.hpp"

namespace isostep::formats {
namespace gltf {
namespace {

/// What a node has from those above it, and hands to those below.
struct Lineage {
    /// The body that takes the shapes from here down.
    std::optional<std::size_t> carrier{};
    /// The same, or else the nearest static one.
    std::optional<std::size_t> nearest{};
    bool is_removed = false;
    /// A collider or a motion stands for its meshes.
    bool is_solid = false;
    /// Its colliders are triggers, as Godot wrote them up to 4.2.
    bool is_in_trigger = false;
    /// Of a compound collider or trigger.
    Value material{};
    Value filter{};
};

bool is_vanishing(const Matrix& transform) { return glm::dmat3(transform) == glm::dmat3(0); }

class Import {
public:
    explicit Import(Document& document)
        : document_(document),
          builder_(document.builder()),
          nodes_(document),
          lineages_(nodes_.all.size()) {}

    void run() {
        bool is_deliberate = false;
        for (const std::size_t index : nodes_.order) {
            const NodePhysics physics = physics_of(index);
            is_deliberate = is_deliberate || physics.is_deliberate();
            has_colliders_ = has_colliders_ || physics.collider;
        }
        all_collide_ = builder_.options().collide_all || !is_deliberate;
        for (const std::size_t index : nodes_.order) {
            visit(index);
        }
        std::vector<Joint> joints;
        std::set<std::size_t> pinned;
        for (const std::size_t index : nodes_.order) {
            if (std::optional<Joint> joint = joint_of(index)) {
                if (const std::optional<std::size_t> body = joint->pinned_body()) {
                    pinned.insert(*body);
                }
                joints.push_back(*std::move(joint));
            }
        }
        add_shapes(pinned);
        for (Joint& joint : joints) {
            joint.add();
        }
        note_the_rest();
    }

private:
    [[nodiscard]] NodePhysics physics_of(std::size_t index) const {
        return {document_.root(), nodes_.all[index]};
    }

    std::size_t add_body(const Node& node, BodyType type, const Matrix& transform) {
        return builder_.add_body(node.name, type, transform, node.place);
    }

    void visit(std::size_t index) {
        const Node& node = nodes_.all[index];
        const NodePhysics physics = physics_of(index);
        Lineage& lineage = lineages_[index] = node.parent ? lineages_[*node.parent] : Lineage{};
        lineage.is_removed |= physics.hint == Hint::removed || is_vanishing(*node.world);
        if (lineage.is_removed) {
            builder_.mention(
                "a node is left out with all below it if it has -noimp or a scale of 0",
                node.place);
            return;
        }
        physics.warn_of_other_keys(builder_);
        if (physics.motion) {
            const std::size_t body = add_body(node, type_of(physics), *node.world);
            apply_motion(builder_, node, physics, builder_.body(body));
            lineage = {.carrier = body,
                       .nearest = body,
                       .is_in_trigger = physics.motion["type"].text("") == "trigger"};
        } else if (physics.hint == Hint::rigid && !physics.collider) {
            const std::size_t body = add_body(node, BodyType::dynamic, *node.world);
            builder_.body(body).mass = 1;
            lineage = {body, body};
        }
        lineage.is_solid |= physics.collider || physics.motion || physics.hint == Hint::rigid;
        std::optional<std::size_t> body = lineage.carrier;
        if (!body && (physics.collider || physics.trigger)) {
            lineage.nearest = body = add_body(node, BodyType::static_body, *node.world);
        }
        for (const Value* json : {&physics.collider, &physics.trigger}) {
            if (*json) {
                take_collider({&node, *body, *node.world, *json, json == &physics.trigger}, physics,
                              lineage);
            }
        }
        if (!physics.collider && (!physics.trigger || physics.hint != Hint::none)) {
            take_mesh(node, physics.hint, lineage);
        } else if (node.json.extension("EXT_mesh_gpu_instancing")) {
            builder_.warn("a collider is not repeated for the instances of its node's mesh",
                          node.place);
        }
    }

    void take_collider(Collider collider, const NodePhysics& physics, Lineage& lineage) {
        const auto item = [&](const char* key, const Value& list, const Value& inherited) {
            return collider.json[key].is_set() ? collider.json[key].item_of(list) : inherited;
        };
        collider.material = item("physicsMaterial", physics.materials, lineage.material);
        collider.filter = item("collisionFilter", physics.filters, lineage.filter);
        const Value shape = shape_index_of(collider.json);
        if (!collider.json["geometry"] && !shape.is_set()) {
            if (collider.node->children.empty()) {
                builder_.warn("a collider or a trigger without a shape is left out",
                              collider.node->place);
            }
            lineage.carrier = collider.body;
            lineage.material = collider.material;
            lineage.filter = collider.filter;
            return;
        }
        collider.is_sensor |=
            lineage.is_in_trigger || (shape && shape.item_of(physics.shapes)["isTrigger"].flag());
        colliders_.push_back(std::move(collider));
    }

    void take_mesh(const Node& node, Hint hint, Lineage& lineage) {
        const bool is_asked = hint == Hint::surface || hint == Hint::hull || hint == Hint::rigid;
        if (hint == Hint::vehicle) {
            builder_.warn("-vehicle makes no vehicle: give a seat that controller", node.place);
        }
        if (!node.json["mesh"]) {
            if (is_asked && node.children.empty()) {
                builder_.warn("a suffix that asks for collision is on a node without a mesh",
                              node.place);
            }
            return;
        }
        const bool is_loose = !is_asked && !lineage.is_solid && hint != Hint::no_collision;
        if (is_loose && !all_collide_ && !has_colliders_) {
            builder_.warn(
                "a mesh without a suffix does not collide, since other nodes have a suffix or "
                "physics; see collide_all",
                node.place);
            return;
        }
        if (!is_asked && !(is_loose && all_collide_)) {
            builder_.mention("a mesh is only drawn, by the file's own physics or suffixes",
                             node.place);
            return;
        }
        if (node.json["skin"] || node.json["weights"]) {
            builder_.warn("a mesh is taken at rest, without its node's skin or weights",
                          node.place);
        }
        for (const Matrix& instance : instances_of(document_, node)) {
            const Matrix transform = *node.world * instance;
            if (is_vanishing(transform)) {
                builder_.mention("an instance with a scale of 0 is left out", node.place);
                continue;
            }
            builder_.count_vertices(16);
            colliders_.push_back({.node = &node,
                                  .body = lineage.carrier
                                              ? *lineage.carrier
                                              : add_body(node, BodyType::static_body, transform),
                                  .transform = transform,
                                  .is_convex = hint == Hint::hull || hint == Hint::rigid});
        }
    }

    Joint::End end_at(std::size_t index) {
        const std::optional<std::size_t> body = lineages_[index].nearest;
        if (!body && !ground_) {
            ground_ = builder_.add_body("", BodyType::static_body, builder_.placement(), "");
        }
        return {&nodes_.all[index], body ? *body : *ground_};
    }

    std::optional<Joint> joint_of(std::size_t index) {
        const NodePhysics physics = physics_of(index);
        if (!physics.joint || lineages_[index].is_removed) {
            return std::nullopt;
        }
        const std::size_t other =
            physics.joint["connectedNode"].index_in(document_.root()["nodes"]);
        const auto moves = [this](std::size_t node) {
            return lineages_[node].nearest &&
                   builder_.body(*lineages_[node].nearest).type == BodyType::dynamic;
        };
        if (!nodes_.all[other].world || lineages_[other].is_removed ||
            lineages_[other].nearest == lineages_[index].nearest ||
            (!moves(index) && !moves(other))) {
            builder_.warn(
                "a joint is left out unless it joins a dynamic body to something else in the scene",
                nodes_.all[index].place);
            return std::nullopt;
        }
        return Joint(builder_, physics, {end_at(index), end_at(other)});
    }

    void add_shapes(const std::set<std::size_t>& pinned) {
        std::map<std::string, Value> used;
        for (const Collider& collider : colliders_) {
            if (collider.filter) {
                used.emplace(collider.filter.place(), collider.filter);
            }
        }
        const std::map<std::string, Filter> filters = convert_filters(builder_, used);
        Colliders maker(document_, nodes_);
        for (std::size_t i = 0; i < colliders_.size(); ++i) {
            builder_.report(0.1 +
                            0.9 * static_cast<double>(i) / static_cast<double>(colliders_.size()));
            const Collider& collider = colliders_[i];
            maker.add(
                collider, collider.filter ? filters.at(collider.filter.place()) : Filter{},
                pinned.contains(collider.body) || builder_.body(collider.body).locks.linear_y);
        }
    }

    void note_the_rest() {
        for (const Node& node : nodes_.all) {
            if (!node.world) {
                builder_.mention("a node that is not in the scene makes no body", node.place);
            }
        }
        if (document_.root()["animations"].size() > 0) {
            builder_.warn("animations are left out, so each node stands as it does without them");
        }
        if (document_.root()["cameras"] || document_.root()["materials"]) {
            builder_.mention("cameras, textures and the looks of materials are left out");
        }
    }

    Document& document_;
    LevelBuilder& builder_;
    const Nodes nodes_;
    std::vector<Lineage> lineages_;
    /// Whether a mesh needs no collider or suffix.
    bool all_collide_ = false;
    bool has_colliders_ = false;
    std::vector<Collider> colliders_;
    /// What a joint to the world holds on to.
    std::optional<std::size_t> ground_;
};

}  // namespace
}  // namespace gltf

Status add_gltf(LevelBuilder& builder, std::string bytes) {
    gltf::Document document(builder);
    Status status = document.parse(std::move(bytes));
    if (status.ok()) {
        gltf::Import(document).run();
    }
    return status;
}

}  // namespace isostep::formats
