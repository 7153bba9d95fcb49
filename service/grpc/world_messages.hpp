// Between WorldService's messages and the host's types. What the engine defines is passed as bytes
// to the engine's own decoders, so nothing here knows a body, a shape or a command.
#pragma once

#include "isostep/host/hosted_world.hpp"
#include "isostep/v1/world_service.pb.h"

namespace isostep::service {

inline constexpr std::size_t max_selected_bodies = std::size_t{1} << 20U;
inline constexpr std::uint32_t max_strict_timeout_ms = 600'000;

// A failure names the field of the request. Those that build a world or check commands are slow.
Result<ClockOptions> read_clock(v1::Clock kind, std::uint32_t strict_timeout_ms, bool paused);
Result<RoomSetup> read_setup(const v1::CreateWorldRequest& request, const Execution& execution);
Result<CheckedBatch> read_batch(const v1::ApplyCommandsRequest& request);
Result<StepOrder> read_step(const v1::StepWorldRequest& request, const Execution& execution);
Result<BodySelection> read_selection(const v1::BodySelection& bodies);
Result<Ray> read_ray(const v1::Ray& ray);

void write(const Status& failure, v1::Error& out);
void write(const WorldSummary& summary, v1::WorldInfo& out);
void write(const BatchOutcome& outcome, v1::BatchResult& out);
void write(const std::vector<BodyState>& bodies, v1::BodyArrays& out);
void write(const StepReport& report, v1::StepWorldResponse& out);
void write(const Applied& applied, v1::ApplyCommandsResponse& out);
void write(const RayHit& hit, v1::RayHit& out);

}  // namespace isostep::service
