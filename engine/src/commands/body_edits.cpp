#include "commands/body_edits.hpp"

#include "collision/proxies.hpp"
#include "commands/joint_edits.hpp"
#include "commands/update.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "state/bodies.hpp"
#include "state/by_key.hpp"
#include "state/joints.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

using Mark = Disturbed::Mark;

/// From a `BodyDef` or a `ChangeBody`.
template <class Source>
void take_given_mass(BodyRecord& body, const Source& source) {
    update(body.mass, source.mass);
    update(body.center_of_mass, source.center_of_mass);
    update(body.inertia, source.inertia);
    body.given |= (source.mass ? Body::given_mass : 0) |
                  (source.center_of_mass ? Body::given_center : 0) |
                  (source.inertia ? Body::given_inertia : 0);
}

std::uint8_t bits_of(const MotionLocks& locks) {
    unsigned bits = 0;
    for_each_field<MotionLocks>(
        [&](const auto& each) { bits |= locks.*each.member ? 1U << (each.number - 1) : 0; });
    return static_cast<std::uint8_t>(bits);
}

BodyRecord record_of(const BodyDef& def, BodyId id, float metre) {
    BodyRecord body{.position = def.position,
                    .id = id,
                    .type = def.type,
                    .bullet = def.bullet,
                    .can_sleep = def.can_sleep,
                    .rotation = unit_rotation(def.rotation),
                    .linear_velocity = def.linear_velocity,
                    .linear_damping = def.linear_damping,
                    .angular_velocity = def.angular_velocity,
                    .angular_damping = def.angular_damping,
                    .gravity_scale = def.gravity_scale,
                    .sleep_speed = def.sleep_speed.value_or(tuning::sleep_speed_m_s * metre),
                    .locks = bits_of(def.locks),
                    .fast_spin = def.fast_spin,
                    .disabled = !def.enabled};
    body.awake = can_move(body);
    take_given_mass(body, def);
    return body;
}

/// Without its ids.
ShapeRecord record_of(const ShapeDef& def, const Piece& piece, float metre) {
    Transform frame{def.position, unit_rotation(def.rotation)};
    if (length_squared(piece.frame.position) > 0 || abs(piece.frame.rotation.w) < 1 ||
        length_squared(vector_part(piece.frame.rotation)) > 0) {
        frame = frame * piece.frame;
    }
    const float water = tuning::water_kg_m3 / (metre * metre * metre);
    return {.source = piece.source,
            .child = piece.child,
            .kind = piece.kind,
            .sensor = def.sensor,
            .contact_events = def.contact_events,
            .radius = piece.radius,
            .half_extents = piece.half_extents,
            .position = frame.position,
            .rotation = frame.rotation,
            .material = piece.material.value_or(def.material),
            .filter = def.filter,
            .density = piece.density.value_or(def.density.value_or(water)),
            .scale = piece.scale,
            .asset_id = piece.asset ? piece.asset->key : AssetKey{}};
}

/// A moving body wakes what it touches in the narrow phase. A static one has no pair with a
/// sleeper, so it must do that here.
void arrive(Simulation& simulation, Slot body, Mark mark) {
    if (is_static(simulation.state.bodies[body])) {
        wake_with_neighbours(simulation, body);
    }
    simulation.disturbed.add(body, mark);
}

/// Takes a body out of the trees and puts it to rest, as a disabled one is.
void withdraw(Simulation& simulation, Slot slot) {
    State& state = simulation.state;
    wake_with_neighbours(simulation, slot);
    withdraw_proxies(state, slot);
    state.bodies.edit(slot, [](Body& body) {
        body.awake = false;
        body.force = body.torque = {};
    });
    if (state.bodies.is_awake(slot)) {
        state.bodies.rest(slot);
    }
    erase_by_key(state.targets, state.bodies[slot].id);
    simulation.graph_changed();
}

void change_standing(Simulation& simulation, Slot slot, BodyType type, bool enabled) {
    State& state = simulation.state;
    const bool retyped = type != state.bodies[slot].type;
    withdraw(simulation, slot);
    state.bodies.edit(slot, [&](Body& body) {
        body.type = type;
        body.disabled = !enabled;
        body.awake = can_move(body);
        body.colors = retyped ? 0 : body.colors;
        if (is_static(body)) {
            body.linear_velocity = body.angular_velocity = {};
        }
    });
    if (state.bodies[slot].awake) {
        state.bodies.wake(slot);
    }
    if (enabled) {
        replace_boxes(state, slot);
    }
    wake_with_neighbours(simulation, slot);
    state.joints_of_body.for_each_edge(slot, [&](Slot joint) { settle_load(state, joint); });
    simulation.joints_changed();
    simulation.disturbed.add(slot, retyped ? Mark::retyped : Mark::changed);
}

}  // namespace

void create_body(Simulation& simulation, const BodyDef& def, BodyId id,
                 std::span<const Piece> pieces) {
    State& state = simulation.state;
    const Slot body = add_body(state, record_of(def, id, state.metre()), def.name);
    Slot last = none;
    for (std::uint32_t number = 0; number < pieces.size(); ++number) {
        const Piece& piece = pieces[number];
        ShapeRecord shape = record_of(def.shapes[piece.source], piece, state.metre());
        shape.body_id = id;
        shape.number = number;
        last = add_shape(state, body, last, shape, piece.asset, nullptr);
    }
    compute_mass(state, body);
    arrive(simulation, body, Mark::created);
    simulation.graph_changed();
}

