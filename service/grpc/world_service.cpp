#include "isostep/v1/world_service.grpc.pb.h"
#include "paging.hpp"
#include "services.hpp"
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

using Context = grpc::CallbackServerContext;
using Call = grpc::ServerUnaryReactor;

/// For the many responses that hold just a world's summary.
template <class Response>
Reply<WorldSummary> reply_with_world(Call* call, Response* response) {
    return reply_to<WorldSummary>(call, [response](const WorldSummary& summary) {
        write(summary, *response->mutable_world());
    });
}

Status list_worlds(const Host& host, const v1::ListWorldsRequest& request,
                   v1::ListWorldsResponse& response) {
    const Result<std::size_t> size = read_page_size(request.page_size());
    if (!size.ok()) {
        return size.status();
    }
    if (!request.page_token().empty() && !check_world_id(request.page_token()).ok()) {
        return bad_page_token();
    }
    constexpr std::size_t max_text_bytes = std::size_t{1} << 20U;
    const std::vector<WorldSummary> worlds = host.list(request.page_token(), *size + 1);
    std::size_t text_bytes = 0;
    for (std::size_t i = 0; i < worlds.size(); ++i) {
        if (i == *size || text_bytes >= max_text_bytes) {
            response.set_next_page_token(worlds[i - 1].id);
            break;
        }
        text_bytes += worlds[i].result.size() + worlds[i].failure.size();
        write(worlds[i], *response.add_worlds());
    }
    return {};
}

/// A server that is full or draining has nothing against the id.
Status within_id(const char* field, const Status& status) {
    return status.code == Code::invalid_argument || status.code == Code::already_exists
               ? status.within(field)
               : status;
}

class WorldService final : public v1::WorldService::CallbackService {
public:
    explicit WorldService(const Premises& premises)
        : premises_(premises), host_(premises.host), log_(premises.log) {}

    Call* CreateWorld(Context* context, const v1::CreateWorldRequest* request,
                      v1::CreateWorldResponse* response) override {
        const auto create = [this, request, response] {
            if (Status status =
                    check_can_add("world_id", request->world_id(), request->request_id());
                !status.ok()) {
                return status;
            }
            Result<RoomSetup> setup = read_setup(*request, host_.execution(), *response);
            if (!setup.ok()) {
                return setup.status();
            }
            const Result<WorldSummary> world =
                add(request->world_id(), *std::move(setup), request->request_id());
            if (world.ok()) {
                write(*world, *response->mutable_world());
                response->set_address(premises_.address.get());
            }
            return within_id("world_id", world.status());
        };
        return answer_on_pool(host_, context, create, Lane::building);
    }

    Call* GetWorld(Context* context, const v1::GetWorldRequest* request,
                   v1::GetWorldResponse* response) override {
        Call* const call = context->DefaultReactor();
        const auto reply = reply_to<WorldSummary>(call, [response](const WorldSummary& summary) {
            write(summary, *response->mutable_world());
            write(summary.profile, *response->mutable_profile());
        });
        with_world(request->world_id(), reply, [&](HostedWorld& world) { reply(world.summary()); });
        return call;
    }

    Call* ListWorlds(Context* context, const v1::ListWorldsRequest* request,
                     v1::ListWorldsResponse* response) override {
        return answer_on_pool(host_, context, [this, request, response] {
            return list_worlds(host_, *request, *response);
        });
    }

    Call* ForkWorld(Context* context, const v1::ForkWorldRequest* request,
                    v1::ForkWorldResponse* response) override {
        Call* const call = context->DefaultReactor();
        const auto reply = reply_with_world(call, response);
        with_world(request->world_id(), reply,
                   [&](HostedWorld& world) { fork(world, context, *request, reply); });
        return call;
    }

    Call* PauseWorld(Context* context, const v1::PauseWorldRequest* request,
                     v1::PauseWorldResponse* response) override {
        Call* const call = context->DefaultReactor();
        const auto reply = reply_with_world(call, response);
        with_world(request->world_id(), reply, [&](HostedWorld& world) { world.pause(reply); });
        return call;
    }

    Call* ResumeWorld(Context* context, const v1::ResumeWorldRequest* request,
                      v1::ResumeWorldResponse* response) override {
        Call* const call = context->DefaultReactor();
        const auto reply = reply_with_world(call, response);
        with_world(request->world_id(), reply,
                   [&](HostedWorld& world) { world.resume(reply, request->take_ownership()); });
        return call;
    }

