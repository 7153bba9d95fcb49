#include "isostep/room/seating.hpp"

#include <algorithm>
#include <utility>

namespace isostep::service {
namespace {

/// Its time says nothing of where they differ.
bool same_token(const std::string& a, const std::string& b) {
    if (a.empty() || a.size() != b.size()) {
        return false;
    }
    unsigned difference = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        difference |= static_cast<unsigned char>(a[i] ^ b[i]);
    }
    return difference == 0;
}

}  // namespace

const SeatState* find_seat(const std::vector<SeatState>& seats, SeatId id) {
    const auto found =
        std::lower_bound(seats.begin(), seats.end(), id,
                         [](const SeatState& seat, SeatId wanted) { return seat.id < wanted; });
    return found != seats.end() && found->id == id ? &*found : nullptr;
}

Status no_such_seat(SeatId id) {
    return {Code::not_found, "seat_id", "there is no seat " + std::to_string(id)};
}

Result<Seating::Taken> Seating::take(ClientId client, const play::Join& join,
                                     const std::vector<SeatState>& seats) {
    for (const auto& [seat, holder] : holders_) {
        if (same_token(holder.token, join.resume_token)) {
            return reconnect(seat, client, join.resume_token);
        }
    }
    if (join.resume) {
        return Status{
            Code::not_found, "resume_token",
            "holds no seat: the player was kicked, or was away for longer than resume_grace_ms"};
    }
    const Result<SeatId> id = join.seat_id != 0 ? join.seat_id : find_seat(join.player_id, seats);
    if (!id.ok()) {
        return id.status();
    }
    const SeatState* seat = service::find_seat(seats, *id);
    if (seat == nullptr) {
        return no_such_seat(*id);
    }
    const SeatAssignment assignment = assignment_of(*seat);
    if (assignment.reserved && assignment.player_id != join.player_id) {
        return Status{Code::failed_precondition, "player_id",
                      "is not that for which seat " + std::to_string(*id) + " is reserved"};
    }
    if (const auto held = holders_.find(*id); held != holders_.end()) {
        if (assignment.reserved && held->second.client == 0) {
            return reconnect(*id, client, join.resume_token);
        }
        return Status{Code::already_exists, "seat_id",
                      "another player holds seat " + std::to_string(*id)};
    }
    holders_.emplace(*id, Holder{client, join.resume_token, join.player_id});
    return Taken{*id};
}

Seating::Taken Seating::reconnect(SeatId seat, ClientId client, const std::string& token) {
    Holder& holder = holders_.at(seat);
    holder.token = token;
    holder.dropped_ticks = 0;
    return {seat, std::exchange(holder.client, client), true};
}

bool Seating::expects(const play::Join& join, const std::vector<SeatState>& seats) const {
    return !join.spectator && std::any_of(seats.begin(), seats.end(), [&](const SeatState& seat) {
        const auto held = holders_.find(seat.id);
        const SeatAssignment assignment = assignment_of(seat);
        return (held != holders_.end() && same_token(held->second.token, join.resume_token)) ||
               (assignment.reserved && assignment.player_id == join.player_id);
    });
}

void Seating::release(SeatId seat) {
    holders_.erase(seat);
    released_.insert(seat);
}

void Seating::drop(SeatId seat) {
    Holder& holder = holders_.at(seat);
    holder.client = 0;
    if (holder.token.empty()) {
        release(seat);
    }
}

void Seating::assign(const SeatAssignment& assignment) {
    assigned_.insert_or_assign(assignment.seat_id, assignment);
}

Result<SeatId> Seating::find_seat(const std::string& player_id,
                                  const std::vector<SeatState>& seats) const {
    SeatId free = 0;
    SeatId in_use = 0;
    for (const SeatState& seat : seats) {
        const SeatAssignment assignment = assignment_of(seat);
        if (!player_id.empty() && assignment.player_id == player_id) {
            if (client_in(seat.id) == 0) {
                return seat.id;
            }
            in_use = in_use == 0 ? seat.id : in_use;
        }
        free = free == 0 && !assignment.reserved && !holders_.contains(seat.id) ? seat.id : free;
    }
    if (in_use != 0) {
        return in_use;
    }
    if (free == 0) {
        return Status{Code::resource_exhausted, "seat_id",
                      "no seat is free: the world has " + std::to_string(seats.size()) + " in all"};
    }
    return free;
}

void Seating::hold(SeatId seat, Tick tick, Input input) {
    holders_.at(seat).inputs.insert_or_assign(tick, std::move(input));
}

ClientId Seating::client_in(SeatId seat) const {
    const auto found = holders_.find(seat);
    return found == holders_.end() ? 0 : found->second.client;
}

/// As the next frame will leave it.
SeatAssignment Seating::assignment_of(const SeatState& seat) const {
    const auto pending = assigned_.find(seat.id);
    SeatAssignment assignment =
        pending != assigned_.end()
            ? pending->second
            : SeatAssignment{seat.id, seat.player_id, seat.data, seat.reserved};
    if (const auto held = holders_.find(seat.id); held != holders_.end() && !assignment.reserved) {
        assignment.player_id = held->second.player_id;
    } else if (released_.contains(seat.id) && !assignment.reserved) {
        assignment.player_id.clear();
    }
    return assignment;
}

