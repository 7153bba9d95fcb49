// The calls of AuditService that are too long for its class. A reactor frees itself.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include <functional>
#include <optional>

#include "isostep/host/host.hpp"
#include "isostep/v1/audit_service.pb.h"
#include "shelf.hpp"

namespace isostep::service {

/// Runs `work` on the lane for history, with the world's journal from `first` to `last`. `refuse`
/// gets any failure. `field` names `first` in it.
void run_on_stretch(Host& host, const std::string& world_id, std::optional<Tick> first,
                    std::optional<Tick> last, const char* field,
                    std::function<Status(const Stretch&)> work,
                    const std::function<void(const Status&)>& refuse);

// state_calls.cpp
grpc::ServerUnaryReactor* start_call(Host& host, const v1::GetHashTreeRequest& request,
                                     v1::GetHashTreeResponse& response);
grpc::ServerUnaryReactor* start_call(Host& host, const v1::DiffSnapshotRequest& request,
                                     v1::DiffSnapshotResponse& response);

// desync_calls.cpp
void convert(const DesyncReport& report, v1::Desync& out);
Status list_desyncs(Host& host, const v1::ListDesyncsRequest& request,
                    v1::ListDesyncsResponse& response);
Status get_desync(Host& host, const v1::GetDesyncRequest& request, v1::GetDesyncResponse& response);
grpc::ServerWriteReactor<v1::WatchDesyncsResponse>* start_watch(
    Host& host, grpc::CallbackServerContext* context, const v1::WatchDesyncsRequest& request);

// clip_calls.cpp
void list_recordings(const Shelf& shelf, v1::ListRecordingsResponse& response);
grpc::ServerWriteReactor<v1::ReadClipResponse>* start_read(Host& host, Shelf& shelf,
                                                           grpc::CallbackServerContext* context,
                                                           const v1::ReadClipRequest& request);

// recording_stream.cpp
/// The bytes of the file, from memory or from the data folder.
Result<std::string> find_evidence(Host& host, std::uint64_t number);
grpc::ServerWriteReactor<v1::DownloadRecordingResponse>* start_download(
    Host& host, grpc::CallbackServerContext* context, const v1::DownloadRecordingRequest& request);

}  // namespace isostep::service
