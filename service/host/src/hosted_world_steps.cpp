// The part of HostedWorld that carries out step calls, a slice at a time.
#include <utility>

#include "isostep/host/hosted_world.hpp"

namespace isostep::service {
namespace {

/// How long a manual step keeps its thread before it lets other jobs go.
constexpr Duration step_slice = std::chrono::milliseconds(2);

/// What is left of an order whose first call stopped short, at `tick`.
void cut_to_rest(StepOrder& order, const RequestOutcome& first_call, Tick tick) {
    const bool is_under_way = tick >= first_call.first_tick && tick < first_call.tick;
    order.ticks = is_under_way ? first_call.tick - tick : 0;
    order.reset.reset();
    order.batches.clear();
    if (!is_under_way) {
        order.inputs.clear();
    }
}

}  // namespace

Status HostedWorld::continue_steps() {
    const Time slice_ends = steady_now() + step_slice;
    while (!steps_.empty() && !withholding_ && steady_now() < slice_ends) {
        touch();
        if (Status status = continue_step(steps_.front()); !status.ok()) {
            return status;
        }
    }
    return {};
}

/// Does the next thing that the first step needs. A failure is the world's, not the call's.
Status HostedWorld::continue_step(WaitingStep& step) {
    std::optional<Result<StepReport>> ending;
    std::optional<TickRecord> tick;
    if (*step.cancelled) {
        ending =
            Status{Code::aborted, "",
                   "the step was cancelled at tick " + std::to_string(room_.audit().last_tick())};
    } else if (const Status status = check_can_change(); !status.ok()) {
        ending = status;
    } else if (!step.run) {
        ending = begin_step(step);
    } else if (!room_.finished()) {
        Result<TickRecord> sealed = metered([&] { return step.run->advance(room_); });
        if (!sealed.ok()) {
            return sealed.status();
        }
        tick = *std::move(sealed);
        if (tick->tick == step.outcome.first_tick) {
            requests_.put(step.outcome);
        }
    }
    if (!ending && (step.run->done() || room_.finished())) {
        StepReport report = std::move(*step.run).finish(room_);
        if (const std::string& id = step.outcome.id; !id.empty()) {
            requests_.put({.id = id,
                           .kind = step.outcome.kind,
                           .tick = report.tick,
                           .epoch = report.epoch,
                           .hash = report.hash});
            last_step_.emplace(id, report);
        }
        ending = std::move(report);
    }
    if (ending) {
        end_step(*std::move(ending));
    }
    publish(tick ? &*tick : nullptr);
    return {};
}

/// Returns the call's reply if it is to go no further.
std::optional<Result<StepReport>> HostedWorld::begin_step(WaitingStep& step) {
    StepOrder& order = *step.order;
    const Result<const RequestOutcome*> found =
        requests_.find(order.request_id, RequestOutcome::Kind::step);
    if (!found.ok()) {
        return found.status();
    }
    const AuditLog& audit = room_.audit();
    if (const RequestOutcome* earlier = *found; earlier != nullptr && earlier->open) {
        cut_to_rest(order, *earlier, audit.last_tick());
    } else if (earlier != nullptr && last_step_ && last_step_->first == order.request_id) {
        return last_step_->second;
    } else if (earlier != nullptr) {
        return StepReport{.epoch = earlier->epoch,
                          .tick = earlier->tick,
                          .hash = earlier->hash,
                          .parts = earlier->hash == audit.last_hash()
                                       ? select_parts(room_.world(), order.parts)
                                       : Parts{}};
    }
    const Tick start = order.reset ? order.reset->tick() : audit.last_tick();
    step.outcome = {.id = order.request_id,
                    .kind = RequestOutcome::Kind::step,
                    .tick = start + order.ticks,
                    .open = true,
                    .first_tick = start + 1};
    const std::lock_guard lock(step_lock_);
    Result<StepRun> begun = StepRun::begin(room_, std::move(order));
    if (!begun.ok()) {
        return begun.status();
    }
    step.run = *std::move(begun);
    return std::nullopt;
}

void HostedWorld::end_step(Result<StepReport> report) {
    acknowledge(steps_.front().reply, std::move(report));
    steps_.pop_front();
}

}  // namespace isostep::service
