// The state's containers against the standard library's, and the tree against a plain search.
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "collision/aabb_tree.hpp"
#include "state/id_map.hpp"
#include "state/names.hpp"
#include "tasks/workers.hpp"

namespace isostep {
namespace {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
    float up_to(float limit) { return limit * static_cast<float>(below(4096)) / 4096; }

    Aabb box() {
        const Vec3 lower{up_to(40), up_to(40), up_to(40)};
        return {lower, lower + Vec3{up_to(4), up_to(4), up_to(4)}};
    }

private:
    std::mt19937 engine_;
};

std::vector<std::uint32_t> items_of(const PagedArray<std::uint32_t>& array) {
    std::vector<std::uint32_t> items(array.size());
    for (std::uint32_t i = 0; i < array.size(); ++i) {
        items[i] = array[i];
    }
    return items;
}

TEST(PagedArray, RestoresAnySaveOfAnyArrayExactly) {
    Dice dice(1);
    std::array<PagedArray<std::uint32_t>, 2> arrays;
    std::vector<std::pair<PageImage, std::vector<std::uint32_t>>> saves(1);
    for (int round = 0; round < 600; ++round) {
        PagedArray<std::uint32_t>& array = arrays[dice.below(2)];
        for (std::uint32_t added = dice.below(2) * dice.below(1500); added > 0; --added) {
            array.push_back(dice.below(none));
        }
        for (std::uint32_t edits = dice.below(4); edits > 0 && array.size() > 0; --edits) {
            array.edit(dice.below(array.size())) = dice.below(none);
        }
        if (dice.below(3) > 0) {
            auto& [image, items] = saves.emplace_back(PageImage{}, items_of(array));
            array.save(image);
        } else {
            const auto& [image, items] =
                saves[saves.size() - 1 - dice.below(std::min<std::size_t>(saves.size(), 8))];
            array.restore(image);
            ASSERT_EQ(items_of(array), items) << "round " << round;
        }
    }
}

TEST(PagedArray, CopiesOnlyTheChangedPage) {
    PagedArray<std::uint32_t> array;
    for (std::uint32_t i = 0; i < 1'000'000; ++i) {
        array.push_back(i);
    }
    PageImage first;
    PageImage second;
    EXPECT_GE(array.save(first), 4'000'000U);
    EXPECT_EQ(array.save(second), 0U);
    array.edit(777'777) = 1;
    EXPECT_LT(array.save(second), 4096U);
    EXPECT_EQ(array.restore(first), 2048U);
    EXPECT_EQ(array[777'777], 777'777U);
}

TEST(IdMap, AgreesWithAStandardMap) {
    Dice dice(2);
    IdMap map;
    std::map<std::uint32_t, std::uint32_t> model;
    for (std::uint32_t round = 0; round < 40'000; ++round) {
        const std::uint32_t id = (1 + dice.below(700)) << (dice.below(3) * 10);
        const auto found = model.find(id);
        ASSERT_EQ(map.find(id), found == model.end() ? none : found->second);
        if (found == model.end()) {
            map.insert(id, round);
            model[id] = round;
        } else {
            map.erase(id);
            model.erase(found);
        }
    }
    EXPECT_EQ(map.find(0), none);
}

TEST(Names, KeepTextOfEveryLengthAndLeaveNoDigestBehind) {
    Dice dice(3);
    Names names;
    std::map<BodyId, std::pair<std::uint32_t, std::string>> held;
    for (int round = 0; round < 2000; ++round) {
        const BodyId id = 1 + dice.below(30);
        if (const auto found = held.find(id); found != held.end()) {
            ASSERT_EQ(names.text(found->second.first), found->second.second);
            names.erase(id, found->second.first);
        }
        std::string text(dice.below(100), ' ');
        std::generate(text.begin(), text.end(), [&] { return static_cast<char>(dice.below(128)); });
        held[id] = {names.insert({id, text}), text};
    }
    for (const auto& [id, name] : held) {
        names.erase(id, name.first);
    }
    EXPECT_EQ(names.total_digest(), 0U);
}

struct Leaf {
    std::uint32_t index = none;
    Aabb box;
};

void expect_finds_overlaps(const AabbTree<FlatArray>& tree, const std::vector<Leaf>& leaves,
                           const Aabb& box) {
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

TEST(AabbTree, FindsWhatAPlainSearchFindsAsLeavesComeGoAndMove) {
    Dice dice(4);
    ThreadPool pool(3);
    RefitScratch scratch;
    AabbTree<FlatArray> tree;
    std::vector<Leaf> leaves(3000);
    for (int round = 0; round < 30; ++round) {
        for (int change = 0; change < 500; ++change) {
            const std::uint32_t i = dice.below(leaves.size());
            if (leaves[i].index != none) {
                tree.remove(std::exchange(leaves[i].index, none));
            }
            if (dice.below(4) > 0) {
                leaves[i].box = dice.box();
                leaves[i].index = tree.insert(leaves[i].box, i);
            }
        }
        for (Leaf& leaf : leaves) {
            if (leaf.index != none && dice.below(2) == 0) {
                const Vec3 step{dice.up_to(2) - 1, dice.up_to(2) - 1, dice.up_to(2) - 1};
                leaf.box = {leaf.box.lower + step, leaf.box.upper + step};
                tree.nudge(leaf.index, leaf.box);
            }
        }
        tree.refit(Workers(&pool), scratch);
        for (int query = 0; query < 10; ++query) {
            expect_finds_overlaps(tree, leaves, inflated(dice.box(), 3));
        }
    }
}

TEST(AabbTree, HoldsEqualAndNestedBoxes) {
    AabbTree<FlatArray> tree;
    std::vector<Leaf> leaves(2000);
    for (std::uint32_t i = 0; i < leaves.size(); ++i) {
        leaves[i].box = inflated({}, i < 1000 ? 1 : static_cast<float>(i));
        leaves[i].index = tree.insert(leaves[i].box, i);
    }
    expect_finds_overlaps(tree, leaves, {});
}

TEST(AabbTree, StaysShallowWhenFilledInGridOrder) {
    AabbTree<PagedArray> tree;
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
