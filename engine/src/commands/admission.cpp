#include "commands/admission.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "isostep/rules.hpp"
#include "simulation.hpp"
#include "state/by_key.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

struct BodyOutline {
    BodyType type;
    std::size_t shape_count;
    /// With the children of compounds.
    std::size_t piece_count;
};

struct JointOutline {
    BodyId body_a;
    BodyId body_b;
};

/// The ids of one kind, as the batch so far leaves them.
struct IdSpace {
    const char* kind;
    std::size_t limit;
    std::size_t count;
    std::uint64_t next;

    /// Assigned ids start above every id that the batch chooses, so the two cannot clash.
    void reserve(std::uint32_t chosen) { next = std::max(next, std::uint64_t{chosen} + 1); }

    [[nodiscard]] Status unknown(const char* field, std::uint32_t id) const {
        return {Code::not_found, field,
                std::string("there is no ") + kind + " " + std::to_string(id)};
    }

    Result<std::uint32_t> claim(std::uint32_t chosen, bool taken) {
        if (taken) {
            return Status{Code::already_exists, "id",
                          std::string(kind) + " " + std::to_string(chosen) + " exists already"};
        }
        if (count == limit) {
            return Status{
                Code::resource_exhausted, "",
                std::string("the world is at its ") + kind + " limit of " + std::to_string(limit)};
        }
        if (chosen == 0 && next > none) {
            return Status{Code::resource_exhausted, "id",
                          "must be given, since the highest id has been used"};
        }
        ++count;
        return chosen != 0 ? chosen : static_cast<std::uint32_t>(next++);
    }
};

class Admission {
public:
    Admission(const State& state, Plan& plan)
        : state_(state),
          ids_(plan.ids),
          next_count_(plan.shapes.counts.begin()),
          new_shapes_(plan.shapes.pieces.size()),
          body_ids_{"body", limits::max_bodies, state.bodies.size(), state.header.next_body_id},
          seat_ids_{"seat", limits::max_seats, state.seats.size(), state.header.next_seat_id},
          joint_ids_{"joint", limits::max_joints, state.joints.size(), state.header.next_joint_id} {
    }

    void reserve(const BodyDef& body) { body_ids_.reserve(body.id); }
    void reserve(const CopyBody& command) { body_ids_.reserve(command.id); }
    void reserve(const SeatDef& seat) { seat_ids_.reserve(seat.id); }
    void reserve(const JointDef& joint) { joint_ids_.reserve(joint.id); }
    template <class Other>
    void reserve(const Other& /*action*/) {}

    Status operator()(const BodyDef& body) {
        const auto id = body_ids_.claim(body.id, find_body(body.id).has_value());
        if (id.ok()) {
            bodies_[ids_.emplace_back(*id)] =
                BodyOutline{body.type, body.shapes.size(), *next_count_++};
        }
        return id.status();
    }

    Status operator()(const CopyBody& command) {
        const std::optional<BodyOutline> source = find_body(command.template_body_id);
        if (!source) {
            return body_ids_.unknown("template_body_id", command.template_body_id);
        }
        const auto id = body_ids_.claim(command.id, find_body(command.id).has_value());
        if (!id.ok()) {
            return id.status();
        }
        bodies_[ids_.emplace_back(*id)] = source;
        new_shapes_ += source->piece_count;
        return first_failure({check_new_shape_count(new_shapes_),
                              check_shape_count(state_.shapes.size() + new_shapes_)});
    }

    Status operator()(const DestroyBody& command) {
        Status status = need_body("id", command.id);
        if (status.ok()) {
            forget_joints_of(command.id);
            bodies_[command.id] = std::nullopt;
            --body_ids_.count;
        }
        return status;
    }

    Status operator()(const TeleportBody& command) const { return need_body("id", command.id); }

    Status operator()(const ApplyForce& command) const { return need_dynamic("id", command.id); }
    Status operator()(const ApplyTorque& command) const { return need_dynamic("id", command.id); }
    Status operator()(const ApplyImpulse& command) const { return need_dynamic("id", command.id); }

    Status operator()(const ChangeBody& command) {
        if (const std::optional<BodyOutline> body = find_body(command.id); body && command.type) {
            bodies_[command.id] = BodyOutline{*command.type, body->shape_count, body->piece_count};
        }
        return need_body("id", command.id);
    }

    Status operator()(const SetVelocity& command) const {
        return need_type("id", command.id, {BodyType::dynamic, BodyType::kinematic},
                         "dynamic or kinematic");
    }

