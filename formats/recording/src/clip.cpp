#include "isostep/clip.hpp"

#include <algorithm>
#include <utility>

#include "playback.hpp"

namespace isostep {
namespace {

Result<World> world_at(const recording::Playback& playback, const RecordingPart& part, Tick tick,
                       const std::atomic<bool>* cancelled) {
    Result<World> world = playback.load(part, part.snapshot_before(tick));
    while (world.ok() && world->tick() < tick) {
        if (cancelled != nullptr && *cancelled) {
            return Status{Code::aborted, "", "the call was cancelled"};
        }
        const Tick next = world->tick() + 1;
        const auto recorded = playback.frame(part, next);
        if (!recorded.ok()) {
            return recorded.status();
        }
        if (const Status status = world->advance(recorded->first).status(); !status.ok()) {
            return playback.at(next, status);
        }
    }
    return world;
}

}  // namespace

Result<Clip> clip_from(const World& start, Tick last_tick,
                       const std::function<Result<RecordedTick>(Tick)>& tick_at,
                       const AssetStore& assets, const ClipOptions& options) {
    Clip clip{.snapshot = start.snapshot(SnapshotAssets::named), .first_tick = start.tick()};
    std::set<AssetId> named;
    for (const AssetHandle& asset : start.assets()) {
        named.insert(info_of(*asset).id);
    }
    const Tick available = last_tick - start.tick();
    const Tick count = std::min({available, Tick{options.frame_count}, Tick{max_clip_frames}});
    std::size_t bytes = 0;
    for (Tick i = 0; i <= count && bytes < max_clip_frame_bytes; ++i) {
        Result<RecordedTick> recorded = tick_at(start.tick() + i);
        const Result<Frame> frame =
            recorded.ok() ? decode_frame(i == 0 ? "" : recorded->frame) : recorded.status();
        if (!frame.ok()) {
            return frame.status();
        }
        std::ranges::move(assets_named_by(*frame), std::inserter(named, named.end()));
        clip.hashes.push_back(recorded->hash);
        bytes += i == 0 ? 0 : clip.frames.emplace_back(std::move(recorded->frame)).size();
    }
    for (const AssetId& id : named) {
        const AssetHandle asset = assets.find(id);
        if (asset && !options.known_assets.contains(id)) {
            clip.assets.emplace_back(bytes_of(*asset));
        }
    }
    return clip;
}

Result<Clip> clip_of(const Recording& recording, const ClipOptions& options,
                     const Execution& execution) {
    const std::vector<RecordingPart>& parts = recording.info().parts;
    if (options.part > parts.size()) {
        return Status{Code::out_of_range, "part",
                      "must be at most " + std::to_string(parts.size())};
    }
    const RecordingPart& part = options.part == 0 ? parts.back() : parts[options.part - 1];
    if (options.first_tick > part.last_tick) {
        return Status{Code::out_of_range, "first_tick",
                      "must be at most " + std::to_string(part.last_tick)};
    }
    recording::Playback playback(recording, execution);
    if (Status status = playback.prepare(); !status.ok()) {
        return status;
    }
    const Result<World> start =
        world_at(playback, part, std::max(options.first_tick, part.first_tick), options.cancelled);
    const auto tick_at = [&](Tick tick) { return recording.tick(part, tick); };
    return start.ok()
               ? clip_from(*start, part.last_tick, tick_at, *playback.execution().assets, options)
               : start.status();
}

}  // namespace isostep
