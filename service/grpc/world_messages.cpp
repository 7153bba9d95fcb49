#include "world_messages.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "isostep/wire.hpp"

namespace isostep::service {
namespace {

using AssetNames = std::map<AssetId, std::string>;

Result<CheckedBatch> read_batch(const v1::Batch& message, AssetStore& store) {
    Result<Batch> batch = decode_batch(message.SerializeAsString());
    if (!batch.ok()) {
        return batch.status();
    }
    return CheckedBatch::make(*std::move(batch), store);
}

Result<Selection> read_selection(const v1::Selection& message) {
    Selection selection{{message.ids().begin(), message.ids().end()}, message.all()};
    if (Status status = check(selection); !status.ok()) {
        return status;
    }
    return selection;
}

void write_assets(const AssetHandles& assets, const AssetNames& names,
                  v1::CreateWorldResponse& out) {
    std::vector<std::tuple<bool, bool, std::size_t>> order;
    order.reserve(assets.size());
    for (const AssetHandle& asset : assets) {
        const AssetInfo& info = info_of(*asset);
        order.emplace_back(info.dropped_triangles == 0, !names.contains(info.id), order.size());
    }
    std::sort(order.begin(), order.end());
    order.resize(std::min(order.size(), max_reported_assets));
    for (const auto& [flawless, nameless, index] : order) {
        const AssetInfo& info = info_of(*assets[index]);
        v1::WorldAsset& entry = *out.add_assets();
        entry.set_name(nameless ? "" : names.at(info.id));
        write(info, *entry.mutable_info());
    }
    out.set_omitted_assets(assets.size() - order.size());
}

Result<RoomSetup> read_scene(const v1::Scene& message, const Execution& execution,
                             const ClockOptions& clock, v1::CreateWorldResponse& response) {
    const Result<Scene> scene = decode_scene(message.SerializeAsString());
    Result<RoomSetup> setup =
        scene.ok() ? RoomSetup::from_scene(*scene, execution, clock) : scene.status();
    if (!setup.ok()) {
        return setup.status().within("scene");
    }
    AssetNames names;
    for (const AssetDef& asset : scene->assets) {
        if (!asset.name.empty()) {
            names.try_emplace(asset_id_of(encode_asset(asset)), asset.name);
        }
    }
    write_assets(setup->script->assets, names, response);
    return setup;
}

template <class Packed, class Vector>
void append_xyz(Packed& packed, const Vector& vector) {
    packed.Add(vector.x);
    packed.Add(vector.y);
    packed.Add(vector.z);
}

}  // namespace

Result<ClockOptions> read_clock(v1::Clock kind, std::uint32_t strict_timeout_ms, bool paused) {
    if (!v1::Clock_IsValid(kind)) {
        return Status{Code::invalid_argument, "clock", "must be manual, strict or real time"};
    }
    if (strict_timeout_ms > max_strict_timeout_ms) {
        return Status{Code::invalid_argument, "strict_timeout_ms",
                      "must be at most " + std::to_string(max_strict_timeout_ms)};
    }
    ClockOptions options{.paused = paused};
    if (kind != v1::CLOCK_UNSPECIFIED) {
        options.kind = static_cast<Clock>(kind);
    }
    if (strict_timeout_ms != 0) {
        options.strict_timeout = std::chrono::milliseconds(strict_timeout_ms);
    }
    return options;
}

Result<MatchSettings> read_match(const v1::MatchSettings& match) {
    Result<MatchSettings> settings =
        wire::decode<MatchSettings>(match.SerializeAsString(), wire::Unknown::skip);
    if (const Status status = settings.ok() ? check(*settings) : settings.status(); !status.ok()) {
        return status.within("match");
    }
    return settings;
}

Result<RoomSetup> read_setup(const v1::CreateWorldRequest& request, const Execution& execution,
                             v1::CreateWorldResponse& response) {
    const Result<ClockOptions> clock =
        read_clock(request.clock(), request.strict_timeout_ms(), request.paused());
    const Result<MatchSettings> match = read_match(request.match());
    if (!clock.ok() || !match.ok()) {
        return clock.ok() ? match.status() : clock.status();
    }
    if (request.has_scene()) {
        Result<RoomSetup> setup = read_scene(request.scene(), execution, *clock, response);
        if (setup.ok()) {
            setup->match = *match;
        }
        return setup;
    }
    if (!request.has_snapshot()) {
        return Status{Code::invalid_argument, "scene", "is required, unless there is a snapshot"};
    }
    Result<World> world = World::from_snapshot(request.snapshot(), execution);
    if (!world.ok()) {
        return world.status();
    }
    if (const Status status = check_can_host(*world); !status.ok()) {
        return status.within("snapshot");
    }
    write_assets(world->assets(), {}, response);
    return RoomSetup{.world = *std::move(world), .clock = *clock, .match = *match};
}

Result<CheckedBatch> read_batch(const v1::ApplyCommandsRequest& request, AssetStore& store) {
    v1::Batch batch;
    *batch.mutable_commands() = request.commands();
    return read_batch(batch, store);
}

Result<StepOrder> read_step(const v1::StepWorldRequest& request, const Execution& execution,
                            std::uint32_t default_max) {
    Result<PartSelection> parts = read_parts(request.bodies(), request.joints());
    const Result<EventFilter> events = read_events(request.events(), default_max);
    if (!parts.ok() || !events.ok()) {
        return parts.ok() ? events.status() : parts.status();
    }
    StepOrder order{.ticks = request.has_ticks() ? request.ticks() : 1,
                    .parts = *std::move(parts),
                    .events = *events,
                    .include_profile = request.include_profile()};
    order.request_id = request.request_id();
    // First, so that the batches may name the assets that it carries.
    if (!request.reset_snapshot().empty()) {
        Result<World> world = World::from_snapshot(request.reset_snapshot(), execution);
        if (!world.ok()) {
            // The engine's path starts at `snapshot`.
            return Status{world.status().code, "reset_" + world.status().field,
                          world.status().message};
        }
        order.reset = *std::move(world);
    }
    for (const v1::Batch& message : request.batches()) {
        Result<CheckedBatch> batch = read_batch(message, *execution.assets);
        if (!batch.ok()) {
            return batch.status().within("batches", order.batches.size());
        }
        order.batches.push_back(*std::move(batch));
    }
    for (const v1::SeatInput& message : request.inputs()) {
        Result<SeatInput> input = decode_seat_input(message.SerializeAsString());
        if (!input.ok()) {
            return input.status().within("inputs", order.inputs.size());
        }
        order.inputs.push_back(*std::move(input));
    }
    return order;
}

Result<PartSelection> read_parts(const v1::Selection& bodies, const v1::Selection& joints) {
    Result<Selection> of_bodies = read_selection(bodies);
    if (!of_bodies.ok()) {
        return of_bodies.status().within("bodies");
    }
    Result<Selection> of_joints = read_selection(joints);
    if (!of_joints.ok()) {
        return of_joints.status().within("joints");
    }
    return PartSelection{*std::move(of_bodies), *std::move(of_joints)};
}

Result<EventFilter> read_events(const v1::EventSelection& events, std::uint32_t default_max) {
    const Result<EventSelection> selection =
        wire::decode<EventSelection>(events.SerializeAsString(), wire::Unknown::skip);
    Result<EventFilter> filter =
        selection.ok() ? EventFilter::make(*selection, default_max) : selection.status();
    if (!filter.ok()) {
        return filter.status().within("events");
    }
    return filter;
}

Result<Query> read_query(const v1::Query& query) {
    return wire::decode<Query>(query.SerializeAsString());
}

Result<std::string> read_asset(const v1::Asset& asset) {
    const Result<AssetDef> definition = wire::decode<AssetDef>(asset.SerializeAsString());
    if (!definition.ok()) {
        return definition.status();
    }
    return encode_asset(*definition);
}

void write(const Status& failure, v1::Error& out) {
    out.set_code(static_cast<std::int32_t>(failure.code));
    out.set_message(failure.to_string());
}

void write(const WorldSummary& summary, v1::WorldInfo& out) {
    out.set_world_id(summary.id);
    out.set_state(static_cast<v1::WorldState>(summary.state));
    out.set_clock(static_cast<v1::Clock>(summary.clock));
    out.set_epoch(summary.epoch);
    out.set_tick(summary.tick);
    out.set_hash(to_hex(summary.hash));
    out.set_tick_rate(summary.tick_rate);
    out.set_body_count(summary.body_count);
    out.set_awake_body_count(summary.awake_body_count);
    out.set_seat_count(static_cast<std::uint32_t>(summary.seat_count));
    out.set_player_count(static_cast<std::uint32_t>(summary.player_count));
    out.set_spectator_count(static_cast<std::uint32_t>(summary.spectator_count));
    out.set_desync_count(summary.desync_count);
    out.set_first_held_tick(summary.first_held_tick);
    out.set_step_ns(summary.profile.times.total_ns);
    out.set_failure(summary.failure);
    out.set_simulation_version(simulation_version);
    if (!summary.rules.name.empty()) {
        out.mutable_rules()->set_name(summary.rules.name);
        out.mutable_rules()->set_version(summary.rules.version);
    }
    out.set_result(summary.result);
    out.set_abandoned(summary.abandoned);
    out.set_hold(summary.hold);
}

void write(const BatchOutcome& outcome, v1::BatchResult& out) {
    out.set_tick(outcome.tick);
    out.set_source(static_cast<v1::BatchSource>(outcome.source));
    out.set_index(outcome.index);
    if (outcome.result.ok()) {
        out.mutable_created_ids()->Add(outcome.result->begin(), outcome.result->end());
    } else {
        write(outcome.result.status(), *out.mutable_error());
    }
}

void write(const std::vector<BodyState>& bodies, v1::BodyArrays& out) {
    for (const BodyState& body : bodies) {
        out.add_ids(body.id);
        append_xyz(*out.mutable_positions(), body.position);
        append_xyz(*out.mutable_rotations(), body.rotation);
        out.add_rotations(body.rotation.w);
        append_xyz(*out.mutable_linear_velocities(), body.linear_velocity);
        append_xyz(*out.mutable_angular_velocities(), body.angular_velocity);
        out.add_awake(body.awake);
        out.add_enabled(body.enabled);
        out.add_types(static_cast<v1::BodyType>(body.type));
    }
}

void write(const StepReport& report, v1::StepWorldResponse& out) {
    out.set_tick(report.tick);
    out.set_hash(to_hex(report.hash));
    out.set_epoch(report.epoch);
    for (const BatchOutcome& outcome : report.batches) {
        write(outcome, *out.add_batch_results());
    }
    out.set_omitted_batch_results(report.omitted_batches);
    write_parts(report.parts, out);
    write_events(report.events, out);
    if (report.profile) {
        write(*report.profile, *out.mutable_profile());
    }
}

void write(const Applied& applied, v1::ApplyCommandsResponse& out) {
    out.set_tick(applied.tick);
    out.set_queued(applied.queued);
    out.set_queue_index(applied.queue_index);
    out.mutable_created_ids()->Add(applied.created_ids.begin(), applied.created_ids.end());
}

void write(const SeatInfo& seat, v1::SeatInfo& out) { out.ParseFromString(wire::encode(seat)); }

void write(const AssetInfo& asset, v1::AssetInfo& out) { out.ParseFromString(wire::encode(asset)); }

void write(const JointState& joint, v1::JointState& out) {
    out.ParseFromString(wire::encode(joint));
}

void write(const Profile& profile, v1::Profile& out) { out.ParseFromString(wire::encode(profile)); }

void write(const QueryResult& result, v1::QueryResult& out) {
    out.ParseFromString(wire::encode(result));
}

void write(const TickEvents& events, v1::TickEvents& out) {
    out.ParseFromString(wire::encode(events));
}

}  // namespace isostep::service
