// Finds on one machine what would desync a match: state that is kept outside the world, or that a
// rollback, a snapshot, the workers or the SIMD path do not leave alone.
#pragma once

#include <functional>
#include <optional>

#include "isostep/desync_report.hpp"

namespace isostep {

/// The first tick at which two runs, or a run and a file, differ.
struct Divergence {
    Tick tick = 0;
    Hash first_hash = 0;
    Hash second_hash = 0;
    Diagnosis diagnosis{};
};

struct SyncTestOptions {
    Tick ticks = 0;
    const Rules* rules = nullptr;
    /// The re-runs take turns between one thread and so many.
    std::uint32_t workers = 4;
    /// The rollbacks go back by 1 up to so many ticks, in turn.
    std::uint32_t max_rollback_ticks = 8;
    std::uint32_t snapshot_interval_ticks = 16;
    /// Adds players and inputs to each frame, which has the scene's script. See `random_players`.
    std::function<void(const World&, Frame&)> fill_frame{};
    /// Runs after each tick of the first run alone, as a game's own code does between ticks.
    std::function<void(World&)> after_tick{};
};

struct SyncTestResult {
    /// The last that was run. The test stops at a divergence, and when the match finishes.
    Tick tick = 0;
    Hash hash = 0;
    std::uint64_t rerun_ticks = 0;
    std::uint64_t snapshots = 0;
    /// The first run's values are the first.
    std::optional<Divergence> divergence{};
};

/// Runs the scene once straight. After every tick a second world rolls back and runs up to it
/// again, each time on other workers and SIMD, and a third that was loaded from a snapshot runs it
/// too. Every digest is computed afresh. Fails if the scene or a frame is refused, or the world
/// fails.
Result<SyncTestResult> sync_test(const Scene& scene, const SyncTestOptions& options);

/// For `fill_frame`: players join, leave, drop and resume, and change their inputs, by the seed.
std::function<void(const World&, Frame&)> random_players(std::uint64_t seed);

}  // namespace isostep
