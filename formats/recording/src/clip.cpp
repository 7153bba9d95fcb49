#include "isostep/clip.hpp"

#include <algorithm>
#include <utility>

#include "playback.hpp"

namespace isostep {
namespace {

Result<const RecordingPart*> find_part(const Recording& recording, const ClipOptions& options) {
    const std::vector<RecordingPart>& parts = recording.info().parts;
    if (options.part > parts.size()) {
        return Status{Code::out_of_range, "part",
                      "must be at most " + std::to_string(parts.size())};
    }
    const RecordingPart& part = options.part == 0 ? parts.back() : parts[options.part - 1];
    if (!part.has(options.first_tick)) {
        return Status{Code::out_of_range, "first_tick",
                      "must be from " + std::to_string(part.first_tick) + " to " +
                          std::to_string(part.last_tick)};
    }
    return &part;
}

Result<World> world_at(const recording::Playback& playback, const RecordingPart& part, Tick tick) {
    Result<World> world = playback.load(part, part.snapshot_before(tick));
    while (world.ok() && world->tick() < tick) {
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

/// Adds the assets that they name to `named`.
Status add_frames(const recording::Playback& playback, const RecordingPart& part,
                  const ClipOptions& options, Clip& clip, std::set<AssetId>& named) {
    const Tick count =
        std::min<Tick>({part.last_tick - options.first_tick, options.frame_count, max_clip_frames});
    std::size_t bytes = 0;
    for (Tick i = 1; i <= count && bytes < max_clip_frame_bytes; ++i) {
        const auto recorded = playback.frame(part, options.first_tick + i);
        if (!recorded.ok()) {
            return recorded.status();
        }
        for (AssetId& id : assets_named_by(recorded->first)) {
            named.insert(std::move(id));
        }
        bytes += clip.frames.emplace_back(encode_frame(recorded->first)).size();
        clip.hashes.push_back(recorded->second);
    }
    return {};
}

}  // namespace

Result<Clip> clip_of(const Recording& recording, const ClipOptions& options,
                     const Execution& execution) {
    const Result<const RecordingPart*> part = find_part(recording, options);
    recording::Playback playback(recording, execution);
    if (Status status = part.ok() ? playback.prepare() : part.status(); !status.ok()) {
        return status;
    }
    const Result<World> world = world_at(playback, **part, options.first_tick);
    const Result<RecordedTick> first = recording.tick(**part, options.first_tick);
    if (!world.ok() || !first.ok()) {
        return world.ok() ? first.status() : world.status();
    }
    Clip clip{.snapshot = world->snapshot(SnapshotAssets::named), .hashes = {first->hash}};
    std::set<AssetId> named;
    for (const AssetHandle& asset : world->assets()) {
        named.insert(info_of(*asset).id);
    }
    if (Status status = add_frames(playback, **part, options, clip, named); !status.ok()) {
        return status;
    }
    for (const AssetId& id : named) {
        const AssetHandle asset = playback.execution().assets->find(id);
        if (asset && !options.known_assets.contains(id)) {
            clip.assets.emplace_back(bytes_of(*asset));
        }
    }
    return clip;
}

}  // namespace isostep
