#include "collision/aabb_tree.hpp"

#include <utility>

#include "tasks/workers.hpp"

namespace isostep {
namespace {

/// A subtree with at most this many leaves is one task of a refit.
constexpr std::uint32_t refit_task_leaves = 512;

float distance_squared(const Aabb& a, const Aabb& b) {
    return length_squared((a.lower + a.upper) - (b.lower + b.upper));
}

}  // namespace

template <template <class> class Array>
std::uint32_t AabbTree<Array>::insert(const Aabb& box, std::uint32_t payload) {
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

template <template <class> class Array>
void AabbTree<Array>::remove(std::uint32_t leaf) {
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

template <template <class> class Array>
void AabbTree<Array>::nudge(std::uint32_t leaf, const Aabb& box) {
    nodes_.edit(leaf).box = box;
    for (std::uint32_t index = nodes_[leaf].parent; index != none && nodes_[index].stale == 0;
         index = nodes_[index].parent) {
        nodes_.edit(index).stale = 1;
    }
}

template <template <class> class Array>
void AabbTree<Array>::refit(const Workers& workers, RefitScratch& scratch) {
    scratch.top.clear();
    scratch.subtrees.clear();
    scratch.by_worker.resize(workers.count());
    const auto assign = [&](std::uint32_t index) {
        if (index != none && nodes_[index].stale != 0) {
            const bool large = nodes_[index].leaf_count > refit_task_leaves;
            (large ? scratch.top : scratch.subtrees).push_back(index);
        }
    };
    assign(root_);
    for (std::size_t seen = 0; seen < scratch.top.size();) {
        for (const std::uint32_t child : nodes_[scratch.top[seen++]].children) {
            assign(child);
        }
    }

    const auto mend_subtrees = [&](std::uint32_t begin, std::uint32_t end, std::uint32_t worker) {
        std::vector<std::uint32_t> stale = std::move(scratch.by_worker[worker]);
        stale.assign(scratch.subtrees.begin() + begin, scratch.subtrees.begin() + end);
        for (std::size_t i = 0; i < stale.size(); ++i) {
            for (const std::uint32_t child : nodes_[stale[i]].children) {
                if (nodes_[child].stale != 0) {
                    stale.push_back(child);
                }
            }
        }
        mend_in_reverse(stale);
        scratch.by_worker[worker] = std::move(stale);
    };
    workers.for_ranges(scratch.subtrees.size(), 2, mend_subtrees);
    mend_in_reverse(scratch.top);
}

template <template <class> class Array>
std::uint32_t AabbTree<Array>::allocate(const TreeNode& node) {
    if (first_free_ == none) {
        nodes_.push_back(node);
        return nodes_.size() - 1;
    }
    const std::uint32_t index = std::exchange(first_free_, nodes_[first_free_].parent);
    nodes_.edit(index) = node;
    return index;
}

template <template <class> class Array>
void AabbTree<Array>::release(std::uint32_t index) {
    nodes_.edit(index).parent = std::exchange(first_free_, index);
}

/// Walks down to the child that grows least, and picks the node on that path beside which the box
/// adds the least area to the tree.
template <template <class> class Array>
std::uint32_t AabbTree<Array>::best_sibling(const Aabb& box) const {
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

template <template <class> class Array>
void AabbTree<Array>::replace_child(std::uint32_t parent, std::uint32_t from, std::uint32_t to) {
    nodes_.edit(to).parent = parent;
    if (parent == none) {
        root_ = to;
    } else {
        auto& children = nodes_.edit(parent).children;
        children[children[0] == from ? 0 : 1] = to;
    }
}

template <template <class> class Array>
void AabbTree<Array>::recompute(std::uint32_t index) {
    TreeNode& node = nodes_.edit(index);
    const TreeNode& first = nodes_[node.children[0]];
    const TreeNode& second = nodes_[node.children[1]];
    node.box = merged(first.box, second.box);
    node.leaf_count = first.leaf_count + second.leaf_count;
    node.stale = 0;
    if (first.leaf_count < second.leaf_count) {
        std::swap(node.children[0], node.children[1]);
    }
}

/// Swaps a child with a grandchild on the other side, if that shrinks the branch between them.
template <template <class> class Array>
void AabbTree<Array>::rotate(std::uint32_t index) {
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

template <template <class> class Array>
void AabbTree<Array>::mend_upward(std::uint32_t index) {
    for (; index != none; index = nodes_[index].parent) {
        rotate(index);
        recompute(index);
    }
}

template <template <class> class Array>
void AabbTree<Array>::mend_in_reverse(const std::vector<std::uint32_t>& parents_first) {
    for (std::size_t i = parents_first.size(); i-- > 0;) {
        rotate(parents_first[i]);
        recompute(parents_first[i]);
    }
}

template class AabbTree<FlatArray>;
template class AabbTree<PagedArray>;

}  // namespace isostep
