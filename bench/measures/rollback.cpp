// What a rollback costs beyond the ticks that it runs again.
//
// Each round runs 8 plain ticks, then restores the state before them and runs the same 8, saving
// each. The plain ticks follow other ticks, so work that a restore leaves to the next tick is
// charged to the rollback.
#include <array>

#include "isostep/bench/pyramids.hpp"
#include "measures.hpp"
#include "ticking.hpp"

namespace isostep::bench {
namespace {

constexpr std::uint32_t depth = 8;

std::vector<Row> measure(const Options& options) {
    ThreadPool pool(options.workers);
    World world = must(World::create(pyramids(18), {&pool}));
    std::array<Save, depth + 1> ring;
    const auto slot = [&](Tick tick) -> Save& { return ring.at(tick % ring.size()); };
    world.save(slot(0));

    Hash plain_hash = 0;
    const auto plain = [&] { return time_ms([&] { plain_hash = run_ticks(world, depth); }); };
    const auto rolled_back = [&] {
        Hash hash = 0;
        const double ms = time_ms([&] {
            world.restore(slot(world.tick() - depth));
            for (std::uint32_t i = 0; i < depth; ++i) {
                hash = run_ticks(world, 1);
                world.save(slot(world.tick()));
            }
        });
        if (hash != plain_hash) {
            throw std::runtime_error("the ticks ended on another hash after a restore");
        }
        return ms;
    };

    constexpr std::uint32_t warming_rounds = 3;
    alternate(warming_rounds, plain, rolled_back);
    const Comparison times = alternate(options.rounds, plain, rolled_back);
    return {{"18_pyramids",
             options.workers,
             {{"awake_bodies", static_cast<double>(world.awake_body_count())},
              {"plain_ms", times.first_ms},
              {"rollback_ms", times.second_ms},
              {"ratio", times.ratio}}}};
}

}  // namespace

Measure rollback() {
    return {.name = "rollback",
            .summary = "A restore and 8 ticks, saving each, over 8 plain ticks of 990 cubes",
            .flags = {"--workers", "--rounds"},
            .defaults = {.rounds = 51},
            .run = measure};
}

}  // namespace isostep::bench
