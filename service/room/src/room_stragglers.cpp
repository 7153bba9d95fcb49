// The part of Room that deals with clients that do not keep up, so that none can stall the world or
// make it hold more and more.
#include "isostep/room/over_limit.hpp"
#include "isostep/room/room.hpp"

namespace isostep::service {

using play::CloseReason;

std::vector<ClientId> Room::awaited_players() const {
    std::vector<ClientId> awaited = seating_.awaited(open_tick());
    std::erase_if(awaited, [this](ClientId id) {
        const Guest& guest = guests_.at(id);
        return guest.replica && guest.replica->excused;
    });
    return awaited;
}

// Otherwise one hung client would hold a strict world to one tick for each timeout, for good.
void Room::drop_silent_players() {
    for (const ClientId id : awaited_players()) {
        Guest& guest = guests_.at(id);
        if (guest.is_fetching()) {
            guest.replica->excused = true;
            continue;
        }
        guest.silence += clock_.options().strict_timeout;
        if (!guest.is_loading() &&
            guest.silence >= std::chrono::milliseconds(limits_.max_stall_ms)) {
            drop(id, CloseReason::too_slow,
                 over_limit("", "the player sent no input while the strict clock waited",
                            "max_stall_ms", limits_.max_stall_ms));
        }
    }
}

// Frames are small, so the transport's buffers would hide for many minutes that nobody reads them.
void Room::watch_guests() {
    for (auto next = guests_.begin(); next != guests_.end();) {
        auto& [id, guest] = *next++;
        if (const Status status = count_idle_tick(guest); !status.ok()) {
            drop(id, CloseReason::too_slow, status);
        } else if (count_tick_behind(guest)) {
            make_thin(guest, play::ThinCause::falling_behind,
                      over_limit("",
                                 "the replica stayed more than " +
                                     std::to_string(limits_.max_behind_ms) + " ms behind",
                                 "max_behind_for_ms", limits_.max_behind_for_ms));
        }
    }
}

Status Room::count_idle_tick(Guest& guest) const {
    if (guest.is_fetching()) {
        if (++guest.replica->fetching_ticks > ticks_in(limits_.max_asset_wait_ms)) {
            return over_limit("", "the client acknowledged none of the assets that it was sent",
                              "max_asset_wait_ms", limits_.max_asset_wait_ms);
        }
        return {};
    }
    const bool should_speak = clock_.options().kind == Clock::real_time && !guest.is_loading() &&
                              (guest.seat != 0 || (guest.replica && guest.replica->report_tick));
    if (should_speak && ++guest.idle_ticks > ticks_in(limits_.max_idle_ms) + guest.delay_ticks) {
        return over_limit("", "the client sent no input or hash report for a new tick",
                          "max_idle_ms", limits_.max_idle_ms);
    }
    return {};
}

/// Returns whether it has been behind for too long. One that reports nothing is cut off, not slow.
bool Room::count_tick_behind(Guest& guest) const {
    if (!guest.replica || !guest.replica->may_become_thin || !guest.replica->report_tick ||
        clock_.options().kind != Clock::real_time) {
        return false;
    }
    Guest::Replica& replica = *guest.replica;
    const std::uint64_t allowed = ticks_in(limits_.max_behind_ms);
    const bool reporting = ++replica.ticks_since_report <= allowed / 2;
    if (audit_.last_tick() - *replica.report_tick <= allowed + guest.delay_ticks) {
        replica.ticks_behind = 0;
    } else if (reporting) {
        ++replica.ticks_behind;
    }
    return replica.ticks_behind > ticks_in(limits_.max_behind_for_ms);
}

void Room::drop_unseated_players() {
    for (const SeatId seat : seating_.vanished(world_.seats())) {
        remove_player(seat, CloseReason::seat_destroyed,
                      {Code::not_found, "", "seat " + std::to_string(seat) + " no longer exists"});
        messages_.forget(seat);
    }
}

void Room::drop_overtaken_guests() {
    const bool overtaken =
        feed_.transfer() && feed_.transfer()->frame_bytes > limits_.max_backlog_bytes;
    if (overtaken) {
        feed_.abandon();
    }
    for (auto next = guests_.begin(); next != guests_.end();) {
        const auto& [id, guest] = *next++;
        if (overtaken && guest.is_loading()) {
            drop(id, CloseReason::too_slow,
                 over_limit("", "too many frames were sealed before the snapshot was ready",
                            "max_backlog_bytes", limits_.max_backlog_bytes));
        } else if (guest.delayed_bytes > limits_.max_delayed_bytes) {
            drop(id, CloseReason::too_slow,
                 over_limit("", "too much is held back for the spectator", "max_delayed_bytes",
                            limits_.max_delayed_bytes));
        }
    }
}

}  // namespace isostep::service
