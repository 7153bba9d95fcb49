// How a session joins, and comes back after it has lost its connection.
#include <algorithm>
#include <functional>
#include <random>
#include <utility>

#include "faults.hpp"
#include "isostep/rules.hpp"
#include "isostep/session.hpp"

namespace isostep {
namespace {

using namespace std::chrono_literals;

/// Anywhere in the upper three quarters of a time that doubles, so that clients that were cut off
/// together do not come back together.
Duration back_off(std::uint32_t attempt, std::uint64_t seed) {
    constexpr Duration first = 200ms;
    constexpr Duration longest = 4s;
    const Duration most = std::min(longest, first * (1 << std::min(attempt - 1, 8U)));
    return most / 4 + most * 3 / 4 *
                          static_cast<std::int64_t>(std::mt19937_64(seed + attempt)() % 1024) /
                          1024;
}

}  // namespace

play::Join Session::make_join() const {
    const bool keeps_seat = options_.reconnect_timeout > Duration::zero() && !options_.spectator;
    return {.world_id = options_.world_id,
            .seat_id = options_.seat_id,
            .spectator = options_.spectator,
            .kind = options_.kind,
            .simulation_version = simulation_version,
            .events = options_.events,
            .player_id = options_.player_id,
            .rules = options_.execution.rules ? options_.execution.rules->id() : RulesId{},
            .view = options_.view,
            .resume_token = keeps_seat ? options_.resume_token : "",
            .resume = outage_ ? std::optional(outage_->resume) : std::nullopt,
            .may_become_thin = options_.may_become_thin,
            .accepts_zstd = options_.decompress != nullptr,
            .wants_datagrams = options_.has_datagrams,
            .build = this_build(options_.execution),
            .labels = options_.labels};
}

SessionEvent Session::on(const play::Joined& joined) {
    if (phase_ != Phase::joining) {
        return end(fault("joined", "came twice"));
    }
    const SeatId asked = outage_ ? joined_.seat_id : options_.seat_id;
    const bool any_seat = !options_.spectator && asked == 0;
    if (any_seat ? joined.seat_id == 0 : joined.seat_id != asked) {
        return end(fault("joined.seat_id", "is " + std::to_string(joined.seat_id) +
                                               ", which is not what the join asked for"));
    }
    if (joined.continues && (!outage_ || outage_->resume.epoch != joined.epoch)) {
        return end(fault("joined.continues", "is set, and there is no state to go on from"));
    }
    joined_ = joined;
    phase_ = Phase::loading;
    clock_ = ServerClock(std::clamp(joined.tick_rate, 1U, limits::max_tick_rate_hz));
    ponged_tick_ = joined.epoch == server_epoch_ ? joined.tick : 0;
    if (joined.datagrams && options_.has_datagrams && now_) {
        datagrams_.emplace();
    }
    epoch_ = has_state_ ? epoch_ : joined.epoch;
    sent_sequence_ = joined.message_sequence;
    if (outage_) {
        return resume(joined);
    }
    last_sequence_ = joined.message_sequence;
    if (options_.prediction && is_replica() && options_.simulates && joined.seat_id != 0) {
        predictor_.emplace(*options_.prediction, *World::create({}, options_.execution), events_,
                           joined);
    }
    return {};
}

SessionEvent Session::resume(const play::Joined& joined) {
    outage_.reset();
    ++counts_.reconnects;
    request_.ready = ready_;
    if (witness_) {
        request_.testimony = witness_->testimony();
    }
    on(play::MessagesSealed{joined.message_sequence});
    if (joined.continues) {
        phase_ = Phase::playing;
        snapshot_number_ = 1;
        server_epoch_ = epoch_;
        server_tick_ = tick_;
    }
    return event::Resumed{};
}

SessionEvent Session::on(const play::MessagesSealed& sealed) {
    while (!messages_.empty() && messages_.front().sequence <= sealed.sequence) {
        messages_.pop_front();
    }
    return {};
}

SessionEvent Session::on(const play::Closed& closed) {
    using play::CloseReason;
    const bool ok = closed.code == 0 &&
                    (closed.reason == CloseReason::left || closed.reason == CloseReason::finished);
    const Status status = ok ? Status{} : failure_from_wire(closed.code, closed.message);
    ending_.reason = closed.reason;
    ending_.result = closed.result;
    if (closed.reason == CloseReason::moved) {
        moved_to_ = closed.address;
    }
    const bool may_return = closed.reason == CloseReason::too_slow ||
                            closed.reason == CloseReason::moved ||
                            closed.reason == CloseReason::server_restarting ||
                            (closed.reason == CloseReason::server_stopping && outage_);
    return may_return ? disconnect(status) : end(status);
}

bool Session::is_silent() const {
    const bool expects_answers = is_connected() || (phase_ == Phase::joining && outage_);
    return expects_answers && options_.reconnect_timeout > Duration::zero() &&
           silence_ > options_.silence_timeout;
}

SessionEvent Session::disconnect(Status cause) {
    const bool may_return = now_ && (options_.spectator || !options_.resume_token.empty()) &&
                            (is_connected() || outage_);
    if (phase_ == Phase::ended || !may_return ||
        *now_ - (outage_ ? outage_->since : *now_) >= options_.reconnect_timeout) {
        return end(std::move(cause));
    }
    if (!outage_) {
        const bool can_go_on = is_replica() && phase_ == Phase::playing;
        outage_ = Outage{*now_, can_go_on ? play::Resume{epoch_, tick_, hash_} : play::Resume{}};
    }
    const bool is_redirected = ending_.reason == play::CloseReason::moved && outage_->attempts == 0;
    phase_ = Phase::disconnected;
    ending_ = {};
    discard_waiting();
    assets_.start_stream();
    request_ = {};
    oversized_inputs_.clear();
    datagrams_.reset();
    pinged_at_.reset();
    snapshot_number_ = 0;
    sent_tick_ = 0;
    const std::uint64_t seed =
        std::hash<std::string>()(options_.resume_token) + static_cast<std::uint64_t>(now_->count());
    ++outage_->attempts;
    const Duration wait = is_redirected ? Duration::zero() : back_off(outage_->attempts, seed);
    outage_->next_attempt = *now_ + wait;
    return event::Reconnecting{std::move(cause), outage_->attempts, wait};
}

bool Session::start_reconnecting() {
    if (phase_ != Phase::disconnected || *now_ < outage_->next_attempt) {
        return false;
    }
    phase_ = Phase::joining;
    silence_ = {};
    request_.join = make_join();
    return true;
}

void Session::renew_token(std::string token) { request_.access_token = std::move(token); }

void Session::leave() { request_.leave = true; }

}  // namespace isostep
