#include "backend_messages.hpp"

#include "isostep/session.hpp"
#include "isostep/wire.hpp"

namespace isostep {
namespace {

Status parse(const std::string& bytes, google::protobuf::MessageLite& out) {
    return out.ParseFromString(bytes)
               ? Status{}
               : Status{Code::invalid_argument, "", "has a name that is not UTF-8 text"};
}

template <class T>
Result<T> decode(const google::protobuf::MessageLite& message) {
    return wire::decode<T>(message.SerializeAsString(), wire::Unknown::skip);
}

template <class T, class Messages>
Status decode_each(const Messages& messages, std::vector<T>& out) {
    for (const auto& message : messages) {
        Result<T> each = decode<T>(message);
        if (!each.ok()) {
            return each.status();
        }
        out.push_back(*std::move(each));
    }
    return {};
}

Status failure_of(const v1::Error& error) {
    return failure_from_wire(static_cast<std::uint32_t>(error.code()), error.message());
}

template <class Vector, class Packed>
Vector xyz_at(const Packed& packed, int first) {
    return {packed[first], packed[first + 1], packed[first + 2]};
}

Status read_bodies(const v1::BodyArrays& arrays, std::vector<BodyState>& out) {
    const std::int64_t count = arrays.ids_size();
    if (arrays.positions_size() != 3 * count || arrays.rotations_size() != 4 * count ||
        arrays.linear_velocities_size() != 3 * count ||
        arrays.angular_velocities_size() != 3 * count || arrays.awake_size() != count ||
        arrays.enabled_size() != count || arrays.types_size() != count) {
        return {Code::data_loss, "bodies", "has arrays of unequal length in the server's reply"};
    }
    for (int i = 0; i < count; ++i) {
        const Vec3 axis = xyz_at<Vec3>(arrays.rotations(), 4 * i);
        out.push_back({.id = arrays.ids(i),
                       .type = static_cast<BodyType>(arrays.types(i)),
                       .awake = arrays.awake(i),
                       .position = xyz_at<Position>(arrays.positions(), 3 * i),
                       .rotation = {axis.x, axis.y, axis.z, arrays.rotations(4 * i + 3)},
                       .linear_velocity = xyz_at<Vec3>(arrays.linear_velocities(), 3 * i),
                       .angular_velocity = xyz_at<Vec3>(arrays.angular_velocities(), 3 * i),
                       .enabled = arrays.enabled(i)});
    }
    return {};
}

template <class Reply>
Status read_parts(const Reply& reply, WorldReading& out) {
    out.tick = reply.tick();
    const Status status = read_bodies(reply.bodies(), out.bodies);
    return status.ok() ? decode_each(reply.joints(), out.joints) : status;
}

}  // namespace

Status write(const Scene& scene, v1::Scene& out) { return parse(encode_scene(scene), out); }

// A frame's batches are the only ones that the engine encodes.
Status write(const Batch& batch, v1::Batch& out) {
    v1::Frame frame;
    Status status = parse(encode_frame({.batches = {batch}}), frame);
    if (status.ok()) {
        out.Swap(frame.mutable_batches(0));
    }
    return status;
}

Status write(const Query& query, v1::Query& out) { return parse(wire::encode(query), out); }

Status write(const StepOptions& options, v1::StepWorldRequest& out) {
    for (std::size_t i = 0; i < options.batches.size(); ++i) {
        if (const Status status = write(options.batches[i], *out.add_batches()); !status.ok()) {
            return status.within("batches", i);
        }
    }
    for (const SeatInput& input : options.inputs) {
        out.add_inputs()->ParseFromString(wire::encode(input));
    }
    out.set_reset_snapshot(options.reset_snapshot);
    write(options.bodies, *out.mutable_bodies());
    write(options.joints, *out.mutable_joints());
    out.mutable_events()->ParseFromString(wire::encode(options.events));
    return {};
}

void write(const Selection& selection, v1::Selection& out) {
    out.ParseFromString(wire::encode(selection));
}

void write(const MatchSettings& match, v1::MatchSettings& out) {
    out.ParseFromString(wire::encode(match));
}

Result<Hash> read_hash(const std::string& text) {
    const std::optional<Hash> hash = from_hex(text);
    if (!hash) {
        return Status{Code::data_loss, "hash", "is not 16 hex digits in the server's reply"};
    }
    return *hash;
}

Result<AssetInfo> read(const v1::AssetInfo& message) { return decode<AssetInfo>(message); }

Result<WorldInfo> read(const v1::WorldInfo& message) {
    const Result<Hash> hash = read_hash(message.hash());
    return WorldInfo{static_cast<WorldState>(message.state()),
                     message.epoch(),
                     message.tick(),
                     message.desync_count(),
                     message.failure(),
                     message.result(),
                     message.world_id(),
                     static_cast<Clock>(message.clock()),
                     hash.ok() ? *hash : 0,
                     message.body_count(),
                     message.seat_count(),
                     message.player_count(),
                     message.abandoned(),
                     message.hold()};
}

Result<SeatInfo> read(const v1::SeatInfo& message) { return decode<SeatInfo>(message); }

Result<std::vector<SeatInfo>> read(const v1::ListSeatsResponse& reply) {
    std::vector<SeatInfo> seats;
    if (Status status = decode_each(reply.seats(), seats); !status.ok()) {
        return status;
    }
    return seats;
}

Result<Profile> read(const v1::Profile& message) { return decode<Profile>(message); }

Result<CreatedWorld> read(const v1::CreateWorldResponse& reply) {
    CreatedWorld created{.omitted_assets = reply.omitted_assets(), .address = reply.address()};
    for (const v1::WorldAsset& asset : reply.assets()) {
        const Result<AssetInfo> info = read(asset.info());
        if (!info.ok()) {
            return info.status();
        }
        created.assets.push_back({asset.name(), *info});
    }
    return created;
}

Result<AppliedBatch> read(const v1::ApplyCommandsResponse& reply) {
    return AppliedBatch{
        reply.tick(), reply.queued(), {reply.created_ids().begin(), reply.created_ids().end()}};
}

Result<SteppedWorld> read(const v1::StepWorldResponse& reply) {
    SteppedWorld stepped;
    const Result<Hash> hash = read_hash(reply.hash());
    for (const Status& status : {hash.status(), read_parts(reply, stepped),
                                 decode_each(reply.tick_events(), stepped.tick_events)}) {
        if (!status.ok()) {
            return status;
        }
    }
    stepped.hash = *hash;
    for (const v1::BatchResult& each : reply.batch_results()) {
        if (each.has_error()) {
            stepped.batch_results.emplace_back(failure_of(each.error()));
        } else {
            stepped.batch_results.emplace_back(
                CreatedIds(each.created_ids().begin(), each.created_ids().end()));
        }
    }
    stepped.omitted_batch_results = reply.omitted_batch_results();
    stepped.omitted_events = reply.omitted_events();
    return stepped;
}

Result<WorldReading> read(const v1::ReadWorldResponse& reply) {
    WorldReading reading{.game_data = reply.game_data()};
    if (Status status = read_parts(reply, reading); !status.ok()) {
        return status;
    }
    return reading;
}

Result<QueryAnswers> read(const v1::QueryWorldResponse& reply) {
    QueryAnswers answers{reply.tick()};
    for (const v1::QueryAnswer& each : reply.answers()) {
        answers.results.push_back(each.has_error() ? failure_of(each.error())
                                                   : decode<QueryResult>(each.result()));
    }
    return answers;
}

}  // namespace isostep
