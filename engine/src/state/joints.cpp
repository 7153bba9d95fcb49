#include "state/joints.hpp"

#include "collision/poses.hpp"
#include "math/trigonometry.hpp"

namespace isostep {
namespace {

/// Fills in what the load derives from its joint.
void derive(State& state, Slot slot) {
    const Joint& joint = state.joints[slot];
    state.joint_loads.edit(joint.load, [&](JointLoad& load) {
        load.joint = slot;
        load.body_a = joint.slot_a;
        load.body_b = joint.slot_b;
        load.can_break = joint.break_force > 0 || joint.break_torque > 0;
    });
    settle_load(state, slot);
}

Pose pose_of(const Body& body, const JointFrame& frame) {
    return {to_world(isostep::pose_of(body), widened(frame.position)),
            body.rotation * frame.rotation};
}

}  // namespace

Slot add_joint(State& state, const JointDef& record, const JointLoadRecord& load) {
    const Joint joint{record, state.body_slots.find(record.body_a),
                      state.body_slots.find(record.body_b), state.joint_loads.insert({load})};
    const Slot slot = state.joints.insert(joint);
    state.joint_slots.insert(record.id, slot);
    state.joints_of_body.link(slot, {joint.slot_a, joint.slot_b});
    derive(state, slot);
    return slot;
}

void replace_joint(State& state, Slot joint, const JointDef& record) {
    if (record.kind.index() != state.joints[joint].kind.index()) {
        state.joint_loads.edit(state.joints[joint].load,
                               [&](JointLoadRecord& load) { load = {record.id}; });
    }
    state.joints.edit(joint, [&](JointDef& stored) { stored = record; });
    derive(state, joint);
}

void remove_joint(State& state, Slot joint) {
    const Joint& gone = state.joints[joint];
    state.joints_of_body.unlink(joint, {gone.slot_a, gone.slot_b});
    state.joint_slots.erase(gone.id);
    state.joint_loads.erase(gone.load);
    state.joints.erase(joint);
}

bool acts(const State& state, const Joint& joint) {
    const Body& a = state.bodies[joint.slot_a];
    const Body& b = state.bodies[joint.slot_b];
    return !std::holds_alternative<FilterJoint>(joint.kind) && !a.disabled && !b.disabled &&
           (is_dynamic(a) || is_dynamic(b));
}

bool settle_load(State& state, Slot joint) {
    const Joint& owner = state.joints[joint];
    const bool awake = acts(state, owner) &&
                       (state.bodies.is_awake(owner.slot_a) || state.bodies.is_awake(owner.slot_b));
    if (awake == state.joint_loads.is_awake(owner.load)) {
        return false;
    }
    if (awake) {
        state.joint_loads.wake(owner.load);
    } else {
        state.joint_loads.rest(owner.load);
    }
    return true;
}

bool are_kept_apart(const State& state, Slot one, Slot other) {
    bool apart = false;
    state.joints_of_body.for_each_edge(state.joints_of_body.lesser(one, other), [&](Slot slot) {
        const Joint& joint = state.joints[slot];
        const bool joins_them = (joint.slot_a == one && joint.slot_b == other) ||
                                (joint.slot_a == other && joint.slot_b == one);
        apart = apart || (joins_them && !joint.collide);
    });
    return apart;
}

JointState state_of(const State& state, const Joint& joint) {
    const Transform b_in_a = relative(pose_of(state.bodies[joint.slot_a], joint.frame_a),
                                      pose_of(state.bodies[joint.slot_b], joint.frame_b));
    const Quat& q = b_in_a.rotation;
    const double angle = 2 * angle_of(q.w < 0 ? -q.z : q.z, abs(q.w));
    const JointLoad& load = state.joint_loads[joint.load];
    const JointDef& record = joint;
    return {record, b_in_a.position, q, static_cast<float>(angle), load.force, load.torque};
}

}  // namespace isostep
