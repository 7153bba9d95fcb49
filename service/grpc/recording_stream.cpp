// DownloadRecording.
#include <utility>

#include "audit_calls.hpp"
#include "isostep/host/recordings.hpp"
#include "out_stream.hpp"

namespace isostep::service {

Result<std::string> find_evidence(Host& host, std::uint64_t number) {
    const Result<DesyncRegistry::Entry> entry = host.desyncs().find(number);
    Result<std::string> held = entry.ok() ? evidence_of(*entry) : entry.status();
    if (held.ok() || host.storage() == nullptr) {
        return held;
    }
    Result<std::string> stored = host.storage()->reader().evidence(number);
    return stored.ok() ? std::move(stored) : std::move(held);
}

namespace {

/// The data folder has more of a world than its journal, and has it after its end.
bool is_for_storage(Host& host, const v1::DownloadRecordingRequest& request) {
    if (host.storage() == nullptr || request.has_first_tick() || request.has_last_tick()) {
        return false;
    }
    const auto world = host.find(request.world_id());
    return world.ok() ? (*world)->stored_number().has_value()
                      : world.status().code == Code::not_found;
}

// With a failing disk, what it has is better than nothing.
Result<std::string> stored_recording(Host& host, const std::string& id) {
    static_cast<void>(host.storage()->flush());
    const DataReader& reader = host.storage()->reader();
    const Result<WorldNumber> number = reader.find(id);
    return number.ok() ? reader.recording(*number) : number.status();
}

class RecordingStream final : public WriteStream<v1::DownloadRecordingResponse> {
public:
    RecordingStream(Host& host, grpc::CallbackServerContext* context)
        : WriteStream(host, context), host_(host) {}

    void start(const v1::DownloadRecordingRequest& request) {
        own_self();
        const auto self = std::static_pointer_cast<RecordingStream>(shared_from_this());
        const auto fail = [self](const Status& status) { self->end(to_grpc(status)); };
        if (request.world_id().empty() == (request.desync_number() == 0)) {
            fail({Code::invalid_argument, "", "give either world_id or desync_number"});
        } else if (request.desync_number() != 0) {
            const auto send_evidence = [self, number = request.desync_number()] {
                const Result<std::string> file = find_evidence(self->host_, number);
                return file.ok() ? self->end_with_pieces(*file)
                                 : file.status().within("desync_number");
            };
            host_.run(Lane::history, send_evidence, fail);
        } else if (is_for_storage(host_, request)) {
            const auto send_stored = [self, id = request.world_id()] {
                const Result<std::string> file = stored_recording(self->host_, id);
                return file.ok() ? self->end_with_pieces(*file) : file.status().within("world_id");
            };
            host_.run(Lane::history, send_stored, fail);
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
