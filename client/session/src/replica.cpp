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
    // The last hashes agreed, so a frame that this world refuses is one that the server's would
    // have refused too. But rules that fail only here have diverged, and leave no hash but 0.
    Result<TickResult> result = world_.advance(next.frame);
    assets_.release(next.assets);
    if (!result.ok() && (!world_.runs_rules() || world_.status().ok())) {
        return end(fault(result.status().within("tick_frame.frame")));
    }
    if (result.ok() && options_.before_hash) {
        options_.before_hash(world_);
    }
    tick_ = next.frame.tick;
    const Hash last_hash = std::exchange(hash_, result.ok() ? world_.hash() : 0);
    // The report before may have been lost, and the server is to know the last tick that agreed.
    if (hash_ != next.hash && datagrams_ && request_.hash_reports.empty()) {
        report_hash(tick_ - 1, last_hash);
    }
    report_hash(tick_, hash_);
    if (hash_ != next.hash || !result.ok()) {
        ask_for_snapshot();
        return event::Desynced{.tick = tick_, .server_hash = next.hash, .client_hash = hash_};
    }
    // A snapshot that was shared with another client can be older than the desync that it heals.
    if (tick_ <= told_tick_) {
        return {};
    }
    return tell_tick(std::move(next.frame), *std::move(result));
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

// If the transport takes nothing for long, the oldest report goes. The one that matters, the first
// that differs, is the newest until a snapshot has come.
void Session::report_hash(Tick tick, Hash hash) {
    std::vector<play::HashReport>& reports = request_.hash_reports;
    if (reports.size() == play::max_reports_per_request) {
        reports.erase(reports.begin());
    }
    reports.push_back(
        {.epoch = epoch_, .snapshot_number = snapshot_number_, .tick = tick, .hash = hash});
}

void Session::ask_for_snapshot() {
    reload_cause_ = event::Loaded::Cause::desync;
    phase_ = Phase::loading;
    discard_waiting();
    request_.snapshot_request = play::SnapshotRequest{snapshot_number_};
}

}  // namespace isostep
