// ReadClip and ListRecordings.
#include <algorithm>
#include <limits>
#include <utility>

#include "audit_calls.hpp"
#include "isostep/printable.hpp"
#include "isostep/wire.hpp"
#include "out_stream.hpp"

namespace isostep::service {
namespace {

class ClipStream final : public WriteStream<v1::ReadClipResponse> {
public:
    ClipStream(Host& host, grpc::CallbackServerContext* context, const v1::ReadClipRequest& request)
        : WriteStream(host, context),
          host_(host),
          options_{request.part(),
                   request.first_tick(),
                   std::min(request.frame_count(), max_clip_frames),
                   {request.known_asset_ids().begin(), request.known_asset_ids().end()},
                   &cancelled_} {}

    void start(Shelf& shelf, const v1::ReadClipRequest& request) {
        own_self();
        const auto self = std::static_pointer_cast<ClipStream>(shared_from_this());
        const auto fail = [self](const Status& status) { self->end(to_grpc(status)); };
        if (request.has_world_id()) {
            const auto world = host_.find(request.world_id());
            const Tick first =
                std::max(options_.first_tick, world.ok() ? (*world)->summary().first_held_tick : 0);
            const Tick room = std::numeric_limits<Tick>::max() - first;
            run_on_stretch(
                host_, request.world_id(), first,
                first + std::min<Tick>(options_.frame_count, room), "first_tick",
                [self, first](const Stretch& stretch) {
                    return self->send(self->cut(stretch, first));
                },
                fail);
        } else if (request.has_desync_number()) {
            const auto of_evidence = [self, number = request.desync_number()] {
                return self->send(self->cut_evidence(number));
            };
            host_.run(Lane::history, of_evidence, fail);
        } else if (request.has_recording_number()) {
            const auto of_shelf = [self, &shelf, number = request.recording_number()] {
                return self->send(shelf.clip(number, self->options_, self->execution()));
            };
            host_.run(Lane::history, of_shelf, fail);
        } else {
            fail({Code::invalid_argument, "", "give world_id, desync_number or recording_number"});
        }
    }

private:
    [[nodiscard]] Execution execution() const { return host_.execution(Lane::history); }

    [[nodiscard]] Result<Clip> cut(const Stretch& stretch, Tick first) const {
        const auto tick_at = [&](Tick tick) -> Result<RecordedTick> {
            return RecordedTick{stretch.hash(tick),
                                std::string(tick == first ? "" : stretch.frame(tick))};
        };
        const Result<World> start = stretch.world_at(first, execution(), &cancelled_);
        return start.ok()
                   ? clip_from(*start, stretch.last_tick, tick_at, *execution().assets, options_)
                   : start.status();
    }

    [[nodiscard]] Result<Clip> cut_evidence(std::uint64_t number) const {
        const Result<std::string> file = find_evidence(host_, number);
        const Result<Recording> evidence = file.ok() ? Recording::from_bytes("evidence", *file)
                                                     : file.status().within("desync_number");
        return evidence.ok() ? clip_of(*evidence, options_, execution()) : evidence.status();
    }

    Status send(const Result<Clip>& clip) {
        return clip.ok() ? end_with_pieces(wire::encode(*clip)) : clip.status();
    }

    void on_done() override { cancelled_ = true; }

    Host& host_;
    std::atomic<bool> cancelled_ = false;
    const ClipOptions options_;
};

}  // namespace

void list_recordings(const Shelf& shelf, v1::ListRecordingsResponse& response) {
    for (const Recording& recording : shelf.recordings()) {
        v1::RecordingInfo& out = *response.add_recordings();
        out.set_number(static_cast<std::uint32_t>(response.recordings_size()));
        out.set_name(printable(std::filesystem::path(recording.name()).filename().string()));
        out.set_world_id(printable(recording.info().world_id));
        for (const RecordingPart& part : recording.info().parts) {
            v1::RecordingPart& added = *out.add_parts();
            added.set_number(part.number);
            added.set_epoch(part.epoch);
            added.set_first_tick(part.first_tick);
            added.set_last_tick(part.last_tick);
        }
        if (const std::optional<RecordedDesync>& desync = recording.info().desync) {
            convert(desync->report, *out.mutable_desync());
        }
    }
}

grpc::ServerWriteReactor<v1::ReadClipResponse>* start_read(Host& host, Shelf& shelf,
                                                           grpc::CallbackServerContext* context,
                                                           const v1::ReadClipRequest& request) {
    const auto stream = std::make_shared<ClipStream>(host, context, request);
    stream->start(shelf, request);
    return stream.get();
}

}  // namespace isostep::service
