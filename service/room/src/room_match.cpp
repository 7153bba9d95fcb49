// The part of Room that answers the backend.
#include <limits>
#include <utility>

#include "isostep/room/room.hpp"
#include "isostep/rules.hpp"

namespace isostep::service {

Status finished_status() {
    return {Code::failed_precondition, "world_id", "the world has finished"};
}

Status check_can_host(const World& world) {
    if (world.game().rules.name.empty() || world.runs_rules()) {
        return {};
    }
    return {Code::failed_precondition, "",
            "needs the rules " + to_string(world.game().rules) + ", which this server lacks"};
}

Result<std::uint32_t> Room::queue(CheckedBatch batch) {
    return finished() ? finished_status() : batches_.push(std::move(batch), world_.body_count());
}

Result<Tick> Room::queue_message(std::string data) {
    const Result<std::uint64_t> frames_before =
        finished() ? finished_status() : messages_.push_from_backend(std::move(data));
    if (!frames_before.ok()) {
        return frames_before.status();
    }
    return open_tick() + *frames_before;
}

std::vector<SeatInfo> Room::seats() const {
    if (final_seats_) {
        return *final_seats_;
    }
    std::vector<SeatInfo> infos;
    for (const SeatState& seat : world_.seats()) {
        infos.push_back(info_of(seat));
    }
    return infos;
}

SeatInfo Room::info_of(const SeatState& seat) const {
    SeatInfo info = seating_.info(seat);
    if (const ClientId id = seating_.client_in(seat.id); id != 0) {
        const Guest& guest = guests_.at(id);
        info.thin = guest.thin.has_value();
        info.thin_reason = guest.thin ? guest.thin->reason : "";
        info.uses_udp = uses_udp(guest);
        info.round_trip_us = guest.round_trip_us;
    }
    return info;
}

Result<SeatInfo> Room::reserve(SeatId seat, const std::string& player_id, const std::string& data) {
    if (Status status =
            finished() ? finished_status() : check(SeatAssignment{seat, player_id, data});
        !status.ok()) {
        return status;
    }
    const Result<SeatId> id = seat != 0 ? seat : seating_.find_seat(player_id, world_.seats());
    const SeatState* state = id.ok() ? world_.seat(*id) : nullptr;
    if (state == nullptr) {
        return id.ok() ? no_such_seat(seat) : id.status();
    }
    if (!player_id.empty() && seating_.info(*state).player_id != player_id) {
        remove_player(*id, play::CloseReason::kicked,
                      {Code::aborted, "", "the seat was given to another player"});
    }
    seating_.assign({*id, player_id, data, !player_id.empty()});
    return info_of(*state);
}

Result<SeatInfo> Room::kick(SeatId seat, const std::string& reason) {
    const SeatState* state = world_.seat(seat);
    if (state == nullptr || finished()) {
        return finished() ? finished_status() : no_such_seat(seat);
    }
    if (reason.size() > limits::max_name_bytes) {
        return Status{Code::invalid_argument, "reason",
                      "must be at most " + std::to_string(limits::max_name_bytes) + " bytes"};
    }
    remove_player(seat, play::CloseReason::kicked,
                  {Code::aborted, "", reason.empty() ? "the player was kicked" : reason});
    seating_.assign({seat, "", seating_.info(*state).data, false});
    return info_of(*state);
}

void Room::pause() {
    if (clock_.running() || waiting()) {
        start_by_.reset();
        clock_.pause();
        announce(play::ClockNotice{.tick = audit_.last_tick(), .paused = true});
    }
}

Status Room::resume(Time now) {
    if (finished()) {
        return finished_status();
    }
    if (clock_.options().kind == Clock::manual) {
        return {Code::failed_precondition, "world_id",
                "the world's clock is manual, so it moves only when stepped"};
    }
    if (awaits_players_ && !waiting()) {
        start_by_ = now + std::chrono::milliseconds(match_.start_timeout_ms);
        return {};
    }
    awaits_players_ = false;
    start_by_.reset();
    if (clock_.paused()) {
        clock_.resume(now);
        announce(play::ClockNotice{.tick = audit_.last_tick(), .paused = false});
    }
    return {};
}

void Room::reset(World world) {
    seating_.start_epoch(world_.seats());
    world_ = std::move(world);
    capture_.reset();
    audit_.start_epoch(world_.tick(), world_.hash());
    journal_.start(capture());
    batches_.clear();
    feed_.abandon();
    frames_.clear();
    records_.clear();
    captures_.clear();
    thin_news_ = {};
    final_seats_.reset();
    awaits_players_ = match_.wait_for_players;
    drop_unseated_players();

    for (auto& [id, guest] : guests_) {
        release_delayed(guest, std::numeric_limits<Tick>::max());
        guest.input_tick = guest.addressed_tick = 0;
        if (guest.replica) {
            guest.replica->report_tick.reset();
            load(guest);
        } else {
            send_first_state(guest);
        }
    }
    if (finished()) {
        conclude();
    }
}

Capture Room::capture() {
    if (!capture_) {
        auto save = std::make_shared<Save>();
        const std::size_t bytes = world_.save(*save);
        capture_ = {audit_.epoch(), audit_.last_tick(), audit_.last_hash(), std::move(save), bytes};
    }
    return *capture_;
}

Result<Capture> Room::capture(Tick tick) {
    if (tick == audit_.last_tick()) {
        return capture();
    }
    if (const Capture* past = captures_.at(tick)) {
        return *past;
    }
    return Status{Code::out_of_range, "tick",
                  "is not held: the last is " + std::to_string(audit_.last_tick()) +
                      ", and of those before it " + captures_.range() +
                      " (the world's query_history_ticks is " +
                      std::to_string(match_.query_history_ticks) + ")"};
}

}  // namespace isostep::service