void copy_body(Simulation& simulation, const CopyBody& command, BodyId id) {
    State& state = simulation.state;
    const Slot source = state.body_slots.find(command.template_body_id);
    BodyRecord record = static_cast<const BodyRecord&>(state.bodies[source]);
    record.id = id;
    update(record.position, command.position);
    update(record.rotation, command.rotation);
    record.force = record.torque = {};
    record.sleep_time = 0;
    record.disabled = false;
    record.awake = can_move(record);
    const Slot body =
        add_body(state, record, std::string(state.names.text(state.bodies[source].name)));
    Slot last = none;
    for (Slot slot = state.bodies[source].first_shape; slot != none;
         slot = state.shapes[slot].next) {
        ShapeRecord shape = static_cast<const ShapeRecord&>(state.shapes[slot]);
        shape.body_id = id;
        last = add_shape(state, body, last, shape, state.assets.find(shape.asset_id), nullptr);
    }
    derive_from_mass(state, body);
    arrive(simulation, body, Mark::created);
    simulation.graph_changed();
}

void destroy_body(Simulation& simulation, BodyId id) {
    State& state = simulation.state;
    const Slot body = state.body_slots.find(id);
    simulation.disturbed.add(body, Mark::doomed);
    wake_with_neighbours(simulation, body);
    state.joints_of_body.for_each_edge(body, [&](Slot joint) { destroy_joint(simulation, joint); });
    withdraw_proxies(state, body);
    state.body_slots.erase(id);
    erase_by_key(state.targets, id);
    for (SeatState& seat : state.seats) {
        if (seat.body_id == id) {
            seat.body_id = 0;
            seat.controller_state = {};
        }
    }
}

void teleport_body(Simulation& simulation, const TeleportBody& command) {
    State& state = simulation.state;
    const Slot body = state.body_slots.find(command.id);
    wake_with_neighbours(simulation, body);
    state.bodies.edit(body, [&](Body& moved) {
        update(moved.position, command.position);
        update(moved.rotation, command.rotation);
    });
    if (!state.bodies[body].disabled) {
        replace_boxes(state, body);
    }
    erase_by_key(state.targets, command.id);
    arrive(simulation, body, Mark::changed);
}

void change_body(Simulation& simulation, const ChangeBody& command) {
    State& state = simulation.state;
    const Slot body = state.body_slots.find(command.id);
    wake(simulation, body);
    const BodyType type = command.type.value_or(state.bodies[body].type);
    const bool enabled = command.enabled.value_or(!state.bodies[body].disabled);
    if (type != state.bodies[body].type || enabled == state.bodies[body].disabled) {
        change_standing(simulation, body, type, enabled);
    }
    if (command.name) {
        rename_body(state, body, *command.name);
    }
    state.bodies.edit(body, [&](Body& changed) {
        take_given_mass(changed, command);
        update(changed.linear_damping, command.linear_damping);
        update(changed.angular_damping, command.angular_damping);
        update(changed.gravity_scale, command.gravity_scale);
        update(changed.bullet, command.bullet);
        update(changed.can_sleep, command.can_sleep);
        update(changed.sleep_speed, command.sleep_speed);
        update(changed.fast_spin, command.fast_spin);
        changed.locks = command.locks ? bits_of(*command.locks) : changed.locks;
    });
    compute_mass(state, body);
}

void change_shape(Simulation& simulation, const ChangeShape& command) {
    State& state = simulation.state;
    const Slot body = state.body_slots.find(command.body_id);
    wake_with_neighbours(simulation, body);
    for (Slot slot = state.bodies[body].first_shape; slot != none; slot = state.shapes[slot].next) {
        if (state.shapes[slot].source != command.shape) {
            continue;
        }
        ShapeRecord shape = static_cast<const ShapeRecord&>(state.shapes[slot]);
        update(shape.density, command.density);
        update(shape.material, command.material);
        update(shape.material.friction, command.friction);
        update(shape.material.restitution, command.restitution);
        update(shape.material.rolling_resistance, command.rolling_resistance);
        update(shape.material.surface_velocity, command.surface_velocity);
        update(shape.filter, command.filter);
        update(shape.contact_events, command.contact_events);
        replace_properties(state, slot, shape);
    }
    compute_mass(state, body);
    simulation.disturbed.add(body);
}

void finish_edits(Simulation& simulation) {
    std::vector<Slot> doomed;
    for (const Slot body : simulation.disturbed.bodies()) {
        end_stale_overlaps(simulation, body);
        if (simulation.disturbed.mark_of(body) == Mark::doomed) {
            doomed.push_back(body);
        }
    }
    if (!repair_pairs(simulation)) {
        return;
    }
    for (const Slot body : doomed) {
        remove_body(simulation.state, body);
        simulation.graph_changed();
    }
    tidy_awake_tree(simulation);
}

}  // namespace isostep
