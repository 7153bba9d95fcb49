#include "isostep/host/hosted_world.hpp"

#include <algorithm>
#include <future>
#include <shared_mutex>
#include <utility>

#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

/// How long a manual step keeps its thread before it lets other jobs go.
constexpr Duration step_slice = std::chrono::milliseconds(2);

}  // namespace

HostedWorld::HostedWorld(std::string id, RoomSetup setup, const Facilities& facilities)
    : id_(std::move(id)),
      facilities_(facilities),
      queue_(facilities.limits.max_waiting_calls),
      mirror_(facilities.assets),
      room_(std::move(setup), facilities.limits, steady_now()),
      summary_(summarise()),
      timer_(facilities.loop),
      audit_timer_(facilities.loop) {}

void HostedWorld::start() { wake(steady_now()); }

WorldSummary HostedWorld::summary() const {
    const std::lock_guard lock(summary_mutex_);
    return summary_;
}

Status HostedWorld::read(const std::function<Status(const World*, const AuditLog&)>& query) {
    const std::shared_lock lock(step_lock_);
    return query(failed_ ? nullptr : &room_.world(), room_.audit());
}

void HostedWorld::submit(Job job, Admission admission) {
    switch (queue_.push(job, admission)) {
        case CommandQueue::Pushed::full:
            job.refuse(over_limit("", "too many calls wait for the world", "max_waiting_calls",
                                  facilities_.limits.max_waiting_calls));
            break;
        case CommandQueue::Pushed::start_turn:
            start_turn(steady_now());
            break;
        case CommandQueue::Pushed::queued:
            break;
    }
}

void HostedWorld::wake(Time deadline) {
    if (queue_.wake()) {
        start_turn(deadline);
    }
}

void HostedWorld::start_turn(Time deadline) {
    facilities_.scheduler.run_by(deadline, [self = shared_from_this()] { self->take_turn(); });
}

void HostedWorld::take_turn() {
    for (const Job& job : queue_.take()) {
        run(job);
    }
    if (ending_.ok()) {
        const Status status = catch_failure([this] {
            publish(nullptr);
            if (Status finished = finish_now(); !finished.ok()) {
                return finished;
            }
            return room_.deadline() ? tick_by_clock() : continue_steps();
        });
        if (!status.ok()) {
            fail(status);
        }
    }
    plan_next_turn();
}

void HostedWorld::run(const Job& job) {
    if (ending_.ok()) {
        const Status status = catch_failure([&] {
            const std::lock_guard lock(step_lock_);
            job.run(room_);
            return Status{};
        });
        if (status.ok()) {
            return;
        }
        fail(status);
    }
    job.refuse(ending_);
}

Status HostedWorld::tick_by_clock() {
    if (!room_.poll(steady_now())) {
        publish(nullptr);
        return {};
    }
    return seal();
}

Status HostedWorld::finish_now() {
    if (!finishes_.empty() && !room_.finished()) {
        if (Status status = seal({finishes_.front().first}); !status.ok()) {
            return status;
        }
    }
    for (const auto& [batch, reply] : std::exchange(finishes_, {})) {
        room_.finished() ? reply(summary_)
                         : reply(over_limit("", "the frame was full", "max_batches_per_frame",
                                            limits::max_batches_per_frame));
    }
    return {};
}

Status HostedWorld::seal(std::vector<CheckedBatch> batches) {
    std::unique_lock lock(step_lock_);
    const Result<TickRecord> tick = room_.seal(std::move(batches));
    lock.unlock();
    if (!tick.ok()) {
        return tick.status();
    }
    // Those that wait are the last in the queue, since a pause answers all before it.
    auto waiting = waiting_batches_.begin();
    for (const BatchOutcome& outcome : tick->batches) {
        if (waiting == waiting_batches_.end() || outcome.source != BatchSource::queue ||
            outcome.index != waiting->queue_index) {
            continue;
        }
        if (outcome.result.ok()) {
            answer(waiting->reply, Applied{tick->tick, false, outcome.index, *outcome.result});
        } else {
            answer(waiting->reply, outcome.result.status());
        }
        ++waiting;
    }
    waiting_batches_.clear();
    publish(&*tick);
    return {};
}

Status HostedWorld::continue_steps() {
    const Time slice_ends = steady_now() + step_slice;
    while (!steps_.empty() && steady_now() < slice_ends) {
        if (Status status = continue_step(steps_.front()); !status.ok()) {
            return status;
        }
    }
    return {};
}

/// Does the next thing that the first step needs. A failure is the world's, not the call's.
Status HostedWorld::continue_step(WaitingStep& step) {
    const auto finish = [&](Result<StepReport> report) {
        step.reply(std::move(report));
        steps_.pop_front();
        return Status{};
    };
    if (*step.cancelled) {
        return finish(
            Status{Code::aborted, "",
                   "the step was cancelled at tick " + std::to_string(room_.audit().last_tick())});
    }
    if (step.run && room_.finished()) {
        return finish(std::move(*step.run).finish(room_));
    }
    if (!step.run) {
        std::unique_lock lock(step_lock_);
        Result<StepRun> begun = StepRun::begin(room_, std::move(*step.order));
        lock.unlock();
        if (!begun.ok()) {
            return finish(begun.status());
        }
        step.run = *std::move(begun);
        publish(nullptr);
    } else {
        std::unique_lock lock(step_lock_);
        const Result<TickRecord> tick = step.run->advance(room_);
        lock.unlock();
        if (!tick.ok()) {
            return tick.status();
        }
        publish(&*tick);
    }
    return step.run->done() ? finish(std::move(*step.run).finish(room_)) : Status{};
}