    Call* DestroyWorld(Context* context, const v1::DestroyWorldRequest* request,
                       v1::DestroyWorldResponse* /*response*/) override {
        Call* const call = context->DefaultReactor();
        const auto reply = reply_to<WorldSummary>(call, [this](const WorldSummary& world) {
            log_.write(LogLevel::info,
                       "destroyed world " + world.id + " at tick " + std::to_string(world.tick),
                       world.id);
        });
        if (const Status status = host_.destroy(request->world_id(), reply); !status.ok()) {
            reply(status.within("world_id"));
        }
        return call;
    }

    Call* ApplyCommands(Context* context, const v1::ApplyCommandsRequest* request,
                        v1::ApplyCommandsResponse* response) override {
        Call* const call = context->DefaultReactor();
        const auto reply = reply_to<Applied>(
            call, [response](const Applied& applied) { write(applied, *response); });
        const auto check_and_queue = [this, context, request, reply] {
            const Status wanted = check_is_wanted(*context);
            const auto world = wanted.ok() ? find_world(host_, request->world_id()) : wanted;
            if (!world.ok()) {
                return world.status();
            }
            Result<CheckedBatch> batch = read_batch(*request, host_.assets().store());
            if (!batch.ok()) {
                return batch.status();
            }
            (*world)->apply(*std::move(batch), reply, request->request_id());
            return Status{};
        };
        host_.run(Lane::calls, check_and_queue, reply);
        return call;
    }

    Call* StepWorld(Context* /*context*/, const v1::StepWorldRequest* request,
                    v1::StepWorldResponse* response) override {
        return start_step(host_, *request, *response);
    }

    Call* BatchStepWorlds(Context* /*context*/, const v1::BatchStepWorldsRequest* request,
                          v1::BatchStepWorldsResponse* response) override {
        return start_batch_step(host_, *request, *response);
    }

    grpc::ServerWriteReactor<v1::GetSnapshotResponse>* GetSnapshot(
        Context* context, const v1::GetSnapshotRequest* request) override {
        return start_snapshot(host_, context, *request);
    }

    grpc::ServerWriteReactor<v1::WatchWorldResponse>* WatchWorld(
        Context* context, const v1::WatchWorldRequest* request) override {
        return start_watch(host_, context, *request);
    }

    Call* ReadWorld(Context* context, const v1::ReadWorldRequest* request,
                    v1::ReadWorldResponse* response) override {
        return start_read(host_, context, *request, *response);
    }

    Call* QueryWorld(Context* /*context*/, const v1::QueryWorldRequest* request,
                     v1::QueryWorldResponse* response) override {
        return start_query(host_, *request, *response);
    }

    Call* FinishWorld(Context* context, const v1::FinishWorldRequest* request,
                      v1::FinishWorldResponse* response) override {
        return start_call(host_, context, *request, *response);
    }

    Call* ListSeats(Context* context, const v1::ListSeatsRequest* request,
                    v1::ListSeatsResponse* response) override {
        return start_call(host_, context, *request, *response);
    }

    Call* ReserveSeat(Context* context, const v1::ReserveSeatRequest* request,
                      v1::ReserveSeatResponse* response) override {
        return start_call(host_, context, *request, *response);
    }

    Call* KickSeat(Context* context, const v1::KickSeatRequest* request,
                   v1::KickSeatResponse* response) override {
        return start_call(host_, context, *request, *response);
    }

    Call* SendGameMessage(Context* context, const v1::SendGameMessageRequest* request,
                          v1::SendGameMessageResponse* response) override {
        return start_call(host_, context, *request, *response);
    }

    grpc::ServerReadReactor<v1::UploadAssetRequest>* UploadAsset(
        Context* /*context*/, v1::UploadAssetResponse* response) override {
        return start_upload(host_, *response);
    }

    Call* GetAsset(Context* context, const v1::GetAssetRequest* request,
                   v1::GetAssetResponse* response) override {
        return answer_on_pool(host_, context, [this, request, response] {
            return get_asset(host_, *request, *response);
        });
    }

    Call* ListAssets(Context* context, const v1::ListAssetsRequest* request,
                     v1::ListAssetsResponse* response) override {
        return answer_on_pool(host_, context, [this, request, response] {
            return list_assets(host_, *request, *response);
        });
    }

