#include "isostep/backend.hpp"

#include "backend_messages.hpp"
#include "backend_stubs.hpp"

namespace isostep {
namespace {

constexpr std::size_t upload_piece_bytes = std::size_t{256} << 10U;

template <class Request>
Request asset_request(const AssetId& id) {
    Request request;
    request.set_asset_id(id);
    return request;
}

template <class Reply>
auto read_reply(const Result<Reply>& reply) -> decltype(read(*reply)) {
    if (!reply.ok()) {
        return reply.status();
    }
    return read(*reply);
}

}  // namespace

Backend::Backend(const std::string& address, std::chrono::milliseconds timeout)
    : Backend(address, {}, timeout) {}

Backend::Backend(const std::string& address, const Credentials& credentials,
                 std::chrono::milliseconds timeout)
    : stubs_(new Stubs{address, tidied(credentials), timeout}) {}

Backend::~Backend() = default;

Result<AssetInfo> Backend::upload_asset(const AssetDef& asset) const {
    return upload_asset_bytes(encode_asset(asset));
}

Result<AssetInfo> Backend::upload_asset_bytes(std::string_view bytes) const {
    const auto context = stubs_->new_context();
    v1::UploadAssetResponse reply;
    const auto writer = stubs_->worlds.UploadAsset(context.get(), &reply);
    v1::UploadAssetRequest piece;
    piece.set_size_bytes(bytes.size());
    // A write fails once the server has refused the upload, and the status then says why.
    for (bool open = true; open && !bytes.empty(); bytes.remove_prefix(piece.data().size())) {
        piece.mutable_data()->assign(bytes.substr(0, upload_piece_bytes));
        open = writer->Write(piece);
    }
    writer->WritesDone();
    if (const grpc::Status status = writer->Finish(); !status.ok()) {
        return stubs_->failure(status);
    }
    return read(reply.asset());
}

Result<std::string> Backend::download_asset(const AssetId& id) const {
    Result<std::string> bytes = stubs_->download(stubs_->worlds, &Worlds::DownloadAsset,
                                                 asset_request<v1::DownloadAssetRequest>(id));
    if (bytes.ok() && asset_id_of(*bytes) != id) {
        return Status{Code::data_loss, "data", "does not have the asset's id as its SHA-256"};
    }
    return bytes;
}

Result<AssetInfo> Backend::asset(const AssetId& id) const {
    const auto reply =
        stubs_->call(stubs_->worlds, &Worlds::GetAsset, asset_request<v1::GetAssetRequest>(id));
    return reply.ok() ? read(reply->asset()) : reply.status();
}

Result<std::vector<AssetInfo>> Backend::assets() const {
    return stubs_->list<AssetInfo>(
        stubs_->worlds, &Worlds::ListAssets, {},
        [](const auto& page) -> auto& { return page.assets(); },
        [](const v1::AssetInfo& each) { return read(each); });
}

Status Backend::delete_asset(const AssetId& id) const {
    const auto request = asset_request<v1::DeleteAssetRequest>(id);
    return stubs_->call(stubs_->worlds, &Worlds::DeleteAsset, request).status();
}

Result<CreatedWorld> Backend::create_world(const std::string& world_id, const Scene& scene,
                                           const WorldClock& clock, const MatchSettings& match,
                                           const std::string& request_id) const {
    auto request = request_for<v1::CreateWorldRequest>(world_id);
    request.set_request_id(request_id);
    if (const Status status = write(scene, *request.mutable_scene()); !status.ok()) {
        return status.within("scene");
    }
    request.set_clock(static_cast<v1::Clock>(clock.clock));
    request.set_strict_timeout_ms(clock.strict_timeout_ms);
    request.set_paused(clock.paused);
    write(match, *request.mutable_match());
    return read_reply(stubs_->call(stubs_->worlds, &Worlds::CreateWorld, request));
}

Result<WorldInfo> Backend::world(const std::string& world_id) const {
    const auto reply =
        stubs_->call(stubs_->worlds, &Worlds::GetWorld, request_for<v1::GetWorldRequest>(world_id));
    return reply.ok() ? read(reply->world()) : reply.status();
}

Result<std::vector<WorldInfo>> Backend::worlds() const {
    return stubs_->list<WorldInfo>(
        stubs_->worlds, &Worlds::ListWorlds, {},
        [](const auto& page) -> auto& { return page.worlds(); },
        [](const v1::WorldInfo& each) { return read(each); });
}

Result<WorldInfo> Backend::finish_world(const std::string& world_id,
                                        const std::string& result) const {
    auto request = request_for<v1::FinishWorldRequest>(world_id);
    request.set_result(result);
    const auto reply = stubs_->call(stubs_->worlds, &Worlds::FinishWorld, request);
    return reply.ok() ? read(reply->world()) : reply.status();
}

Result<std::vector<SeatInfo>> Backend::seats(const std::string& world_id) const {
    return read_reply(stubs_->call(stubs_->worlds, &Worlds::ListSeats,
                                   request_for<v1::ListSeatsRequest>(world_id)));
}

Result<SeatInfo> Backend::reserve_seat(const std::string& world_id, SeatId seat_id,
                                       const std::string& player_id,
                                       const std::string& data) const {
    if (Status status = check(SeatAssignment{seat_id, player_id, data}); !status.ok()) {
        return status;
    }
    auto request = request_for<v1::ReserveSeatRequest>(world_id);
    request.set_seat_id(seat_id);
    request.set_player_id(player_id);
    request.set_data(data);
    const auto reply = stubs_->call(stubs_->worlds, &Worlds::ReserveSeat, request);
    return reply.ok() ? read(reply->seat()) : reply.status();
}

Status Backend::kick_seat(const std::string& world_id, SeatId seat_id,
                          const std::string& reason) const {
    auto request = request_for<v1::KickSeatRequest>(world_id);
    request.set_seat_id(seat_id);
    request.set_reason(reason);
    return stubs_->call(stubs_->worlds, &Worlds::KickSeat, request).status();
}

Result<Tick> Backend::send_message(const std::string& world_id, const std::string& data,
                                   const std::string& request_id) const {
    auto request = request_for<v1::SendGameMessageRequest>(world_id);
    request.set_request_id(request_id);
    request.set_data(data);
    const auto reply = stubs_->call(stubs_->worlds, &Worlds::SendGameMessage, request);
    return reply.ok() ? Result<Tick>(reply->tick()) : reply.status();
}

Status Backend::pause_world(const std::string& world_id) const {
    const auto request = request_for<v1::PauseWorldRequest>(world_id);
    return stubs_->call(stubs_->worlds, &Worlds::PauseWorld, request).status();
}

Status Backend::resume_world(const std::string& world_id) const {
    const auto request = request_for<v1::ResumeWorldRequest>(world_id);
    return stubs_->call(stubs_->worlds, &Worlds::ResumeWorld, request).status();
}

Status Backend::destroy_world(const std::string& world_id) const {
    const auto request = request_for<v1::DestroyWorldRequest>(world_id);
    return stubs_->call(stubs_->worlds, &Worlds::DestroyWorld, request).status();
}

Result<std::string> Backend::move_world(const std::string& world_id,
                                        const MoveTarget& target) const {
    auto request = request_for<v1::MoveWorldRequest>(world_id);
    request.set_target_address(target.address);
    request.set_target_token(target.token);
    request.set_target_tls(target.tls);
    request.set_target_authorities(target.authorities);
    request.set_public_address(target.public_address);
    request.set_target_server_name(target.server_name);
    const auto reply = stubs_->call(stubs_->worlds, &Worlds::MoveWorld, request);
    return reply.ok() ? Result(reply->address()) : reply.status();
}

Status Backend::take_ownership(const std::string& world_id) const {
    auto request = request_for<v1::ResumeWorldRequest>(world_id);
    request.set_take_ownership(true);
    return stubs_->call(stubs_->worlds, &Worlds::ResumeWorld, request).status();
}

Result<std::uint32_t> Backend::drain(std::optional<std::uint32_t> timeout_ms) const {
    v1::DrainRequest request;
    if (timeout_ms) {
        request.set_timeout_ms(*timeout_ms);
    }
    const auto reply = stubs_->call(stubs_->worlds, &Worlds::Drain, request);
    return reply.ok() ? Result(reply->match_count()) : reply.status();
}

Result<AppliedBatch> Backend::apply_commands(const std::string& world_id, const Batch& batch,
                                             const std::string& request_id) const {
    v1::Batch message;
    if (const Status status = write(batch, message); !status.ok()) {
        return status.within("commands");
    }
    auto request = request_for<v1::ApplyCommandsRequest>(world_id);
    request.set_request_id(request_id);
    request.mutable_commands()->Swap(message.mutable_commands());
    return read_reply(stubs_->call(stubs_->worlds, &Worlds::ApplyCommands, request));
}

Result<SteppedWorld> Backend::step_world(const std::string& world_id, Tick ticks,
                                         const StepOptions& options) const {
    auto request = request_for<v1::StepWorldRequest>(world_id);
    request.set_ticks(ticks);
    request.set_request_id(options.request_id);
    if (Status status = write(options, request); !status.ok()) {
        return status;
    }
    return read_reply(stubs_->call(stubs_->worlds, &Worlds::StepWorld, request));
}

Result<WorldReading> Backend::read_world(const std::string& world_id, const Selection& bodies,
                                         const Selection& joints) const {
    auto request = request_for<v1::ReadWorldRequest>(world_id);
    write(bodies, *request.mutable_bodies());
    write(joints, *request.mutable_joints());
    return read_reply(stubs_->call(stubs_->worlds, &Worlds::ReadWorld, request));
}

Result<QueryAnswers> Backend::query_world(const std::string& world_id,
                                          std::span<const Query> queries,
                                          std::optional<Tick> tick) const {
    auto request = request_for<v1::QueryWorldRequest>(world_id);
    if (tick) {
        request.set_tick(*tick);
    }
    for (std::size_t i = 0; i < queries.size(); ++i) {
        if (const Status status = write(queries[i], *request.add_queries()); !status.ok()) {
            return status.within("queries", i);
        }
    }
    return read_reply(stubs_->call(stubs_->worlds, &Worlds::QueryWorld, request));
}

Result<Profile> Backend::profile(const std::string& world_id) const {
    const auto request = request_for<v1::GetWorldRequest>(world_id);
    const auto reply = stubs_->call(stubs_->worlds, &Worlds::GetWorld, request);
    return reply.ok() ? read(reply->profile()) : reply.status();
}

Result<std::string> Backend::snapshot(const std::string& world_id, SnapshotAssets assets) const {
    auto request = request_for<v1::GetSnapshotRequest>(world_id);
    request.set_omit_assets(assets == SnapshotAssets::named);
    return stubs_->download(stubs_->worlds, &Worlds::GetSnapshot, request);
}

}  // namespace isostep
