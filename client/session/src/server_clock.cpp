#include "isostep/session/server_clock.hpp"

#include <algorithm>
#include <cmath>

namespace isostep {
namespace {

constexpr double window_s = 2.5;
/// So many samples are kept whatever their age. With fewer, the worst says little.
constexpr std::size_t enough_samples = 8;
constexpr std::size_t max_samples = 1024;
/// Among so many, the very worst is taken for an accident.
constexpr std::size_t samples_with_an_outlier = 32;
constexpr double base_margin_s = 0.005;
/// A round trip that is longer than the usual by more was held up by an outage, and says nothing of
/// the next. If they all are, the usual soon follows.
constexpr double max_surprise_s = 0.3;
constexpr double max_lateness_s = 0.05;

// The share by which the client's ticks may run fast, and slow. A late input costs more than an
// early one. A difference beyond `jump_s` is made up at once.
constexpr double max_haste = 0.25;
constexpr double max_slack = 0.03;
constexpr double jump_s = 0.25;

double seconds_in(Duration duration) { return std::chrono::duration<double>(duration).count(); }

/// A server's numbers are not to be trusted to fit.
Duration duration_of(double seconds) {
    return std::chrono::ceil<Duration>(
        std::chrono::duration<double>(std::clamp(seconds, -4e9, 4e9)));
}

}  // namespace

void ServerClock::take(const play::Pong& pong, Time now) {
    const double now_s = seconds_in(now);
    const double sent_s = static_cast<double>(pong.sent_us) * 1e-6;
    const double round_trip_s =
        std::clamp(now_s - sent_s - static_cast<double>(pong.held_us) * 1e-6, 0.0, 60.0);
    const double usual_s = round_trip_s_.value_or(round_trip_s);
    const double surprise_s = std::min(round_trip_s - usual_s, max_surprise_s);
    jitter_s_ += (std::abs(surprise_s) - jitter_s_) / 16;
    round_trip_s_ = usual_s + surprise_s / 16;
    if (pong.open_tick == 0 || surprise_s == max_surprise_s) {
        return;
    }
    if (samples_.empty()) {
        base_tick_ = pong.open_tick;
        summary_ = {};
    }
    samples_.push_back(
        {now_s, sent_s + static_cast<double>(pong.due_in_us) * 1e-6 - since_base_s(pong.open_tick),
         round_trip_s});
    summary_.add(samples_.back());
    bool holds = true;
    while (samples_.size() > max_samples ||
           (samples_.size() > enough_samples && samples_.front().taken_s < now_s - window_s)) {
        holds = holds && summary_.remove(samples_.front());
        samples_.pop_front();
    }
    if (!holds) {
        summary_ = {};
        for (const Sample& sample : samples_) {
            summary_.add(sample);
        }
    }
}

void ServerClock::Summary::add(const Sample& sample) {
    second_worst_origin_s =
        std::min(second_worst_origin_s, std::max(worst_origin_s, sample.origin_s));
    worst_origin_s = std::min(worst_origin_s, sample.origin_s);
    best_origin_s = std::max(best_origin_s, sample.origin_s);
    fastest_s = std::min(fastest_s, sample.round_trip_s);
    origin_sum_s += sample.origin_s;
}

bool ServerClock::Summary::remove(const Sample& sample) {
    origin_sum_s -= sample.origin_s;
    return sample.origin_s > second_worst_origin_s && sample.origin_s < best_origin_s &&
           sample.round_trip_s > fastest_s;
}

void ServerClock::forget_schedule() {
    samples_.clear();
    origin_s_.reset();
}

void ServerClock::steer(Duration elapsed, std::uint32_t spare_ticks) {
    if (samples_.empty()) {
        return;
    }
    const double doubt_s = samples_.size() < enough_samples ? period_s_ : 0;
    const double worst_s = samples_.size() >= samples_with_an_outlier
                               ? summary_.second_worst_origin_s
                               : summary_.worst_origin_s;
    const double wanted_s =
        worst_s - (base_margin_s + jitter_s_ / 4 + lateness_s_ + doubt_s + spare_ticks * period_s_);
    const double error_s = wanted_s - origin_s_.value_or(wanted_s);
    const double elapsed_s = seconds_in(elapsed);
    origin_s_ =
        !origin_s_ || std::abs(error_s) > jump_s
            ? wanted_s
            : *origin_s_ + std::clamp(error_s, -max_haste * elapsed_s, max_slack * elapsed_s);
}

void ServerClock::note_sent(Tick tick, Time now) {
    const double late_s = std::clamp(seconds_in(now - due_time(tick)), 0.0, max_lateness_s);
    lateness_s_ += (late_s - lateness_s_) / (late_s > lateness_s_ ? 4 : 128);
}

Duration ServerClock::period() const { return duration_of(period_s_); }
Duration ServerClock::round_trip() const { return duration_of(round_trip_s_.value_or(0)); }
Duration ServerClock::jitter() const { return duration_of(jitter_s_); }

std::uint32_t ServerClock::lead_ticks() const {
    const double margin_s =
        origin_s_ ? summary_.origin_sum_s / static_cast<double>(samples_.size()) - *origin_s_
                  : 2 * jitter_s_ + period_s_;
    return static_cast<std::uint32_t>(
        std::clamp(std::ceil((round_trip_s_.value_or(0) + margin_s) / period_s_), 1.0, 1e6));
}

Tick ServerClock::due_tick(Time now) const {
    const double ticks =
        std::clamp(std::floor((seconds_in(now) - *origin_s_) / period_s_), -1e15, 1e15);
    return ticks >= 0 ? base_tick_ + static_cast<Tick>(ticks)
                      : base_tick_ - std::min(base_tick_, static_cast<Tick>(-ticks));
}

Time ServerClock::due_time(Tick tick) const {
    return duration_of(*origin_s_ + since_base_s(tick) + 1e-6);
}

Time ServerClock::deadline_of(Tick tick) const {
    return duration_of(summary_.best_origin_s + summary_.fastest_s / 2 + since_base_s(tick));
}

double ServerClock::since_base_s(Tick tick) const {
    return static_cast<double>(static_cast<std::int64_t>(tick - base_tick_)) * period_s_;
}

}  // namespace isostep
