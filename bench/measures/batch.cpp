// What a second worker gains a server of many small worlds. Each task of a fork steps and hashes
// one world, which has no task system of its own.
#include "measures.hpp"
#include "ticking.hpp"

namespace isostep::bench {
namespace {

constexpr std::uint32_t world_count = 1000;

std::vector<Row> measure(const Options& options) {
    ThreadPool one(1);
    ThreadPool two(2);
    std::vector<World> worlds;
    worlds.reserve(world_count);
    for (std::uint32_t i = 0; i < world_count; ++i) {
        worlds.push_back(must(World::create(twenty_bodies(i + 1))));
    }
    const auto land = [&](std::uint32_t i) { run_ticks(worlds[i], landing_ticks); };
    two.run(world_count, TaskRef(&land));

    const auto tick = [&](std::uint32_t i) { run_ticks(worlds[i], 1); };
    const auto batch_ms_on = [&](ThreadPool& pool) {
        return time_ms([&] { pool.run(world_count, TaskRef(&tick)); });
    };
    const Comparison times = alternate(
        options.rounds, [&] { return batch_ms_on(two); }, [&] { return batch_ms_on(one); });
    return {{"1000_worlds",
             2,
             {{"one_worker_ms", times.second_ms},
              {"two_workers_ms", times.first_ms},
              {"speedup", times.ratio}}}};
}

}  // namespace

Measure batch() {
    return {.name = "batch",
            .summary = "A tick of 1,000 worlds of 20 bodies on one worker over the same on two",
            .flags = {"--rounds"},
            .defaults = {.rounds = 31},
            .run = measure};
}

}  // namespace isostep::bench
