#include "dynamics/joints/breaking.hpp"

#include <algorithm>

#include "commands/joint_edits.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

bool exceeds(const Vec3& load, float bound) { return bound > 0 && length(widened(load)) > bound; }

}  // namespace

void break_joints(Simulation& simulation) {
    const State& state = simulation.state;
    std::vector<JointId> broken;
    for (const JointLoad& load : state.joint_loads.awake()) {
        if (load.can_break && (exceeds(load.force, state.joints[load.joint].break_force) ||
                               exceeds(load.torque, state.joints[load.joint].break_torque))) {
            broken.push_back(load.joint_id);
        }
    }
    std::sort(broken.begin(), broken.end());
    for (const JointId id : broken) {
        const Slot slot = state.joint_slots.find(id);
        simulation.events.add({.kind = EventKind::joint_break,
                               .body_a = state.joints[slot].body_a,
                               .body_b = state.joints[slot].body_b,
                               .joint_id = id});
        destroy_joint(simulation, slot);
    }
}

}  // namespace isostep
