// What a thin client does with its messages.
#include <algorithm>
#include <iterator>
#include <utility>

#include "faults.hpp"
#include "isostep/session.hpp"

namespace isostep {
namespace {

bool in_id_order(const std::vector<BodyState>& bodies) {
    const auto misplaced = [](const BodyState& a, const BodyState& b) { return a.id >= b.id; };
    return std::adjacent_find(bodies.begin(), bodies.end(), misplaced) == bodies.end();
}

template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
    std::move(from.begin(), from.end(), std::back_inserter(to));
}

}  // namespace

SessionEvent Session::on(play::TickState state) {
    if (is_replica()) {
        return end(fault("tick_state", "is not for a replica"));
    }
    const bool same_timeline = phase_ == Phase::playing && state.epoch == epoch_;
    if (state.epoch < epoch_ || (same_timeline && state.tick <= tick_)) {
        return end(fault("tick_state", "is no later than the state that is held"));
    }
    if (!in_id_order(state.bodies)) {
        return end(fault("tick_state.bodies", "are not in id order"));
    }
    thin_.replace(std::move(state.bodies), state.tick);
    follow(state.epoch, state.tick);
    if (!same_timeline) {
        return start_playing(state.epoch, state.tick, state.hash);
    }
    thin_news_.events = std::move(state.events);
    thin_news_.omitted_events = state.omitted_events;
    return tick_thin(state.tick, state.hash);
}

SessionEvent Session::on(const play::StateDelta& delta) {
    if (is_replica()) {
        return end(fault("state_delta", "is not for a replica"));
    }
    // A datagram may have overtaken it.
    if (!delta.is_full() &&
        (phase_ != Phase::playing || delta.epoch != epoch_ || delta.tick <= tick_)) {
        return {};
    }
    if (Status status = thin_.apply(delta); !status.ok()) {
        return end(std::move(status));
    }
    follow(delta.epoch, delta.tick);
    if (delta.is_full()) {
        snapshot_number_ = delta.snapshot_number;
        return start_playing(delta.epoch, delta.tick, delta.hash);
    }
    return tick_thin(delta.tick, delta.hash);
}

event::Ticked Session::tick_thin(Tick tick, Hash hash) {
    tick_ = thin_news_.tick = tick;
    hash_ = thin_news_.hash = hash;
    if (now_) {
        smoother_.add_tick(thin_.awake_poses(clock_.period()), *now_, clock_.period());
    }
    return std::exchange(thin_news_, {});
}

SessionEvent Session::on(play::TickNews news) {
    if (is_replica()) {
        return end(fault("tick_news", "is not for a replica"));
    }
    if (thin_news_.events.size() + thin_news_.game_events.size() +
            thin_news_.frame.messages.size() >
        greatest_max_events) {
        return end(fault("tick_news", "keep coming without a state"));
    }
    move_to_end(news.events, thin_news_.events);
    move_to_end(news.game_events, thin_news_.game_events);
    move_to_end(news.messages, thin_news_.frame.messages);
    thin_news_.omitted_events += news.omitted_events;
    return {};
}

SessionEvent Session::on(play::GameNotice notice) {
    thin_.game_data = std::move(notice.data);
    return {};
}

SessionEvent Session::on(play::SeatsNotice notice) {
    thin_.seats = std::move(notice.seats);
    return {};
}

SessionEvent Session::on(const play::BecameThin& notice) {
    // Until the first state comes, it shows what it last had.
    thin_.replace(bodies(), tick_);
    options_.kind = play::ClientKind::thin;
    phase_ = Phase::loading;
    reload_cause_ = event::Loaded::Cause::resume;
    discard_waiting();
    request_.hash_reports.clear();
    request_.snapshot_request.reset();
    if (predictor_) {
        later_events_.emplace_back(
            event::Predicted{.tick = tick_, .events = predictor_->give_up()});
        predictor_.reset();
    }
    world_ = World();
    return notice;
}

}  // namespace isostep
