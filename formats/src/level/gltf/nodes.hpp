// The nodes of a glTF file, and where each stands in the world.
#pragma once

#include "level/gltf/document.hpp"

namespace isostep::formats::gltf {

struct Node {
    Value json;
    std::string name{};
    /// With its name, for notes.
    std::string place{};
    std::optional<std::size_t> parent{};
    std::vector<std::size_t> children{};
    Matrix local{1};
    /// Absent if it is not in the scene.
    std::optional<Matrix> world{};
};

struct Nodes {
    /// It may throw a `Refusal`.
    explicit Nodes(Document& document);

    /// It and all below it, each before its children.
    [[nodiscard]] std::vector<std::size_t> subtree(std::size_t root) const;

    std::vector<Node> all;
    /// Those of the scene, each before its children.
    std::vector<std::size_t> order;
};

/// The transforms of the copies of a node's mesh, within the node. Without instancing there is one.
std::vector<Matrix> instances_of(Document& document, const Node& node);

}  // namespace isostep::formats::gltf
