#include "commands/joint_edits.hpp"

#include "collision/poses.hpp"
#include "commands/update.hpp"
#include "dynamics/loads.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "state/joints.hpp"

namespace isostep {
namespace {

JointFrame frame_at(const Pose& anchor, const Body& body) {
    return {bounded(to_local(pose_of(body), anchor.position), limits::max_size_m),
            conjugate(body.rotation) * unit_rotation(anchor.rotation)};
}

/// Works out all that the definition leaves to the present poses, and scales its rotations.
JointDef record_of(const State& state, JointDef joint) {
    const Body& a = state.bodies[state.body_slots.find(joint.body_a)];
    const Body& b = state.bodies[state.body_slots.find(joint.body_b)];
    if (joint.anchor) {
        joint.frame_a = frame_at(*joint.anchor, a);
        joint.frame_b = frame_at(*joint.anchor, b);
        joint.anchor.reset();
    }
    joint.frame_a.rotation = unit_rotation(joint.frame_a.rotation);
    joint.frame_b.rotation = unit_rotation(joint.frame_b.rotation);
    if (auto* ball = std::get_if<BallJoint>(&joint.kind)) {
        ball->target_rotation = unit_rotation(ball->target_rotation);
    }
    if (auto* distance = std::get_if<DistanceJoint>(&joint.kind);
        distance != nullptr && !distance->length) {
        const double apart = length(to_world(pose_of(b), widened(joint.frame_b.position)) -
                                    to_world(pose_of(a), widened(joint.frame_a.position)));
        distance->length = static_cast<float>(min(apart, limits::max_size_m));
    }
    return joint;
}

/// `refilter` says that the bodies may now collide where they did not, or the reverse.
void stir(Simulation& simulation, const JointDef& joint, bool refilter) {
    const State& state = simulation.state;
    const Slot a = state.body_slots.find(joint.body_a);
    const Slot b = state.body_slots.find(joint.body_b);
    wake(simulation, a);
    wake(simulation, b);
    simulation.joints_changed();
    // Either body's pairs include those with the other.
    Disturbed& disturbed = simulation.disturbed;
    if (refilter && disturbed.mark_of(a) == Disturbed::Mark::calm &&
        disturbed.mark_of(b) == Disturbed::Mark::calm) {
        disturbed.add(is_dynamic(state.bodies[b]) ? b : a);
    }
}

}  // namespace

void create_joint(Simulation& simulation, const JointDef& def, JointId id) {
    JointDef record = record_of(simulation.state, def);
    record.id = id;
    stir(simulation, record, !record.collide);
    add_joint(simulation.state, record, {id});
}

void change_joint(Simulation& simulation, const ChangeJoint& command) {
    State& state = simulation.state;
    const Slot slot = state.joint_slots.find(command.id);
    const JointDef& before = state.joints[slot];
    JointDef record = before;
    record.kind = command.kind.index() == 0 ? record.kind : command.kind;
    if (auto* distance = std::get_if<DistanceJoint>(&record.kind);
        distance != nullptr && !distance->length) {
        const auto* old = std::get_if<DistanceJoint>(&before.kind);
        distance->length = old != nullptr ? old->length : std::nullopt;
    }
    update(record.frame_a, command.frame_a);
    update(record.frame_b, command.frame_b);
    update(record.collide, command.collide);
    update(record.break_force, command.break_force);
    update(record.break_torque, command.break_torque);
    update(record.frequency, command.frequency);
    update(record.damping_ratio, command.damping_ratio);
    stir(simulation, record, record.collide != before.collide);
    replace_joint(state, slot, record_of(state, record));
}

void destroy_joint(Simulation& simulation, Slot joint) {
    const JointDef& record = simulation.state.joints[joint];
    stir(simulation, record, !record.collide);
    remove_joint(simulation.state, joint);
}

}  // namespace isostep
