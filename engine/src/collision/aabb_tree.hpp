// A binary tree of boxes that stay where they are, in pages that a save shares. Leaves go in by the
// surface-area heuristic, and rotations keep the tree good as they come and go (Kopta and others,
// "Fast, Effective BVH Updates for Animated Scenes", 2012). Its shape is derived state, so the
// order in which it offers leaves must not reach a result.
#pragma once

#include <array>
#include <cstdint>

#include "math/aabb.hpp"
#include "state/arrays.hpp"

namespace isostep {

struct TreeNode {
    Aabb box{};
    /// A leaf has `none`, then its payload.
    std::array<std::uint32_t, 2> children{none, none};
    /// Of a free node: the next free one.
    std::uint32_t parent = none;
    std::uint32_t leaf_count = 1;

    [[nodiscard]] bool is_leaf() const { return children[0] == none; }
};

class AabbTree {
public:
    /// Returns the leaf, whose index lasts until it is removed.
    std::uint32_t insert(const Aabb& box, std::uint32_t payload);
    void remove(std::uint32_t leaf);

    /// Calls `visit(payload)` for each leaf for which `enters(box)` holds of it and all above it.
    template <class Enters, class Visit>
    void traverse(const Enters& enters, const Visit& visit) const {
        if (root_ != none && enters(nodes_[root_].box)) {
            descend(root_, enters, visit);
        }
    }

    /// Calls `visit(payload)` for each leaf within the limit, the nearer ones mostly first.
    /// `distance_to(box)` is no less for a box within another, and each visit returns a new limit.
    template <class DistanceTo, class Visit>
    void traverse_nearest(const DistanceTo& distance_to, double limit, const Visit& visit) const {
        struct Waiting {
            double distance;
            std::uint32_t node;
        };
        // Past half of this room the smaller child goes first, which needs no more than the rest.
        std::array<Waiting, 68> waiting;  // NOLINT(*-member-init): filled as it is used.
        std::size_t count = 0;
        if (root_ != none) {
            waiting[count++] = {distance_to(nodes_[root_].box), root_};
        }
        while (count > 0) {
            const Waiting next = waiting[--count];
            if (next.distance > limit) {
                continue;
            }
            const TreeNode& node = nodes_[next.node];
            if (node.is_leaf()) {
                limit = visit(node.children[1]);
                continue;
            }
            const Waiting large{distance_to(nodes_[node.children[0]].box), node.children[0]};
            const Waiting small{distance_to(nodes_[node.children[1]].box), node.children[1]};
            const bool large_first = large.distance < small.distance && count < waiting.size() / 2;
            waiting[count++] = large_first ? small : large;
            waiting[count++] = large_first ? large : small;
        }
    }

    template <class Visit>
    void for_each_overlap(const Aabb& box, const Visit& visit) const {
        const BoxProbe probe(box);
        traverse([&](const Aabb& other) { return probe.overlaps(other); }, visit);
    }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(nodes_, root_, first_free_);
    }

private:
    template <class Enters, class Visit>
    void descend(std::uint32_t from, const Enters& enters, const Visit& visit) const {
        // Taking the smaller child first at least halves the leaves with each node that waits.
        std::array<std::uint32_t, 34> waiting;  // NOLINT(*-member-init): filled as it is used.
        std::size_t count = 0;
        waiting[count++] = from;
        while (count > 0) {
            const TreeNode& node = nodes_[waiting[--count]];
            if (node.is_leaf()) {
                visit(node.children[1]);
                continue;
            }
            for (const std::uint32_t child : node.children) {
                waiting[count] = child;
                count += enters(nodes_[child].box) ? 1 : 0;
            }
        }
    }

    std::uint32_t allocate(const TreeNode& node);
    void release(std::uint32_t index);
    [[nodiscard]] std::uint32_t best_sibling(const Aabb& box) const;
    void replace_child(std::uint32_t parent, std::uint32_t from, std::uint32_t to);
    void recompute(std::uint32_t index);
    void rotate(std::uint32_t index);
    void mend_upward(std::uint32_t index);

    /// A branch's first child has at least as many leaves as its second.
    PagedArray<TreeNode> nodes_;
    std::uint32_t root_ = none;
    std::uint32_t first_free_ = none;
};

}  // namespace isostep
