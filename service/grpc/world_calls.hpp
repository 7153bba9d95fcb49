// The calls of WorldService that are too long for its class. A reactor frees itself.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include "isostep/host/host.hpp"
#include "isostep/v1/world_service.pb.h"

namespace isostep::service {

// asset_calls.cpp
grpc::ServerReadReactor<v1::UploadAssetRequest>* start_upload(Host& host,
                                                              v1::UploadAssetResponse& response);
grpc::ServerWriteReactor<v1::DownloadAssetResponse>* start_download(
    Host& host, const v1::DownloadAssetRequest& request);
Status get_asset(Host& host, const v1::GetAssetRequest& request, v1::GetAssetResponse& response);
Status list_assets(Host& host, const v1::ListAssetsRequest& request,
                   v1::ListAssetsResponse& response);

// match_calls.cpp
grpc::ServerUnaryReactor* start_call(Host& host, grpc::CallbackServerContext* context,
                                     const v1::FinishWorldRequest& request,
                                     v1::FinishWorldResponse& response);
grpc::ServerUnaryReactor* start_call(Host& host, grpc::CallbackServerContext* context,
                                     const v1::ListSeatsRequest& request,
                                     v1::ListSeatsResponse& response);
grpc::ServerUnaryReactor* start_call(Host& host, grpc::CallbackServerContext* context,
                                     const v1::ReserveSeatRequest& request,
                                     v1::ReserveSeatResponse& response);
grpc::ServerUnaryReactor* start_call(Host& host, grpc::CallbackServerContext* context,
                                     const v1::KickSeatRequest& request,
                                     v1::KickSeatResponse& response);
grpc::ServerUnaryReactor* start_call(Host& host, grpc::CallbackServerContext* context,
                                     const v1::SendGameMessageRequest& request,
                                     v1::SendGameMessageResponse& response);

// move_calls.cpp. Each waits, so it is for a lane.
struct Premises;
Status move_world(const Premises& premises, const v1::MoveWorldRequest& request,
                  v1::MoveWorldResponse& response);
Status receive_world(Host& host, const v1::ReceiveWorldRequest& request);
Status settle_move(Host& host, const v1::SettleMoveRequest& request);

// read_calls.cpp
grpc::ServerUnaryReactor* start_read(Host& host, grpc::CallbackServerContext* context,
                                     const v1::ReadWorldRequest& request,
                                     v1::ReadWorldResponse& response);
grpc::ServerUnaryReactor* start_query(Host& host, const v1::QueryWorldRequest& request,
                                      v1::QueryWorldResponse& response);

// step_calls.cpp
grpc::ServerUnaryReactor* start_step(Host& host, const v1::StepWorldRequest& request,
                                     v1::StepWorldResponse& response);
grpc::ServerUnaryReactor* start_batch_step(Host& host, const v1::BatchStepWorldsRequest& request,
                                           v1::BatchStepWorldsResponse& response);

// world_streams.cpp
grpc::ServerWriteReactor<v1::GetSnapshotResponse>* start_snapshot(
    Host& host, grpc::CallbackServerContext* context, const v1::GetSnapshotRequest& request);
grpc::ServerWriteReactor<v1::WatchWorldResponse>* start_watch(Host& host,
                                                              grpc::CallbackServerContext* context,
                                                              const v1::WatchWorldRequest& request);

}  // namespace isostep::service
