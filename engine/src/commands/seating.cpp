#include "commands/seating.hpp"

#include <bitset>

#include "state/by_key.hpp"
#include "state/field_check.hpp"
#include "state/state.hpp"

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

Status check_inputs(const State& state, const std::vector<SeatInput>& inputs) {
    SeatList list(state);
    return check_each(inputs, "inputs", [&](const SeatInput& input) {
        const Status status = list.add(input.seat_id);
        return status.ok() ? check_fields(input) : status.within("seat_id");
    });
}

}  // namespace

Status check(const Input& input) { return check_fields(input); }

Status check_frame(const State& state, const Frame& frame) {
    if (frame.tick != state.header.tick + 1) {
        return {Code::failed_precondition, "tick",
                "must be the next tick, " + std::to_string(state.header.tick + 1) + ", not " +
                    std::to_string(frame.tick)};
    }
    return first_failure(
        {check_seat_ids(state, frame.leaves, "leaves"), check_seat_ids(state, frame.joins, "joins"),
         check_inputs(state, frame.inputs),
         check_size(frame.batches.size(), up_to(limits::max_batches_per_frame), "elements")
             .within("batches")});
}

void seat_players(State& state, const Frame& frame) {
    for (SeatState& seat : state.seats) {
        seat.input = {};
    }
    for (const SeatId id : frame.leaves) {
        place_of_key(state.seats, id)->occupied = false;
    }
    for (const SeatId id : frame.joins) {
        place_of_key(state.seats, id)->occupied = true;
    }
    for (const SeatInput& input : frame.inputs) {
        place_of_key(state.seats, input.seat_id)->input = input.input;
    }
}

}  // namespace isostep
