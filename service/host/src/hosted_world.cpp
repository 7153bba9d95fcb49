#include "isostep/host/hosted_world.hpp"

#include <algorithm>
#include <future>
#include <shared_mutex>
#include <utility>

#include "isostep/host/crash_log.hpp"
#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

/// Beyond this, the delay of a tick counts towards the server's being full.
constexpr Duration tolerated_delay = std::chrono::milliseconds(10);

}  // namespace

HostedWorld::HostedWorld(std::string id, RoomSetup setup, WorldPast past,
                         const Facilities& facilities)
    : id_(std::move(id)),
      request_id_(past.request_id),
      facilities_(facilities),
      set_aside_{past.failure.empty() ? Code::ok : Code::internal, "", past.failure},
      queue_(facilities.limits.max_waiting_calls),
      mirror_(facilities.assets),
      room_(std::move(setup), facilities.limits, steady_now()),
      scribe_(facilities_, id_, past, room_),
      requests_(facilities.limits.max_kept_requests, std::move(past.requests)),
      marks_{.abandoned = past.abandoned, .move = past.move},
      hold_(past.hold),
      ending_(set_aside_),
      timer_(facilities.loop),
      audit_timer_(facilities.loop) {
    if (past.place.world == no_world) {
        scribe_.begin(room_);
    } else if (!hold_.empty()) {
        room_.pause();
    } else if (set_aside_.ok()) {
        scribe_.wake(room_);
    }
    if (!marks_.move.hold().empty()) {
        stall();
    }
    summary_ = summarise();
    if (!set_aside_.ok()) {
        summary_.state = WorldState::failed;
        summary_.tick = past.place.tick;
        summary_.hash = past.hash;
        summary_.failure = past.failure;
    }
}

void HostedWorld::start() { wake(steady_now()); }

WorldSummary HostedWorld::summary() const {
    std::unique_lock lock(summary_mutex_);
    WorldSummary summary = summary_;
    lock.unlock();
    // A world that is at rest, or waits for the disk, takes no turn in which to say so.
    if (const Status trouble = storage_trouble(); !trouble.ok()) {
        summary.hold = trouble.message;
        summary.state = summary.state == WorldState::running ? WorldState::paused : summary.state;
    }
    return summary;
}

Status HostedWorld::read(const std::function<Status(const World*, const AuditLog&)>& query) {
    const std::shared_lock lock(step_lock_);
    return set_aside_.ok() ? query(failed_ ? nullptr : &room_.world(), room_.audit()) : set_aside_;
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
    const Suspect suspect(scribe_.number());
    for (const Job& job : queue_.take()) {
        run(job);
    }
    attempt([this] {
        mind_holds();
        publish(nullptr);
        if (Status finished = finish_now(); !finished.ok()) {
            return finished;
        }
        return room_.deadline() ? tick_by_clock() : continue_steps();
    });
    must_wait_for_storage() ? await_storage() : plan_next_turn();
}

void HostedWorld::attempt(const std::function<Status()>& work) {
    if (const Status status = ending_.ok() ? catch_failure(work) : Status{}; !status.ok()) {
        fail(status);
    }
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
    const Time start = steady_now();
    const Duration delay = std::max(start - room_.clock().tick_deadline(), Duration::zero());
    const bool is_real_time =
        room_.clock().running() && room_.clock().options().kind == Clock::real_time;
    if (!room_.poll(start)) {
        publish(nullptr);
        return {};
    }
    Status status = seal();
    const Duration time = steady_now() - start;
    Meters& meters = facilities_.meters;
    meters.busy_ns += static_cast<std::uint64_t>(std::chrono::nanoseconds(time).count());
    if (is_real_time) {
        meters.tick_lateness.add(delay);
    }
    // A world that is late by its own weight says nothing about the server.
    if (is_real_time && time < room_.clock().period() / 2) {
        ++meters.short_ticks;
        meters.delayed_ticks += delay > tolerated_delay ? 1 : 0;
    }
    return status;
}

Status HostedWorld::finish_now() {
    if (finishes_.empty()) {
        return {};
    }
    if (Status status = room_.finished() ? Status{} : seal({finishes_.front().first});
        !status.ok()) {
        return status;
    }
    for (const auto& [batch, reply] : std::exchange(finishes_, {})) {
        acknowledge(reply, room_.finished()
                               ? Result(summarise())
                               : over_limit("", "the frame was full", "max_batches_per_frame",
                                            limits::max_batches_per_frame));
    }
    publish(nullptr);
    return {};
}

Result<TickRecord> HostedWorld::metered(const std::function<Result<TickRecord>()>& seal_one) {
    const std::lock_guard lock(step_lock_);
    const Time start = steady_now();
    Result<TickRecord> tick = seal_one();
    facilities_.meters.tick_time.add(steady_now() - start);
    if (tick.ok() && tick->late_inputs != 0) {
        facilities_.meters.late_inputs += tick->late_inputs;
    }
    return tick;
}

Status HostedWorld::seal(std::vector<CheckedBatch> batches) {
    const Result<TickRecord> tick = metered([&] { return room_.seal(std::move(batches)); });
    if (!tick.ok()) {
        return tick.status();
    }
    for (const WaitingBatch& batch : std::exchange(waiting_batches_, {})) {
        const auto outcome = std::ranges::find_if(tick->batches, [&](const BatchOutcome& each) {
            return each.source == BatchSource::queue && each.index == batch.queue_index;
        });
        settle(batch, tick->tick, &*outcome);
    }
    publish(&*tick);
    return {};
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
            // Not by its own deadline, or a world that overruns would always go before the others.
            start_turn(now);
            break;
        case CommandQueue::Next::background_turn:
            start_turn(now + background_slack);
            break;
        case CommandQueue::Next::rest:
            break;
    }
}

void HostedWorld::publish(const TickRecord* tick) {
    if (store(tick)) {
        announce(tick);
    }
}

// The summary goes first, so that nobody hears of a tick that a call to get the world lacks.
void HostedWorld::announce(const TickRecord* tick) {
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
    send_answers();
}

void HostedWorld::send_answers() {
    for (const auto& reply : std::exchange(answers_, {})) {
        reply();
    }
    send_acknowledgements();
}

void HostedWorld::deliver() {
    RoomOutput output = room_.take_output();
    serve_audits(output);
    for (const std::string& warning : output.warnings) {
        facilities_.warn(id_, "world " + id_ + ": " + warning);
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
    facilities_.warn(id_, status.message);
    {
        const std::lock_guard lock(step_lock_);
        failed_ = true;
        scribe_.failed(room_, status.message);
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
    if (withholding_) {
        room_.take_output();  // It has a result that was never stored.
    }
    room_.drop_all(reason, status);
    room_.end_audits();
    RoomOutput output = room_.take_output();
    serve_audits(output);
    for (Delivery& delivery : output.deliveries) {
        if (auto* const closed = std::get_if<play::Closed>(&delivery.content);
            closed != nullptr && closed->reason == play::CloseReason::moved) {
            closed->address = marks_.move.address;
        }
    }
    audience_.deliver(output.deliveries, room_);
    audience_.dismiss({reason, static_cast<std::uint32_t>(status.code), status.to_string(),
                       room_.audit().epoch(), room_.audit().last_tick()},
                      status);
    send_answers();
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
            .state = hold().empty() ? room_.state() : WorldState::paused,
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
            .result = world.game().result,
            .abandoned = marks_.abandoned && room_.finished(),
            .hold = hold(),
            .watcher_count = audience_.watcher_count(),
            .first_held_tick = room_.first_held_tick()};
}

}  // namespace isostep::service
