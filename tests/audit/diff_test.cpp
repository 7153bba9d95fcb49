// Inventories, differences and traces.
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>

#include "audit/hearing.hpp"
#include "isostep/testing.hpp"
#include "isostep/trace.hpp"
#include "targets/playground.hpp"

namespace isostep::test {
namespace {

std::vector<Difference> differences(const World& first, const World& second) {
    return diff(Inventory(first), Inventory(second), 100).list;
}

World one_ball(double x) { return *World::create({.bodies = {{.id = 1, .position = {x, 0, 0}}}}); }

TEST(Inventory, HasTheWorldsHashForEveryRange) {
    World world = *World::create(playground());
    while (world.tick() < 60) {
        world.step();
    }
    const Inventory inventory(world);
    EXPECT_EQ(inventory.hash(), world.hash());
    EXPECT_EQ(Inventory::of_snapshot(world.snapshot())->hash(), world.hash());
    EXPECT_TRUE(rc::check([&] {
        const Section section = *rc::gen::elementOf(all_sections);
        const std::uint32_t first = *rc::gen::inRange(0U, 40U);
        const std::uint32_t last = *rc::gen::inRange(first, 41U);
        RC_ASSERT(inventory.hash(section, {{first}, EntityKey{last + 1}}) ==
                  world.hash(section, {first, last}));
    }));
}

TEST(Difference, CountsTheNumbersBetweenTwoAndPrintsEachSoThatItReadsBack) {
    EXPECT_TRUE(rc::check([] {
        const double first = *rc::gen::element(0.0, -5e-324, 1.0, -0.1, 12345.678);
        const auto steps = *rc::gen::inRange<std::uint64_t>(1, 50);
        double second = first;
        for (std::uint64_t i = 0; i < steps; ++i) {
            second = std::nextafter(second, 1e9);
        }
        const Difference found = differences(one_ball(first), one_ball(second)).at(0);
        RC_ASSERT(found.field == "position.x");
        RC_ASSERT(found.ulps.value() == steps);
        RC_ASSERT(std::strtod(found.second->text.c_str(), nullptr) == second);
    }));
}

TEST(Difference, NamesAnEntityThatOnlyOneHasAndTheFirstByteOfAResult) {
    World first = one_ball(0);
    World second = one_ball(0);
    ASSERT_TRUE(first.apply({{Finish{"2:1"}}}).ok());
    ASSERT_TRUE(second.apply({{Finish{"2:1"}, DestroyBody{1}}}).ok());
    ASSERT_TRUE(testing::flip_bit(second, {Section::game, {}, "result"}, 17).ok());
    const std::vector<Difference> found = differences(first, second);
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[0].entity, "body 1");
    EXPECT_TRUE(found[0].first && !found[0].second);
    EXPECT_EQ(found[1].field, "result[2]");
    EXPECT_EQ(found[1].second->hex, "33");
}

TEST(Trace, ChangesNothingAndEndsOnTheTicksHash) {
    World traced = *World::create(playground());
    World plain = *World::create(playground());
    while (plain.tick() < 30) {
        const TickTrace trace = trace_tick(traced, {.tick = traced.tick() + 1});
        plain.step();
        ASSERT_EQ(trace.hashes.size(), tick_phase_count);
        EXPECT_EQ(trace.hashes.back(), plain.hash());
    }
}

// g++ 12 drops this rounding if it may vectorise the two conversions.
TEST(Contract, ADoubleThatIsRoundedToAFloatStaysRounded) {
    const volatile double tenth = 0.1;
    static std::array<double, 2> numbers;
    numbers = {tenth, tenth};
    void (*const volatile round)(double*) = [](double* each) {
        const auto first = static_cast<float>(each[0]);
        const auto second = static_cast<float>(each[1]);
        each[0] = first;
        each[1] = second;
    };
    round(numbers.data());
    EXPECT_EQ(numbers[1], double{0.1F});
}

}  // namespace
}  // namespace isostep::test
