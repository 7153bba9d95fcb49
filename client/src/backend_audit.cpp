// The calls of Backend that go to AuditService.
#include "backend_messages.hpp"
#include "backend_stubs.hpp"
#include "isostep/wire.hpp"

namespace isostep {
namespace {

Result<DesyncReport> read_report(const v1::Desync& message) {
    return decode_report(message.SerializeAsString());
}

}  // namespace

Result<Hash> Backend::hash_at(const std::string& world_id, Tick tick) const {
    auto request = request_for<v1::GetHashRequest>(world_id);
    request.set_tick(tick);
    const auto reply = stubs_->call(stubs_->audit, &Audit::GetHash, request);
    return reply.ok() ? read_hash(reply->hash()) : reply.status();
}

Result<Differences> Backend::diff_snapshot(const std::string& world_id,
                                           const std::string& snapshot) const {
    auto request = request_for<v1::DiffSnapshotRequest>(world_id);
    request.set_snapshot(snapshot);
    const auto reply = stubs_->call(stubs_->audit, &Audit::DiffSnapshot, request);
    if (!reply.ok()) {
        return reply.status();
    }
    Differences found{.more = reply->more_differences()};
    for (const v1::Difference& each : reply->differences()) {
        Result<Difference> difference =
            wire::decode<Difference>(each.SerializeAsString(), wire::Unknown::skip);
        if (!difference.ok()) {
            return difference.status();
        }
        found.list.push_back(*std::move(difference));
    }
    return found;
}

Result<std::string> Backend::recording(const std::string& world_id) const {
    return stubs_->download(stubs_->audit, &Audit::DownloadRecording,
                            request_for<v1::DownloadRecordingRequest>(world_id));
}

Result<std::vector<DesyncReport>> Backend::desyncs(const std::string& world_id) const {
    return stubs_->list<DesyncReport>(
        stubs_->audit, &Audit::ListDesyncs, request_for<v1::ListDesyncsRequest>(world_id),
        [](const auto& page) -> auto& { return page.desyncs(); }, read_report);
}

Result<DesyncReport> Backend::desync(std::uint64_t number) const {
    v1::GetDesyncRequest request;
    request.set_number(number);
    const auto reply = stubs_->call(stubs_->audit, &Audit::GetDesync, request);
    return reply.ok() ? read_report(reply->desync()) : reply.status();
}

Result<std::string> Backend::evidence(std::uint64_t number) const {
    v1::DownloadRecordingRequest request;
    request.set_desync_number(number);
    return stubs_->download(stubs_->audit, &Audit::DownloadRecording, request);
}

Status Backend::watch_desyncs(const std::string& world_id,
                              const std::function<bool(const DesyncReport&)>& take,
                              const std::function<void()>& started) const {
    grpc::ClientContext context;
    show_token(stubs_->credentials, context);
    const auto reader =
        stubs_->audit.WatchDesyncs(&context, request_for<v1::WatchDesyncsRequest>(world_id));
    reader->WaitForInitialMetadata();
    if (started) {
        started();
    }
    for (v1::WatchDesyncsResponse message; reader->Read(&message);) {
        const Result<DesyncReport> report = read_report(message.desync());
        if (!report.ok() || !take(*report)) {
            context.TryCancel();
            static_cast<void>(reader->Finish());
            return report.status();
        }
    }
    const grpc::Status status = reader->Finish();
    return status.ok() ? Status{} : stubs_->failure(status);
}

}  // namespace isostep
