// The part of Room that takes one client's requests: its inputs, messages, reports and reloads.
#include <algorithm>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "isostep/room/room.hpp"

namespace isostep::service {
namespace {

using play::CloseReason;
using play::InputFault;
using play::Path;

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

/// Whether it has a part that must arrive, and in order.
bool needs_stream(const play::Request& request) {
    return request.snapshot_request || request.is_about_assets() || !request.messages.empty() ||
           request.ready || request.leave || request.view || request.is_about_audit();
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

void Room::receive(ClientId id, const play::Request& request, Time now, Path path) {
    now_ = std::max(now_, now);
    const auto found = guests_.find(id);
    if (found == guests_.end() || (path == Path::datagram && !found->second.datagrams)) {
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
        answer(found->second, request, now, path);
    }
}

void Room::answer(Guest& guest, const play::Request& request, Time now, Path path) {
    if (const Status status = handle(guest, request, now, path); !status.ok()) {
        const bool flood = status.code == Code::resource_exhausted;
        drop(guest.id, flood ? CloseReason::flooding : CloseReason::bad_request, status);
    } else if (request.leave) {
        guest.seat != 0 ? remove_player(guest.seat, CloseReason::left, {})
                        : drop(guest.id, CloseReason::left, {});
    }
}

Status Room::handle(Guest& guest, const play::Request& request, Time now, Path path) {
    // One that was made thin may not have heard yet.
    if (const char* field = replica_field(request);
        field && guest.thin && guest.thin->reason.empty()) {
        return {Code::invalid_argument, field, "is for replicas only"};
    }
    if (path == Path::datagram && needs_stream(request)) {
        return {Code::invalid_argument, "",
                "a datagram may hold only inputs, hash_reports, ping and receipt"};
    }
    if (request.view) {
        if (const Status status = check(*request.view); !status.ok()) {
            return status.within("view");
        }
        guest.view = {guest.view.exact, request.view->radius, request.view->center,
                      request.view->bytes_per_s};
    }
    accept_inputs(guest, request.inputs, path);
    if (request.ready && guest.seat != 0) {
        seating_.mark_ready(guest.seat);
    }
    if (request.receipt && guest.datagrams) {
        take_receipt(guest, *request.receipt);
    }
    if (request.ping) {
        take_ping(guest, *request.ping, now, path);
    }
    Status status = accept_messages(guest, request.messages, now);
    if (status.ok() && guest.replica) {
        status = handle_replica(guest, request, now);
    }
    // A replica that has been made thin still sees its audit through.
    return status.ok() ? take_audit(guest, request, now) : status;
}

void Room::accept_inputs(Guest& guest, const std::vector<play::TickInput>& inputs, Path path) {
    bool told = false;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        std::optional<play::InputRejected> rejected = accept(guest, inputs[i], i, path);
        if (rejected && guest.seat != 0) {
            seating_.count_rejected_input(guest.seat);
        }
        if (rejected && !std::exchange(told, true)) {
            send(guest, make_packet({std::move(*rejected)}));
        }
    }
}

std::optional<play::InputRejected> Room::accept(Guest& guest, const play::TickInput& input,
                                                std::size_t index, Path path) {
    const Tick open = open_tick();
    const Tick tick = input.tick == 0 ? open : input.tick;
    const auto reject = [&](InputFault fault, const Status& status) {
        return play::InputRejected{audit_.epoch(), input.tick, open, fault,
                                   status.within("inputs", index).to_string()};
    };
    if (guest.seat == 0) {
        return reject(InputFault::invalid, {Code::invalid_argument, "", "a spectator has no seat"});
    }
    if (const Status status = check_issued("epoch", input.epoch, audit_.epoch()); !status.ok()) {
        return reject(InputFault::invalid, status);
    }
    if (const Status status = isostep::check(input.input); !status.ok()) {
        return reject(InputFault::invalid, status.within("input"));
    }
    // Datagrams repeat their inputs, so one for a sealed tick has nearly always come before.
    if (input.epoch != audit_.epoch() ||
        (path == Path::datagram && tick < open && tick <= guest.addressed_tick)) {
        return std::nullopt;
    }
    // Any tick that is still open counts, but a sealed one only the first time.
    if (tick >= open || tick > guest.input_tick) {
        guest.input_tick = std::min(tick, open);
        guest.silence = {};
        guest.idle_ticks = 0;
    }
    if (tick >= open && tick - open > limits_.max_input_lead_ticks) {
        return reject(InputFault::early,
                      over_limit("tick", "is too far past the open tick, " + std::to_string(open),
                                 "max_input_lead_ticks", limits_.max_input_lead_ticks));
    }
    guest.addressed_tick = std::max(guest.addressed_tick, tick);
    if (tick < open) {
        return reject(InputFault::late, {Code::out_of_range, "tick",
                                         "is sealed; the open tick is " + std::to_string(open)});
    }
    seating_.hold(guest.seat, tick, input.input);
    return std::nullopt;
}

Status Room::accept_messages(Guest& guest, const std::vector<play::NumberedMessage>& messages,
                             Time now) {
    for (std::size_t i = 0; i < messages.size(); ++i) {
        if (guest.seat == 0) {
            return {Code::invalid_argument, "messages", "are for players only"};
        }
        const Status status = guest.messages.spend(now)
                                  ? messages_.push(guest.seat, messages[i])
                                  : over_limit("", "the player sent too many game messages",
                                               "max_messages_per_s", play::max_messages_per_s);
        if (!status.ok()) {
            return status.within("messages", i);
        }
    }
    return {};
}

Status Room::handle_replica(Guest& guest, const play::Request& request, Time now) {
    for (std::size_t i = 0; i < request.hash_reports.size(); ++i) {
        if (const Status status = take_report(guest, request.hash_reports[i]); !status.ok()) {
            return status.within("hash_reports", i);
        }
    }
    Guest::Replica& replica = *guest.replica;
    if (request.snapshot_request && !replica.loading &&
        request.snapshot_request->snapshot_number == guest.snapshot_number) {
        if (replica.desynced && replica.may_become_thin && !replica.desyncs.spend(now)) {
            make_thin(guest, play::ThinCause::desyncs,
                      over_limit("", "the replica kept desyncing", "max_desyncs_per_minute",
                                 limits_.max_desyncs_per_minute));
            return {};
        }
        if (!replica.reloads.spend(now)) {
            return over_limit("snapshot_request", "the client asked for too many snapshots",
                              "max_reloads_per_minute", limits_.max_reloads_per_minute);
        }
        load(guest);
    }
    return request.is_about_assets() ? serve_assets(guest, request) : Status{};
}

Status Room::take_report(Guest& guest, const play::HashReport& report) {
    Guest::Replica& replica = *guest.replica;
    if (Status status = check_issued("epoch", report.epoch, audit_.epoch()); !status.ok()) {
        return status;
    }
    if (Status status =
            check_issued("snapshot_number", report.snapshot_number, guest.snapshot_number);
        !status.ok()) {
        return status;
    }
    if (report.epoch != audit_.epoch() || report.snapshot_number != guest.snapshot_number ||
        replica.desynced || report.tick < audit_.first_tick()) {
        return {};
    }
    if (report.tick > audit_.last_tick()) {
        return {Code::invalid_argument, "tick",
                "is not sealed yet; the last that is, is " + std::to_string(audit_.last_tick())};
    }
    if (replica.report_tick < report.tick) {
        replica.report_tick = report.tick;
        replica.ticks_since_report = 0;
        guest.idle_ticks = 0;
    }
    replica.passed = std::max(replica.passed, {report.epoch, report.tick});
    replica.snapshot_assets.reset();
    compare(guest, report);
    return {};
}

}  // namespace isostep::service
