#include "level/gltf/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isostep/printable.hpp"
#include "level/gltf/accessor.hpp"

namespace isostep::formats::gltf {
namespace {

Matrix local_of(const Value& node) {
    const Value given = node["matrix"];
    if (!given) {
        return Transform{node["translation"].vector(), node["rotation"].rotation(),
                         node["scale"].vector(glm::dvec3(1))}
            .matrix();
    }
    given.require_size(16);
    Matrix matrix(1);
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            const int index = 4 * column + row;
            matrix[column][row] = given.at(static_cast<std::size_t>(index)).number();
        }
    }
    return matrix;
}

Matrix checked(const Matrix& matrix, const Value& owner) {
    for (int i = 0; i < 16; ++i) {
        if (const double number = matrix[i / 4][i % 4];
            std::isnan(number) || std::abs(number) > 1e30) {
            owner.refuse("has a transform that is far too large, with those above it");
        }
    }
    return matrix;
}

std::vector<Node> read_nodes(const Value& list) {
    std::vector<Node> nodes;
    for (const Value& json : list.items()) {
        const std::string name(json["name"].text(""));
        nodes.push_back({.json = json,
                         .name = name,
                         .place = json.place() + (name.empty() ? "" : " " + excerpt(name)),
                         .local = local_of(json)});
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const Value& each : nodes[index].json["children"].items()) {
            Node& child = nodes[each.index_in(list)];
            if (child.parent) {
                each.refuse(fmt::format("is a child of nodes[{}] already", *child.parent));
            }
            child.parent = index;
            nodes[index].children.push_back(each.count());
        }
    }
    return nodes;
}

}  // namespace

Nodes::Nodes(Document& document) : all(read_nodes(document.root()["nodes"])) {
    const Value& root = document.root();
    std::vector<std::size_t> tops;
    std::vector<bool> is_reached(all.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (!all[index].parent) {
            tops.push_back(index);
            std::ranges::for_each(subtree(index),
                                  [&](std::size_t each) { is_reached[each] = true; });
        }
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (!is_reached[index]) {
            all[index].json.refuse("is its own ancestor, or lies below a node that is");
        }
    }
    if (const Value scenes = root["scenes"]; scenes.size() > 0) {
        tops.clear();
        for (const Value& top :
             (root["scene"] ? root["scene"].item_of(scenes) : scenes.at(0))["nodes"].items()) {
            tops.push_back(top.index_in(root["nodes"]));
        }
        if (scenes.size() > 1) {
            document.builder().warn("only the default one of its scenes is imported");
        }
    }
    const Matrix origin = document.builder().placement() * document.builder().basis();
    for (const std::size_t top : tops) {
        if (all[top].parent || all[top].world) {
            all[top].json.refuse("is a root of the scene, and also a child or a root again");
        }
        for (const std::size_t index : subtree(top)) {
            Node& node = all[index];
            node.world =
                checked((node.parent ? *all[*node.parent].world : origin) * node.local, node.json);
            order.push_back(index);
        }
    }
}

std::vector<std::size_t> Nodes::subtree(std::size_t root) const {
    std::vector<std::size_t> found;
    for (std::vector<std::size_t> waiting{root}; !waiting.empty();) {
        found.push_back(waiting.back());
        waiting.pop_back();
        const std::vector<std::size_t>& children = all[found.back()].children;
        waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    return found;
}

std::vector<Matrix> instances_of(Document& document, const Node& node) {
    const Value attributes = node.json.extension("EXT_mesh_gpu_instancing")["attributes"];
    std::optional<std::size_t> count;
    const auto read = [&](const char* name, std::size_t width) {
        if (!attributes[name]) {
            return std::vector<float>();
        }
        const Accessor accessor(document, attributes[name], width);
        if (accessor.size() != count.value_or(accessor.size())) {
            attributes.refuse("must all have the same count");
        }
        count = accessor.size();
        return accessor.reals();
    };
    const std::vector<float> moves = read("TRANSLATION", 3);
    const std::vector<float> turns = read("ROTATION", 4);
    const std::vector<float> scales = read("SCALE", 3);
    if (count > document.builder().limits().max_level_parts) {
        attributes.refuse(fmt::format("have more instances than max_level_parts, {}",
                                      document.builder().limits().max_level_parts));
    }
    std::vector<Matrix> instances;
    for (std::size_t i = 0; i < count.value_or(1); ++i) {
        const auto vector = [i](const std::vector<float>& list, double absent) {
            return list.empty() ? glm::dvec3(absent)
                                : glm::dvec3(list[3 * i], list[3 * i + 1], list[3 * i + 2]);
        };
        const Quat turn = turns.empty() ? Quat{}
                                        : Quat{turns[4 * i], turns[4 * i + 1], turns[4 * i + 2],
                                               turns[4 * i + 3]};
        instances.push_back(Transform{vector(moves, 0), widened(turn), vector(scales, 1)}.matrix());
    }
    return instances;
}

}  // namespace isostep::formats::gltf