    Status operator()(const SetKinematicTarget& command) const {
        return need_type("id", command.id, {BodyType::kinematic}, "kinematic");
    }

    Status operator()(const ChangeShape& command) const {
        const std::optional<BodyOutline> body = find_body(command.body_id);
        if (body && command.shape >= body->shape_count) {
            return {Code::not_found, "shape",
                    "body " + std::to_string(command.body_id) + " has no shape " +
                        std::to_string(command.shape)};
        }
        return need_body("body_id", command.body_id);
    }

    Status operator()(const JointDef& joint) {
        const auto id = joint_ids_.claim(joint.id, find_joint(joint.id).has_value());
        if (!id.ok()) {
            return id.status();
        }
        joints_[ids_.emplace_back(*id)] = JointOutline{joint.body_a, joint.body_b};
        new_joints_of_[joint.body_a].push_back(*id);
        new_joints_of_[joint.body_b].push_back(*id);
        return first_failure(
            {need_body("body_a", joint.body_a), need_body("body_b", joint.body_b)});
    }

    Status operator()(const ChangeJoint& command) const { return need_joint(command.id); }

    Status operator()(const DestroyJoint& command) {
        Status status = need_joint(command.id);
        if (status.ok()) {
            forget_joint(command.id);
        }
        return status;
    }

    Status operator()(const SeatDef& seat) {
        const auto id = seat_ids_.claim(seat.id, has_seat(seat.id));
        if (!id.ok()) {
            return id.status();
        }
        seats_[ids_.emplace_back(*id)] = true;
        return first_failure(
            {need_drivable(seat.body_id),
             seat.spawn ? need_dynamic("spawn.template_body_id", seat.spawn->template_body_id)
                        : Status{}});
    }

    Status operator()(const ChangeSeat& command) const {
        return has_seat(command.id) ? need_drivable(command.body_id.value_or(0))
                                    : seat_ids_.unknown("id", command.id);
    }

    Status operator()(const DestroySeat& command) {
        if (!has_seat(command.id)) {
            return seat_ids_.unknown("id", command.id);
        }
        seats_[command.id] = false;
        --seat_ids_.count;
        return {};
    }

    Status operator()(const SetInput& command) const {
        return has_seat(command.seat_id) ? Status{} : seat_ids_.unknown("seat_id", command.seat_id);
    }

    Status operator()(const SetGameData& /*command*/) const { return {}; }
    Status operator()(const GameEvent& /*command*/) const { return {}; }
    Status operator()(const Finish& /*command*/) const { return {}; }
    Status operator()(const ChangeSettings& /*command*/) const { return {}; }
    Status operator()(const Explode& /*command*/) const { return {}; }
    /// Refused by the check of the values.
    Status operator()(std::monostate /*unset*/) const { return {}; }

private:
    [[nodiscard]] std::optional<BodyOutline> find_body(BodyId id) const {
        if (const auto changed = bodies_.find(id); changed != bodies_.end()) {
            return changed->second;
        }
        const Slot slot = state_.body_slots.find(id);
        if (slot == none) {
            return std::nullopt;
        }
        const Body& body = state_.bodies[slot];
        return BodyOutline{body.type, body.source_count, body.shape_count};
    }

    [[nodiscard]] std::optional<JointOutline> find_joint(JointId id) const {
        if (const auto changed = joints_.find(id); changed != joints_.end()) {
            return changed->second;
        }
        const Slot slot = state_.joint_slots.find(id);
        if (slot == none) {
            return std::nullopt;
        }
        return JointOutline{state_.joints[slot].body_a, state_.joints[slot].body_b};
    }

    void forget_joint(JointId id) {
        joints_[id] = std::nullopt;
        --joint_ids_.count;
    }

    void forget_joints_of(BodyId body) {
        std::vector<JointId> ids = std::exchange(new_joints_of_[body], {});
        if (const Slot slot = state_.body_slots.find(body); slot != none) {
            state_.joints_of_body.for_each_edge(
                slot, [&](Slot joint) { ids.push_back(state_.joints[joint].id); });
        }
        // The batch may have destroyed one of these, and given its id to a joint of other bodies.
        for (const JointId id : ids) {
            const std::optional<JointOutline> joint = find_joint(id);
            if (joint && (joint->body_a == body || joint->body_b == body)) {
                forget_joint(id);
            }
        }
    }

    Status need_joint(JointId id) const {
        return find_joint(id) ? Status{} : joint_ids_.unknown("id", id);
    }

