// Some ticks of a recording, in a form that needs only the engine to run.
#pragma once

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

    static constexpr auto fields() {
        constexpr Allowed bytes{.binary = true};
        return FieldList{
            field(1, "snapshot", &Clip::snapshot, bytes), field(2, "assets", &Clip::assets, bytes),
            field(3, "frames", &Clip::frames, bytes), field(4, "hashes", &Clip::hashes)};
    }
};

/// The members mean what they do in `isostep.v1.ReadClipRequest`.
struct ClipOptions {
    std::uint64_t part = 0;
    Tick first_tick = 0;
    std::uint32_t frame_count = 0;
    std::set<AssetId> known_assets{};
};

/// Runs the frames from the last snapshot up to the first tick, and checks no hash.
Result<Clip> clip_of(const Recording& recording, const ClipOptions& options,
                     const Execution& execution = {});

}  // namespace isostep
