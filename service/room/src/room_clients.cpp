// The part of Room that answers one client: its join, inputs, reports and reloads.
#include <algorithm>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "isostep/room/room.hpp"

namespace isostep::service {
namespace {

using play::ClientKind;
using play::CloseReason;
using play::InputFault;

constexpr double request_burst_s = 5;

Status check(const play::Join& join) {
    if (join.kind != ClientKind::replica && join.kind != ClientKind::thin) {
        return {Code::invalid_argument, "kind", "must be replica or thin"};
    }
    if (join.spectator && join.seat_id != 0) {
        return {Code::invalid_argument, "seat_id", "must be 0 for a spectator"};
    }
    if (join.kind == ClientKind::replica && join.simulation_version != simulation_version) {
        return {Code::failed_precondition, "simulation_version",
                "the client's is " + std::to_string(join.simulation_version) +
                    " and the server's is " + std::to_string(simulation_version)};
    }
    return EventFilter::make(join.events).status().within("events");
}

/// The first part of a request that is not for a thin client to send. Null if it has none.
const char* replica_field(const play::Request& request) {
    if (request.snapshot_request) {
        return "snapshot_request";
    }
    if (request.is_about_assets()) {
        return request.asset_ids.empty() ? "asset_bytes_received" : "asset_ids";
    }
    return request.hash_reports.empty() ? nullptr : "hash_reports";
}

/// For epochs and snapshot numbers, which both count from 1.
Status check_issued(const char* field, std::uint64_t number, std::uint64_t latest) {
    if (number == 0 || number > latest) {
        return {Code::invalid_argument, field,
                "is " + std::to_string(number) + ", and the latest is " + std::to_string(latest)};
    }
    return {};
}

}  // namespace

void Room::admit(ClientId id, const play::Request& request, Time now) {
    const play::Join& join = request.join.value();
    const Result<SeatId> seat = grant(id, join);
    if (!seat.ok()) {
        send_closed(id, CloseReason::refused, seat.status().within("join"));
        return;
    }
    const double requests_per_s = limits_.max_requests_per_s;
    const double reloads_per_minute = limits_.max_reloads_per_minute;
    const Client fresh{.kind = join.kind,
                       .seat = *seat,
                       .requests = {requests_per_s, requests_per_s * request_burst_s, now},
                       .reloads = {reloads_per_minute / 60, reloads_per_minute, now},
                       .events = *EventFilter::make(join.events),
                       .passed = moment()};
    Client& client = clients_.emplace(id, fresh).first->second;
    send(id, make_packet({play::Joined{.seat_id = *seat,
                                       .epoch = audit_.epoch(),
                                       .tick = audit_.last_tick(),
                                       .clock = clock_.options().kind,
                                       .tick_rate = world_.settings().tick_rate,
                                       .paused = clock_.paused(),
                                       .max_input_lead_ticks = limits_.max_input_lead_ticks}}));
    if (client.kind == ClientKind::replica) {
        load(client);
    } else {
        send(id, state_packet());
    }
    handle(id, client, request, now);
}

void Room::receive(ClientId id, const play::Request& request, Time now) {
    const auto found = clients_.find(id);
    if (found == clients_.end()) {
        return;
    }
    if (request.join) {
        drop(id, CloseReason::bad_request,
             {Code::invalid_argument, "join", "may be in the first request only"});
    } else if (!found->second.requests.spend(now)) {
        drop(id, CloseReason::flooding,
             over_limit("", "the client sent too many requests", "max_requests_per_s",
                        limits_.max_requests_per_s));
    } else {
        handle(id, found->second, request, now);
    }
}

void Room::drop(ClientId id, CloseReason reason, const Status& status) {
    const auto node = clients_.extract(id);
    if (node.empty()) {
        return;
    }
    if (node.mapped().seat != 0) {
        seating_.release(node.mapped().seat);
    }
    send_closed(id, reason, status);
}

void Room::drop_all(CloseReason reason, const Status& status) {
    feed_.abandon();
    while (!clients_.empty()) {
        drop(clients_.begin()->first, reason, status);
    }
}

void Room::snapshot_encoded(const EncodedSnapshot& snapshot) {
    const std::optional<SnapshotFeed::Transfer> transfer = feed_.complete(snapshot);
    if (!transfer) {
        return;
    }
    for (auto& [id, client] : clients_) {
        if (!std::exchange(client.loading, false)) {
            continue;
        }
        client.silence = {};
        client.snapshot_assets = snapshot.assets;
        send(id,
             make_packet({play::SnapshotStart{client.snapshot_number, snapshot.epoch, snapshot.tick,
                                              transfer->capture.hash, snapshot.size_bytes}}));
        for (const Packet& chunk : snapshot.chunks) {
            send(id, chunk);
        }
        for (const Packet& frame : transfer->frames) {
            send(id, frame);
        }
    }
}

Result<SeatId> Room::grant(ClientId id, const play::Join& join) {
    if (Status status = check(join); !status.ok()) {
        return status;
    }
    if (clients_.size() >= limits_.max_clients) {
        return over_limit("world_id", "the world is full", "max_clients", limits_.max_clients);
    }
    if (join.spectator) {
        return SeatId{0};
    }
    return seating_.take(id, join.seat_id, world_.seats());
}

void Room::handle(ClientId id, Client& client, const play::Request& request, Time now) {
    if (const char* field = replica_field(request); field && client.kind == ClientKind::thin) {
        drop(id, CloseReason::bad_request, {Code::invalid_argument, field, "is for replicas only"});
        return;
    }

    bool told = false;
    for (std::size_t i = 0; i < request.inputs.size(); ++i) {
        std::optional<play::InputRejected> rejected = accept(client, request.inputs[i], i);
        if (rejected && !std::exchange(told, true)) {
            send(id, make_packet({std::move(*rejected)}));
        }
    }

    for (std::size_t i = 0; i < request.hash_reports.size(); ++i) {
        if (const Status status = compare(id, client, request.hash_reports[i]); !status.ok()) {
            drop(id, CloseReason::bad_request, status.within("hash_reports", i));
            return;
        }
    }

    if (request.snapshot_request && !client.loading &&
        request.snapshot_request->snapshot_number == client.snapshot_number) {
        if (!client.reloads.spend(now)) {
            drop(id, CloseReason::flooding,
                 over_limit("snapshot_request", "the client asked for too many snapshots",
                            "max_reloads_per_minute", limits_.max_reloads_per_minute));
            return;
        }
        load(client);
    }

    if (request.is_about_assets()) {
        serve_assets(id, client, request);
    }
}

std::optional<play::InputRejected> Room::accept(Client& client, const play::TickInput& input,
                                                std::size_t index) {
    const Tick open = open_tick();
    const Tick tick = input.tick == 0 ? open : input.tick;
    const auto reject = [&](InputFault fault, const Status& status) {
        return play::InputRejected{audit_.epoch(), input.tick, open, fault,
                                   status.within("inputs", index).to_string()};
    };
    if (client.seat == 0) {
        return reject(InputFault::invalid, {Code::invalid_argument, "", "a spectator has no seat"});
    }
    if (const Status status = check_issued("epoch", input.epoch, audit_.epoch()); !status.ok()) {
        return reject(InputFault::invalid, status);
    }
    if (const Status status = isostep::check(input.input); !status.ok()) {
        return reject(InputFault::invalid, status.within("input"));
    }
    if (input.epoch != audit_.epoch()) {
        return std::nullopt;
    }
    // Any tick that is still open counts, but a sealed one only the first time.
    if (tick >= open || tick > client.input_tick) {
        client.input_tick = std::min(tick, open);
        client.silence = {};
        client.idle_ticks = 0;
    }
    if (tick < open) {
        return reject(InputFault::late, {Code::out_of_range, "tick",
                                         "is sealed; the open tick is " + std::to_string(open)});
    }
    if (tick - open > limits_.max_input_lead_ticks) {
        return reject(InputFault::early,
                      over_limit("tick", "is too far past the open tick, " + std::to_string(open),
                                 "max_input_lead_ticks", limits_.max_input_lead_ticks));
    }
    seating_.hold(client.seat, tick, input.input);
    return std::nullopt;
}

Status Room::compare(ClientId id, Client& client, const play::HashReport& report) {
    if (Status status = check_issued("epoch", report.epoch, audit_.epoch()); !status.ok()) {
        return status;
    }
    if (Status status =
            check_issued("snapshot_number", report.snapshot_number, client.snapshot_number);
        !status.ok()) {
        return status;
    }
    if (report.epoch != audit_.epoch() || report.snapshot_number != client.snapshot_number ||
        client.desynced || report.tick < audit_.first_tick()) {
        return {};
    }
    if (report.tick > audit_.last_tick()) {
        return {Code::invalid_argument, "tick",
                "is not sealed yet; the last that is, is " + std::to_string(audit_.last_tick())};
    }
    if (client.report_tick < report.tick) {
        client.report_tick = report.tick;
        client.idle_ticks = 0;
    }
    client.passed = std::max(client.passed, {report.epoch, report.tick});
    client.snapshot_assets.reset();
    const Hash own = *audit_.hash_at(report.tick);
    if (own == report.hash) {
        client.last_agreed_tick = report.tick;
        return {};
    }
    client.desynced = true;
    const play::DesyncNotice notice{.epoch = report.epoch,
                                    .snapshot_number = report.snapshot_number,
                                    .tick = report.tick,
                                    .last_agreed_tick = client.last_agreed_tick,
                                    .server_hash = own,
                                    .client_hash = report.hash};
    output_.desyncs.push_back(audit_.record(id, client.seat, notice));
    send(id, make_packet({notice}));
    return {};
}

void Room::load(Client& client) {
    if (!feed_.transfer()) {
        feed_.begin(capture());
    }
    ++client.snapshot_number;
    client.loading = true;
    client.desynced = false;
    client.passed = std::min(client.passed, feed_.transfer()->capture.moment());
    client.last_agreed_tick = feed_.transfer()->capture.tick;
}

void Room::send(ClientId id, Packet packet) {
    output_.deliveries.push_back({id, std::move(packet)});
}

void Room::send_closed(ClientId id, CloseReason reason, const Status& status) {
    output_.deliveries.push_back({id, play::Closed{reason, static_cast<std::uint32_t>(status.code),
                                                   status.ok() ? "" : status.to_string(),
                                                   audit_.epoch(), audit_.last_tick()}});
}

}  // namespace isostep::service
