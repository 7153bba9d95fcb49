#include "dynamics/joints/joint_lanes.hpp"

#include <cstddef>
#include <utility>

#include "simulation.hpp"
#include "tasks/prefetch.hpp"

namespace isostep {
namespace {

static_assert(offsetof(JointLoadRecord, torque) == offsetof(JointLoadRecord, force) + 12 &&
                  offsetof(JointLoadRecord, impulses) == offsetof(JointLoadRecord, force) + 24 &&
                  sizeof(JointLoadRecord::impulses) == 72,
              "the kernels take these as one row of floats");

/// Returns where the lane has the body's origin. That of a body at rest is moved to its anchor, in
/// doubles, since a level's origin may be far from it.
Position place_anchor(const Simulation& simulation, std::uint32_t awake, Slot slot, Vec3& anchor) {
    if (awake != none) {
        return simulation.leads[awake].position;
    }
    const Body& body = simulation.state.bodies[slot];
    return body.position + widened(rotate(body.rotation, std::exchange(anchor, {})));
}

Quad<float> placed_frame(const State& state, std::uint32_t awake, Slot slot, const Quat& frame) {
    const Quat q = awake != none ? frame : state.bodies[slot].rotation * frame;
    return {q.x, q.y, q.z, q.w};
}

}  // namespace

void prefetch_joints(const Simulation& simulation, const JointBundle& bundle) {
    const JointSchedule& schedule = simulation.schedule.joints;
    for (const ColoredJoint& joint :
         std::span(schedule.members).subspan(bundle.first, bundle.count)) {
        prefetch(simulation.state.joint_loads.awake()[joint.load]);
        prefetch(schedule.cores[joint.load]);
        if (bundle.layout->form != JointForm::point) {
            prefetch(schedule.details[joint.detail]);
        }
    }
}

void place_joint_lane(Simulation& simulation, const ColoredJoint& joint, JointForm form,
                      JointLane& lane) {
    const JointSchedule& schedule = simulation.schedule.joints;
    const Edge& edge = simulation.islands.joint_edges[joint.load];
    JointLoad& load = simulation.state.joint_loads.awake()[joint.load];
    lane.core = schedule.cores[joint.load];
    const Vec3 offset = narrowed(place_anchor(simulation, edge.b, load.body_b, lane.core.anchor_b) -
                                 place_anchor(simulation, edge.a, load.body_a, lane.core.anchor_a));
    lane.offset = {offset.x, offset.y, offset.z, 0};
    lane.load = &load.force.x;
    if (form != JointForm::point) {
        lane.detail = &schedule.details[joint.detail];
        lane.frame_a = placed_frame(simulation.state, edge.a, load.body_a, lane.detail->frame_a);
        lane.frame_b = placed_frame(simulation.state, edge.b, load.body_b, lane.detail->frame_b);
    }
}

}  // namespace isostep
