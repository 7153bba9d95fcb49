// What a session sends, when, and by which path.
#include <algorithm>
#include <utility>

#include "isostep/session.hpp"

namespace isostep {
namespace {

using namespace std::chrono_literals;

/// A datagram has so many of the last inputs, if their ticks may still be open.
constexpr Tick inputs_per_datagram = 6;
/// An input that is overdue by more ticks than this is not worth sending, and one that is
/// so much too early is taken back.
constexpr Tick max_overdue_ticks = 3;

Tick back_from(Tick tick, Tick ticks) { return tick - std::min(tick, ticks); }

}  // namespace

bool Session::steers() const {
    return options_.input_lead_ticks == 0 && joined_.clock != Clock::manual &&
           clock_.knows_round_trip();
}

/// As far as is known, however many frames have yet to be read.
Tick Session::sealed_tick() const {
    return steers() ? std::max(server_tick_, ponged_tick_) : server_tick_;
}

// A strict clock may wait for others, so the schedule alone must not carry the inputs far ahead.
Tick Session::due_input_tick() const {
    const Tick sealed = sealed_tick();
    Tick lead = std::max(options_.input_lead_ticks, 1U);
    if (steers()) {
        const Tick usual = clock_.lead_ticks();
        lead = clock_runs() && clock_.knows_schedule() ? back_from(clock_.due_tick(*now_), sealed)
                                                       : usual;
        const auto round_trip =
            static_cast<Tick>((clock_.round_trip() + 4 * clock_.jitter()) / clock_.period());
        lead = joined_.clock == Clock::strict ? std::min(lead, round_trip + 3) : lead;
    }
    return sealed + std::clamp<Tick>(lead, 1, Tick{joined_.max_input_lead_ticks} + 1);
}

// Every tick up to the lead gets an input, during a reload or a wait for assets too.
void Session::add_inputs() {
    if (!has_state_ || joined_.seat_id == 0 || !is_connected()) {
        return;
    }
    const Tick due = due_input_tick();
    if (steers() && clock_runs() && clock_.knows_schedule() &&
        input_tick_ > due + max_overdue_ticks) {
        take_back_inputs_after(due);
    }
    Tick given = std::max(input_tick_, sealed_tick());
    if (due > given && steers() && clock_.knows_schedule()) {
        if (given == input_tick_ && due == clock_.due_tick(*now_)) {
            clock_.note_sent(given + 1, *now_);
        }
        given = joined_.clock == Clock::real_time
                    ? std::max(given, back_from(due, max_overdue_ticks + 1))
                    : given;
    }
    while (given < due) {
        inputs_.insert_or_assign(++given, input_);
        input_tick_ = given;
    }
    // The prediction needs those that the confirmed world has yet to reach, and so may a resend.
    const Tick oldest = predictor_ ? std::max(std::min(tick_, server_tick_),
                                              back_from(due, Tick{2} * max_prediction_ticks))
                                   : server_tick_;
    inputs_.erase(inputs_.begin(), inputs_.upper_bound(oldest));
}

// Inputs ran on by a schedule that no longer holds, as when the server stalled. The controls would
// be dead until it caught up. Later inputs will replace these at the server.
void Session::take_back_inputs_after(Tick tick) {
    input_tick_ = tick;
    sent_tick_ = std::min(sent_tick_, tick);
    inputs_.erase(inputs_.upper_bound(tick), inputs_.end());
    if (predictor_) {
        predictor_->doubt();
    }
}

std::vector<play::TickInput> Session::inputs_after(Tick tick) const {
    const bool any_tick =
        options_.input_lead_ticks == 0 && joined_.clock == Clock::real_time && !steers();
    std::vector<play::TickInput> inputs;
    for (auto each = inputs_.upper_bound(std::max(tick, sealed_tick()));
         each != inputs_.end() && inputs.size() < play::max_inputs_per_request; ++each) {
        inputs.push_back({server_epoch_, any_tick ? 0 : each->first, each->second});
    }
    return inputs;
}

play::Ping Session::ping() const {
    const auto sent_us = std::chrono::duration_cast<std::chrono::microseconds>(*now_).count();
    return {static_cast<std::uint64_t>(sent_us), uses_udp(),
            datagrams_ ? datagrams_->challenge : 0};
}

std::optional<play::Receipt> Session::receipt() const {
    if (!datagrams_ || (is_replica() ? !takes_frames() : phase_ != Phase::playing)) {
        return std::nullopt;
    }
    if (!is_replica()) {
        return play::Receipt{.epoch = epoch_,
                             .snapshot_number = snapshot_number_,
                             .tick = tick_,
                             .earlier_ticks = thin_.earlier_ticks()};
    }
    return play::Receipt{server_epoch_, snapshot_number_, server_tick_,
                         early_frames_.empty() ? 0 : early_frames_.rbegin()->first - 1};
}

// The stream can die while datagrams go on, as when the address changes.
Time Session::next_ping() const {
    if (!now_ || (!is_connected() && !request_.join)) {
        return Time::max();
    }
    if (!pinged_at_) {
        return Time::min();
    }
    if (!uses_udp()) {
        return *pinged_at_ + (clock_runs() ? 100ms : 1000ms);
    }
    // Each client has its own moment of the second. Those whose clocks started together would
    // otherwise ping together, and a message on the stream costs the server several datagrams.
    const Duration moment = 1ms * static_cast<int>(joined_.datagrams->connection_id % 1000);
    return *pinged_at_ + 1s - (*pinged_at_ + moment) % 1s;
}

// A player's inputs set the pace. This is for when it has none to send.
Time Session::next_datagram() const {
    if (!datagrams_ || !is_connected()) {
        return Time::max();
    }
    if (!uses_udp()) {
        return datagrams_->next_probe();
    }
    return datagrams_->sent_at() +
           (clock_runs() ? std::clamp<Duration>(clock_.period() * 3 / 2, 10ms, 50ms) : 50ms);
}

Time Session::next_due() const {
    if (phase_ == Phase::disconnected) {
        return outage_->next_attempt;
    }
    Time due = std::min(next_ping(), next_datagram());
    if (joined_.seat_id != 0 && steers() && clock_runs() && clock_.knows_schedule()) {
        const Time next_input = clock_.due_time(std::max(input_tick_, sealed_tick()) + 1);
        due = next_input > *now_ ? std::min(due, next_input) : due;
    }
    return due;
}

std::optional<std::string> Session::take_request() {
    if (phase_ == Phase::ended || phase_ == Phase::disconnected) {
        return std::nullopt;
    }
    add_inputs();
    const bool ping_is_due = now_ && *now_ >= next_ping();
    play::Request request = std::exchange(request_, {});
    if (is_connected()) {
        assets_.add_news_to(request);
        for (const play::NumberedMessage& message : messages_) {
            if (message.sequence > sent_sequence_) {
                request.messages.push_back(message);
            }
        }
        sent_sequence_ = last_sequence_;
    }
    if (uses_udp() && !request.snapshot_request && !request.leave) {
        std::swap(request.hash_reports, request_.hash_reports);
        request.inputs = std::exchange(oversized_inputs_, {});
    } else if (is_connected()) {
        request.inputs = inputs_after(sent_tick_);
        sent_tick_ = input_tick_;
    }
    if (ping_is_due) {
        request.ping = ping();
        request.ping->round_trip_us =
            static_cast<std::uint32_t>(std::min<Duration>(clock_.round_trip(), 1h) / 1us);
        request.receipt = receipt();
        pinged_at_ = now_;
    }
    std::string bytes = play::encode(request);
    return bytes.empty() ? std::nullopt : std::optional(std::move(bytes));
}

bool Session::request_is_urgent() const {
    const bool input_is_due =
        steers() && clock_runs() && joined_.seat_id != 0 && due_input_tick() > sent_tick_;
    return request_.snapshot_request.has_value() || request_.is_about_audit() ||
           assets_.has_news() || input_is_due || !request_.access_token.empty() ||
           request_.hash_reports.size() == play::max_reports_per_request ||
           (now_ && *now_ >= next_ping());
}

std::optional<std::string> Session::take_datagram() {
    if (!datagrams_ || !is_connected()) {
        return std::nullopt;
    }
    add_inputs();
    const bool has_inputs = uses_udp() && !inputs_.empty() && input_tick_ > sent_tick_;
    if (!has_inputs && *now_ < next_datagram()) {
        return std::nullopt;
    }
    datagrams_->note_sent(*now_);
    play::Request request{.ping = ping()};
    if (!uses_udp()) {
        return play::encode(request);
    }
    request.receipt = receipt();
    // One that agrees stands for all before it. One that differs goes on the stream.
    if (!request_.hash_reports.empty() && !request_.snapshot_request) {
        request.hash_reports = {request_.hash_reports.back()};
        request_.hash_reports.clear();
    }
    request.inputs =
        inputs_after(std::min(sent_tick_, back_from(input_tick_, inputs_per_datagram)));
    sent_tick_ = input_tick_;
    std::string bytes = play::encode(request);
    if (bytes.size() <= play::max_datagram_bytes) {
        return bytes;
    }
    oversized_inputs_ = std::exchange(request.inputs, {});
    return play::encode(request);
}

}  // namespace isostep
