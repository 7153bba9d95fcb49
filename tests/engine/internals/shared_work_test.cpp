// What workers do to one list or one forest together, against plain loops.
#include <gmock/gmock.h>

#include <numeric>

#include "dice.hpp"
#include "dynamics/islands.hpp"
#include "tasks/picker.hpp"
#include "tasks/removal.hpp"

namespace isostep {
namespace {

TEST(Removal, LeavesExactlyWhatWasNotSelected) {
    Dice dice(1);
    ThreadPool pool(3);
    const Workers workers(&pool);
    Picker picker;
    Removal removal;
    for (const std::size_t size : {0, 1, 2, 9, 10'000}) {
        for (const std::uint32_t limit : {0, 5, 50, 95, 100}) {
            std::vector<std::uint32_t> items(size);
            std::generate(items.begin(), items.end(), [&] { return dice.below(1'000'000); });
            const auto goes = [&](std::uint32_t item) { return item % 100 < limit; };
            std::vector<std::uint32_t> expected = items;
            std::erase_if(expected, goes);

            removal.remove(
                items,
                picker.select(workers, size, [&](std::uint32_t i) { return goes(items[i]); }),
                workers);
            std::sort(items.begin(), items.end());
            std::sort(expected.begin(), expected.end());
            EXPECT_EQ(items, expected);
        }
    }
}

TEST(DisjointSets, JoinedByManyThreadsAtOnceHaveTheirLeastMembersAsRoots) {
    constexpr std::uint32_t size = 5000;
    Dice dice(2);
    ThreadPool pool(4);
    for (const std::size_t count : {1000, 2600, 9000}) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> edges(count);
        for (auto& [a, b] : edges) {
            a = dice.below(size);
            b = dice.below(size);
        }
        DisjointSets sets;
        sets.reset(size);
        Workers(&pool).for_ranges(count, 16, [&](auto begin, auto end, auto /*worker*/) {
            for (std::uint32_t i = begin; i < end; ++i) {
                sets.join(edges[i].first, edges[i].second);
            }
        });

        std::vector<std::uint32_t> least(size);
        std::iota(least.begin(), least.end(), 0U);
        for (bool spreading = true; std::exchange(spreading, false);) {
            for (const auto& [a, b] : edges) {
                spreading = spreading || least[a] != least[b];
                least[a] = least[b] = std::min(least[a], least[b]);
            }
        }
        for (std::uint32_t member = 0; member < size; ++member) {
            ASSERT_EQ(sets.root_of(member), least[member]);
        }
    }
}

}  // namespace
}  // namespace isostep