    grpc::ServerWriteReactor<v1::DownloadAssetResponse>* DownloadAsset(
        Context* /*context*/, const v1::DownloadAssetRequest* request) override {
        return start_download(host_, *request);
    }

    Call* DeleteAsset(Context* context, const v1::DeleteAssetRequest* request,
                      v1::DeleteAssetResponse* /*response*/) override {
        return answer_on_pool(host_, context, [this, request] {
            return host_.remove_asset(request->asset_id()).within("asset_id");
        });
    }

    Call* MoveWorld(Context* context, const v1::MoveWorldRequest* request,
                    v1::MoveWorldResponse* response) override {
        const auto move = [this, request, response] {
            return move_world(premises_, *request, *response);
        };
        return answer_on_pool(host_, context, move, Lane::moves);
    }

    Call* ReceiveWorld(Context* context, const v1::ReceiveWorldRequest* request,
                       v1::ReceiveWorldResponse* response) override {
        response->set_address(premises_.address.get());
        return answer_on_pool(
            host_, context, [this, request] { return receive_world(host_, *request); },
            Lane::building);
    }

    Call* SettleMove(Context* context, const v1::SettleMoveRequest* request,
                     v1::SettleMoveResponse* /*response*/) override {
        return answer_on_pool(
            host_, context, [this, request] { return settle_move(host_, *request); },
            Lane::building);
    }

    Call* Drain(Context* context, const v1::DrainRequest* request,
                v1::DrainResponse* response) override {
        return answer_on_pool(host_, context, [this, request, response] {
            premises_.lifecycle.drain(
                request->has_timeout_ms()
                    ? std::optional(std::chrono::milliseconds(request->timeout_ms()))
                    : std::nullopt);
            response->set_match_count(static_cast<std::uint32_t>(host_.census().played_matches));
            return Status{};
        });
    }

private:
    Status check_can_add(const char* field, const std::string& id,
                         const std::string& request_id) const {
        const Status status = check_request_id(request_id);
        return status.ok() ? within_id(field, host_.check_can_add(id, request_id)) : status;
    }

    /// Calls `use` with the world, or replies that there is none.
    template <class Use>
    void with_world(const std::string& id, const Reply<WorldSummary>& reply, const Use& use) {
        if (const auto world = find_world(host_, id); world.ok()) {
            use(**world);
        } else {
            reply(world.status());
        }
    }

    Result<WorldSummary> add(const std::string& id, RoomSetup setup,
                             const std::string& request_id) {
        Result<WorldSummary> world = host_.add(id, std::move(setup), {request_id});
        if (world.ok()) {
            log_.write(
                LogLevel::info,
                "created world " + id + " with " + std::to_string(world->body_count) + " bodies",
                id);
        }
        return world;
    }

    /// The original's turn only takes a save. The copy is built from that on the pool.
    void fork(HostedWorld& original, const Context* context, const v1::ForkWorldRequest& request,
              const Reply<WorldSummary>& reply) {
        const Result<ClockOptions> clock =
            read_clock(request.clock(), request.strict_timeout_ms(), request.paused());
        const Status free =
            check_can_add("new_world_id", request.new_world_id(), request.request_id());
        const Result<MatchSettings> match = read_match(request.match());
        for (const Status& status : {free, clock.status(), match.status()}) {
            if (!status.ok()) {
                reply(status);
                return;
            }
        }
        const auto build = [this, context, id = request.new_world_id(),
                            request_id = request.request_id(), options = *clock, settings = *match,
                            reply](const WorldCopy& copy) {
            if (Status wanted = check_is_wanted(*context); !wanted.ok()) {
                return wanted;
            }
            RoomSetup setup{.script = copy.script, .clock = options, .match = settings};
            if (Status status = setup.world.set_execution(host_.execution()); !status.ok()) {
                return status;
            }
            setup.world.restore(*copy.capture.save);
            const Result<WorldSummary> world = add(id, std::move(setup), request_id);
            if (world.ok()) {
                reply(world);
            }
            return within_id("new_world_id", world.status());
        };
        host_.run_on_copy(original, Lane::building, build, reply);
    }

    const Premises& premises_;
    Host& host_;
    const Log& log_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_world_service(const Premises& premises) {
    return std::make_unique<WorldService>(premises);
}

}  // namespace isostep::service
