#include "world_messages.hpp"

#include "isostep/room/over_limit.hpp"
#include "isostep/wire.hpp"

namespace isostep::service {
namespace {

Result<CheckedBatch> read_batch(const v1::Batch& message) {
    Result<Batch> batch = decode_batch(message.SerializeAsString());
    if (!batch.ok()) {
        return batch.status();
    }
    return CheckedBatch::make(*std::move(batch));
}

Status read_scene(const v1::Scene& message, const Execution& execution, RoomSetup& setup) {
    Result<Scene> scene = decode_scene(message.SerializeAsString());
    if (!scene.ok()) {
        return scene.status();
    }
    Result<World> world = World::create(*scene, execution);
    if (!world.ok()) {
        return world.status();
    }
    setup.world = *std::move(world);
    setup.script = std::make_shared<const Script>(std::move(scene->script));
    return {};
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

Result<RoomSetup> read_setup(const v1::CreateWorldRequest& request, const Execution& execution) {
    const Result<ClockOptions> clock =
        read_clock(request.clock(), request.strict_timeout_ms(), request.paused());
    if (!clock.ok()) {
        return clock.status();
    }
    RoomSetup setup{.clock = *clock};
    if (request.has_scene()) {
        if (const Status status = read_scene(request.scene(), execution, setup); !status.ok()) {
            return status.within("scene");
        }
    } else if (request.has_snapshot()) {
        Result<World> world = World::from_snapshot(request.snapshot(), execution);
        if (!world.ok()) {
            return world.status();
        }
        setup.world = *std::move(world);
    } else {
        return Status{Code::invalid_argument, "scene", "is required, unless there is a snapshot"};
    }
    return setup;
}

Result<CheckedBatch> read_batch(const v1::ApplyCommandsRequest& request) {
    v1::Batch batch;
    *batch.mutable_commands() = request.commands();
    return read_batch(batch);
}

Result<StepOrder> read_step(const v1::StepWorldRequest& request, const Execution& execution) {
    Result<BodySelection> bodies = read_selection(request.bodies());
    if (!bodies.ok()) {
        return bodies.status();
    }
    StepOrder order{.ticks = request.has_ticks() ? request.ticks() : 1,
                    .bodies = *std::move(bodies)};
    for (const v1::Batch& message : request.batches()) {
        Result<CheckedBatch> batch = read_batch(message);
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
    if (!request.reset_snapshot().empty()) {
        Result<World> world = World::from_snapshot(request.reset_snapshot(), execution);
        if (!world.ok()) {
            // The engine's path starts at `snapshot`.
            return Status{world.status().code, "reset_" + world.status().field,
                          world.status().message};
        }
        order.reset = *std::move(world);
    }
    return order;
}

Result<BodySelection> read_selection(const v1::BodySelection& bodies) {
    if (bodies.all() && !bodies.ids().empty()) {
        return Status{Code::invalid_argument, "bodies.ids", "must be empty if `all` is set"};
    }
    if (static_cast<std::size_t>(bodies.ids_size()) > max_selected_bodies) {
        return over_limit("bodies.ids", "has too many elements", "max_selected_bodies",
                          max_selected_bodies);
    }
    return BodySelection{{bodies.ids().begin(), bodies.ids().end()}, bodies.all()};
}

Result<Ray> read_ray(const v1::Ray& ray) { return wire::decode<Ray>(ray.SerializeAsString()); }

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
    out.set_failure(summary.failure);
    out.set_simulation_version(simulation_version);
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
    if (!report.bodies.empty()) {
        write(report.bodies, *out.mutable_bodies());
    }
}

void write(const Applied& applied, v1::ApplyCommandsResponse& out) {
    out.set_tick(applied.tick);
    out.set_queued(applied.queued);
    out.set_queue_index(applied.queue_index);
    out.mutable_created_ids()->Add(applied.created_ids.begin(), applied.created_ids.end());
}

void write(const RayHit& hit, v1::RayHit& out) { out.ParseFromString(wire::encode(hit)); }

}  // namespace isostep::service
