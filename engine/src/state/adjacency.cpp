#include "state/adjacency.hpp"

namespace isostep {

void Adjacency::link(std::uint32_t edge, const Ends& nodes) {
    while (ends_.size() < 2 * edge + 2) {
        ends_.push_back({});
    }
    for (std::uint32_t side = 0; side < 2; ++side) {
        while (nodes_.size() <= nodes[side]) {
            nodes_.push_back({});
        }
        const std::uint32_t end = 2 * edge + side;
        Node& node = nodes_.edit(nodes[side]);
        ends_.edit(end) = {none, node.first};
        if (node.first != none) {
            ends_.edit(node.first).previous = end;
        }
        node = {end, node.degree + 1};
    }
}

void Adjacency::unlink(std::uint32_t edge, const Ends& nodes) {
    for (std::uint32_t side = 0; side < 2; ++side) {
        const End end = ends_[2 * edge + side];
        Node& node = nodes_.edit(nodes[side]);
        --node.degree;
        (end.previous == none ? node.first : ends_.edit(end.previous).next) = end.next;
        if (end.next != none) {
            ends_.edit(end.next).previous = end.previous;
        }
    }
}

}  // namespace isostep
