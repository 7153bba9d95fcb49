// A tree of boxes that move, with four branches to a node and no links.
//
// The leaves lie in a row. Four make a block, the bounds of four blocks make a block of the level
// above, and so on, so a node's place says where its children are. One comparison tests four boxes,
// a save copies 36 bytes a leaf, and moving leaves never changes the tree's shape: each level is
// refitted in one sweep.
//
// What makes it a good tree is the order of the leaves, and that decays: they drift apart, new ones
// go to the end, and removed ones leave holes. So the tree counts the work that it has caused, and
// is sorted anew once that is several times the cost of sorting. Its order is derived state, and
// must not reach a result.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/blocks.hpp"
#include "geometry/inline_vector.hpp"
#include "state/arrays.hpp"

namespace isostep {

class Workers;

class PackedTree {
public:
    using BoxBlock = geometry::BoxBlock;

    /// A leaf while it is sorted.
    struct Item {
        Aabb box;
        std::uint32_t payload;
    };

    /// It overlaps nothing, and merging with it changes nothing.
    static constexpr Aabb no_box{{3e38F, 3e38F, 3e38F}, {-3e38F, -3e38F, -3e38F}};

    /// Returns the leaf, whose number lasts until it is removed or the tree is sorted.
    std::uint32_t insert(const Aabb& box, std::uint32_t payload);
    void remove(std::uint32_t leaf);
    /// Keeps the memory.
    void clear();

    /// Threads may move different leaves at once. The next other call must be `refit`.
    void move(std::uint32_t leaf, const Aabb& box) {
        levels_[0][leaf / block_size].set(leaf % block_size, box);
    }
    void refit(const Workers& workers);

    /// Counts the work of searches, in the unit that `for_each_block` returns.
    void charge(std::uint64_t work) { work_ += work; }
    [[nodiscard]] bool needs_sorting() const;
    /// Renumbers the leaves, and drops the holes.
    void sort(const Workers& workers, std::vector<Item>& scratch);

    /// By leaf, with `none` for a hole.
    [[nodiscard]] std::span<const std::uint32_t> payloads() const { return payloads_; }
    /// Leaf 4b + s is slot s of block b. A slot without a leaf has `no_box`.
    [[nodiscard]] std::span<const BoxBlock> leaf_blocks() const { return levels_[0]; }

    /// Calls `visit(block)` for each block of leaves whose bounds overlap `box`. Returns the number
    /// of blocks that it went through.
    template <class Visit>
    std::uint32_t for_each_block(const Aabb& box, const Visit& visit) const {
        const BoxBlock probe = BoxBlock::of(box);
        std::uint32_t work = 0;
        geometry::InlineVector<Node, max_waiting> waiting;
        waiting.push_back_if(height_ > 0, {height_ - 1, 0});
        for (; !waiting.empty(); ++work) {
            const Node node = waiting.pop_back();
            const std::uint32_t hits = bits_of(levels_[node.level][node.index].overlaps(probe));
            if (node.level == 1) {
                for_each_bit(hits, [&](std::uint32_t slot) {
                    visit(node.child(slot).index);
                    ++work;
                });
                continue;
            }
#pragma GCC unroll 4
            for (std::uint32_t slot = 0; slot < block_size; ++slot) {
                waiting.push_back_if(((hits >> slot) & 1U) != 0, node.child(slot));
            }
        }
        return work;
    }

    /// Calls `visit(payload)` for each leaf that overlaps `box`.
    template <class Visit>
    void for_each_overlap(const Aabb& box, const Visit& visit) const {
        const BoxBlock probe = BoxBlock::of(box);
        for_each_block(box, [&](std::uint32_t block) {
            for_each_bit(bits_of(levels_[0][block].overlaps(probe)),
                         [&](std::uint32_t slot) { visit(payloads_[block * block_size + slot]); });
        });
    }

    /// Calls `visit(payload)` for each leaf within the limit, the nearer ones mostly first.
    /// `distance_to(box)` is no less for a box within another, and each visit returns a new limit.
    template <class DistanceTo, class Visit>
    void traverse_nearest(const DistanceTo& distance_to, double limit, const Visit& visit) const {
        struct Waiting {
            double distance;
            /// It has the box in a slot of its own. So one of level 0 is a leaf.
            std::uint32_t level;
            std::uint32_t index;
        };
        geometry::InlineVector<Waiting, max_waiting> waiting;
        waiting.push_back_if(height_ > 0, {limit, height_, 0});
        while (!waiting.empty()) {
            const Waiting next = waiting.pop_back();
            if (next.distance > limit) {
                continue;
            }
            if (next.level == 0) {
                limit = visit(payloads_[next.index]);
                continue;
            }
            const std::size_t first = waiting.size();
            for (std::uint32_t slot = 0; slot < block_size; ++slot) {
                const Aabb box = levels_[next.level - 1][next.index].box(slot);
                if (box.lower.x <= box.upper.x) {
                    waiting.push_back({distance_to(box), next.level - 1, 4 * next.index + slot});
                    // The nearest goes on top.
                    for (std::size_t i = waiting.size() - 1;
                         i > first && waiting[i - 1].distance < waiting[i].distance; --i) {
                        std::swap(waiting[i - 1], waiting[i]);
                    }
                }
            }
        }
    }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(payloads_, height_, unsorted_, work_);
        for (std::vector<BoxBlock>& level : levels_) {
            archive(level);
        }
    }

private:
    /// Enough for the most shapes that a world may have, and as many holes.
    static constexpr std::uint32_t max_height = 14;
    static constexpr std::size_t max_waiting = block_size * max_height;

    struct Node {
        std::uint32_t level;
        std::uint32_t index;

        [[nodiscard]] Node child(std::uint32_t slot) const { return {level - 1, 4 * index + slot}; }
    };

    /// Gives each level as many blocks as the leaves need. New ones are empty.
    void fit_levels();
    void refit_block(std::uint32_t level, std::uint32_t block);
    void refit_above(std::uint32_t leaf);

    std::array<std::vector<BoxBlock>, max_height> levels_;
    std::vector<std::uint32_t> payloads_;
    /// The levels in use: none, or at least two, of which the last has one block.
    std::uint32_t height_ = 0;
    // Since it was last sorted.
    std::uint32_t unsorted_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace isostep
