// Moving a world is a two-phase commit that its sender leads. The sender owns the world until it
// has stored that it has left, and the receiver's copy is held still until it hears of that.
#include <grpcpp/create_channel.h>

#include <algorithm>
#include <future>
#include <utility>

#include "credentials.hpp"
#include "isostep/sealed_channel.hpp"
#include "isostep/v1/world_service.grpc.pb.h"
#include "operations/listen_address.hpp"
#include "services.hpp"
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

using Stage = Move::Stage;
using Stub = v1::WorldService::Stub;

/// Calls `start` with a reply, and waits for that.
template <class T, class Start>
Result<T> await(const Start& start) {
    const auto promise = std::make_shared<std::promise<Result<T>>>();
    const Reply<T> reply([promise](Result<T> result) { promise->set_value(std::move(result)); });
    if (const Status status = start(reply); !status.ok()) {
        return status;
    }
    return promise->get_future().get();
}

Result<WorldSummary> advance(HostedWorld& world, Stage from, const Move& next) {
    return await<WorldSummary>([&](const auto& reply) {
        world.advance_move(from, next, reply);
        return Status{};
    });
}

Status destroy(Host& host, const std::string& world_id) {
    return await<WorldSummary>([&](const auto& reply) { return host.destroy(world_id, reply); })
        .status();
}

Status make_way(Host& host, const v1::ReceiveWorldRequest& request) {
    if (const auto earlier = host.find(request.world_id()); earlier.ok()) {
        const Result<WorldSummary> stale = await<WorldSummary>([&](const auto& reply) {
            (*earlier)->give_way(request.move_id(), reply);
            return Status{};
        });
        if (Status status = stale.ok() ? destroy(host, request.world_id()) : stale.status();
            !status.ok()) {
            return status;
        }
    }
    return host.check_can_add(request.world_id());
}

/// The other server.
class Target {
public:
    Target(const v1::MoveWorldRequest& request, const Premises& premises)
        : request_(request),
          timeout_(premises.host.limits().max_move_ms),
          stub_(connect(request, premises.tls)) {}

    /// So that a target that is wrong or down costs the players nothing.
    Status check_is_there() {
        v1::ListWorldsRequest request;
        request.set_page_size(1);
        return call(&Stub::ListWorlds, request).status();
    }

    /// Returns the address that it advertises.
    Result<std::string> receive(const Departure& departure) {
        v1::ReceiveWorldRequest request;
        request.set_world_id(request_.world_id());
        request.set_move_id(departure.move.id);
        request.set_parcel(departure.pack());
        const Result<v1::ReceiveWorldResponse> response = call(&Stub::ReceiveWorld, request);
        return response.ok() ? Result(response->address()) : response.status();
    }

    Status settle(const std::string& move_id, bool cancel) {
        v1::SettleMoveRequest request;
        request.set_world_id(request_.world_id());
        request.set_move_id(move_id);
        request.set_cancel(cancel);
        return call(&Stub::SettleMove, request).status();
    }

private:
    static std::shared_ptr<grpc::Channel> connect(const v1::MoveWorldRequest& request,
                                                  const TlsFiles& tls) {
        grpc::ChannelArguments arguments;
        arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
        arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
        if (!request.target_server_name().empty()) {
            arguments.SetSslTargetNameOverride(request.target_server_name());
        }
        return grpc::CreateCustomChannel("dns:///" + request.target_address(),
                                         request.target_tls()
                                             ? peer_credentials(tls, request.target_authorities())
                                             : grpc::InsecureChannelCredentials(),
                                         arguments);
    }

    template <class Request, class Response>
    Result<Response> call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                       Response*),
                          const Request& request) {
        grpc::ClientContext context;
        context.set_deadline(std::chrono::system_clock::now() + timeout_);
        if (!request_.target_token().empty()) {
            context.AddMetadata("authorization", "Bearer " + request_.target_token());
        }
        Response response;
        const grpc::Status status = (stub_.*method)(&context, request, &response);
        if (status.ok()) {
            return response;
        }
        const bool may_pass = status.error_code() == grpc::UNAVAILABLE ||
                              status.error_code() == grpc::DEADLINE_EXCEEDED;
        return Status{may_pass ? Code::unavailable : Code::failed_precondition, "target_address",
                      status.error_message()};
    }

    const v1::MoveWorldRequest& request_;
    std::chrono::milliseconds timeout_;
    Stub stub_;
};