SeatInfo Seating::info(const SeatState& seat) const {
    const SeatAssignment assignment = assignment_of(seat);
    SeatInfo info{seat.id, seat.body_id, assignment.player_id, assignment.data,
                  assignment.reserved};
    if (const auto held = holders_.find(seat.id); held != holders_.end()) {
        const Holder& holder = held->second;
        info.player_id = holder.player_id;
        info.presence = holder.client != 0 ? Presence::connected : Presence::dropped;
        info.ready = holder.ready;
        info.missing_inputs = holder.missing_inputs;
        info.rejected_inputs = holder.rejected_inputs;
    }
    return info;
}

bool Seating::all_ready(const std::vector<SeatState>& seats) const {
    const auto is_reserved = [this](const SeatState& seat) { return assignment_of(seat).reserved; };
    const bool any_reserved = std::any_of(seats.begin(), seats.end(), is_reserved);
    return std::all_of(seats.begin(), seats.end(), [&](const SeatState& seat) {
        return (any_reserved && !is_reserved(seat)) ||
               (client_in(seat.id) != 0 && holders_.at(seat.id).ready);
    });
}

std::vector<ClientId> Seating::awaited(Tick tick) const {
    std::vector<ClientId> clients;
    for (const auto& [seat, holder] : holders_) {
        if (holder.client != 0 && holder.inputs.lower_bound(tick) == holder.inputs.end()) {
            clients.push_back(holder.client);
        }
    }
    return clients;
}

std::vector<SeatId> Seating::vanished(const std::vector<SeatState>& seats) const {
    std::vector<SeatId> ids;
    for (const auto& [seat, holder] : holders_) {
        if (service::find_seat(seats, seat) == nullptr) {
            ids.push_back(seat);
        }
    }
    return ids;
}

void Seating::fill(Frame& frame, const std::vector<SeatState>& seats,
                   const std::map<SeatId, Input>& overrides, const Patience& patience) {
    for (const SeatState& seat : seats) {
        const auto found = holders_.find(seat.id);
        Holder* holder = found == holders_.end() ? nullptr : &found->second;
        if (holder != nullptr && holder->client == 0 &&
            ++holder->dropped_ticks > patience.grace_ticks) {
            release(seat.id);
            holder = nullptr;
        }
        fill_presence(frame, seat, holder);

        std::optional<SeatInput> own =
            holder ? next_input(seat.id, *holder, frame.tick, patience) : std::nullopt;
        if (const auto given = overrides.find(seat.id); given != overrides.end()) {
            frame.inputs.push_back({seat.id, given->second});
        } else if (own) {
            frame.inputs.push_back(*std::move(own));
        }
    }
    released_.clear();
    assigned_.clear();
}

void Seating::fill_presence(Frame& frame, const SeatState& seat, Holder* holder) {
    const bool joins = holder != nullptr && (holder->joining || !seat.occupied);
    const bool leaves = seat.occupied && (joins || released_.contains(seat.id));
    if (leaves) {
        frame.leaves.push_back(seat.id);
    }
    if (joins || assigned_.contains(seat.id)) {
        // What the seat would be without one.
        const SeatAssignment left{seat.id, leaves && !seat.reserved ? "" : seat.player_id,
                                  seat.data, seat.reserved};
        if (SeatAssignment wanted = assignment_of(seat); wanted != left) {
            frame.assignments.push_back(std::move(wanted));
        }
    }
    if (holder == nullptr) {
        return;
    }
    if (joins) {
        frame.joins.push_back(seat.id);
        holder->joining = false;
    }
    if (const bool dropped = holder->client == 0; dropped != (seat.dropped && !joins)) {
        (dropped ? frame.drops : frame.resumes).push_back(seat.id);
    }
}

std::optional<SeatInput> Seating::next_input(SeatId seat, Holder& holder, Tick tick,
                                             const Patience& patience) {
    if (auto own = holder.inputs.extract(tick); !own.empty()) {
        holder.last_input = own.mapped();
        holder.ticks_without = 0;
        return SeatInput{seat, std::move(own.mapped())};
    }
    if (!patience.repeat_ticks || !holder.last_input) {
        return std::nullopt;
    }
    holder.missing_inputs += holder.client != 0 ? 1 : 0;
    const bool repeats = ++holder.ticks_without <= *patience.repeat_ticks;
    return SeatInput{seat, repeats ? *holder.last_input : Input{}, true};
}

// Reservations are the backend's, and outlive a reset.
void Seating::start_epoch(const std::vector<SeatState>& old_seats) {
    for (const SeatState& seat : old_seats) {
        if (const SeatAssignment assignment = assignment_of(seat);
            assignment.reserved || holders_.contains(seat.id)) {
            assign(assignment);
        }
    }
    released_.clear();
    for (auto& [seat, holder] : holders_) {
        holder.inputs.clear();
        holder.last_input.reset();
    }
}

void Seating::describe(Standing& standing) const {
    for (const auto& [seat, holder] : holders_) {
        standing.seats.push_back({seat, holder.token, holder.player_id, holder.ready});
    }
    standing.released.assign(released_.begin(), released_.end());
    for (const auto& [seat, assignment] : assigned_) {
        standing.assignments.push_back(assignment);
    }
}

void Seating::come_back(const Standing& standing) {
    released_.insert(standing.released.begin(), standing.released.end());
    for (const SeatAssignment& assignment : standing.assignments) {
        assign(assignment);
    }
    for (const KeptSeat& seat : standing.seats) {
        // One that has taken over a released seat has yet to join it.
        holders_[seat.seat_id] = {.token = seat.resume_token,
                                  .player_id = seat.player_id,
                                  .joining = released_.contains(seat.seat_id),
                                  .ready = seat.ready};
        drop(seat.seat_id);
    }
}

}  // namespace isostep::service
