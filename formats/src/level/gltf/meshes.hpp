// The meshes of a glTF file, as triangles.
#pragma once

#include <map>

#include "level/gltf/nodes.hpp"

namespace isostep::formats::gltf {

/// Each is read once, and stays at its address. Points and lines give only vertices. Any function
/// may throw a `Refusal`.
class Meshes {
public:
    Meshes(Document& document, const Nodes& nodes) : document_(document), nodes_(nodes) {}

    const Mesh& at(const Value& index);
    /// All those of a node and below it, as one.
    const Mesh& below(const Value& node_index);

private:
    Mesh read_primitive(const Value& primitive, const Value& weights);
    [[nodiscard]] std::uint32_t material_of(const Value& primitive) const;

    Document& document_;
    const Nodes& nodes_;
    std::map<std::size_t, Mesh> by_index_;
    std::map<std::size_t, Mesh> by_node_;
};

}  // namespace isostep::formats::gltf
