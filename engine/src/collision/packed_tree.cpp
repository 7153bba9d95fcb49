#include "collision/packed_tree.hpp"

#include "tasks/workers.hpp"

namespace isostep {
namespace {

using geometry::blocks_for;
using Item = PackedTree::Item;

/// Sorting costs a leaf about as much as 15 blocks of a search do, so it adds a seventh at most.
constexpr std::uint64_t work_per_leaf_between_sorts = 100;

constexpr std::uint32_t leaves_per_task = 512;
constexpr std::uint32_t blocks_per_task = 256;

/// Puts the first `count` items before the rest, along the axis on which they are spread widest.
void split(std::span<Item> items, std::size_t count) {
    if (items.size() <= count) {
        return;
    }
    Aabb spread = PackedTree::no_box;
    for (const Item& item : items) {
        const Vec3 middle = item.box.lower + item.box.upper;
        spread = merged(spread, {middle, middle});
    }
    const Vec3 size = spread.upper - spread.lower;
    const auto wider = size.x >= size.y ? &Vec3::x : &Vec3::y;
    const auto axis = size.*wider >= size.z ? wider : &Vec3::z;
    std::nth_element(items.data(), items.data() + count, items.data() + items.size(),
                     [axis](const Item& a, const Item& b) {
                         return a.box.lower.*axis + a.box.upper.*axis <
                                b.box.lower.*axis + b.box.upper.*axis;
                     });
}

/// The items of the runs from `begin` to `end`, where each run has `size` or is the last.
std::span<Item> runs_of(std::span<Item> items, std::size_t size, std::size_t begin,
                        std::size_t end) {
    return items.subspan(begin * size, std::min(end * size, items.size()) - begin * size);
}

/// Halves each run of `size` items.
void split_runs(std::span<Item> items, std::size_t size) {
    for (std::size_t run = 0; run * size < items.size(); ++run) {
        split(runs_of(items, size, run, run + 1), size / 2);
    }
}

/// Halves the items again and again, so that each node's leaves fill a cell of a k-d tree.
void sort_items(std::span<Item> items, const Workers& workers) {
    std::size_t size = leaves_per_task;
    while (size < items.size()) {
        size *= 2;
    }
    for (; size >= leaves_per_task; size /= 2) {
        const std::size_t least = size == leaves_per_task ? 2 * block_size : size;
        workers.for_ranges((items.size() + size - 1) / size, 1,
                           [&](auto begin, auto end, auto /*worker*/) {
                               for (std::size_t part = size; part >= least; part /= 2) {
                                   split_runs(runs_of(items, size, begin, end), part);
                               }
                           });
    }
}

}  // namespace

std::uint32_t PackedTree::insert(const Aabb& box, std::uint32_t payload) {
    const std::uint32_t leaf = count_of(payloads_);
    payloads_.push_back(payload);
    const std::uint32_t old_height = height_;
    if (leaf % block_size == 0) {
        fit_levels();
    }
    if (old_height > 0 && height_ > old_height) {
        refit_block(old_height - 1, 0);
    }
    move(leaf, box);
    refit_above(leaf);
    // Any search may have to go through all the unsorted leaves.
    work_ += ++unsorted_;
    return leaf;
}

void PackedTree::remove(std::uint32_t leaf) {
    payloads_[leaf] = none;
    move(leaf, no_box);
    refit_above(leaf);
    // So a quarter at most are holes.
    work_ += 4 * work_per_leaf_between_sorts;
}

void PackedTree::clear() {
    for (std::vector<BoxBlock>& level : levels_) {
        level.clear();
    }
    payloads_.clear();
    height_ = unsorted_ = 0;
    work_ = 0;
}

void PackedTree::refit(const Workers& workers) {
    for (std::uint32_t level = 0; level + 1 < height_; ++level) {
        workers.for_ranges(levels_[level].size(), blocks_per_task,
                           [&](auto begin, auto end, auto /*worker*/) {
                               for (std::uint32_t block = begin; block < end; ++block) {
                                   refit_block(level, block);
                               }
                           });
    }
}

bool PackedTree::needs_sorting() const {
    return work_ > work_per_leaf_between_sorts * payloads_.size();
}

void PackedTree::sort(const Workers& workers, std::vector<Item>& scratch) {
    scratch.clear();
    for (std::uint32_t leaf = 0; leaf < payloads_.size(); ++leaf) {
        if (payloads_[leaf] != none) {
            scratch.push_back(
                {levels_[0][leaf / block_size].box(leaf % block_size), payloads_[leaf]});
        }
    }
    sort_items(scratch, workers);

    clear();
    payloads_.resize(scratch.size());
    fit_levels();
    workers.for_ranges(scratch.size(), 4 * blocks_per_task,
                       [&](auto begin, auto end, auto /*worker*/) {
                           for (std::uint32_t leaf = begin; leaf < end; ++leaf) {
                               payloads_[leaf] = scratch[leaf].payload;
                               move(leaf, scratch[leaf].box);
                           }
                       });
    refit(workers);
}

void PackedTree::fit_levels() {
    height_ = 0;
    for (std::size_t below = payloads_.size(); below > 1 || (below == 1 && height_ < 2);
         ++height_) {
        below = blocks_for(below);
        levels_[height_].resize(below, BoxBlock::of(no_box));
    }
}

void PackedTree::refit_block(std::uint32_t level, std::uint32_t block) {
    levels_[level + 1][block / block_size].set(block % block_size, levels_[level][block].bounds());
}

void PackedTree::refit_above(std::uint32_t leaf) {
    for (std::uint32_t level = 0; level + 1 < height_; ++level) {
        leaf /= block_size;
        refit_block(level, leaf);
    }
}

}  // namespace isostep
