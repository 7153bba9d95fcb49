// What a session does with each message from the server. It trusts none of them.
#include <algorithm>
#include <type_traits>
#include <utility>

#include "faults.hpp"
#include "isostep/session.hpp"

namespace isostep {
namespace {

Status mismatch(const char* field, std::uint64_t found, std::uint64_t expected) {
    return fault(field, "is " + std::to_string(found) + " instead of " + std::to_string(expected));
}

bool in_id_order(const std::vector<BodyState>& bodies) {
    const auto misplaced = [](const BodyState& a, const BodyState& b) { return a.id >= b.id; };
    return std::adjacent_find(bodies.begin(), bodies.end(), misplaced) == bodies.end();
}

template <class T, class... Options>
constexpr bool is_one_of = (std::is_same_v<T, Options> || ...);

}  // namespace

SessionEvent Session::receive(std::string_view bytes) {
    if (phase_ == Phase::ended) {
        return {};
    }
    Result<play::Response> response = play::decode_response(bytes);
    if (!response.ok()) {
        return end(fault(response.status()));
    }
    return std::visit(
        [this]<class T>(T& message) -> SessionEvent {
            if (phase_ == Phase::joining &&
                !is_one_of<T, std::monostate, play::Joined, play::Closed>) {
                return end(fault("joined", "must be the first message"));
            }
            if constexpr (is_one_of<T, std::monostate, play::InputRejected, play::ClockNotice>) {
                return std::move(message);
            } else if constexpr (is_one_of<T, play::AssetChunk, play::AssetRefused>) {
                const Status status = assets_.take(message);
                return status.ok() ? catch_up() : end(status);
            } else {
                return on(std::move(message));
            }
        },
        response->message);
}

SessionEvent Session::on(const play::Joined& joined) {
    if (phase_ != Phase::joining) {
        return end(fault("joined", "came twice"));
    }
    const bool any_seat = !options_.spectator && options_.seat_id == 0;
    if (any_seat ? joined.seat_id == 0 : joined.seat_id != options_.seat_id) {
        return end(fault("joined.seat_id", "is " + std::to_string(joined.seat_id) +
                                               ", which is not what the join asked for"));
    }
    joined_ = joined;
    epoch_ = joined.epoch;
    phase_ = Phase::loading;
    return {};
}

SessionEvent Session::on(const play::SnapshotStart& start) {
    if (!is_replica()) {
        return end(fault("snapshot_start", "is not for a thin client"));
    }
    if (snapshot_ && !snapshot_->whole()) {
        return end(fault("snapshot_start", "came in the middle of another snapshot"));
    }
    if (start.snapshot_number <= snapshot_number_ ||
        start.epoch < std::max(epoch_, server_epoch_)) {
        return end(fault("snapshot_start", "is no later than the snapshot that is held"));
    }
    if (start.size_bytes == 0) {
        return end(fault("snapshot_start.size_bytes", "is 0"));
    }
    if (start.size_bytes > options_.max_snapshot_bytes) {
        return end(over_limit("snapshot_start.size_bytes", "is " + std::to_string(start.size_bytes),
                              "max_snapshot_bytes", options_.max_snapshot_bytes));
    }
    phase_ = Phase::loading;
    discard_waiting();
    snapshot_ = WaitingSnapshot{start};
    snapshot_number_ = start.snapshot_number;
    return {};
}

SessionEvent Session::on(const play::SnapshotChunk& chunk) {
    if (!snapshot_ || snapshot_->whole()) {
        return end(fault("snapshot_chunk", "came outside a snapshot"));
    }
    if (chunk.data.size() > snapshot_->start.size_bytes - snapshot_->bytes.size()) {
        return end(fault("snapshot_chunk.data", "runs past the snapshot's size_bytes"));
    }
    snapshot_->bytes += chunk.data;
    if (!snapshot_->whole()) {
        return {};
    }
    Result<std::vector<AssetId>> named = assets_named_by_snapshot(snapshot_->bytes);
    if (!named.ok()) {
        return end(fault(named.status()));
    }
    snapshot_->assets = *std::move(named);
    assets_.hold(snapshot_->assets);
    follow(snapshot_->start.epoch, snapshot_->start.tick);
    return catch_up();
}

SessionEvent Session::on(const play::TickFrame& message) {
    if (!is_replica()) {
        return end(fault("tick_frame", "is not for a thin client"));
    }
    if (snapshot_ ? !snapshot_->whole() : !has_state_) {
        return end(fault("tick_frame", "came before a whole snapshot"));
    }
    if (message.epoch != server_epoch_) {
        return end(mismatch("tick_frame.epoch", message.epoch, server_epoch_));
    }
    if (message.tick != server_tick_ + 1) {
        return end(mismatch("tick_frame.tick", message.tick, server_tick_ + 1));
    }
    server_tick_ = message.tick;
    // A world that has diverged is not worth stepping. The frames go on from the snapshot's tick.
    if (phase_ != Phase::playing && !snapshot_) {
        return {};
    }
    if (frame_bytes_ > options_.max_waiting_bytes) {
        return end(over_limit("tick_frame", "is one too many to wait for an asset",
                              "max_waiting_bytes", options_.max_waiting_bytes));
    }
    Result<Frame> frame = decode_frame(message.frame);
    if (!frame.ok()) {
        return end(fault(frame.status().within("tick_frame.frame")));
    }
    // Its assets are asked for now, so that frames in a row do not each wait for a round trip.
    std::vector<AssetId> named = assets_named_by(*frame);
    assets_.hold(named);
    frames_.push_back({*std::move(frame), message.hash, std::move(named),
                       sizeof(WaitingFrame) + message.frame.size()});
    frame_bytes_ += frames_.back().size_bytes;
    return catch_up();
}

SessionEvent Session::on(play::TickState state) {
    if (is_replica()) {
        return end(fault("tick_state", "is not for a replica"));
    }
    const bool same_timeline = has_state_ && state.epoch == epoch_;
    if (state.epoch < epoch_ || (same_timeline && state.tick <= tick_)) {
        return end(fault("tick_state", "is no later than the state that is held"));
    }
    if (!in_id_order(state.bodies)) {
        return end(fault("tick_state.bodies", "are not in id order"));
    }
    thin_bodies_ = std::move(state.bodies);
    follow(state.epoch, state.tick);
    if (!same_timeline) {
        return start_playing(state.epoch, state.tick, state.hash);
    }
    tick_ = state.tick;
    hash_ = state.hash;
    return event::Ticked{tick_, hash_, std::move(state.events), state.omitted_events};
}

// A replica has nearly always seen the desync itself by now. If not, it takes the server's word.
SessionEvent Session::on(const play::DesyncNotice& notice) {
    if (is_replica() && phase_ == Phase::playing && notice.epoch == epoch_ &&
        notice.snapshot_number == snapshot_number_) {
        ask_for_snapshot();
    }
    return notice;
}

SessionEvent Session::on(const play::Closed& closed) {
    ending_.reason = closed.reason;
    const bool left = closed.reason == play::CloseReason::left && closed.code == 0;
    return end(left ? Status{} : failure_from_wire(closed.code, closed.message));
}

/// Takes note of the tick of a snapshot or a state, from which the server goes on.
void Session::follow(Epoch epoch, Tick tick) {
    if (epoch != server_epoch_) {
        // The server drops the inputs of an earlier epoch. A first snapshot that was shared may be
        // older than the join, and the ticks between are sealed.
        input_tick_ = epoch == joined_.epoch ? std::max(tick, joined_.tick) : tick;
    }
    server_epoch_ = epoch;
    server_tick_ = tick;
}

event::Loaded Session::start_playing(Epoch epoch, Tick tick, Hash hash) {
    using Cause = event::Loaded::Cause;
    Cause cause = Cause::desync;
    if (!has_state_ || epoch != epoch_) {
        cause = has_state_ ? Cause::reset : Cause::join;
        told_tick_ = tick;
    }
    phase_ = Phase::playing;
    has_state_ = true;
    epoch_ = epoch;
    tick_ = tick;
    hash_ = hash;
    return {.cause = cause, .tick = tick, .hash = hash};
}

}  // namespace isostep
