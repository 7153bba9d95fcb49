#include "isostep/bench/benchmark.hpp"

#include <algorithm>
#include <chrono>

namespace isostep::bench {
namespace {

Status advance(const Benchmark& benchmark, World& world) {
    Frame frame{.tick = world.tick() + 1};
    if (benchmark.act) {
        benchmark.act(world, frame);
    }
    const Result<TickResult> result = world.advance(frame);
    if (!result.ok()) {
        return result.status();
    }
    for (const Result<CreatedIds>& batch : result->batches) {
        if (!batch.ok()) {
            return batch.status();
        }
    }
    return {};
}

Result<Report> run_once(const Benchmark& benchmark, const Scene& scene,
                        const Execution& execution) {
    using Clock = std::chrono::steady_clock;
    Result<World> world = World::create(scene, execution);
    if (!world.ok()) {
        return world.status();
    }
    const std::vector<BodyState> start = world->bodies();
    const auto now_ns = [&] { return execution.now_ns != nullptr ? execution.now_ns() : 0; };

    Report report;
    double awake_sum = 0;
    std::uint64_t hash_ns = 0;
    Clock::time_point started = Clock::now();
    for (Tick tick = 1; tick <= benchmark.ticks; ++tick) {
        if (Status status = advance(benchmark, *world); !status.ok()) {
            return status;
        }
        const std::uint64_t stepped_ns = now_ns();
        report.hash = world->hash();
        const std::uint64_t hashed_ns = now_ns();
        awake_sum += static_cast<double>(world->awake_body_count());
        // The first tick finds every pair, so it counts as building.
        if (tick == 1) {
            started = Clock::now();
        } else {
            hash_ns += hashed_ns - stepped_ns;
            add(report.profile, world->profile());
        }
    }
    report.total_ms = std::chrono::duration<double, std::milli>(Clock::now() - started).count();
    report.hash_ms = static_cast<double>(hash_ns) / 1e6;

    report.figures = benchmark.measure(start, *world);
    report.figures.push_back({"mean_awake_bodies", awake_sum / static_cast<double>(benchmark.ticks),
                              benchmark.min_mean_awake, static_cast<double>(world->body_count())});
    return report;
}

}  // namespace

void add(Profile& run, const Profile& tick) {
    for_each_field<PhaseTimes>(
        [&](const auto& each) { run.times.*each.member += tick.times.*each.member; });
    run.counters = tick.counters;
}

bool Report::within_limits() const {
    return std::all_of(figures.begin(), figures.end(),
                       [](const Figure& figure) { return figure.within_limits(); });
}

Result<Report> run(const Benchmark& benchmark, const Execution& execution, std::uint32_t repeats) {
    if (repeats == 0) {
        return Status{Code::invalid_argument, "repeats", "must be at least 1"};
    }
    const Scene scene = benchmark.make_scene();
    Result<Report> best = run_once(benchmark, scene, execution);
    for (std::uint32_t i = 1; i < repeats && best.ok(); ++i) {
        Result<Report> next = run_once(benchmark, scene, execution);
        if (!next.ok()) {
            return next;
        }
        if (next->hash != best->hash) {
            return Status{Code::internal, "",
                          "two runs ended on " + to_hex(best->hash) + " and " + to_hex(next->hash)};
        }
        if (next->total_ms < best->total_ms) {
            best = std::move(next);
        }
    }
    return best;
}

}  // namespace isostep::bench
