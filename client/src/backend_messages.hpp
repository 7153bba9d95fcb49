// Between the backend's types and the messages of its calls.
#pragma once

#include "isostep/backend.hpp"
#include "isostep/v1/world_service.pb.h"

namespace isostep {

// A failure is for a name that is not UTF-8 text, which a message cannot hold.
Status write(const Scene& scene, v1::Scene& out);
Status write(const Batch& batch, v1::Batch& out);
Status write(const Query& query, v1::Query& out);
Status write(const StepOptions& options, v1::StepWorldRequest& out);
void write(const Selection& selection, v1::Selection& out);
void write(const MatchSettings& match, v1::MatchSettings& out);

// A failure is for a reply that no server should send.
Result<Hash> read_hash(const std::string& text);
Result<AssetInfo> read(const v1::AssetInfo& message);
Result<WorldInfo> read(const v1::WorldInfo& message);
Result<SeatInfo> read(const v1::SeatInfo& message);
Result<std::vector<SeatInfo>> read(const v1::ListSeatsResponse& reply);
Result<Profile> read(const v1::Profile& message);
Result<CreatedWorld> read(const v1::CreateWorldResponse& reply);
Result<AppliedBatch> read(const v1::ApplyCommandsResponse& reply);
Result<SteppedWorld> read(const v1::StepWorldResponse& reply);
Result<WorldReading> read(const v1::ReadWorldResponse& reply);
Result<QueryAnswers> read(const v1::QueryWorldResponse& reply);

}  // namespace isostep
