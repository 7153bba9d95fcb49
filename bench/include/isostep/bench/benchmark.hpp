// The benchmark scenes, and how to time one and judge its quality.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "isostep/world.hpp"

namespace isostep::bench {

/// One measure of how well a scene was solved, and the range in which a time counts.
struct Figure {
    std::string_view name;  ///< In snake_case, with the unit last: `depth_mm`.
    double value = 0;
    double min = 0;
    double max = 0;

    [[nodiscard]] bool within_limits() const { return value >= min && value <= max; }
};

struct Benchmark {
    std::string_view name;
    /// How many ticks a run has. The first is not timed.
    Tick ticks = 0;
    std::function<Scene()> make_scene{};
    /// Adds the scene's action to each frame, and is timed with the step. May be empty.
    std::function<void(const World& world, Frame& frame)> act{};
    /// The scene's own figures, from its bodies at tick 0 and the world after the last tick.
    std::function<std::vector<Figure>(const std::vector<BodyState>& start, const World& end)>
        measure{};
    /// The least count of awake bodies, averaged over the ticks: falling asleep early is no gain.
    double min_mean_awake = 0;
};

struct Report {
    /// The fastest run's wall-clock time for every tick but the first, with the hash of each.
    double total_ms = 0;
    /// The part of it that the hashes took.
    double hash_ms = 0;
    /// That run's, over the same ticks. The rest of its time is the hashes and the actions.
    Profile profile{};
    /// After the last tick.
    Hash hash = 0;
    std::vector<Figure> figures{};

    [[nodiscard]] bool within_limits() const;
};

/// Adds a tick's times to those of a run, whose counters become the tick's.
void add(Profile& run, const Profile& tick);

/// Every benchmark, in the order in which they are reported.
const std::vector<Benchmark>& benchmarks();
/// Null if none has that name.
const Benchmark* find_benchmark(std::string_view name);

/// Runs the benchmark `repeats` times, on a fresh world each time. Fails if `repeats` is 0, if the
/// engine refuses the execution or an action, or if two runs end on different hashes. Phases and
/// hashes are timed if the execution has a clock.
Result<Report> run(const Benchmark& benchmark, const Execution& execution, std::uint32_t repeats);

}  // namespace isostep::bench
