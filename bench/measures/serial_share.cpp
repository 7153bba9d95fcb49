// The share of a benchmark's time on one thread that is spent outside forks, hash included. By
// Amdahl's law, a share s holds the gain from n cores under 1 / (s + (1 - s) / n).
//
// It does not see how evenly a fork's tasks divide its work.
#include "fork_timer.hpp"
#include "isostep/bench/benchmark.hpp"
#include "measures.hpp"
#include "ticking.hpp"

namespace isostep::bench {
namespace {

Row measure_scene(const Benchmark& original, std::uint32_t max_ticks) {
    ForkTimer timer(steady_now_ns);
    ForkTimer::Totals before;
    ForkTimer::Totals after;

    // A run's time starts after its first tick, and ends before its figures are taken.
    Benchmark benchmark = original;
    if (max_ticks != 0) {
        benchmark.ticks = std::min<Tick>(original.ticks, Tick{max_ticks} + 1);
    }
    benchmark.act = [&](const World& world, Frame& frame) {
        if (frame.tick == 2) {
            before = timer.totals();
        }
        if (original.act) {
            original.act(world, frame);
        }
    };
    benchmark.measure = [&](const std::vector<BodyState>& /*start*/, const World& /*end*/) {
        after = timer.totals();
        return std::vector<Figure>{};
    };
    const Report report = must(run(benchmark, {&timer}, 1));

    const auto ticks = static_cast<double>(benchmark.ticks - 1);
    const double serial_ms =
        report.total_ms - static_cast<double>(after.forked_ns - before.forked_ns) / 1e6;
    return {std::string(benchmark.name),
            1,
            {{"tick_ms", report.total_ms / ticks},
             {"serial_ms", serial_ms / ticks},
             {"forks_per_tick", static_cast<double>(after.forks - before.forks) / ticks},
             {"share", serial_ms / report.total_ms}}};
}

std::vector<Row> measure(const Options& options) {
    std::vector<Row> rows;
    rows.reserve(options.scenes.size());
    for (const std::string_view name : options.scenes) {
        rows.push_back(measure_scene(*find_benchmark(name), options.ticks));
    }
    return rows;
}

}  // namespace

Measure serial_share() {
    return {.name = "serial_share",
            .summary = "The share of a tick outside forks, in scenes of over 5,000 awake bodies",
            .flags = {"--ticks", "--scene"},
            .defaults = {.scenes = {"large_pyramid", "many_pyramids", "joint_grid", "junkyard",
                                    "convex_pile", "washer"}},
            .run = measure};
}

}  // namespace isostep::bench
