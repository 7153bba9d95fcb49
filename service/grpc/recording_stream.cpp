// DownloadRecording.
#include <utility>

#include "audit_calls.hpp"
#include "isostep/host/recordings.hpp"
#include "out_stream.hpp"

namespace isostep::service {
namespace {

class RecordingStream final : public WriteStream<v1::DownloadRecordingResponse> {
public:
    RecordingStream(Host& host, grpc::CallbackServerContext* context)
        : OutStream(host, context), host_(host) {}

    void start(const v1::DownloadRecordingRequest& request) {
        own_self();
        const auto self = std::static_pointer_cast<RecordingStream>(shared_from_this());
        const auto fail = [self](const Status& status) { self->end(to_grpc(status)); };
        if (request.world_id().empty() == (request.desync_number() == 0)) {
            fail({Code::invalid_argument, "", "give either world_id or desync_number"});
        } else if (request.desync_number() != 0) {
            const auto send_evidence = [self, number = request.desync_number()] {
                const Result<DesyncRegistry::Entry> entry = self->host_.desyncs().find(number);
                const Result<std::string> file = entry.ok() ? evidence_of(*entry) : entry.status();
                return file.ok() ? self->end_with_pieces(*file)
                                 : file.status().within("desync_number");
            };
            host_.run(Lane::history, send_evidence, fail);
        } else {
            const auto send_recording = [self, id = request.world_id()](const Stretch& stretch) {
                const Result<std::string> file = recording_of(id, stretch, self->host_.execution());
                return file.ok() ? self->end_with_pieces(*file) : file.status();
            };
            run_on_stretch(
                host_, request.world_id(),
                request.has_first_tick() ? std::optional(request.first_tick()) : std::nullopt,
                request.has_last_tick() ? std::optional(request.last_tick()) : std::nullopt,
                "first_tick", send_recording, fail);
        }
    }

private:
    void on_done() override {}

    Host& host_;
};

}  // namespace

grpc::ServerWriteReactor<v1::DownloadRecordingResponse>* start_download(
    Host& host, grpc::CallbackServerContext* context, const v1::DownloadRecordingRequest& request) {
    const auto stream = std::make_shared<RecordingStream>(host, context);
    stream->start(request);
    return stream.get();
}

}  // namespace isostep::service
