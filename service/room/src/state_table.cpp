#include "isostep/room/state_table.hpp"

#include <algorithm>
#include <utility>

namespace isostep::service {
namespace {

template <class... Actions>
bool is_one_of(const Command& command) {
    return (std::holds_alternative<Actions>(command.action) || ...);
}

bool edits_bodies(const std::vector<Batch>& batches) {
    return std::any_of(batches.begin(), batches.end(), [](const Batch& batch) {
        return std::any_of(
            batch.commands.begin(), batch.commands.end(),
            is_one_of<BodyDef, CopyBody, DestroyBody, TeleportBody, ChangeBody, SetVelocity>);
    });
}

}  // namespace

bool edits_bodies(const Frame& frame, const std::vector<Event>& events) {
    const auto leaves_bounds = [](const Event& event) {
        return event.kind == EventKind::out_of_bounds;
    };
    const std::optional<RuleCommands>& rules = frame.rule_commands;
    return !frame.joins.empty() || !frame.leaves.empty() || edits_bodies(frame.batches) ||
           (rules && (edits_bodies(rules->before_step) || edits_bodies(rules->after_step))) ||
           std::any_of(events.begin(), events.end(), leaves_bounds);
}

void StateTable::update(const World& world, Moment moment, bool edited) {
    if (moment == moment_) {
        return;
    }
    const bool follows = moment == Moment{moment_.first, moment_.second + 1};
    moment_ = moment;
    length_scale_ = world.settings().length_scale;
    changed_.clear();

    const std::vector<BodyId> were_awake = std::exchange(awake_, {});
    for (const BodyPose& pose : world.awake_poses()) {
        awake_.push_back(pose.id);
    }
    if (edited || !follows) {
        put_all(world);
        return;
    }
    std::vector<BodyId> moved;
    std::set_union(awake_.begin(), awake_.end(), were_awake.begin(), were_awake.end(),
                   std::back_inserter(moved));
    for (const BodyId id : moved) {
        put(world.body(id).value());
    }
}

void StateTable::put(const BodyState& body) {
    Row& row = rows_[body.id];
    const play::RoundedBody rounded = play::round_body(body, length_scale_);
    if (rounded == row.rounded && body.name == row.name) {
        return;
    }
    row = {rounded, body.name == row.name ? row.name_number : ++last_name_number_, body.name,
           body.position, body.type == BodyType::static_body};
    changed_.push_back(body.id);
}

void StateTable::put_all(const World& world) {
    for (const BodyState& body : world.bodies()) {
        put(body);
    }
    for (auto row = rows_.begin(); rows_.size() > world.body_count() && row != rows_.end();) {
        if (world.body(row->first)) {
            ++row;
        } else {
            changed_.push_back(row->first);
            row = rows_.erase(row);
        }
    }
}

}  // namespace isostep::service
