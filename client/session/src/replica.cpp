// What a replica does with a snapshot or a frame, once it has all the assets that it names.
#include <algorithm>
#include <utility>

#include "faults.hpp"
#include "isostep/session.hpp"

namespace isostep {

bool Session::can_catch_up() const {
    if (snapshot_) {
        return snapshot_->whole() && assets_.has(snapshot_->assets);
    }
    return !frames_.empty() && assets_.has(frames_.front().assets);
}

SessionEvent Session::catch_up() {
    if (!can_catch_up()) {
        return {};
    }
    return snapshot_ ? load_snapshot() : advance();
}

SessionEvent Session::load_snapshot() {
    const WaitingSnapshot snapshot = *std::exchange(snapshot_, std::nullopt);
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
    // The last hashes agreed, so a frame that this world refuses is one that the server's would
    // have refused too.
    Result<TickResult> result = world_.advance(next.frame);
    assets_.release(next.assets);
    if (!result.ok()) {
        return end(fault(result.status().within("tick_frame.frame")));
    }
    if (options_.before_hash) {
        options_.before_hash(world_);
    }
    tick_ = next.frame.tick;
    hash_ = world_.hash();
    report_hash();
    if (hash_ != next.hash) {
        ask_for_snapshot();
        return event::Desynced{.tick = tick_, .server_hash = next.hash, .client_hash = hash_};
    }
    // A snapshot that was shared with another client can be older than the desync that it heals.
    if (tick_ <= told_tick_) {
        return {};
    }
    told_tick_ = tick_;
    std::vector<Event>& events = result->events;
    events.erase(std::remove_if(events.begin(), events.end(),
                                [this](const Event& each) { return !events_.selects(each); }),
                 events.end());
    return event::Ticked{.tick = tick_,
                         .hash = hash_,
                         .events = std::move(events),
                         .frame = std::move(next.frame),
                         .batch_results = std::move(result->batches)};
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
    frame_bytes_ = 0;
}

// If the transport takes nothing for long, the oldest report goes. The one that matters, the first
// that differs, is the newest until a snapshot has come.
void Session::report_hash() {
    std::vector<play::HashReport>& reports = request_.hash_reports;
    if (reports.size() == play::max_reports_per_request) {
        reports.erase(reports.begin());
    }
    reports.push_back(
        {.epoch = epoch_, .snapshot_number = snapshot_number_, .tick = tick_, .hash = hash_});
}

void Session::ask_for_snapshot() {
    phase_ = Phase::loading;
    discard_waiting();
    request_.snapshot_request = play::SnapshotRequest{snapshot_number_};
}

}  // namespace isostep
