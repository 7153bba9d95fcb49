#include "isostep/room/seating.hpp"

#include <algorithm>

namespace isostep::service {

bool has_seat(const std::vector<SeatState>& seats, SeatId id) {
    const auto found =
        std::lower_bound(seats.begin(), seats.end(), id,
                         [](const SeatState& seat, SeatId wanted) { return seat.id < wanted; });
    return found != seats.end() && found->id == id;
}

Result<SeatId> Seating::take(ClientId client, SeatId wanted, const std::vector<SeatState>& seats) {
    if (wanted == 0) {
        const auto free = std::find_if(seats.begin(), seats.end(), [&](const SeatState& seat) {
            return !holders_.contains(seat.id);
        });
        if (free == seats.end()) {
            return Status{
                Code::resource_exhausted, "seat_id",
                "no seat is free: the world has " + std::to_string(seats.size()) + " in all"};
        }
        wanted = free->id;
    } else if (!has_seat(seats, wanted)) {
        return Status{Code::not_found, "seat_id", "there is no seat " + std::to_string(wanted)};
    } else if (holders_.contains(wanted)) {
        return Status{Code::already_exists, "seat_id",
                      "another player holds seat " + std::to_string(wanted)};
    }
    holders_.emplace(wanted, Holder{.client = client});
    return wanted;
}

void Seating::release(SeatId seat) {
    holders_.erase(seat);
    released_.insert(seat);
}

void Seating::hold(SeatId seat, Tick tick, Input input) {
    holders_.at(seat).inputs.insert_or_assign(tick, std::move(input));
}

std::vector<ClientId> Seating::awaited(Tick tick) const {
    std::vector<ClientId> clients;
    for (const auto& [seat, holder] : holders_) {
        if (holder.inputs.lower_bound(tick) == holder.inputs.end()) {
            clients.push_back(holder.client);
        }
    }
    return clients;
}

std::vector<ClientId> Seating::unseated(const std::vector<SeatState>& seats) const {
    std::vector<ClientId> clients;
    for (const auto& [seat, holder] : holders_) {
        if (!has_seat(seats, seat)) {
            clients.push_back(holder.client);
        }
    }
    return clients;
}

void Seating::fill(Frame& frame, const std::vector<SeatState>& seats,
                   const std::map<SeatId, Input>& overrides) {
    for (const SeatState& seat : seats) {
        const auto found = holders_.find(seat.id);
        Holder* const holder = found == holders_.end() ? nullptr : &found->second;
        const bool joins = holder != nullptr && (holder->joining || !seat.occupied);
        if (seat.occupied && (joins || released_.contains(seat.id))) {
            frame.leaves.push_back(seat.id);
        }
        if (joins) {
            frame.joins.push_back(seat.id);
            holder->joining = false;
        }

        auto own = holder ? holder->inputs.extract(frame.tick) : std::map<Tick, Input>::node_type();
        if (const auto given = overrides.find(seat.id); given != overrides.end()) {
            frame.inputs.push_back({seat.id, given->second});
        } else if (!own.empty()) {
            frame.inputs.push_back({seat.id, std::move(own.mapped())});
        }
    }
    released_.clear();
}

void Seating::start_epoch() {
    released_.clear();
    for (auto& [seat, holder] : holders_) {
        holder.inputs.clear();
    }
}

}  // namespace isostep::service
