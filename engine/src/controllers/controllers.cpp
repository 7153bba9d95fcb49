#include "controllers/controllers.hpp"

#include "controllers/character.hpp"
#include "controllers/vehicle.hpp"
#include "dynamics/loads.hpp"
#include "dynamics/sleep.hpp"
#include "math/trigonometry.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

/// The move axes in world axes, at most of unit length.
Vector3<double> move_in_world(const Input& input, std::int32_t move_y) {
    const Vector3<double> axes{static_cast<double>(input.move_x), static_cast<double>(move_y),
                               static_cast<double>(input.move_z)};
    const Vector3<double> move = axes * (1 / max(length(axes), double{axis_max}));
    const SinCos yaw = sin_cos_of_turns(static_cast<double>(input.view_yaw) / view_turn);
    return {move.x * yaw.cos + move.z * yaw.sin, move.y, move.z * yaw.cos - move.x * yaw.sin};
}

void push(Simulation& simulation, Slot body, const ForceController& controller,
          const Input& input) {
    if (input.move_x == 0 && input.move_y == 0 && input.move_z == 0) {
        return;
    }
    const Vec3 move = narrowed(move_in_world(input, input.move_y));
    wake(simulation, body);
    add_force(simulation.state.bodies.awake_at(body), move * controller.force, std::nullopt,
              cross(Vec3{0, 1, 0}, move) * controller.torque);
}

/// Whether the controller is yet to act on its body.
template <class Kind>
bool starts(SeatState& seat) {
    if (std::holds_alternative<Kind>(seat.controller_state.kind)) {
        return false;
    }
    seat.controller_state.kind.emplace<Kind>();
    return true;
}

}  // namespace

void drive_seated_bodies(Simulation& simulation) {
    State& state = simulation.state;
    simulation.controllers.strides.clear();
    for (SeatState& seat : state.seats) {
        if (seat.body_id == 0 || !seat.controller) {
            continue;
        }
        const Slot body = state.body_slots.find(seat.body_id);
        const auto& kind = seat.controller->kind;
        if (std::holds_alternative<CharacterController>(kind)) {
            set_sliding(state, body, true);
        }
        if (!is_dynamic(state.bodies[body]) || state.bodies[body].disabled) {
            continue;
        }
        if (const auto* force = std::get_if<ForceController>(&kind)) {
            push(simulation, body, *force, seat.input);
        } else if (std::holds_alternative<CharacterController>(kind)) {
            if (starts<CharacterState>(seat)) {
                wake(simulation, body);
                // So that its contacts lose their friction.
                simulation.disturbed.add(body);
            }
            drive_character(simulation, seat, body, move_in_world(seat.input, 0));
        } else if (std::holds_alternative<VehicleController>(kind)) {
            if (starts<VehicleState>(seat)) {
                wake(simulation, body);
            }
            drive_vehicle(simulation, seat, body);
        }
    }
}

void release_body(Simulation& simulation, SeatState& seat) {
    if (seat.body_id != 0) {
        const Slot body = simulation.state.body_slots.find(seat.body_id);
        set_sliding(simulation.state, body, false);
        if (seat.controller_state.kind.index() != 0) {
            wake(simulation, body);
        }
        if (const auto* character = std::get_if<CharacterState>(&seat.controller_state.kind)) {
            unlock_rotation(simulation.state, body, *character);
            simulation.disturbed.add(body);
        }
    }
    seat.controller_state = {};
}

}  // namespace isostep
