#include "playback.hpp"

#include <utility>

namespace isostep::recording {

Playback::Playback(const Recording& recording, const Execution& execution)
    : recording_(recording), execution_(execution) {
    execution_.assets = execution.assets != nullptr ? execution.assets : &own_store_;
}

Status Playback::prepare() {
    if (const std::uint32_t version = recording_.info().build.simulation_version;
        version != simulation_version) {
        return {Code::failed_precondition, recording_.name(),
                "was made by simulation version " + std::to_string(version) +
                    ", and this build has " + std::to_string(simulation_version) +
                    ". The same frames give other bits here, so its hashes cannot be verified; "
                    "that is no "
                    "desync. Replay it with release " +
                    recording_.info().build.release + ", or diff it"};
    }
    Result<AssetHandles> assets = recording_.assets(*execution_.assets);
    if (assets.ok()) {
        assets_ = *std::move(assets);
        return {};
    }
    return assets.status();
}

Status Playback::at(Tick tick, const Status& failure) const {
    return {failure.code, recording_.name(),
            "tick " + std::to_string(tick) + ": " + failure.to_string()};
}

Result<World> Playback::load(const RecordingPart& part, Tick tick) const {
    const Result<std::string> snapshot = recording_.snapshot(part, tick);
    if (!snapshot.ok()) {
        return snapshot.status();
    }
    Result<World> world = World::from_snapshot(*snapshot, execution_);
    if (world.ok() && world->tick() != tick) {
        world = Status{Code::data_loss, "snapshot", "is of another tick"};
    }
    return world.ok() ? std::move(world) : at(tick, world.status());
}

Result<std::pair<Frame, Hash>> Playback::frame(const RecordingPart& part, Tick tick) const {
    const Result<RecordedTick> recorded = recording_.tick(part, tick);
    if (!recorded.ok()) {
        return recorded.status();
    }
    Result<Frame> frame = decode_frame(recorded->frame);
    if (!frame.ok()) {
        return at(tick, frame.status().within("frame"));
    }
    return std::pair(*std::move(frame), recorded->hash);
}

}  // namespace isostep::recording
