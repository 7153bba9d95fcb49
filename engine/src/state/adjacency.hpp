#pragma once

#include <array>
#include <cstdint>

#include "state/arrays.hpp"

namespace isostep {

/// The edges at each node of a graph: the joints of each body, or the overlaps of each proxy. Nodes
/// and edges are slots, so the order of a node's edges must not reach a result.
class Adjacency {
public:
    using Ends = std::array<std::uint32_t, 2>;

    /// The two nodes differ.
    void link(std::uint32_t edge, const Ends& nodes);
    void unlink(std::uint32_t edge, const Ends& nodes);

    [[nodiscard]] std::uint32_t degree(std::uint32_t node) const {
        return node < nodes_.size() ? nodes_[node].degree : 0;
    }

    /// Of two nodes, the one with fewer edges to look through.
    [[nodiscard]] std::uint32_t lesser(std::uint32_t a, std::uint32_t b) const {
        return degree(a) < degree(b) ? a : b;
    }

    /// Calls `visit(edge)`, which may unlink that edge and no other.
    template <class Visit>
    void for_each_edge(std::uint32_t node, const Visit& visit) const {
        for (std::uint32_t end = node < nodes_.size() ? nodes_[node].first : none; end != none;) {
            const std::uint32_t next = ends_[end].next;
            visit(end / 2);
            end = next;
        }
    }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(nodes_, ends_);
    }

private:
    struct Node {
        std::uint32_t first = none;
        std::uint32_t degree = 0;
    };
    /// Edge e has the ends 2e and 2e + 1, each in the chain of its node.
    struct End {
        std::uint32_t previous = none;
        std::uint32_t next = none;
    };

    PagedArray<Node> nodes_;
    PagedArray<End> ends_;
};

}  // namespace isostep