    [[nodiscard]] bool has_seat(SeatId id) const {
        const auto changed = seats_.find(id);
        return changed != seats_.end() ? changed->second : find_by_key(state_.seats, id) != nullptr;
    }

    Status need_body(const char* field, BodyId id) const {
        return find_body(id) ? Status{} : body_ids_.unknown(field, id);
    }

    Status need_type(const char* field, BodyId id, std::initializer_list<BodyType> types,
                     const char* described) const {
        const std::optional<BodyOutline> body = find_body(id);
        if (body && std::find(types.begin(), types.end(), body->type) == types.end()) {
            return {Code::failed_precondition, field,
                    "body " + std::to_string(id) + " must be " + described};
        }
        return need_body(field, id);
    }

    Status need_dynamic(const char* field, BodyId id) const {
        return need_type(field, id, {BodyType::dynamic}, "dynamic");
    }

    Status need_drivable(BodyId id) const {
        return id == 0 ? Status{} : need_dynamic("body_id", id);
    }

    const State& state_;
    CreatedIds& ids_;
    std::vector<std::uint32_t>::const_iterator next_count_;
    std::size_t new_shapes_;
    IdSpace body_ids_;
    IdSpace seat_ids_;
    IdSpace joint_ids_;
    // What the batch has created or destroyed. They are looked up, never walked.
    std::unordered_map<BodyId, std::optional<BodyOutline>> bodies_;
    std::unordered_map<SeatId, bool> seats_;
    std::unordered_map<JointId, std::optional<JointOutline>> joints_;
    std::unordered_map<BodyId, std::vector<JointId>> new_joints_of_;
};

template <class T>
Status admit_each(Admission& admission, const std::vector<T>& definitions, const char* name) {
    for (const T& definition : definitions) {
        admission.reserve(definition);
    }
    return check_each(definitions, name,
                      [&](const T& definition) { return admission(definition); });
}

Status check_values(const Scene& scene, Cooker& cooker, CookedShapes& cooked) {
    Status status = check_fields(scene);
    const auto then = [&](const auto& check) { status = status.ok() ? check() : status; };
    then([&] { return check_bounds(scene.settings.bounds).within("settings"); });
    then([&] { return cooker.add_named(scene.assets); });
    then([&] {
        return check_each(scene.bodies, "bodies",
                          [&](const BodyDef& body) { return check_body(body, cooker, cooked); });
    });
    then([&] { return check_each(scene.joints, "joints", check_joint); });
    then([&] {
        return check_each(scene.script, "script", [&](const ScriptEntry& entry) {
            CookedShapes unused;
            return check_values(entry.commands, cooker, unused);
        });
    });
    return status;
}

}  // namespace

Result<Plan> admit(const Simulation& simulation, const Batch& batch) {
    const State& state = simulation.state;
    Plan plan;
    Cooker cooker(simulation.asset_sources());
    if (Status status =
            first_failure({check_values(batch.commands, cooker, plan.shapes),
                           check_shape_count(state.shapes.size() + plan.shapes.pieces.size())
                               .within("commands")});
        !status.ok()) {
        return status;
    }
    Admission admission(state, plan);
    for (const Command& command : batch.commands) {
        std::visit([&](const auto& action) { admission.reserve(action); }, command.action);
    }
    Status status = check_each(batch.commands, "commands", [&](const Command& command) {
        return std::visit(admission, command.action).within(action_name(command));
    });
    return status.ok() ? Result<Plan>(std::move(plan)) : std::move(status);
}

Result<Plan> admit(const Simulation& simulation, const Scene& scene) {
    Plan plan;
    Cooker cooker(simulation.asset_sources());
    Status status = check_values(scene, cooker, plan.shapes);
    if (status.ok() && !scene.rules.empty() && scene.rules != simulation.rules_id.name) {
        return Status{
            Code::failed_precondition, "rules",
            "are \"" + scene.rules + "\", and this program has " + to_string(simulation.rules_id)};
    }
    Admission admission(simulation.state, plan);
    const auto admit_list = [&](const auto& definitions, const char* name) {
        status = status.ok() ? admit_each(admission, definitions, name) : status;
    };
    admit_list(scene.bodies, "bodies");
    admit_list(scene.joints, "joints");
    admit_list(scene.seats, "seats");
    plan.scene_assets = cooker.met();
    return status.ok() ? Result<Plan>(std::move(plan)) : std::move(status);
}

}  // namespace isostep
