// The part of Room that lets clients in, loads replicas, and sees clients out.
#include <algorithm>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "isostep/room/room.hpp"
#include "isostep/rules.hpp"

namespace isostep::service {
namespace {

using play::ClientKind;
using play::CloseReason;

constexpr double burst_s = 5;

Status check_values(const play::Join& join) {
    if (join.kind != ClientKind::replica && join.kind != ClientKind::thin) {
        return {Code::invalid_argument, "kind", "must be replica or thin"};
    }
    if (join.spectator && join.seat_id != 0) {
        return {Code::invalid_argument, "seat_id", "must be 0 for a spectator"};
    }
    if (const std::size_t size = join.resume_token.size();
        size != 0 && (size < play::min_resume_token_bytes || size > play::max_resume_token_bytes)) {
        return {Code::invalid_argument, "resume_token", "must have 16 to 64 bytes, or none"};
    }
    for (const Status& status :
         {check(SeatAssignment{.player_id = join.player_id}), check(join.rules).within("rules"),
          check(join.view).within("view"), check(join.build).within("build"), check(join.labels)}) {
        if (!status.ok()) {
            return status;
        }
    }
    return EventFilter::make(join.events).status().within("events");
}

Status mismatch(const char* field, const std::string& clients, const std::string& servers) {
    return {Code::failed_precondition, field,
            "the client's is " + clients + " and the server's is " + servers};
}

}  // namespace

Status Room::check_join(const play::Join& join) const {
    if (Status status = check_values(join); !status.ok()) {
        return status;
    }
    if (join.kind == ClientKind::replica && join.simulation_version != simulation_version) {
        return mismatch("simulation_version", std::to_string(join.simulation_version),
                        std::to_string(simulation_version));
    }
    const RulesId& rules = world_.game().rules;
    if (join.kind == ClientKind::replica && !join.rules.name.empty() && !rules.name.empty() &&
        join.rules != rules) {
        return mismatch("rules", to_string(join.rules), to_string(rules));
    }
    const auto is_thin_spectator = [](const auto& each) {
        return each.second.seat == 0 && each.second.thin;
    };
    if (join.spectator && join.kind == ClientKind::thin &&
        static_cast<std::size_t>(std::count_if(guests_.begin(), guests_.end(),
                                               is_thin_spectator)) >= limits_.max_thin_spectators) {
        return over_limit("kind", "the world has no room for another thin spectator",
                          "max_thin_spectators", limits_.max_thin_spectators);
    }
    if (guests_.size() >= limits_.max_clients && !seating_.expects(join, world_.seats())) {
        return over_limit("world_id", "the world is full", "max_clients", limits_.max_clients);
    }
    return {};
}

void Room::admit(ClientId id, const play::Request& request, Time now,
                 const std::optional<play::DatagramOffer>& offer) {
    now_ = std::max(now_, now);
    if (finished()) {
        send_closed(id, CloseReason::finished, {});
        return;
    }
    const play::Join& join = request.join.value();
    Result<Seating::Taken> taken = Seating::Taken{};
    if (const Status status = check_join(join); !status.ok()) {
        taken = status;
    } else if (!join.spectator) {
        taken = seating_.take(id, join, world_.seats());
    }
    if (!taken.ok()) {
        send_closed(id, CloseReason::refused, taken.status().within("join"));
        return;
    }
    remove(taken->replaced, CloseReason::replaced,
           {Code::aborted, "", "the player has resumed on another connection"});

    if (taken->seat != 0 && !taken->resumed) {
        messages_.discard(taken->seat);
    }
    Guest& guest = add_guest(id, taken->seat, join, now);
    if (offer && join.wants_datagrams && clock_.options().kind != Clock::manual &&
        !join.view.exact && guest.delay_ticks == 0) {
        guest.datagrams = Guest::Datagrams{};
    }
    const bool continues = can_continue(join);
    send(guest,
         make_packet({play::Joined{.seat_id = guest.seat,
                                   .epoch = audit_.epoch(),
                                   .tick = audit_.last_tick(),
                                   .clock = clock_.options().kind,
                                   .tick_rate = world_.settings().tick_rate,
                                   .paused = clock_.paused(),
                                   .max_input_lead_ticks = limits_.max_input_lead_ticks,
                                   .input_delay_ticks = match_.input_delay_ticks,
                                   .waiting = waiting(),
                                   .continues = continues,
                                   .message_sequence = messages_.last_sequence(guest.seat),
                                   .delay_ticks = static_cast<std::uint32_t>(guest.delay_ticks),
                                   .datagrams = guest.datagrams ? offer : std::nullopt,
                                   .rules = world_.game().rules}}));
    if (continues) {
        guest.snapshot_number = 1;
        Guest::Replica& replica = *guest.replica;
        replica.held_tick = replica.first_tick = replica.last_agreed_tick = join.resume->tick;
        stream_frames(guest);
    } else if (guest.replica) {
        load(guest);
    } else {
        send_first_state(guest);
    }
    answer(guest, request, now, play::Path::stream);
}

Guest& Room::add_guest(ClientId id, SeatId seat, const play::Join& join, Time now) {
    const auto each_second = [&](double count) { return Allowance(count, count * burst_s, now); };
    const auto each_minute = [&](double count) { return Allowance(count / 60, count, now); };
    Guest guest{.id = id,
                .seat = seat,
                .requests = each_second(limits_.max_requests_per_s),
                .messages = each_second(play::max_messages_per_s),
                .testimonies = each_minute(limits_.max_reloads_per_minute),
                .events = *EventFilter::make(join.events),
                .view = join.view,
                .player_id = join.player_id,
                .build = join.build,
                .labels = join.labels,
                .may_bring_desync = join.resume.has_value(),
                .delay_ticks = seat == 0 ? ticks_in(match_.spectator_delay_ms) : 0};
    if (join.kind == ClientKind::replica) {
        guest.replica = Guest::Replica{.runs_rules = join.rules == world_.game().rules,
                                       .accepts_zstd = join.accepts_zstd,
                                       .may_become_thin = join.may_become_thin,
                                       .reloads = each_minute(limits_.max_reloads_per_minute),
                                       .desyncs = each_minute(limits_.max_desyncs_per_minute),
                                       .passed = moment()};
    } else {
        guest.thin = Guest::Thin{};
    }
    spectator_count_ += seat == 0 ? 1 : 0;
    return guests_.emplace(id, std::move(guest)).first->second;
}

// The assets that a past frame named may be gone, and a snapshot needs none of those.
bool Room::can_continue(const play::Join& join) const {
    if (join.kind != ClientKind::replica || !join.resume || join.resume->epoch != audit_.epoch()) {
        return false;
    }
    const Result<Hash> hash = audit_.hash_at(join.resume->tick);
    if (!hash.ok() || *hash != join.resume->hash) {
        return false;
    }
    for (Tick tick = join.resume->tick + 1; tick <= audit_.last_tick(); ++tick) {
        if (const SealedFrame* frame = frames_.at(tick); frame == nullptr || frame->names_assets) {
            return false;
        }
    }
    return true;
}

void Room::load(Guest& guest) {
    if (!feed_.transfer()) {
        feed_.begin(capture());
    }
    Guest::Replica& replica = *guest.replica;
    ++guest.snapshot_number;
    replica.loading = true;
    replica.desynced = false;
    replica.passed = std::min(replica.passed, feed_.transfer()->capture.moment());
    replica.first_tick = replica.last_agreed_tick = feed_.transfer()->capture.tick;
}

void Room::snapshot_encoded(const EncodedSnapshot& snapshot) {
    const std::optional<SnapshotFeed::Transfer> transfer = feed_.complete(snapshot);
    if (!transfer) {
        return;
    }
    for (auto& [id, guest] : guests_) {
        if (!guest.is_loading()) {
            continue;
        }
        Guest::Replica& replica = *guest.replica;
        replica.loading = false;
        replica.snapshot_assets = snapshot.assets;
        guest.silence = {};
        const Chunks& chunks = replica.accepts_zstd ? snapshot.compressed : snapshot.plain;
        show(guest, snapshot.tick,
             make_packet({play::SnapshotStart{
                 guest.snapshot_number, snapshot.epoch, snapshot.tick, transfer->capture.hash,
                 chunks.size_bytes, replica.accepts_zstd ? snapshot.plain.size_bytes : 0}}));
        for (const Packet& chunk : chunks.packets) {
            show(guest, snapshot.tick, chunk);
        }
        replica.held_tick = snapshot.tick;
        for (const SealedFrame& frame : transfer->frames) {
            show(guest, ++replica.held_tick, frame.for_replica(replica.runs_rules));
        }
    }
    drop_overtaken_guests();
}

void Room::drop(ClientId id, CloseReason reason, const Status& status) {
    const auto found = guests_.find(id);
    if (found == guests_.end()) {
        return;
    }
    const SeatId seat = found->second.seat;
    const bool may_return = reason == CloseReason::left || reason == CloseReason::too_slow ||
                            reason == CloseReason::unauthorized;
    if (seat != 0) {
        may_return ? seating_.drop(seat) : seating_.release(seat);
    }
    if (seat == 0 || !may_return) {
        desk_.excuse(id, status.ok() ? "the replica has gone" : status.to_string());
    }
    remove(id, reason, status);
}

void Room::drop_all(CloseReason reason, const Status& status) {
    feed_.abandon();
    while (!guests_.empty()) {
        drop(guests_.begin()->first, reason, status);
    }
}

/// Leaves its seat as it is.
void Room::remove(ClientId id, CloseReason reason, const Status& status) {
    if (const auto node = guests_.extract(id); !node.empty()) {
        spectator_count_ -= node.mapped().seat == 0 ? 1 : 0;
        send_closed(id, reason, status);
    }
}

/// Whether it is connected or dropped.
void Room::remove_player(SeatId seat, CloseReason reason, const Status& status) {
    if (const ClientId id = seating_.client_in(seat); id != 0) {
        desk_.excuse(id, "the player has left its seat");
        remove(id, reason, status);
    }
    seating_.release(seat);
    if (reason == CloseReason::kicked) {
        messages_.discard(seat);
    }
}

void Room::send_closed(ClientId id, CloseReason reason, const Status& status) {
    output_.deliveries.push_back(
        {id, play::Closed{reason, static_cast<std::uint32_t>(status.code),
                          status.ok() ? "" : status.to_string(), audit_.epoch(), audit_.last_tick(),
                          reason == CloseReason::finished ? world_.game().result : ""}});
}

}  // namespace isostep::service
