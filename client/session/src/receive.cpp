// What a session does with each message from the server. It trusts none of them.
#include <algorithm>
#include <type_traits>
#include <utility>

#include "isostep/session.hpp"

namespace isostep {
namespace {

Status fault(const char* field, std::string message) {
    return {Code::data_loss, field, std::move(message)};
}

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

Event Session::receive(std::string_view bytes) {
    if (phase_ == Phase::ended) {
        return {};
    }
    Result<play::Response> response = play::decode_response(bytes);
    if (!response.ok()) {
        return fail(response.status());
    }
    return std::visit(
        [this]<class T>(T& message) -> Event {
            if (phase_ == Phase::joining &&
                !is_one_of<T, std::monostate, play::Joined, play::Closed>) {
                return fail(fault("joined", "must be the first message"));
            }
            if constexpr (is_one_of<T, std::monostate, play::InputRejected, play::ClockNotice>) {
                return std::move(message);
            } else {
                return on(std::move(message));
            }
        },
        response->message);
}

Event Session::on(const play::Joined& joined) {
    if (phase_ != Phase::joining) {
        return fail(fault("joined", "came twice"));
    }
    const bool any_seat = !options_.spectator && options_.seat_id == 0;
    if (any_seat ? joined.seat_id == 0 : joined.seat_id != options_.seat_id) {
        return fail(fault("joined.seat_id", "is " + std::to_string(joined.seat_id) +
                                                ", which is not what the join asked for"));
    }
    joined_ = joined;
    epoch_ = joined.epoch;
    phase_ = Phase::loading;
    return {};
}

Event Session::on(const play::SnapshotStart& start) {
    if (!is_replica()) {
        return fail(fault("snapshot_start", "is not for a thin client"));
    }
    if (incoming_) {
        return fail(fault("snapshot_start", "came in the middle of another snapshot"));
    }
    if (start.snapshot_number <= snapshot_number_ || start.epoch < epoch_) {
        return fail(fault("snapshot_start", "is no later than the snapshot that is held"));
    }
    if (start.size_bytes == 0) {
        return fail(fault("snapshot_start.size_bytes", "is 0"));
    }
    if (start.size_bytes > options_.max_snapshot_bytes) {
        return end({Code::resource_exhausted, "snapshot_start.size_bytes",
                    "is " + std::to_string(start.size_bytes) + ", and max_snapshot_bytes is " +
                        std::to_string(options_.max_snapshot_bytes)});
    }
    phase_ = Phase::loading;
    incoming_ = start;
    return {};
}

Event Session::on(const play::SnapshotChunk& chunk) {
    if (!incoming_) {
        return fail(fault("snapshot_chunk", "came outside a snapshot"));
    }
    if (chunk.data.size() > incoming_->size_bytes - incoming_bytes_.size()) {
        return fail(fault("snapshot_chunk.data", "runs past the snapshot's size_bytes"));
    }
    incoming_bytes_ += chunk.data;
    return incoming_bytes_.size() == incoming_->size_bytes ? load_snapshot() : Event{};
}

Event Session::load_snapshot() {
    const play::SnapshotStart start = *std::exchange(incoming_, std::nullopt);
    Result<World> world =
        World::from_snapshot(std::exchange(incoming_bytes_, {}), options_.execution);
    if (!world.ok()) {
        return fail(world.status());
    }
    if (world->tick() != start.tick || world->hash() != start.hash) {
        return fail(fault("snapshot", "does not have the tick and hash that were announced"));
    }
    world_ = std::move(*world);
    snapshot_number_ = start.snapshot_number;
    return start_playing(start.epoch, start.tick, start.hash);
}

Event Session::on(const play::TickFrame& message) {
    if (!is_replica()) {
        return fail(fault("tick_frame", "is not for a thin client"));
    }
    if (!has_state_ || incoming_) {
        return fail(fault("tick_frame", "came before a whole snapshot"));
    }
    if (message.epoch != epoch_) {
        return fail(mismatch("tick_frame.epoch", message.epoch, epoch_));
    }
    if (message.tick != server_tick_ + 1) {
        return fail(mismatch("tick_frame.tick", message.tick, server_tick_ + 1));
    }
    server_tick_ = message.tick;
    // A world that has diverged is not worth stepping. The frames go on from the snapshot's tick.
    return phase_ == Phase::playing ? advance(message) : Event{};
}

Event Session::advance(const play::TickFrame& message) {
    Result<Frame> frame = decode_frame(message.frame);
    if (!frame.ok()) {
        return fail(frame.status().within("tick_frame.frame"));
    }
    // The last hashes agreed, so a frame that this world refuses is one that the server's would
    // have refused too.
    Result<TickResult> result = world_.advance(*frame);
    if (!result.ok()) {
        return fail(result.status().within("tick_frame.frame"));
    }
    if (options_.before_hash) {
        options_.before_hash(world_);
    }
    tick_ = message.tick;
    hash_ = world_.hash();
    report_hash();
    if (hash_ != message.hash) {
        ask_for_snapshot();
        return event::Desynced{.tick = tick_, .server_hash = message.hash, .client_hash = hash_};
    }
    // A snapshot that was shared with another client can be older than the desync that it heals.
    if (tick_ <= told_tick_) {
        return {};
    }
    told_tick_ = tick_;
    return event::Ticked{tick_, hash_, std::move(*frame), std::move(*result)};
}

Event Session::on(play::TickState state) {
    if (is_replica()) {
        return fail(fault("tick_state", "is not for a replica"));
    }
    const bool same_timeline = has_state_ && state.epoch == epoch_;
    if (state.epoch < epoch_ || (same_timeline && state.tick <= tick_)) {
        return fail(fault("tick_state", "is no later than the state that is held"));
    }
    if (!in_id_order(state.bodies)) {
        return fail(fault("tick_state.bodies", "are not in id order"));
    }
    thin_bodies_ = std::move(state.bodies);
    if (!same_timeline) {
        return start_playing(state.epoch, state.tick, state.hash);
    }
    server_tick_ = state.tick;
    tick_ = state.tick;
    hash_ = state.hash;
    return event::Ticked{.tick = tick_, .hash = hash_};
}

// A replica has nearly always seen the desync itself by now. If not, it takes the server's word.
Event Session::on(const play::DesyncNotice& notice) {
    if (is_replica() && phase_ == Phase::playing && notice.epoch == epoch_ &&
        notice.snapshot_number == snapshot_number_) {
        ask_for_snapshot();
    }
    return notice;
}

Event Session::on(const play::Closed& closed) {
    ending_.reason = closed.reason;
    const bool left = closed.reason == play::CloseReason::left && closed.code == 0;
    return end(left ? Status{} : failure_from_wire(closed.code, closed.message));
}

event::Loaded Session::start_playing(Epoch epoch, Tick tick, Hash hash) {
    using Cause = event::Loaded::Cause;
    Cause cause = Cause::desync;
    if (!has_state_ || epoch != epoch_) {
        cause = has_state_ ? Cause::reset : Cause::join;
        told_tick_ = tick;
        // The server drops the inputs of an earlier epoch. A first snapshot that was shared may be
        // older than the join, and the ticks between are sealed.
        input_tick_ = epoch == joined_.epoch ? std::max(tick, joined_.tick) : tick;
    }
    phase_ = Phase::playing;
    has_state_ = true;
    epoch_ = epoch;
    server_tick_ = tick;
    tick_ = tick;
    hash_ = hash;
    return {.cause = cause, .tick = tick, .hash = hash};
}

Event Session::fail(const Status& cause) {
    return end({Code::data_loss, cause.field, cause.message + " (in a message from the server)"});
}

}  // namespace isostep
