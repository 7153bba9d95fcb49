#include "collision/aabb_tree.hpp"

#include <utility>

namespace isostep {
namespace {

float distance_squared(const Aabb& a, const Aabb& b) {
    return length_squared((a.lower + a.upper) - (b.lower + b.upper));
}

}  // namespace

std::uint32_t AabbTree::insert(const Aabb& box, std::uint32_t payload) {
    const std::uint32_t leaf = allocate({.box = box, .children = {none, payload}});
    if (root_ == none) {
        root_ = leaf;
        return leaf;
    }
    const std::uint32_t sibling = best_sibling(box);
    const std::uint32_t branch = allocate({.children = {sibling, leaf}});
    replace_child(nodes_[sibling].parent, sibling, branch);
    nodes_.edit(sibling).parent = branch;
    nodes_.edit(leaf).parent = branch;
    mend_upward(branch);
    return leaf;
}

void AabbTree::remove(std::uint32_t leaf) {
    const std::uint32_t branch = nodes_[leaf].parent;
    release(leaf);
    if (branch == none) {
        root_ = none;
        return;
    }
    const TreeNode node = nodes_[branch];
    replace_child(node.parent, branch, node.children[node.children[0] == leaf ? 1 : 0]);
    release(branch);
    mend_upward(node.parent);
}

std::uint32_t AabbTree::allocate(const TreeNode& node) {
    if (first_free_ == none) {
        nodes_.push_back(node);
        return nodes_.size() - 1;
    }
    const std::uint32_t index = std::exchange(first_free_, nodes_[first_free_].parent);
    nodes_.edit(index) = node;
    return index;
}

void AabbTree::release(std::uint32_t index) {
    nodes_.edit(index).parent = std::exchange(first_free_, index);
}

/// Walks down to the child that grows least, and picks the node on that path beside which the box
/// adds the least area to the tree.
std::uint32_t AabbTree::best_sibling(const Aabb& box) const {
    std::uint32_t best = root_;
    float best_cost = half_area(merged(nodes_[root_].box, box));
    float growth_above = 0;
    for (std::uint32_t index = root_; !nodes_[index].is_leaf();) {
        const TreeNode& node = nodes_[index];
        growth_above += half_area(merged(node.box, box)) - half_area(node.box);
        std::array<std::pair<float, float>, 2> descent{};
        for (std::size_t i = 0; i < 2; ++i) {
            const TreeNode& child = nodes_[node.children[i]];
            const float joined = half_area(merged(child.box, box));
            if (growth_above + joined <= best_cost) {
                best = node.children[i];
                best_cost = growth_above + joined;
            }
            const float least_below = joined - half_area(child.box) + half_area(box);
            descent[i] = {child.is_leaf() ? joined : least_below, distance_squared(child.box, box)};
        }
        // Ties go to the second child, the smaller, so that equal boxes make a balanced tree.
        index = node.children[descent[0] < descent[1] ? 0 : 1];
    }
    return best;
}

void AabbTree::replace_child(std::uint32_t parent, std::uint32_t from, std::uint32_t to) {
    nodes_.edit(to).parent = parent;
    if (parent == none) {
        root_ = to;
    } else {
        auto& children = nodes_.edit(parent).children;
        children[children[0] == from ? 0 : 1] = to;
    }
}

void AabbTree::recompute(std::uint32_t index) {
    TreeNode& node = nodes_.edit(index);
    const TreeNode& first = nodes_[node.children[0]];
    const TreeNode& second = nodes_[node.children[1]];
    node.box = merged(first.box, second.box);
    node.leaf_count = first.leaf_count + second.leaf_count;

    if (first.leaf_count < second.leaf_count) {
        std::swap(node.children[0], node.children[1]);
    }
}

/// Swaps a child with a grandchild on the other side, if that shrinks the branch between them.
void AabbTree::rotate(std::uint32_t index) {
    const std::array<std::uint32_t, 2> children = nodes_[index].children;
    float best_gain = 0;
    std::uint32_t lowered = none;
    std::uint32_t raised = none;
    for (std::size_t side = 0; side < 2; ++side) {
        const TreeNode& branch = nodes_[children[side]];
        const std::uint32_t other = children[1 - side];
        for (std::size_t i = 0; i < 2 && !branch.is_leaf(); ++i) {
            const Aabb after = merged(nodes_[other].box, nodes_[branch.children[1 - i]].box);
            const float gain = half_area(branch.box) - half_area(after);
            if (gain > best_gain) {
                best_gain = gain;
                lowered = other;
                raised = branch.children[i];
            }
        }
    }
    if (lowered != none) {
        const std::uint32_t branch = nodes_[raised].parent;
        replace_child(branch, raised, lowered);
        replace_child(index, lowered, raised);
        recompute(branch);
    }
}

void AabbTree::mend_upward(std::uint32_t index) {
    for (; index != none; index = nodes_[index].parent) {
        rotate(index);
        recompute(index);
    }
}

}  // namespace isostep