Status check(const v1::MoveWorldRequest& request) {
    if (const Status status = parse_listen_address(request.target_address()).status();
        !status.ok()) {
        return status.within("target_address");
    }
    if (const Status status = request.public_address().empty()
                                  ? Status{}
                                  : parse_listen_address(request.public_address()).status();
        !status.ok()) {
        return status.within("public_address");
    }
    const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (request.target_token().size() > max_token_bytes ||
        !std::ranges::all_of(request.target_token(), is_visible)) {
        return {Code::invalid_argument, "target_token", "is not a token"};
    }
    if (!std::ranges::all_of(request.target_server_name(), is_visible)) {
        return {Code::invalid_argument, "target_server_name", "is not a host's name"};
    }
    return {};
}

/// The first phase. Returns the move at the stage `left`, which is then stored.
Result<Move> hand_over(HostedWorld& world, const Departure& departure, Target& target,
                       const v1::MoveWorldRequest& request) {
    const std::string& id = departure.move.id;
    Move left{Stage::left, id, request.public_address()};
    const Status sent = catch_failure([&] {
        const Result<std::string> advertised = target.receive(departure);
        if (advertised.ok() && left.address.empty()) {
            left.address =
                parse_listen_address(*advertised).ok() ? *advertised : request.target_address();
        }
        return advertised.status();
    });
    if (!sent.ok()) {
        static_cast<void>(advance(world, Stage::leaving, {Stage::none, id}));
        static_cast<void>(target.settle(id, true));
        return sent;
    }
    const Status stored = advance(world, Stage::leaving, left).status();
    // With a failing disk it may yet be stored, so the copy stays.
    if (!stored.ok() && stored.code != Code::unavailable) {
        static_cast<void>(target.settle(id, true));
    }
    return stored.ok() ? Result(left) : stored;
}

}  // namespace

Status move_world(const Premises& premises, const v1::MoveWorldRequest& request,
                  v1::MoveWorldResponse& response) {
    Host& host = premises.host;
    const auto world = find_world(host, request.world_id());
    if (const std::string address = host.address_of(request.world_id());
        !world.ok() && !address.empty()) {
        response.set_address(address);
        return {};
    }
    if (Status status = world.ok() ? check(request) : world.status(); !status.ok()) {
        return status;
    }
    Target target(request, premises);
    const Result<Departure> departure = await<Departure>([&](const auto& reply) {
        Status there = target.check_is_there();
        if (there.ok()) {
            (*world)->depart(asset_id_of(random_bytes(16)), reply);
        }
        return there;
    });
    if (!departure.ok()) {
        return departure.status();
    }
    const Result<Move> move = departure->move.stage == Stage::left
                                  ? departure->move
                                  : hand_over(**world, *departure, target, request);
    if (!move.ok()) {
        return move.status();
    }
    if (Status status = target.settle(move->id, false); !status.ok()) {
        // Only the reply may have been lost, and then the match goes on there.
        (*world)->have_clients_rejoin();
        status.message += "; the world has left this server, so call MoveWorld again";
        return status;
    }
    const Result<WorldSummary> last = await<WorldSummary>(
        [&](const auto& reply) { return host.send_on(request.world_id(), move->address, reply); });
    if (last.ok()) {
        write(*last, *response.mutable_world());
        response.mutable_world()->clear_hold();
        response.set_address(move->address);
        premises.log.write(LogLevel::info,
                           "moved world " + last->id + " to " + move->address + " at tick " +
                               std::to_string(last->tick),
                           last->id);
    }
    return last.status();
}

Status receive_world(Host& host, const v1::ReceiveWorldRequest& request) {
    if (request.move_id().empty() || request.move_id().size() > max_request_id_bytes) {
        return {Code::invalid_argument, "move_id", "must have 1 to 128 bytes"};
    }
    if (Status status = make_way(host, request); !status.ok()) {
        return status;
    }
    Result<RecoveredWorld> world = unpack(request.world_id(), request.parcel(), host.execution());
    if (!world.ok()) {
        return world.status().within("parcel");
    }
    world->past.move = {Stage::arriving, request.move_id()};
    return host.add(request.world_id(), std::move(world->setup), std::move(world->past)).status();
}

Status settle_move(Host& host, const v1::SettleMoveRequest& request) {
    const auto world = find_world(host, request.world_id());
    const Move next{request.cancel() ? Stage::arriving : Stage::arrived, request.move_id()};
    Status status = world.ok() ? advance(**world, Stage::arriving, next).status() : world.status();
    return status.ok() && request.cancel() ? destroy(host, request.world_id()) : status;
}

}  // namespace isostep::service
