// The calls about a world's players and its result.
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

using Context = grpc::CallbackServerContext;
using Call = grpc::ServerUnaryReactor;

/// `act(room)` gives a `Result<T>` on the world's turn, and `fill` writes its value.
template <class T, class Act, class Fill>
Call* ask_room(Host& host, Context* context, const std::string& world_id, Act act, Fill fill) {
    Call* const call = context->DefaultReactor();
    const Reply<T> reply = reply_to<T>(call, std::move(fill));
    if (const auto world = find_world(host, world_id); world.ok()) {
        (*world)->ask(std::move(act), reply);
    } else {
        reply(world.status());
    }
    return call;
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
    return ask_room<std::vector<SeatInfo>>(
        host, context, request.world_id(), [](Room& room) { return room.seats(); }, fill);
}

Call* start_call(Host& host, Context* context, const v1::ReserveSeatRequest& request,
                 v1::ReserveSeatResponse& response) {
    return ask_room<SeatInfo>(
        host, context, request.world_id(),
        [&request](Room& room) {
            return room.reserve(request.seat_id(), request.player_id(), request.data());
        },
        [&response](const SeatInfo& seat) { write(seat, *response.mutable_seat()); });
}

Call* start_call(Host& host, Context* context, const v1::KickSeatRequest& request,
                 v1::KickSeatResponse& response) {
    return ask_room<SeatInfo>(
        host, context, request.world_id(),
        [&request](Room& room) { return room.kick(request.seat_id(), request.reason()); },
        [&response](const SeatInfo& seat) { write(seat, *response.mutable_seat()); });
}

Call* start_call(Host& host, Context* context, const v1::SendGameMessageRequest& request,
                 v1::SendGameMessageResponse& response) {
    return ask_room<Tick>(
        host, context, request.world_id(),
        [&request](Room& room) { return room.queue_message(request.data()); },
        [&response](Tick tick) { response.set_tick(tick); });
}

}  // namespace isostep::service
