#include "isostep/room/step_run.hpp"

#include <utility>

#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

Status check_order(const Room& room, const StepOrder& order) {
    if (Status status = check_steppable(room); !status.ok()) {
        return status;
    }
    if (order.ticks > room.limits().max_ticks_per_step) {
        Status status = over_limit("ticks", "is too many for one call", "max_ticks_per_step",
                                   room.limits().max_ticks_per_step);
        status.code = Code::invalid_argument;
        return status;
    }
    if (order.ticks == 0 && (!order.batches.empty() || !order.inputs.empty())) {
        return {Code::invalid_argument, "ticks", "must be at least 1 to carry batches or inputs"};
    }
    if (order.reset && order.reset->game().rules != room.world().game().rules) {
        return {Code::failed_precondition, "reset_snapshot", "must have the world's rules"};
    }
    if (room.finished() && !order.reset && order.ticks > 0) {
        return finished_status();
    }
    const std::uint32_t tick_rate = room.world().settings().tick_rate;
    if (order.reset && room.clock().options().kind != Clock::manual &&
        order.reset->settings().tick_rate != tick_rate) {
        return {Code::failed_precondition, "reset_snapshot",
                "must have the tick rate of the world's clock, " + std::to_string(tick_rate)};
    }
    if (order.reset && order.reset->body_count() > room.limits().max_bodies) {
        return over_limit("reset_snapshot", "has too many bodies", "max_bodies",
                          room.limits().max_bodies);
    }
    const Status fits =
        order.reset
            ? BatchQueue(room.limits()).check_room_for(order.batches, order.reset->body_count())
            : room.batches().check_room_for(order.batches, room.world().body_count());
    return fits.ok() ? fits : fits.within("batches");
}

Status add_input(std::map<SeatId, Input>& inputs, const SeatInput& given, const World& world) {
    const auto seat = [&] { return "seat " + std::to_string(given.seat_id); };
    if (world.seat(given.seat_id) == nullptr) {
        return no_such_seat(given.seat_id);
    }
    if (const Status status = check(given.input); !status.ok()) {
        return status.within("input");
    }
    if (!inputs.emplace(given.seat_id, given.input).second) {
        return {Code::invalid_argument, "seat_id", seat() + " has an input already"};
    }
    return {};
}

template <class State>
std::vector<State> select(const World& world, const Selection& selection,
                          std::vector<State> (World::*all)() const,
                          std::optional<State> (World::*one)(std::uint32_t) const) {
    if (selection.all) {
        return (world.*all)();
    }
    std::vector<State> states;
    states.reserve(selection.ids.size());
    for (const std::uint32_t id : selection.ids) {
        if (std::optional<State> state = (world.*one)(id)) {
            states.push_back(std::move(*state));
        }
    }
    return states;
}

}  // namespace

Parts select_parts(const World& world, const PartSelection& selection) {
    return {select(world, selection.bodies, &World::bodies, &World::body),
            select(world, selection.joints, &World::joints, &World::joint)};
}

Status check_steppable(const Room& room) {
    if (room.clock().running() || room.waiting()) {
        return {Code::failed_precondition, "world_id",
                "the world's clock is running: pause it to step it"};
    }
    return {};
}

Result<StepRun> StepRun::begin(Room& room, StepOrder order) {
    if (Status status = check_order(room, order); !status.ok()) {
        return status;
    }
    const World& start = order.reset ? *order.reset : room.world();
    std::map<SeatId, Input> inputs;
    for (std::size_t i = 0; i < order.inputs.size(); ++i) {
        if (const Status status = add_input(inputs, order.inputs[i], start); !status.ok()) {
            return status.within("inputs", i);
        }
    }
    if (order.reset) {
        room.reset(std::move(*order.reset));
    }
    return StepRun(std::move(order), std::move(inputs));
}

StepRun::StepRun(StepOrder order, std::map<SeatId, Input> inputs)
    : order_(std::move(order)), inputs_(std::move(inputs)) {}

Result<TickRecord> StepRun::advance(Room& room) {
    Result<TickRecord> record = room.seal(std::exchange(order_.batches, {}), inputs_);
    if (!record.ok()) {
        return record;
    }
    order_.ticks = room.finished() ? 0 : order_.ticks - 1;
    report_.events.add(record->tick, record->events, order_.events, record->game_events);
    for (const BatchOutcome& outcome : record->batches) {
        if (report_.batches.size() < max_reported_batches) {
            report_.batches.push_back(outcome);
        } else {
            ++report_.omitted_batches;
        }
    }
    return record;
}

StepReport StepRun::finish(const Room& room) && {
    report_.epoch = room.audit().epoch();
    report_.tick = room.audit().last_tick();
    report_.hash = room.audit().last_hash();
    report_.parts = select_parts(room.world(), order_.parts);
    if (order_.include_profile) {
        report_.profile = room.world().profile();
    }
    return std::move(report_);
}

}  // namespace isostep::service
