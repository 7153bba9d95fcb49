// The calls about a world's players and its result.
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

using Context = grpc::CallbackServerContext;
using Call = grpc::ServerUnaryReactor;

/// Calls `use` with the world and a reply, whose value `fill` writes.
template <class T, class Use, class Fill>
Call* with_world(Host& host, Context* context, const std::string& world_id, const Use& use,
                 Fill fill) {
    Call* const call = context->DefaultReactor();
    const Reply<T> reply = reply_to<T>(call, std::move(fill));
    if (const auto world = find_world(host, world_id); world.ok()) {
        use(**world, reply);
    } else {
        reply(world.status());
    }
    return call;
}

/// `act(room)` changes a seat on the world's turn.
template <class Act, class Response>
Call* change_seat(Host& host, Context* context, const std::string& world_id, const Act& act,
                  Response& response) {
    return with_world<SeatInfo>(
        host, context, world_id,
        [&](HostedWorld& world, const auto& reply) { world.order(act, reply); },
        [&response](const SeatInfo& seat) { write(seat, *response.mutable_seat()); });
}

}  // namespace

Call* start_call(Host& host, Context* context, const v1::FinishWorldRequest& request,
                 v1::FinishWorldResponse& response) {
    Call* const call = context->DefaultReactor();
    const auto reply = reply_to<WorldSummary>(call, [&response](const WorldSummary& summary) {
        write(summary, *response.mutable_world());
    });
    const auto world = find_world(host, request.world_id());
    Result<CheckedBatch> batch =
        CheckedBatch::make({{Finish{request.result()}}}, host.assets().store());
    if (!world.ok()) {
        reply(world.status());
    } else if (!batch.ok()) {
        reply(Status{batch.status().code, "result", batch.status().message});
    } else {
        (*world)->finish(*std::move(batch), reply);
    }
    return call;
}

Call* start_call(Host& host, Context* context, const v1::ListSeatsRequest& request,
                 v1::ListSeatsResponse& response) {
    const auto fill = [&response](const std::vector<SeatInfo>& seats) {
        for (const SeatInfo& seat : seats) {
            write(seat, *response.add_seats());
        }
    };
    const auto list = [](HostedWorld& world, const auto& reply) {
        world.ask([](Room& room) { return room.seats(); }, reply);
    };
    return with_world<std::vector<SeatInfo>>(host, context, request.world_id(), list, fill);
}

Call* start_call(Host& host, Context* context, const v1::ReserveSeatRequest& request,
                 v1::ReserveSeatResponse& response) {
    return change_seat(
        host, context, request.world_id(),
        [&request](Room& room) {
            return room.reserve(request.seat_id(), request.player_id(), request.data());
        },
        response);
}

Call* start_call(Host& host, Context* context, const v1::KickSeatRequest& request,
                 v1::KickSeatResponse& response) {
    return change_seat(
        host, context, request.world_id(),
        [&request](Room& room) { return room.kick(request.seat_id(), request.reason()); },
        response);
}

Call* start_call(Host& host, Context* context, const v1::SendGameMessageRequest& request,
                 v1::SendGameMessageResponse& response) {
    return with_world<Tick>(
        host, context, request.world_id(),
        [&](HostedWorld& world, const auto& reply) {
            world.send_message(request.data(), reply, request.request_id());
        },
        [&response](Tick tick) { response.set_tick(tick); });
}

}  // namespace isostep::service
