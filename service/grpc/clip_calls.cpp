// ReadClip and ListRecordings. Each source of a clip is read as the recording that it would give.
#include <algorithm>
#include <limits>
#include <utility>

#include "audit_calls.hpp"
#include "isostep/host/recordings.hpp"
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
                   {request.known_asset_ids().begin(), request.known_asset_ids().end()}} {}

    void start(Shelf& shelf, const v1::ReadClipRequest& request) {
        own_self();
        const auto self = std::static_pointer_cast<ClipStream>(shared_from_this());
        const auto fail = [self](const Status& status) { self->end(to_grpc(status)); };
        if (request.has_world_id()) {
            const auto of_world = [self, id = request.world_id()](const Stretch& stretch) {
                return self->send_from(id, recording_of(id, stretch, self->host_.execution()));
            };
            const Tick first = options_.first_tick;
            const Tick room = std::numeric_limits<Tick>::max() - first;
            run_on_stretch(host_, request.world_id(), first,
                           first + std::min<Tick>(options_.frame_count, room), "first_tick",
                           of_world, fail);
        } else if (request.has_desync_number()) {
            const auto of_evidence = [self, number = request.desync_number()] {
                const Result<std::string> file = find_evidence(self->host_, number);
                return file.ok() ? self->send_from("evidence", file)
                                 : file.status().within("desync_number");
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

    Status send_from(const std::string& name, const Result<std::string>& file) {
        const Result<Recording> recording =
            file.ok() ? Recording::from_bytes(name, *file) : file.status();
        return recording.ok() ? send(clip_of(*recording, options_, execution()))
                              : recording.status();
    }

    Status send(const Result<Clip>& clip) {
        return clip.ok() ? end_with_pieces(wire::encode(*clip)) : clip.status();
    }

    void on_done() override {}

    Host& host_;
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
