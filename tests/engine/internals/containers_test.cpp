// The state's containers against the standard library's.
#include <gtest/gtest.h>

#include <map>

#include "dice.hpp"
#include "state/id_map.hpp"
#include "state/names.hpp"

namespace isostep {
namespace {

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

}  // namespace
}  // namespace isostep