void HostedWorld::plan_next_turn() {
    const std::optional<Time> deadline = ending_.ok() ? room_.deadline() : std::nullopt;
    const Time now = steady_now();
    if (deadline && *deadline <= now) {
        queue_.wake();
    } else if (deadline && deadline != timer_set_for_) {
        timer_set_for_ = deadline;
        timer_.set(*deadline, [weak = weak_from_this(), due = *deadline] {
            if (const auto self = weak.lock()) {
                self->wake(due);
            }
        });
    }
    const bool ticking =
        deadline && room_.clock().running() && room_.clock().options().kind == Clock::real_time;
    // After this, another thread may be in the next turn.
    switch (queue_.end_turn(!steps_.empty(), ticking)) {
        case CommandQueue::Next::urgent_turn:
            start_turn(std::min(now, deadline.value_or(now)));
            break;
        case CommandQueue::Next::background_turn:
            start_turn(now + background_slack);
            break;
        case CommandQueue::Next::rest:
            break;
    }
}

// The summary goes first, so that nobody hears of a tick that a call to get the world lacks.
void HostedWorld::publish(const TickRecord* tick) {
    const WorldSummary summary = summarise();
    const bool news =
        tick != nullptr || summary.state != summary_.state || summary.epoch != summary_.epoch;
    {
        const std::lock_guard lock(summary_mutex_);
        summary_ = summary;
    }
    deliver();
    if (news) {
        audience_.show(summary, room_.world(), tick);
    }
    for (const auto& reply : std::exchange(answers_, {})) {
        reply();
    }
}

void HostedWorld::deliver() {
    RoomOutput output = room_.take_output();
    serve_audits(output);
    for (const std::string& warning : output.warnings) {
        facilities_.warn("world " + id_ + ": " + warning);
    }
    if (output.snapshot_order) {
        order_snapshot(std::move(*output.snapshot_order));
    }
    if (audience_.deliver(output.deliveries, room_)) {
        publish(nullptr);
    }
}

void HostedWorld::order_snapshot(Capture capture) {
    facilities_.scheduler.run_aside(
        Lane::calls, [self = shared_from_this(), capture = std::move(capture)] {
            // A failure to encode is the world's, so the future carries it to the world's turn.
            std::packaged_task<EncodedSnapshot()> encode([&] { return encode_snapshot(capture); });
            encode();
            self->submit({.run = [encoded = encode.get_future().share()](
                                     Room& room) { room.snapshot_encoded(encoded.get()); }},
                         Admission::always);
        });
}

void HostedWorld::fail(const Status& cause) {
    const Status status{Code::internal, "",
                        "world " + id_ + " failed after tick " +
                            std::to_string(room_.audit().last_tick()) + ": " + cause.to_string()};
    facilities_.warn(status.message);
    {
        const std::lock_guard lock(step_lock_);
        failed_ = true;
    }
    {
        const std::lock_guard lock(summary_mutex_);
        summary_.state = WorldState::failed;
        summary_.failure = status.message;
        summary_.player_count = 0;
        summary_.spectator_count = 0;
    }
    close(play::CloseReason::world_failed, status);
}

// It does not look at the world, which a failure may have left half changed.
void HostedWorld::close(play::CloseReason reason, const Status& status) {
    ending_ = status;
    room_.drop_all(reason, status);
    room_.end_audits();
    RoomOutput output = room_.take_output();
    serve_audits(output);
    audience_.deliver(output.deliveries, room_);
    audience_.dismiss({reason, static_cast<std::uint32_t>(status.code), status.to_string(),
                       room_.audit().epoch(), room_.audit().last_tick()},
                      status);
    for (const auto& reply : std::exchange(answers_, {})) {
        reply();
    }
    for (const WaitingBatch& batch : std::exchange(waiting_batches_, {})) {
        batch.reply(status);
    }
    for (const auto& [batch, reply] : std::exchange(finishes_, {})) {
        reply(status);
    }
    for (const WaitingStep& step : std::exchange(steps_, {})) {
        step.reply(status);
    }
}

WorldSummary HostedWorld::summarise() const {
    const World& world = room_.world();
    return {.id = id_,
            .state = room_.state(),
            .clock = room_.clock().options().kind,
            .epoch = room_.audit().epoch(),
            .tick = room_.audit().last_tick(),
            .hash = room_.audit().last_hash(),
            .tick_rate = world.settings().tick_rate,
            .body_count = world.body_count(),
            .awake_body_count = world.awake_body_count(),
            .seat_count = world.seats().size(),
            .player_count = room_.player_count(),
            .spectator_count = room_.spectator_count(),
            .desync_count = room_.audit().desync_count(),
            .profile = world.profile(),
            .rules = world.game().rules,
            .result = world.game().result};
}

}  // namespace isostep::service
