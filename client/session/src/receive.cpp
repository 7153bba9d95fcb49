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

/// A frame that is further ahead than this is dropped, and asked for again in its time.
constexpr Tick max_early_ticks = 4096;

template <class T, class... Options>
constexpr bool is_one_of = (std::is_same_v<T, Options> || ...);

}  // namespace

SessionEvent Session::receive(std::string_view bytes) {
    if (phase_ == Phase::ended || phase_ == Phase::disconnected) {
        return {};
    }
    silence_ = {};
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
            if constexpr (is_one_of<T, std::monostate, play::InputRejected>) {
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

SessionEvent Session::receive_datagram(std::string_view bytes) {
    if (!datagrams_ || !is_connected()) {
        return {};
    }
    const Result<play::Datagram> datagram = play::decode_datagram(bytes);
    if (!datagram.ok()) {
        return end(fault(datagram.status()));
    }
    datagrams_->take_number(datagram->number);
    datagrams_->challenge = datagram->challenge;
    for (const play::Response& response : datagram->messages) {
        if (const auto* pong = std::get_if<play::Pong>(&response.message)) {
            take_pong(*pong);
            datagrams_->take_pong(std::chrono::milliseconds(250), clock_.round_trip());
        } else if (const auto* delta = std::get_if<play::StateDelta>(&response.message)) {
            const bool follows =
                !is_replica() && !delta->is_full() && datagram->snapshot_number == snapshot_number_;
            return follows ? on(*delta) : SessionEvent();
        } else if (const auto* frame = std::get_if<play::TickFrame>(&response.message);
                   frame && takes_frames() && datagram->snapshot_number == snapshot_number_ &&
                   frame->epoch == server_epoch_) {
            if (Status status = take_frame(*frame); !status.ok()) {
                return end(std::move(status));
            }
        }
    }
    return catch_up();
}

SessionEvent Session::on(const play::SnapshotStart& start) {
    if (!is_replica()) {
        return end(fault("snapshot_start", "is not for a thin client"));
    }
    if (snapshot_ && !snapshot_->whole) {
        return end(fault("snapshot_start", "came in the middle of another snapshot"));
    }
    if (start.snapshot_number <= snapshot_number_ ||
        start.epoch < std::max(epoch_, server_epoch_)) {
        return end(fault("snapshot_start", "is no later than the snapshot that is held"));
    }
    if (start.size_bytes == 0) {
        return end(fault("snapshot_start.size_bytes", "is 0"));
    }
    if (const std::uint64_t size = std::max(start.size_bytes, start.plain_bytes);
        size > options_.max_snapshot_bytes) {
        return end(over_limit("snapshot_start.size_bytes", "is " + std::to_string(size),
                              "max_snapshot_bytes", options_.max_snapshot_bytes));
    }
    if (start.plain_bytes != 0 && !options_.decompress) {
        return end(fault("snapshot_start.plain_bytes", "is set, and the join did not accept that"));
    }
    phase_ = Phase::loading;
    discard_waiting();
    snapshot_ = WaitingSnapshot{start};
    snapshot_number_ = start.snapshot_number;
    return {};
}

SessionEvent Session::on(const play::SnapshotChunk& chunk) {
    if (!snapshot_ || snapshot_->whole) {
        return end(fault("snapshot_chunk", "came outside a snapshot"));
    }
    if (chunk.data.size() > snapshot_->start.size_bytes - snapshot_->bytes.size()) {
        return end(fault("snapshot_chunk.data", "runs past the snapshot's size_bytes"));
    }
    snapshot_->bytes += chunk.data;
    const Status status =
        snapshot_->bytes.size() == snapshot_->start.size_bytes ? finish_snapshot() : Status{};
    return status.ok() ? catch_up() : end(status);
}

Status Session::finish_snapshot() {
    WaitingSnapshot& snapshot = *snapshot_;
    snapshot.whole = true;
    follow(snapshot.start.epoch, snapshot.start.tick);
    if (!options_.simulates) {
        return {};
    }
    if (snapshot.start.plain_bytes != 0) {
        Result<std::string> plain = options_.decompress(
            snapshot.bytes, static_cast<std::size_t>(snapshot.start.plain_bytes));
        if (!plain.ok()) {
            return fault(plain.status().within("snapshot"));
        }
        snapshot.bytes = *std::move(plain);
    }
    Result<std::vector<AssetId>> named = assets_named_by_snapshot(snapshot.bytes);
    if (!named.ok()) {
        return fault(named.status());
    }
    snapshot.assets = *std::move(named);
    assets_.hold(snapshot.assets);
    return {};
}

bool Session::takes_frames() const {
    return is_replica() && (snapshot_ ? snapshot_->whole : snapshot_number_ != 0);
}

SessionEvent Session::on(const play::TickFrame& message) {
    if (!is_replica()) {
        return end(fault("tick_frame", "is not for a thin client"));
    }
    if (!takes_frames()) {
        return end(fault("tick_frame", "came before a whole snapshot"));
    }
    if (message.epoch != server_epoch_) {
        return end(mismatch("tick_frame.epoch", message.epoch, server_epoch_));
    }
    // Datagrams may have brought it already, but the stream never skips one that they have not.
    if (datagrams_ ? message.tick > server_tick_ + 1 : message.tick != server_tick_ + 1) {
        return end(mismatch("tick_frame.tick", message.tick, server_tick_ + 1));
    }
    const Status status = take_frame(message);
    return status.ok() ? catch_up() : end(status);
}

Status Session::take_frame(const play::TickFrame& message) {
    if (message.tick != server_tick_ + 1) {
        if (message.tick > server_tick_ && message.tick - server_tick_ <= max_early_ticks) {
            early_frames_.try_emplace(message.tick, message);
        }
        return {};
    }
    Status status = queue_frame(message);
    early_frames_.erase(message.tick);
    while (status.ok() && !early_frames_.empty() &&
           early_frames_.begin()->first == server_tick_ + 1) {
        status = queue_frame(early_frames_.extract(early_frames_.begin()).mapped());
    }
    return status;
}

Status Session::queue_frame(const play::TickFrame& message) {
    server_tick_ = message.tick;
    // A world that has diverged is not worth stepping. The frames go on from the snapshot's tick.
    if (phase_ != Phase::playing && !snapshot_) {
        return {};
    }
    if (frame_bytes_ > options_.max_waiting_bytes) {
        return over_limit("tick_frame", "is one too many to wait for an asset", "max_waiting_bytes",
                          options_.max_waiting_bytes);
    }
    Result<Frame> frame = decode_frame(message.frame);
    if (!frame.ok()) {
        return fault(frame.status().within("tick_frame.frame"));
    }
    if (frame->tick != message.tick) {
        return mismatch("tick_frame.frame.tick", frame->tick, message.tick);
    }
    // Its assets are asked for now, so that frames in a row do not each wait for a round trip.
    std::vector<AssetId> named =
        options_.simulates ? assets_named_by(*frame) : std::vector<AssetId>();
    assets_.hold(named);
    frames_.push_back({*std::move(frame), message.hash, std::move(named),
                       sizeof(WaitingFrame) + message.frame.size()});
    frame_bytes_ += frames_.back().size_bytes;
    return {};
}

SessionEvent Session::on(const play::ClockNotice& notice) {
    joined_.paused = notice.paused;
    joined_.waiting = false;
    clock_.forget_schedule();

    pinged_at_.reset();
    return notice;
}

// While the inputs go by datagram, the stream's pongs only show that it is alive.
SessionEvent Session::on(const play::Pong& pong) {
    if (!uses_udp()) {
        take_pong(pong);
    }
    return {};
}

void Session::take_pong(const play::Pong& pong) {
    if (now_) {
        clock_.take(pong, *now_);
        clock_.steer({}, 0);
    }
    // After a reset it could be of either epoch, but then the clock was paused.
    if (clock_runs() && pong.open_tick != 0) {
        ponged_tick_ = std::max(ponged_tick_, pong.open_tick - 1);
    }
}

/// Takes note of the tick of a snapshot or a state, from which the server goes on.
void Session::follow(Epoch epoch, Tick tick) {
    if (epoch != server_epoch_) {
        // The server drops the inputs of an earlier epoch. A first snapshot that was shared may be
        // older than the join, and the ticks between are sealed.
        input_tick_ = sent_tick_ = epoch == joined_.epoch ? std::max(tick, joined_.tick) : tick;
        inputs_.clear();
        ponged_tick_ = 0;
    }
    server_epoch_ = epoch;
    server_tick_ = tick;
}

event::Loaded Session::start_playing(Epoch epoch, Tick tick, Hash hash) {
    using Why = event::Loaded::Cause;
    Why cause = std::exchange(reload_cause_, Why::resume);
    const bool new_timeline = !has_state_ || epoch != epoch_;
    if (new_timeline) {
        thin_news_ = {};
        cause = has_state_ ? Why::reset : Why::join;
        told_tick_ = tick;
    }
    if (!has_state_ && options_.ready_when_loaded && joined_.seat_id != 0 &&
        (joined_.waiting || now_)) {
        set_ready();
    }
    phase_ = Phase::playing;
    has_state_ = true;
    epoch_ = epoch;
    tick_ = tick;
    hash_ = hash;
    agreed_tick_ = tick;
    server_hashes_ = {hash};
    trail_.clear();
    smoother_ = {};
    if (predictor_) {
        predictor_->restart(new_timeline);
    }
    return {.cause = cause, .tick = tick, .hash = hash};
}

}  // namespace isostep
