// The part of Room that checks its replicas' hashes, and has each desync looked into.
#include <algorithm>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "isostep/room/room.hpp"

namespace isostep::service {
namespace {

/// That one report lists.
constexpr std::size_t max_peers = 64;

}  // namespace

/// The report is of the replica's present snapshot, and of a tick whose hash is held.
void Room::compare(Guest& guest, const play::HashReport& report) {
    Guest::Replica& replica = *guest.replica;
    const Hash own = *audit_.hash_at(report.tick);
    if (own == report.hash) {
        replica.last_agreed_tick = std::max(replica.last_agreed_tick, report.tick);
    } else {
        replica.desynced = true;
        // One that hashes seldom may have resumed at a tick that it had not checked.
        replica.last_agreed_tick =
            std::min(replica.last_agreed_tick, std::max<Tick>(report.tick, 1) - 1);
        const play::DesyncNotice notice{report.epoch, report.snapshot_number,
                                        report.tick,  replica.last_agreed_tick,
                                        own,          report.hash};
        send(guest, make_packet({notice}));
        record_desync(guest, notice);
    }
    desk_.note_hashes(guest.id, report.epoch, replica.first_tick, replica.last_agreed_tick,
                      replica.desynced ? std::optional(report) : std::nullopt);
}

void Room::record_desync(const Guest& guest, const play::DesyncNotice& notice) {
    const std::uint64_t number = audit_.record(guest.id, guest.seat, notice).number;
    Result<AuditOrder> order = order_for(notice.tick);
    if (order.ok()) {
        *order = {number, std::move(order->stretch), notice.client_hash, guest.build};
    }
    desk_.open(number,
               {.client_id = guest.id,
                .seat_id = guest.seat,
                .player_id = guest.player_id,
                .epoch = notice.epoch,
                .tick = notice.tick,
                .last_agreed_tick = notice.last_agreed_tick,
                .server_hash = to_hex(notice.server_hash),
                .client_hash = to_hex(notice.client_hash),
                .client_build = guest.build,
                .labels = guest.labels,
                .peers = peers_of(guest, notice)},
               std::move(order), now_);
}

Result<AuditOrder> Room::order_for(Tick tick) const {
    if (tick <= journal_.first_tick()) {
        return Status{Code::out_of_range, "", "the state before its tick is not held"};
    }
    Stretch stretch = journal_.stretch(tick - 1, tick);
    if (tick - stretch.first_tick() > limits_.max_audit_rerun_ticks) {
        return over_limit("", "its tick is too far from a checkpoint", "max_audit_rerun_ticks",
                          limits_.max_audit_rerun_ticks);
    }
    return AuditOrder{.stretch = std::move(stretch)};
}

/// Those that have run the tick, or are to. Players come first.
std::vector<PeerHash> Room::peers_of(const Guest& desynced,
                                     const play::DesyncNotice& notice) const {
    std::map<ClientId, Hash> differing;
    for (const Desync& each : audit_.desyncs()) {
        if (each.notice.epoch == notice.epoch && each.notice.tick == notice.tick) {
            differing.emplace(each.client, each.notice.client_hash);
        }
    }
    std::vector<PeerHash> peers;
    for (const auto& [id, guest] : guests_) {
        const auto other = differing.find(id);
        const bool runs_it = guest.replica && guest.replica->first_tick < notice.tick &&
                             !guest.replica->desynced && guest.delay_ticks == 0;
        if (id == desynced.id || (other == differing.end() && !runs_it)) {
            continue;
        }
        PeerHash& peer = peers.emplace_back(PeerHash{id, guest.seat, guest.player_id});
        if (other != differing.end()) {
            peer.hash = to_hex(other->second);
        } else if (guest.replica->last_agreed_tick >= notice.tick) {
            peer.hash = to_hex(notice.server_hash);
        }
    }
    // Players before spectators, so that the limit cuts those off first.
    std::ranges::sort(peers, {}, [](const PeerHash& peer) {
        return std::pair(peer.seat_id == 0, peer.client_id);
    });
    peers.resize(std::min(peers.size(), max_peers));
    return peers;
}

Status Room::take_audit(Guest& guest, const play::Request& request, Time now) {
    if (request.testimony) {
        if (!guest.testimonies.spend(now)) {
            return over_limit("testimony", "the client sent too many", "max_reloads_per_minute",
                              limits_.max_reloads_per_minute);
        }
        if (const Status status = check(*request.testimony); !status.ok()) {
            return status.within("testimony");
        }
        take_testimony(guest, *request.testimony);
    }
    return request.audit_answer ? desk_.hear(guest.id, *request.audit_answer).within("audit_answer")
                                : Status{};
}

// After a resume, the desync may be closed already, or its hash report may never have come.
void Room::take_testimony(Guest& guest, const play::Testimony& testimony) {
    if (desk_.hear(guest.id, guest.seat, testimony)) {
        return;
    }
    const auto is_this_one = [&](const Desync& each) {
        return each.seat == guest.seat &&
               (each.client == guest.id || !guests_.contains(each.client)) &&
               each.notice.epoch == testimony.epoch && each.notice.tick == testimony.tick &&
               each.notice.client_hash == testimony.hash;
    };
    const Result<Hash> own = audit_.hash_at(testimony.tick);
    if (std::exchange(guest.may_bring_desync, false) && testimony.epoch == audit_.epoch() &&
        own.ok() && *own != testimony.hash &&
        std::none_of(audit_.desyncs().begin(), audit_.desyncs().end(), is_this_one)) {
        record_desync(guest, {testimony.epoch, 0, testimony.tick, testimony.last_agreed_tick, *own,
                              testimony.hash});
        desk_.hear(guest.id, guest.seat, testimony);
    } else {
        send(guest, make_packet({play::AuditEnded{testimony.epoch, testimony.tick, Cause::undecided,
                                                  "the server has no open audit of this desync"}}));
    }
}

void Room::examined(Examination examination) { desk_.examined(std::move(examination)); }

void Room::end_audits() { desk_.settle(now_, true); }

void Room::take_audit_output() {
    desk_.settle(now_);
    for (const auto& [client, message] : desk_.take_messages()) {
        if (const auto guest = guests_.find(client); guest != guests_.end()) {
            send(guest->second, make_packet(message));
        }
    }
    output_.reports = desk_.take_reports();
    output_.audit_order = desk_.take_order();
}

Result<Stretch> Room::stretch(std::optional<Tick> first, std::optional<Tick> last) {
    const Tick end = std::min(last.value_or(audit_.last_tick()), audit_.last_tick());
    const Tick begin = first.value_or(journal_.first_tick());
    if (Status status = journal_.check_held(begin); !status.ok()) {
        return status;
    }
    if (end < begin) {
        return Status{Code::invalid_argument, "", "is after the last tick, " + std::to_string(end)};
    }
    Stretch held = journal_.stretch(begin, end);
    if (end == audit_.last_tick() && held.checkpoints.back().tick != end) {
        held.checkpoints.push_back(capture());
    }
    return held;
}

}  // namespace isostep::service
