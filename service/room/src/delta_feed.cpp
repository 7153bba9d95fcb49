#include "isostep/room/delta_feed.hpp"

#include <algorithm>
#include <cmath>

namespace isostep::service {
namespace {

/// A body in view stays so until it is this much farther, or one on the edge would flicker.
constexpr double leaving_share = 1.1;
/// A value that has not changed since it was sent is sent again after so many ticks.
constexpr Tick ticks_between_repeats = 6;
/// Every body is looked at no more often, however the area changes.
constexpr Tick ticks_between_surveys = 15;
/// A body this far away is sent half as often as one at the centre.
constexpr double half_urgency_m = 10;

double distance_between(const Position& a, const Position& b) {
    return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

double distance_in(const DeltaFeed::Area& area, BodyId id, const StateTable::Row& row) {
    return area.center && id != area.own_body ? distance_between(row.position, *area.center) : 0;
}

}  // namespace

bool DeltaFeed::is_in_view(BodyId id, const StateTable::Row& row, const Area& area) const {
    const double distance = row.is_static || area.radius == 0 ? 0 : distance_in(area, id, row);
    return distance <= area.radius || (distance <= area.radius * leaving_share && shows(id));
}

bool DeltaFeed::shows(BodyId id) const {
    const auto known = known_.find(id);
    return known != known_.end() && known->second.sent.rounded.flags != 0;
}

std::vector<play::BodyDelta> DeltaFeed::next(const StateTable& table, const Area& area, Tick tick,
                                             std::size_t max_bytes, bool is_last) {
    note_changes(table, area, tick);
    is_new_ = false;
    while (!unacknowledged_.empty() &&
           unacknowledged_.front().tick + play::max_base_age_ticks < tick) {
        unacknowledged_.pop_front();
    }
    Sent& sent = unacknowledged_.emplace_back(Sent{tick});

    std::vector<play::BodyDelta> deltas;
    std::size_t bytes = 0;
    const Tick repeat_until = is_last ? tick : tick - std::min(tick, ticks_between_repeats);
    for (const Candidate& candidate : find_candidates(table, area, repeat_until)) {
        play::BodyDelta delta = delta_of(candidate, tick);
        bytes += play::encoded_size(delta);
        if (bytes > max_bytes && (!deltas.empty() || max_bytes == 0)) {
            break;
        }
        deltas.push_back(std::move(delta));
        Known& known = known_.at(candidate.id);
        const Value value =
            candidate.row ? Value{candidate.row->rounded, candidate.row->name_number} : Value{};
        known.first_sent_at = value == known.sent ? known.first_sent_at : tick;
        known.last_sent_at = tick;
        known.sent = value;
        known.urgency = 0;
        sent.values.emplace_back(candidate.id, value);
    }
    return deltas;
}

void DeltaFeed::acknowledge(Tick tick) {
    const auto sent = std::find_if(unacknowledged_.begin(), unacknowledged_.end(),
                                   [&](const Sent& each) { return each.tick == tick; });
    if (sent == unacknowledged_.end()) {
        return;
    }
    for (const auto& [id, value] : sent->values) {
        if (const auto known = known_.find(id);
            known != known_.end() && known->second.acknowledged_at < tick) {
            known->second.acknowledged = value;
            known->second.acknowledged_at = tick;
        }
    }
    unacknowledged_.erase(sent);
}

// Bodies at rest come into view only when the area moves, so they are looked at only then.
void DeltaFeed::note_changes(const StateTable& table, const Area& area, Tick tick) {
    pending_.insert(table.changed().begin(), table.changed().end());
    const bool moved =
        area.radius > 0 && area.center && surveyed_.center &&
        distance_between(*area.center, *surveyed_.center) > (leaving_share - 1) * area.radius;
    const bool changed = moved || area.radius != surveyed_.radius ||
                         area.center.has_value() != surveyed_.center.has_value();
    if (is_new_ || (changed && tick >= surveyed_at_ + ticks_between_surveys)) {
        surveyed_ = area;
        surveyed_at_ = tick;
        for (const auto& [id, row] : table.rows()) {
            if ((is_new_ || !row.is_static) && is_in_view(id, row, area) != shows(id)) {
                pending_.insert(id);
            }
        }
    }
}

/// The most urgent first, without those that were sent as they are after `repeat_until`. It also
/// forgets what is settled.
std::vector<DeltaFeed::Candidate> DeltaFeed::find_candidates(const StateTable& table,
                                                             const Area& area, Tick repeat_until) {
    std::vector<Candidate> candidates;
    for (auto next = pending_.begin(); next != pending_.end();) {
        const BodyId id = *next;
        const auto found = table.rows().find(id);
        const StateTable::Row* row =
            found != table.rows().end() && is_in_view(id, found->second, area) ? &found->second
                                                                               : nullptr;
        const double distance = row ? distance_in(area, id, *row) : 0;
        Known& known = known_[id];
        const bool was_sent = known.sent == (row ? Value{row->rounded, row->name_number} : Value{});
        // Both are absent for a body that the client has never had.
        if (was_sent && known.acknowledged_at >= known.first_sent_at) {
            if (row == nullptr) {
                known_.erase(id);
            }
            next = pending_.erase(next);
            continue;
        }
        if (!was_sent || known.last_sent_at <= repeat_until) {
            const double half_urgency = half_urgency_m * table.length_scale();
            known.urgency += id == area.own_body ? 1e9 : half_urgency / (half_urgency + distance);
            candidates.push_back({id, known.urgency, row});
        }
        ++next;
    }
    std::sort(candidates.begin(), candidates.end(), [](const Candidate& a, const Candidate& b) {
        return std::pair(b.urgency, a.id) < std::pair(a.urgency, b.id);
    });
    return candidates;
}

play::BodyDelta DeltaFeed::delta_of(const Candidate& candidate, Tick tick) const {
    play::BodyDelta delta{candidate.id};
    if (candidate.row == nullptr) {
        return delta;
    }
    const Known& known = known_.at(candidate.id);
    const bool has_base = known.acknowledged_at &&
                          tick - *known.acknowledged_at <= play::max_base_age_ticks &&
                          known.acknowledged.rounded.flags != 0 &&
                          known.acknowledged.name_number == candidate.row->name_number;
    if (has_base) {
        delta.base_age_ticks = static_cast<std::uint32_t>(tick - *known.acknowledged_at);
    } else {
        delta.name = candidate.row->name;
    }
    subtract(candidate.row->rounded, has_base ? known.acknowledged.rounded : play::RoundedBody{},
             delta);
    return delta;
}

}  // namespace isostep::service
