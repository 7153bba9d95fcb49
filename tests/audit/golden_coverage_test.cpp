// What docs/determinism.md claims of the golden scenes.
#include <gmock/gmock.h>

#include <set>

#include "targets/golden_scenes.hpp"

namespace isostep::test {
namespace {

TEST(GoldenScenes, TheLastHasEveryKindOfEventAndAllButTwoCommands) {
    const GoldenScene golden = golden_scenes().back();
    World world = *World::create(golden.scene, {.rules = &golden_rules()});
    const Script script(golden.scene);
    std::set<EventKind> events;
    std::set<std::size_t> commands{Command(DestroySeat{}).action.index(),
                                   Command(Finish{}).action.index()};
    while (world.tick() < golden.ticks) {
        const Frame frame = golden_frame(golden, script, world);
        const TickResult result = *world.advance(frame);
        for (const Event& event : result.events) {
            events.insert(event.kind);
        }
        for (const auto* batches : {&frame.batches, &result.rule_commands->before_step,
                                    &result.rule_commands->after_step}) {
            for (const Batch& batch : *batches) {
                commands.insert(batch.commands.at(0).action.index());
            }
        }
    }
    EXPECT_EQ(events.size(), 9U);
    EXPECT_EQ(commands.size(), std::variant_size_v<Command::Action> - 1);
}

}  // namespace
}  // namespace isostep::test
