#include "isostep/sync_test.hpp"

#include <gmock/gmock.h>

#include "audit/hearing.hpp"
#include "isostep/testing.hpp"
#include "targets/mischief.hpp"

namespace isostep::test {
namespace {

/// They count their calls outside the world, and from tick 20 keep that count in it.
class Forgetful : public Rules {
public:
    [[nodiscard]] RulesId id() const override { return {"forgetful", 1}; }
    void after_step(Game& game) const override {
        ++calls_;
        game.apply(SetGameData{std::to_string(game.tick() < 20 ? 0 : calls_)});
    }

private:
    mutable int calls_ = 0;
};

TEST(SyncTest, PassesEveryFeatureUnderSoundRules) {
    const Mischief rules;
    Scene scene = playground();
    scene.rules = "mischief";
    const SyncTestResult result =
        *sync_test(scene, {.ticks = 100, .rules = &rules, .fill_frame = random_players(1)});
    EXPECT_EQ(result.divergence ? result.divergence->diagnosis.summary() : "", "");
    EXPECT_EQ(result.tick, 100U);
    EXPECT_GT(result.rerun_ticks, 400U);
    EXPECT_EQ(result.snapshots, 7U);
}

TEST(SyncTest, FindsStateThatRulesKeepOutsideTheWorld) {
    const Forgetful rules;
    Scene scene = crates();
    scene.rules = "forgetful";
    const Divergence found = sync_test(scene, {.ticks = 100, .rules = &rules})->divergence.value();
    EXPECT_EQ(found.tick, 20U);
    EXPECT_EQ(found.diagnosis.cause, Cause::rules);
    EXPECT_THAT(found.diagnosis.differences.at(0).field,
                ::testing::HasSubstr("set_game_data.data"));
}

TEST(SyncTest, FindsAStrayWriteToABodyAtRestThatTheHashMisses) {
    const auto stomp = [](World& world) {
        if (world.tick() == 7) {
            const Hash before = world.hash();
            ASSERT_TRUE(testing::flip_bit(world, {Section::bodies, {5}, "sleep_speed"}, 0,
                                          testing::Write::stray)
                            .ok());
            ASSERT_EQ(world.hash(), before);
        }
    };
    const Divergence found =
        sync_test(crates(), {.ticks = 100, .after_tick = stomp})->divergence.value();
    EXPECT_EQ(found.tick, 7U);
    EXPECT_EQ(found.diagnosis.cause, Cause::outside_change);
    EXPECT_EQ(found.diagnosis.differences.at(0).name, "floor");
    EXPECT_EQ(found.diagnosis.differences.at(0).field, "sleep_speed");
}

}  // namespace
}  // namespace isostep::test
