// The calls of WorldService that have a reactor of their own, which frees itself.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include "isostep/host/host.hpp"
#include "isostep/v1/world_service.pb.h"

namespace isostep::service {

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
