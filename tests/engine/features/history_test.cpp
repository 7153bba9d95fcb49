// Random commands, with random saves, restores, snapshot loads and executions, against a straight
// run.
#include <rapidcheck.h>

#include <set>

#include "isostep/testing.hpp"
#include "observed.hpp"
#include "random_commands.hpp"
#include "targets/playground.hpp"

namespace isostep::test {
namespace {

World new_world() {
    Scene scene = playground();
    // Bodies that sleep early make short runs rich in sleeping and waking.
    for (BodyDef& body : scene.bodies) {
        body.sleep_speed = 1;
    }
    return must(World::create(scene));
}

/// Plays one random frame and some quiet ticks. Returns all that a peer could observe of them.
std::string play(World& world, std::uint32_t seed) {
    RandomCommands random(seed);
    Frame frame{.tick = world.tick() + 1};
    for (const SeatState& seat : world.seats()) {
        frame.inputs.push_back(
            {seat.id, {.move_x = axis_max, .view_yaw = random.below(view_turn)}});
    }
    frame.batches.resize(random.below(4));
    for (Batch& batch : frame.batches) {
        for (std::uint32_t count = 1 + random.below(3); count > 0; --count) {
            batch.commands.push_back(random.next());
        }
    }
    std::string seen;
    for (const Result<CreatedIds>& batch : must(world.advance(frame)).batches) {
        seen += batch.ok() ? ::testing::PrintToString(*batch) : batch.status().to_string();
    }
    seen += observe(world);
    for (Tick left = random.below(5) == 0 ? 40 : random.below(4); left > 0; --left) {
        world.step();
        seen += left < 4 ? observe(world) : to_hex(world.hash());
    }
    return seen;
}

Hash sum_of_sections(const World& world) {
    Hash sum = 0;
    for (std::size_t section = 0; section < section_count; ++section) {
        sum += world.hash(static_cast<Section>(section));
    }
    return sum;
}

/// Does something to a world that has just been saved, and that must leave its state the same.
void disturb(World& world, const Save& save, std::uint32_t choice) {
    switch (choice % 6) {
        case 0:
            play(world, choice);
            world.restore(save);
            break;
        case 1:
            play(world, choice);
            RC_ASSERT(world.load(save.snapshot()).ok());
            break;
        case 2:
            world = must(World::from_snapshot(world.snapshot()));
            break;
        case 3:
            world = new_world();
            world.restore(save);
            break;
        case 4:
            testing::shuffle_derived_state(world, choice);
            break;
        default:
            break;
    }
}

Execution some_execution(std::uint32_t choice) {
    static ThreadPool two(2);
    static ThreadPool five(5);
    const std::array<TaskSystem*, 3> pools{nullptr, &two, &five};
    const std::vector<Simd> widths = available_simd();
    return {pools[choice % pools.size()], widths[choice / pools.size() % widths.size()]};
}

/// A turn is the seed of its frame, and the choice of what disturbs the world before it.
using Turns = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

void disturbed_run_matches_straight_run() {
    const auto seed = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>());
    const Turns turns = *rc::gen::scale(0.25, rc::gen::container<Turns>(rc::gen::pair(seed, seed)));

    World straight = new_world();
    World world = new_world();
    std::vector<std::string> seen;
    std::array<Save, 4> saves;
    for (std::size_t now = 0; now < turns.size(); ++now) {
        seen.push_back(play(straight, turns[now].first));

        const std::uint32_t choice = turns[now].second;
        world.save(saves[now % saves.size()]);
        disturb(world, saves[now % saves.size()], choice);
        RC_ASSERT(world.set_execution(some_execution(choice >> 8U)).ok());
        const std::size_t from =
            now - std::min(now, choice % 5 == 0 ? choice / 5 % saves.size() : 0);
        if (from != now) {
            world.restore(saves[from % saves.size()]);
        }
        for (std::size_t turn = from; turn <= now; ++turn) {
            RC_ASSERT((play(world, turns[turn].first) == seen[turn]));
        }
        RC_ASSERT(sum_of_sections(world) == world.hash());
    }
    RC_ASSERT(contact_bits(world) == contact_bits(straight));
    RC_ASSERT((world.snapshot() == straight.snapshot()));
}

TEST(History, NoMixOfSavesRestoresAndLoadsChangesARunOfRandomCommands) {
    EXPECT_TRUE(rc::check(disturbed_run_matches_straight_run));
}

TEST(History, TheRandomCommandsReachEveryActionAndEveryEvent) {
    std::set<std::size_t> actions;
    std::set<EventKind> events;
    RandomCommands random(1);
    World world = new_world();
    while (world.tick() < 600) {
        const Command next = random.next();
        if (world.apply({{next}}).ok()) {
            actions.insert(next.action.index());
        }
        for (const Event& event : events_of(world, 1)) {
            events.insert(event.kind);
        }
    }
    EXPECT_EQ(actions.size(), std::variant_size_v<Command::Action> - 1);
    EXPECT_EQ(events.size(), static_cast<std::size_t>(EventKind::sleep));
}

}  // namespace
}  // namespace isostep::test
