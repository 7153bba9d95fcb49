// Between WorldService's messages and the host's types. What the engine defines is passed as bytes
// to the engine's own decoders, so nothing here knows a body, a shape or a command.
#pragma once

#include "isostep/host/hosted_world.hpp"
#include "isostep/v1/world_service.pb.h"

namespace isostep::service {

inline constexpr std::uint32_t max_strict_timeout_ms = 600'000;

inline constexpr std::size_t max_reported_assets = 2048;

// A failure names the field of the request. Those that build a world or check commands are slow.
Result<ClockOptions> read_clock(v1::Clock kind, std::uint32_t strict_timeout_ms, bool paused);
Result<MatchSettings> read_match(const v1::MatchSettings& match);
/// Also tells `response` of the world's assets.
Result<RoomSetup> read_setup(const v1::CreateWorldRequest& request, const Execution& execution,
                             v1::CreateWorldResponse& response);
Result<CheckedBatch> read_batch(const v1::ApplyCommandsRequest& request, AssetStore& store);
Result<StepOrder> read_step(const v1::StepWorldRequest& request, const Execution& execution,
                            std::uint32_t default_max);
Result<PartSelection> read_parts(const v1::Selection& bodies, const v1::Selection& joints);
Result<EventFilter> read_events(const v1::EventSelection& events,
                                std::uint32_t default_max = default_max_events);

// A failure names a field within the message.
Result<Query> read_query(const v1::Query& query);
/// The bytes that the engine would make of it, so that it gets the id that it has in a scene.
Result<std::string> read_asset(const v1::Asset& asset);

void write(const Status& failure, v1::Error& out);
void write(const WorldSummary& summary, v1::WorldInfo& out);
void write(const BatchOutcome& outcome, v1::BatchResult& out);
void write(const std::vector<BodyState>& bodies, v1::BodyArrays& out);
void write(const StepReport& report, v1::StepWorldResponse& out);
void write(const SeatInfo& seat, v1::SeatInfo& out);
void write(const Applied& applied, v1::ApplyCommandsResponse& out);
void write(const AssetInfo& asset, v1::AssetInfo& out);
void write(const JointState& joint, v1::JointState& out);
void write(const Profile& profile, v1::Profile& out);
void write(const QueryResult& result, v1::QueryResult& out);
void write(const TickEvents& events, v1::TickEvents& out);

// Several responses have these fields, under the same names.
template <class Response>
void write_parts(const Parts& parts, Response& out) {
    if (!parts.bodies.empty()) {
        write(parts.bodies, *out.mutable_bodies());
    }
    for (const JointState& joint : parts.joints) {
        write(joint, *out.add_joints());
    }
}

template <class Response>
void write_events(const EventReport& events, Response& out) {
    for (const TickEvents& tick : events.ticks) {
        write(tick, *out.add_tick_events());
    }
    out.set_omitted_events(events.omitted);
}

}  // namespace isostep::service
