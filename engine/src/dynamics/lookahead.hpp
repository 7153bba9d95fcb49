// Contacts are found and placed where the bodies are expected in the middle of the step.
//
// A contact's direction and levers are fixed for all the sub-steps. Taken from the start of the
// step they would lag the motion, and a restoring force that lags feeds what it should only swing:
// a rocking body would rock ever harder, and keep its pile awake. The solver measures gaps from the
// true poses still.
#pragma once

#include <vector>

#include "state/state.hpp"

namespace isostep {

struct Simulation;

/// An awake body's expected pose.
struct Lead {
    // How far its centre of mass will have moved, and the rotation vector. The kernels load four
    // floats from each, so neither may come last.
    Vec3 move{};
    Vec3 turn{};
    Quat rotation{};
    Position position{};
};

/// Fills the simulation's leads, one for each awake body.
void look_ahead(Simulation& simulation);

/// Where a body is for its contacts.
struct ContactPose {
    const Position* position;
    const Quat* rotation;
};

inline ContactPose contact_pose(const State& state, const std::vector<Lead>& leads, Slot slot) {
    if (const std::uint32_t index = state.bodies.awake_index(slot); index != none) {
        return {&leads[index].position, &leads[index].rotation};
    }
    return {&state.bodies[slot].position, &state.bodies[slot].rotation};
}

/// B seen from A. The subtraction is in doubles, so it is as exact far from the origin.
inline Transform relative(const ContactPose& a, const ContactPose& b) {
    return {unrotate(*a.rotation, narrowed(*b.position - *a.position)),
            conjugate(*a.rotation) * *b.rotation};
}

}  // namespace isostep
