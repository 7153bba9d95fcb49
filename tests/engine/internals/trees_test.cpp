// The two trees of boxes against a plain search.
#include <gtest/gtest.h>

#include <set>

#include "collision/aabb_tree.hpp"
#include "collision/packed_tree.hpp"
#include "dice.hpp"
#include "tasks/workers.hpp"

namespace isostep {
namespace {

/// Its place in a list is its payload.
struct Leaf {
    std::uint32_t index = none;
    Aabb box{};
};

template <class Tree>
void expect_finds_overlaps(const Tree& tree, const std::vector<Leaf>& leaves, const Aabb& box) {
    std::multiset<std::uint32_t> found;
    std::multiset<std::uint32_t> expected;
    tree.for_each_overlap(box, [&](std::uint32_t payload) { found.insert(payload); });
    for (std::uint32_t i = 0; i < leaves.size(); ++i) {
        if (leaves[i].index != none && overlaps(leaves[i].box, box)) {
            expected.insert(i);
        }
    }
    EXPECT_EQ(found, expected);
}

template <class Tree>
void expect_finds_nearest(const Tree& tree, const std::vector<Leaf>& leaves, const Vec3& point) {
    const auto distance_to = [&](const Aabb& box) -> double {
        return length(max(max(box.lower - point, point - box.upper), Vec3{}));
    };
    double expected = 1e9;
    for (const Leaf& leaf : leaves) {
        expected = leaf.index == none ? expected : min(expected, distance_to(leaf.box));
    }
    double found = 1e9;
    tree.traverse_nearest(distance_to, found, [&](std::uint32_t payload) {
        return found = min(found, distance_to(leaves.at(payload).box));
    });
    EXPECT_EQ(found, expected);
}

template <class Tree>
void expect_searches_agree(const Tree& tree, const std::vector<Leaf>& leaves, Dice& dice) {
    for (int query = 0; query < 5; ++query) {
        expect_finds_overlaps(tree, leaves, inflated(dice.box(), 3));
        expect_finds_nearest(tree, leaves, dice.box().lower * 2);
    }
}

template <class Tree>
void replace_some(Tree& tree, std::vector<Leaf>& leaves, std::size_t count, Dice& dice) {
    for (std::size_t change = 0; change < count; ++change) {
        const std::uint32_t i = dice.below(leaves.size());
        if (leaves[i].index != none) {
            tree.remove(std::exchange(leaves[i].index, none));
        }
        if (dice.below(4) > 0) {
            leaves[i].box = dice.box();
            leaves[i].index = tree.insert(leaves[i].box, i);
        }
    }
}

void sort(PackedTree& tree, std::vector<Leaf>& leaves, const Workers& workers) {
    std::vector<PackedTree::Item> scratch;
    tree.sort(workers, scratch);
    for (std::uint32_t leaf = 0; leaf < tree.payloads().size(); ++leaf) {
        leaves.at(tree.payloads()[leaf]).index = leaf;
    }
}

template <class Tree>
class AnyTree : public ::testing::Test {};
using Trees = ::testing::Types<AabbTree, PackedTree>;
TYPED_TEST_SUITE(AnyTree, Trees, );

TYPED_TEST(AnyTree, FindsWhatAPlainSearchFindsAsLeavesComeAndGo) {
    Dice dice(4);
    for (const std::size_t size : {1, 5, 17, 70, 1500}) {
        TypeParam tree;
        std::vector<Leaf> leaves(size);
        for (int round = 0; round < 30; ++round) {
            expect_searches_agree(tree, leaves, dice);
            replace_some(tree, leaves, 1 + size / 6, dice);
        }
    }
}

TYPED_TEST(AnyTree, HoldsEqualAndNestedBoxes) {
    TypeParam tree;
    std::vector<Leaf> leaves(2000);
    for (std::uint32_t i = 0; i < leaves.size(); ++i) {
        leaves[i].box = inflated({}, i < 1000 ? 1 : static_cast<float>(i));
        leaves[i].index = tree.insert(leaves[i].box, i);
    }
    expect_finds_overlaps(tree, leaves, {});
}

TEST(PackedTree, FindsWhatAPlainSearchFindsAsLeavesMoveAndAreSorted) {
    Dice dice(5);
    ThreadPool pool(3);
    const Workers workers(&pool);
    for (const std::size_t size : {1, 6, 21, 3000}) {
        PackedTree tree;
        std::vector<Leaf> leaves(size);
        for (int round = 0; round < 24; ++round) {
            replace_some(tree, leaves, 1 + size / 6, dice);
            if (round % 3 == 0) {
                sort(tree, leaves, workers);
                expect_searches_agree(tree, leaves, dice);
            }
            for (Leaf& leaf : leaves) {
                if (leaf.index != none && dice.below(2) == 0) {
                    const Vec3 step{dice.up_to(2) - 1, dice.up_to(2) - 1, dice.up_to(2) - 1};
                    leaf.box = {leaf.box.lower + step, leaf.box.upper + step};
                    tree.move(leaf.index, leaf.box);
                }
            }
            tree.refit(workers);
            expect_searches_agree(tree, leaves, dice);
        }
    }
}

TEST(PackedTree, LosesNoMoveWhenThreadsMoveNeighbouringLeaves) {
    PackedTree tree;
    for (std::uint32_t leaf = 0; leaf < block_size; ++leaf) {
        tree.insert({}, leaf);
    }
    ThreadPool pool(block_size);
    std::array<std::uint32_t, block_size> lost{};
    Workers(&pool).for_ranges(
        block_size, 1, [&](std::uint32_t leaf, auto /*end*/, auto /*worker*/) {
            // Volatile, so that it is read from memory each time.
            const volatile float* const x =
                reinterpret_cast<const float*>(tree.leaf_blocks().data()) + leaf;
            for (int round = 1; round <= 200'000; ++round) {
                const auto place = static_cast<float>(round);
                lost[leaf] += *x == place - 1 ? 0 : 1;
                tree.move(leaf, {{place, 0, 0}, {place, 1, 1}});
            }
        });
    EXPECT_EQ(lost, (std::array<std::uint32_t, block_size>{}));
}

TEST(PackedTree, AsksToBeSortedWhenFilledAtRandomAndIsThenQuickToSearch) {
    Dice dice(6);
    PackedTree tree;
    std::vector<Leaf> leaves(16'384);
    for (std::uint32_t i = 0; i < leaves.size(); ++i) {
        const Vec3 corner = dice.box().lower * 10;
        leaves[i] = {tree.insert({corner, corner + Vec3{1, 1, 1}}, i)};
    }
    const auto work_at = [&](const Vec3& point) {
        return tree.for_each_block({point, point}, [](std::uint32_t /*block*/) {});
    };
    EXPECT_GT(work_at({200, 200, 200}), 500U);
    EXPECT_TRUE(tree.needs_sorting());

    sort(tree, leaves, Workers());
    EXPECT_FALSE(tree.needs_sorting());
    std::uint32_t work = 0;
    for (int query = 0; query < 100; ++query) {
        work += work_at(dice.box().lower * 10);
    }
    // A perfect tree has a point in one block on each of its 7 levels.
    EXPECT_LT(work / 100, 2 * 7U);
}

TEST(AabbTree, StaysShallowWhenFilledInGridOrder) {
    AabbTree tree;
    constexpr std::uint32_t side = 128;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t row = i / side;
        const Vec3 corner{static_cast<float>(row), 0, static_cast<float>(i % side)};
        tree.insert({corner, corner + Vec3{1, 1, 1}}, i);
    }
    int boxes_tested = 0;
    for (std::uint32_t i = 0; i < side; ++i) {
        const Vec3 point{static_cast<float>(i) + 0.5F, 0.5F,
                         static_cast<float>(i * 37 % side) + 0.5F};
        tree.traverse(
            [&](const Aabb& box) {
                ++boxes_tested;
                return overlaps(box, {point, point});
            },
            [](std::uint32_t /*payload*/) {});
    }
    // A perfect tree tests two boxes on each of its 14 levels.
    EXPECT_LT(boxes_tested / static_cast<int>(side), 2 * 28);
}

}  // namespace
}  // namespace isostep
