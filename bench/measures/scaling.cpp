// How a tick's time and a world's memory grow with ten times the pyramids.
//
// Memory is what glibc's mallinfo2 counts as in use, before the world is made and after its first
// ticks. That takes in spare capacity and the allocator's headers, and leaves out the scene.
#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "isostep/bench/pyramids.hpp"
#include "measures.hpp"
#include "ticking.hpp"

namespace isostep::bench {
namespace {

constexpr std::uint32_t factor = 10;

double heap_bytes() {
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
    const struct mallinfo2 heap = mallinfo2();
    if (heap.uordblks + heap.hblkhd > 0) {
        return static_cast<double>(heap.uordblks + heap.hblkhd);
    }
#endif
    throw std::runtime_error("counting memory needs the allocator of glibc 2.33 or later");
}

struct WeighedWorld {
    World world;
    double bytes = 0;
};

WeighedWorld build(std::uint32_t count, ThreadPool& pool) {
    constexpr std::uint32_t warming_ticks = 10;
    const Scene scene = pyramids(count);
    const double before = heap_bytes();
    World world = must(World::create(scene, {&pool}));
    run_ticks(world, warming_ticks);
    const double bytes = heap_bytes() - before;
    return {std::move(world), bytes};
}

std::vector<Row> measure(const Options& options) {
    ThreadPool pool(options.workers);
    std::vector<Row> rows;
    for (const std::string_view name : options.scenes) {
        const std::uint32_t count = name == "18_pyramids" ? 18 : 196;
        WeighedWorld small = build(count, pool);
        WeighedWorld large = build(factor * count, pool);
        // The two sides run for about as long, so that noise is as likely to strike either.
        const Comparison times = alternate(
            options.rounds, [&] { return warm_tick_ms(small.world, factor); },
            [&] { return warm_tick_ms(large.world, 1); });
        rows.push_back({std::string(name),
                        options.workers,
                        {{"tick_ms", times.first_ms},
                         {"tenfold_tick_ms", times.second_ms},
                         {"time_ratio", times.ratio},
                         {"heap_bytes", small.bytes},
                         {"tenfold_heap_bytes", large.bytes},
                         {"memory_ratio", large.bytes / small.bytes}}});
    }
    return rows;
}

}  // namespace

Measure scaling() {
    return {.name = "scaling",
            .summary = "A tick's time and the heap's bytes, with ten times the pyramids",
            .flags = {"--workers", "--rounds", "--scene"},
            .defaults = {.rounds = 11, .scenes = {"18_pyramids", "196_pyramids"}},
            .run = measure};
}

}  // namespace isostep::bench
