// Some ticks of a recording, in a form that needs only the engine to run.
#pragma once

#include <atomic>
#include <functional>
#include <set>

#include "isostep/recording.hpp"

namespace isostep {

inline constexpr std::uint32_t max_clip_frames = 4096;
/// A clip takes no more frames once they come to this.
inline constexpr std::size_t max_clip_frame_bytes = std::size_t{16} << 20U;

/// `isostep.v1.Clip`.
struct Clip {
    std::string snapshot{};
    std::vector<std::string> assets{};
    std::vector<std::string> frames{};
    std::vector<Hash> hashes{};
    Tick first_tick = 0;

    static constexpr auto fields() {
        constexpr Allowed bytes{.binary = true};
        return FieldList{
            field(1, "snapshot", &Clip::snapshot, bytes), field(2, "assets", &Clip::assets, bytes),
            field(3, "frames", &Clip::frames, bytes), field(4, "hashes", &Clip::hashes),
            field(5, "first_tick", &Clip::first_tick)};
    }
};

/// The members mean what they do in `isostep.v1.ReadClipRequest`.
struct ClipOptions {
    std::uint64_t part = 0;
    Tick first_tick = 0;
    std::uint32_t frame_count = 0;
    std::set<AssetId> known_assets{};
    /// Borrowed. Once it is true, the work stops.
    const std::atomic<bool>* cancelled = nullptr;
};

/// From `start` up to `last_tick` at most. `tick_at` gives any tick of those, and `assets` has all
/// that they name.
Result<Clip> clip_from(const World& start, Tick last_tick,
                       const std::function<Result<RecordedTick>(Tick)>& tick_at,
                       const AssetStore& assets, const ClipOptions& options);

/// Runs the frames from the last snapshot up to the first tick, and checks no hash.
Result<Clip> clip_of(const Recording& recording, const ClipOptions& options,
                     const Execution& execution = {});

}  // namespace isostep
