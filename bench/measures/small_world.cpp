// Whether a second worker slows a world that is too small to gain from it.
//
// One world runs the same ticks on each pool in turn. Two worlds would differ in where their memory
// lies, which alone is worth more than the difference that this looks for.
#include "isostep/bench/mixed_pile.hpp"
#include "measures.hpp"
#include "ticking.hpp"

namespace isostep::bench {
namespace {

std::vector<Row> measure(const Options& options) {
    ThreadPool one(1);
    ThreadPool two(2);
    World world = must(World::create(twenty_bodies(1)));
    run_ticks(world, landing_ticks);
    Save landed;
    world.save(landed);

    const auto tick_ms_on = [&](ThreadPool& pool) {
        constexpr std::uint32_t ticks = 100;
        must(world.set_execution({&pool}));
        world.restore(landed);
        return warm_tick_ms(world, ticks);
    };
    const Comparison times =
        alternate(options.rounds, [&] { return tick_ms_on(one); }, [&] { return tick_ms_on(two); });
    return {{"20_bodies",
             2,
             {{"awake_bodies", static_cast<double>(world.awake_body_count())},
              {"awake_contacts", world.profile().counters.awake_contacts},
              {"one_worker_ms", times.first_ms},
              {"two_workers_ms", times.second_ms},
              {"ratio", times.ratio}}}};
}

}  // namespace

Scene twenty_bodies(std::uint64_t seed) {
    Scene scene = mixed_pile(20, seed);
    scene.settings.can_sleep = false;
    scene.settings.contact_events = false;
    return scene;
}

Measure small_world() {
    return {.name = "small_world",
            .summary = "A tick of 20 bodies on two workers over the same on one",
            .flags = {"--rounds"},
            .defaults = {.rounds = 101},
            .run = measure};
}

}  // namespace isostep::bench
