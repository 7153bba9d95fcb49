#include "controllers/controllers.hpp"

#include "dynamics/loads.hpp"
#include "dynamics/sleep.hpp"
#include "math/trigonometry.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

/// The move axes in world axes, at most of unit length.
Vec3 move_in_world(const Input& input) {
    const Vector3<double> axes{static_cast<double>(input.move_x), static_cast<double>(input.move_y),
                               static_cast<double>(input.move_z)};
    const Vector3<double> move = axes * (1 / max(length(axes), double{axis_max}));
    const SinCos yaw = sin_cos_of_turns(static_cast<double>(input.view_yaw) / view_turn);
    return narrowed(Vector3<double>{move.x * yaw.cos + move.z * yaw.sin, move.y,
                                    move.z * yaw.cos - move.x * yaw.sin});
}

void drive(Simulation& simulation, Slot body, const ForceController& controller,
           const Input& input) {
    if (input.move_x == 0 && input.move_y == 0 && input.move_z == 0) {
        return;
    }
    const Vec3 move = move_in_world(input);
    wake(simulation, body);
    add_force(simulation.state.bodies.awake_at(body), move * controller.force, std::nullopt,
              cross(Vec3{0, 1, 0}, move) * controller.torque);
}

}  // namespace

void drive_seated_bodies(Simulation& simulation) {
    for (const SeatState& seat : simulation.state.seats) {
        if (seat.body_id == 0 || !seat.controller) {
            continue;
        }
        const Slot body = simulation.state.body_slots.find(seat.body_id);
        if (!is_dynamic(simulation.state.bodies[body]) || simulation.state.bodies[body].disabled) {
            continue;
        }
        if (const auto* force = std::get_if<ForceController>(&seat.controller->kind)) {
            drive(simulation, body, *force, seat.input);
        }
    }
}

}  // namespace isostep
