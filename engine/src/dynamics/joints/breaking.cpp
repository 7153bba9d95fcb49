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
    const std::span<const JointLoad> loads = state.joint_loads.awake();
    const auto is_overloaded = [&](std::uint32_t index) {
        const JointLoad& load = loads[index];
        return load.can_break && (exceeds(load.force, state.joints[load.joint].break_force) ||
                                  exceeds(load.torque, state.joints[load.joint].break_torque));
    };
    std::vector<JointId> broken;
    for (const std::uint32_t index :
         simulation.picker.select(simulation.workers, loads.size(), is_overloaded)) {
        broken.push_back(loads[index].joint_id);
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
