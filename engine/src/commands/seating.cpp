#include "commands/seating.hpp"

#include <bitset>

#include "isostep/world.hpp"
#include "simulation.hpp"
#include "state/by_key.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

/// Follows one list of seats, each of which must exist and stand once.
class SeatList {
public:
    explicit SeatList(const State& state) : seats_(state.seats) {}

    Status add(SeatId id) {
        const SeatState* seat = find_by_key(seats_, id);
        if (seat == nullptr) {
            return {Code::not_found, "", "there is no seat " + std::to_string(id)};
        }
        const auto index = static_cast<std::size_t>(seat - seats_.data());
        if (listed_[index]) {
            return {Code::invalid_argument, "", "seat " + std::to_string(id) + " is listed twice"};
        }
        listed_[index] = true;
        return {};
    }

private:
    const std::vector<SeatState>& seats_;
    std::bitset<limits::max_seats> listed_;
};

Status check_seat_ids(const State& state, const std::vector<SeatId>& ids, const char* name) {
    SeatList list(state);
    return check_each(ids, name, [&](SeatId id) { return list.add(id); });
}

template <class T>
Status check_by_seat(const State& state, const std::vector<T>& items, const char* name) {
    SeatList list(state);
    return check_each(items, name, [&](const T& item) {
        const Status status = list.add(item.seat_id);
        return status.ok() ? check_fields(item) : status.within("seat_id");
    });
}

void leave(World& world, SeatState& seat) {
    seat.occupied = seat.dropped = false;
    if (!seat.reserved) {
        seat.player_id.clear();
    }
    if (seat.spawn && !seat.spawn->keep_body && seat.body_id != 0) {
        static_cast<void>(world.apply({{DestroyBody{seat.body_id}}}));
    }
}

/// A body that cannot be spawned leaves the seat without one, on every peer alike.
void join(World& world, SeatState& seat) {
    seat.occupied = true;
    seat.dropped = false;
    if (!seat.spawn || seat.body_id != 0) {
        return;
    }
    const Spawn& spawn = *seat.spawn;
    const std::optional<BodyState> source = world.body(spawn.template_body_id);
    if (source && source->type == BodyType::dynamic) {
        const Result<CreatedIds> ids =
            world.apply({{CopyBody{source->id, 0, spawn.position, spawn.rotation}}});
        seat.body_id = ids.ok() ? ids->front() : 0;
    }
}

}  // namespace

Status check(const Input& input) { return check_fields(input); }
Status check(const SeatAssignment& assignment) { return check_fields(assignment); }
Status check(const GameMessage& message) { return check_fields(message); }
Status check(const RulesId& rules) { return check_fields(rules); }

Status check_frame(const State& state, const Frame& frame) {
    if (frame.tick != state.header.tick + 1) {
        return {Code::failed_precondition, "tick",
                "must be the next tick, " + std::to_string(state.header.tick + 1) + ", not " +
                    std::to_string(frame.tick)};
    }
    return first_failure(
        {check_seat_ids(state, frame.leaves, "leaves"), check_seat_ids(state, frame.joins, "joins"),
         check_seat_ids(state, frame.drops, "drops"),
         check_seat_ids(state, frame.resumes, "resumes"),
         check_by_seat(state, frame.inputs, "inputs"),
         check_by_seat(state, frame.assignments, "assignments"),
         check_fields(frame.messages, up_to(limits::max_messages_per_frame)).within("messages"),
         check_size(frame.batches.size(), up_to(limits::max_batches_per_frame), "elements")
             .within("batches")});
}

void seat_players(World& world, const Frame& frame) {
    std::vector<SeatState>& seats = WorldAccess::simulation(world).state.seats;
    const auto seat_of = [&](SeatId id) -> SeatState& { return *place_of_key(seats, id); };
    for (SeatState& seat : seats) {
        seat.input = {};
    }
    for (const SeatId id : frame.leaves) {
        leave(world, seat_of(id));
    }
    for (const SeatAssignment& assignment : frame.assignments) {
        SeatState& seat = seat_of(assignment.seat_id);
        seat.player_id = assignment.player_id;
        seat.data = assignment.data;
        seat.reserved = assignment.reserved;
    }
    for (const SeatId id : frame.joins) {
        join(world, seat_of(id));
    }
    for (const SeatId id : frame.drops) {
        seat_of(id).dropped = seat_of(id).occupied;
    }
    for (const SeatId id : frame.resumes) {
        seat_of(id).dropped = false;
    }
    for (const SeatInput& input : frame.inputs) {
        seat_of(input.seat_id).input = input.input;
    }
}

}  // namespace isostep
