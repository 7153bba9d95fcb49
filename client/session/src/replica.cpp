// What a replica does with a snapshot or a frame, once it has all the assets that it names, and
// when it predicts.
#include <algorithm>
#include <utility>

#include "faults.hpp"
#include "isostep/session.hpp"

namespace isostep {

bool Session::can_catch_up() const {
    if (!later_events_.empty()) {
        return true;
    }
    if (snapshot_) {
        return snapshot_->whole && assets_.has(snapshot_->assets);
    }
    return !frames_.empty() && assets_.has(frames_.front().assets);
}

SessionEvent Session::catch_up() {
    if (!can_catch_up()) {
        return {};
    }
    if (!later_events_.empty()) {
        SessionEvent event = std::move(later_events_.front());
        later_events_.pop_front();
        return event;
    }
    return snapshot_ ? load_snapshot() : advance();
}

SessionEvent Session::load_snapshot() {
    const WaitingSnapshot snapshot = *std::exchange(snapshot_, std::nullopt);
    if (!options_.simulates) {
        return start_playing(snapshot.start.epoch, snapshot.start.tick, snapshot.start.hash);
    }
    Result<World> world = World::from_snapshot(snapshot.bytes, options_.execution);
    assets_.release(snapshot.assets);
    if (!world.ok()) {
        return end(fault(world.status()));
    }
    if (world->tick() != snapshot.start.tick || world->hash() != snapshot.start.hash) {
        return end(fault("snapshot", "does not have the tick and hash that were announced"));
    }
    world_ = std::move(*world);
    if (options_.recorder != nullptr) {
        options_.recorder->start(snapshot.start.epoch, world_);
    }
    return start_playing(snapshot.start.epoch, snapshot.start.tick, snapshot.start.hash);
}

SessionEvent Session::advance() {
    WaitingFrame next = std::move(frames_.front());
    frames_.pop_front();
    frame_bytes_ -= next.size_bytes;
    if (!options_.simulates) {
        tick_ = next.frame.tick;
        hash_ = next.hash;
        return tell_tick(std::move(next.frame), {});
    }
    if (options_.testifies) {
        trail_.before_tick(world_);
    }
    // A frame that is refused in the state that agreed is one that the server's world would have
    // refused too. But a world that fails only here has diverged, and leaves no hash but 0.
    Result<TickResult> result = world_.advance(next.frame);
    if (!result.ok() && world_.status().ok() && agreed_tick_ == tick_ && world_.hash() == hash_) {
        return end(fault(result.status().within("tick_frame.frame")));
    }
    tick_ = next.frame.tick;
    server_hashes_.push_back(next.hash);
    play::Testimony testimony{.failure = result.status().ok() ? "" : result.status().to_string()};
    if (result.ok() && options_.before_hash) {
        testimony.changed_after_advance = world_.hash() == next.hash;
        options_.before_hash(world_);
    }
    const bool hashes = hash_is_due(tick_);
    hash_ = hashes ? world_.hash() : next.hash;
    hash_ = result.ok() ? hash_ : 0;
    keep(next, result);
    assets_.release(next.assets);
    if (hash_ != next.hash || !result.ok()) {
        return desync(std::move(testimony));
    }
    if (hashes) {
        agree();
    }
    // A snapshot that was shared with another client can be older than the desync that it heals.
    if (tick_ <= told_tick_) {
        return {};
    }
    return tell_tick(std::move(next.frame), *std::move(result));
}

/// For the recorder and for an audit, each of which needs what the rules did.
void Session::keep(const WaitingFrame& sent, const Result<TickResult>& result) {
    if (!options_.testifies && options_.recorder == nullptr) {
        return;
    }
    audit::Trail::Step step{sent.frame, sent.hash,
                            !sent.frame.rule_commands && world_.runs_rules()};
    if (result.ok() && step.ran_rules) {
        step.frame.rule_commands = result->rule_commands;
    }
    if (result.ok() && options_.recorder != nullptr) {
        options_.recorder->add(step.frame, hash_, world_, assets_.store());
        if (hash_ != sent.hash) {
            options_.recorder->add_state(world_);
        }
    }
    if (options_.testifies) {
        for (const AssetId& id : sent.assets) {
            step.assets.push_back(assets_.store().find(id));
        }
        trail_.after_tick(std::move(step));
    }
}

event::Ticked Session::tell_tick(Frame frame, TickResult result) {
    told_tick_ = tick_;
    for (const SeatInput& input : frame.inputs) {
        counts_.sealed_inputs += input.seat_id == joined_.seat_id ? 1 : 0;
        counts_.missing_inputs += input.seat_id == joined_.seat_id && input.missing ? 1 : 0;
    }
    std::vector<Event>& events = result.events;
    events.erase(std::remove_if(events.begin(), events.end(),
                                [this](const Event& each) { return !events_.selects(each); }),
                 events.end());
    event::Ticked ticked{.tick = tick_,
                         .hash = hash_,
                         .events = std::move(events),
                         .frame = std::move(frame),
                         .batch_results = std::move(result.batches),
                         .game_events = std::move(result.game_events)};
    if (predictor_) {
        predictor_->confirm(ticked);
    } else if (now_ && frames_.size() < 2) {
        smoother_.add_tick(world_.awake_poses(), *now_, clock_.period());
    }
    return ticked;
}

bool Session::prediction_is_due() const {
    if (!predicts()) {
        return false;
    }
    const bool has_news = predictor_->is_wrong() || predictor_->has_news();
    const bool waited = !now_ || !clock_runs() || *now_ - predicted_at_ >= 2 * clock_.period();
    return predictor_->target(tick_, input_tick_) > predicted_target_ ||
           (has_news && (waited || !predictor_->has_run()));
}

SessionEvent Session::predict() {
    if (!predicts()) {
        return {};
    }
    add_inputs();
    if (const auto limited = predictor_->fit_delay(network().lead_ticks)) {
        later_events_.emplace_back(*limited);
    }
    const Tick target = predictor_->target(tick_, input_tick_);
    const bool moves = predictor_->is_wrong() || target > predictor_->world().tick();
    predicted_at_ = now_.value_or(Time{});
    predicted_target_ = target;
    const bool on_schedule = steers() && clock_.knows_schedule();
    const Time since =
        on_schedule
            ? std::min(clock_.due_time(target + predictor_->input_delay_ticks()), predicted_at_)
            : predicted_at_;
    event::Predicted predicted = predictor_->run(world_, target, inputs_, smoother_, since);
    if (predicted.rerun_ticks > 0) {
        ++counts_.rollbacks;
        counts_.rollback_ticks = predicted.rerun_ticks;
    }
    return moves || !predicted.events.empty() ? SessionEvent(std::move(predicted)) : SessionEvent();
}

void Session::discard_waiting() {
    if (snapshot_) {
        assets_.release(snapshot_->assets);
    }
    for (const WaitingFrame& each : frames_) {
        assets_.release(each.assets);
    }
    snapshot_.reset();
    frames_.clear();
    early_frames_.clear();
    frame_bytes_ = 0;
}

}  // namespace isostep
