#include "isostep/lossy_link.hpp"

#include <algorithm>
#include <utility>

namespace isostep {

Status check(const LinkConditions& conditions) {
    const auto is_time = [](Duration time) {
        return time >= Duration::zero() && time <= std::chrono::minutes(1);
    };
    const auto is_share = [](double share) { return share >= 0 && share <= 0.9; };
    if (!is_time(conditions.round_trip) || !is_time(conditions.jitter)) {
        return {Code::invalid_argument, is_time(conditions.jitter) ? "round_trip" : "jitter",
                "must be from 0 to a minute"};
    }
    if (!is_share(conditions.loss) || !is_share(conditions.repeats)) {
        return {Code::invalid_argument, is_share(conditions.loss) ? "repeats" : "loss",
                "must be from 0 to 0.9"};
    }
    return {};
}

// The standard's distributions differ between libraries, and a seed is to mean the same in all.
double LossyLink::draw() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }

Duration LossyLink::draw_delay() {
    const auto jitter = std::chrono::duration_cast<Duration>(conditions.jitter * (draw() - 0.5));
    return std::max(conditions.round_trip / 2 + jitter, Duration::zero());
}

void LossyLink::send(play::Path path, std::string bytes, Time now) {
    if (conditions.is_perfect() && stream_due_ <= now) {
        add(now, {path, std::move(bytes)});
        return;
    }
    if (path == play::Path::stream) {
        Time due = now + draw_delay();
        while (draw() < conditions.loss) {
            due += conditions.round_trip * 3 / 2;
        }
        stream_due_ = std::max(stream_due_, due);
        add(stream_due_, {path, std::move(bytes)});
        return;
    }
    if (draw() < conditions.loss) {
        return;
    }
    if (draw() < conditions.repeats) {
        add(now + draw_delay(), {path, bytes});
    }
    add(now + draw_delay(), {path, std::move(bytes)});
}

void LossyLink::add(Time due, Parcel parcel) {
    waiting_bytes_ += parcel.bytes.size();
    parcels_.emplace(due, std::move(parcel));
}

std::optional<LossyLink::Parcel> LossyLink::take(Time now) {
    if (parcels_.empty() || parcels_.begin()->first > now) {
        return std::nullopt;
    }
    Parcel parcel = std::move(parcels_.extract(parcels_.begin()).mapped());
    waiting_bytes_ -= parcel.bytes.size();
    return parcel;
}

std::optional<Time> LossyLink::next_arrival() const {
    return parcels_.empty() ? std::nullopt : std::optional(parcels_.begin()->first);
}

}  // namespace isostep
