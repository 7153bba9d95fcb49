#include "isostep/session/thin_world.hpp"

#include <algorithm>
#include <utility>

#include "faults.hpp"
#include "isostep/session/smoother.hpp"

namespace isostep {

void ThinWorld::replace(std::vector<BodyState> bodies, Tick tick) {
    entries_.clear();
    gone_.clear();
    tick_ = tick;
    applied_ = 0;
    for (BodyState& body : bodies) {
        const BodyId id = body.id;
        entries_.emplace_hint(entries_.end(), id, Entry{std::move(body), tick});
    }
}

Status ThinWorld::apply(const play::StateDelta& delta) {
    if (delta.is_full()) {
        if (!(delta.length_scale > 0)) {
            return fault("state_delta.length_scale", "must be above 0");
        }
        replace({}, delta.tick);
        length_scale_ = delta.length_scale;
    }
    applied_ = (delta.tick - tick_ < 64 ? applied_ << (delta.tick - tick_) : 0) | 1U;
    tick_ = delta.tick;
    for (std::size_t i = 0; i < delta.bodies.size(); ++i) {
        if (const Status status = apply(delta.bodies[i]); !status.ok()) {
            return status.within("state_delta.bodies", i);
        }
    }
    forget_gone();
    return {};
}

Status ThinWorld::apply(const play::BodyDelta& delta) {
    Entry& entry = entries_[delta.id];
    std::vector<Version>& versions = entry.versions;
    const auto is_too_old = [&](const Version& each) {
        return tick_ - each.tick > play::max_base_age_ticks;
    };
    versions.erase(versions.begin(),
                   std::find_if_not(versions.begin(), versions.end(), is_too_old));

    Version base{.tick = 0, .rounded = {}, .name = delta.name};
    if (delta.base_age_ticks != 0) {
        const auto found = std::find_if(versions.begin(), versions.end(), [&](const Version& each) {
            return tick_ - each.tick == delta.base_age_ticks;
        });
        if (found == versions.end()) {
            return fault("base_age_ticks", "names a state that was never sent");
        }
        base = *found;
    }
    if (!versions.empty() && versions.back().tick == tick_) {
        return fault("id", "is in the delta twice");
    }
    const Version& version =
        versions.emplace_back(Version{tick_, add(base.rounded, delta), std::move(base.name)});
    entry.tick = tick_;
    if (delta.flags == 0) {
        entry.state.reset();
        gone_.emplace_back(tick_, delta.id);
        return {};
    }
    entry.state = unround_body(version.rounded, length_scale_);
    entry.state->id = delta.id;
    entry.state->name = version.name;
    return {};
}

void ThinWorld::forget_gone() {
    for (; !gone_.empty() && tick_ - gone_.front().first > play::max_base_age_ticks;
         gone_.pop_front()) {
        const auto entry = entries_.find(gone_.front().second);
        if (entry != entries_.end() && entry->second.tick == gone_.front().first) {
            entries_.erase(entry);
        }
    }
}

std::optional<BodyState> ThinWorld::body(BodyId id) const {
    const auto entry = entries_.find(id);
    return entry == entries_.end() ? std::nullopt : entry->second.state;
}

std::vector<BodyState> ThinWorld::bodies() const {
    std::vector<BodyState> all;
    for (const auto& [id, entry] : entries_) {
        if (entry.state) {
            all.push_back(*entry.state);
        }
    }
    return all;
}

std::vector<BodyPose> ThinWorld::awake_poses(Duration period) const {
    // A guess over a longer time is worse than none.
    constexpr Duration longest = std::chrono::milliseconds(250);
    std::vector<BodyPose> poses;
    for (const auto& [id, entry] : entries_) {
        if (entry.state && entry.state->awake) {
            const auto ticks = static_cast<std::int64_t>(std::min<Tick>(tick_ - entry.tick, 1000));
            poses.push_back(pose_after(*entry.state, std::min<Duration>(ticks * period, longest)));
        }
    }
    return poses;
}

}  // namespace isostep
