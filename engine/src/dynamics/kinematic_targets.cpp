#include "dynamics/kinematic_targets.hpp"

#include "dynamics/loads.hpp"
#include "math/trigonometry.hpp"
#include "state/state.hpp"

namespace isostep {
namespace {

/// The axis times the angle, the short way round.
Vector3<double> rotation_vector(const Quat& rotation) {
    const Vector3<double> axis = widened(vector_part(rotation));
    const double sine = length(axis);
    if (sine == 0) {
        return {};
    }
    const double angle = 2 * angle_of(sine, abs(rotation.w));
    return axis * ((rotation.w < 0 ? -angle : angle) / sine);
}

Body& body_of(State& state, const TargetRecord& target) {
    return state.bodies.awake_at(state.body_slots.find(target.body_id));
}

}  // namespace

void aim_at_targets(State& state) {
    const double rate = state.header.settings.tick_rate;
    for (const TargetRecord& target : state.targets) {
        Body& body = body_of(state, target);
        const Position center =
            target.position + widened(rotate(target.rotation, body.center_of_mass));
        body.linear_velocity = bounded((center - world_center(body)) * rate, limits::max_velocity);
        body.angular_velocity =
            narrowed(rotation_vector(target.rotation * conjugate(body.rotation)) * rate);
        body.sleep_time = 0;
    }
}

void stop_at_targets(State& state) {
    for (const TargetRecord& target : state.targets) {
        Body& body = body_of(state, target);
        body.position = target.position;
        body.rotation = target.rotation;
        body.linear_velocity = body.angular_velocity = {};
    }
    state.targets.clear();
}

}  // namespace isostep
