#include "commands/editor.hpp"

#include <algorithm>

#include "collision/proxies.hpp"
#include "dynamics/loads.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "state/bodies.hpp"
#include "state/by_key.hpp"
#include "state/field_check.hpp"

namespace isostep {
namespace {

template <class T>
void update(T& value, const std::optional<T>& change) {
    value = change.value_or(value);
}

void update_rotation(Quat& rotation, const std::optional<Quat>& change) {
    rotation = change ? unit_rotation(*change) : rotation;
}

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

BodyRecord record_of(const BodyDef& def, BodyId id) {
    BodyRecord body{.position = def.position,
                    .id = id,
                    .type = def.type,
                    .awake = def.type != BodyType::static_body,
                    .bullet = def.bullet,
                    .can_sleep = def.can_sleep,
                    .rotation = unit_rotation(def.rotation),
                    .linear_velocity = def.linear_velocity,
                    .linear_damping = def.linear_damping,
                    .angular_velocity = def.angular_velocity,
                    .angular_damping = def.angular_damping,
                    .gravity_scale = def.gravity_scale,
                    .sleep_speed = def.sleep_speed};
    take_given_mass(body, def);
    return body;
}

ShapeRecord record_of(const ShapeDef& def, BodyId body_id, std::uint32_t number,
                      const Asset* asset) {
    ShapeRecord shape{.body_id = body_id,
                      .number = number,
                      .position = def.position,
                      .rotation = unit_rotation(def.rotation),
                      .density = def.density,
                      .material = def.material,
                      .filter = def.filter};
    if (const auto* sphere = std::get_if<Sphere>(&def.geometry)) {
        shape.kind = ShapeKind::sphere;
        shape.radius = sphere->radius;
    } else if (const auto* capsule = std::get_if<Capsule>(&def.geometry)) {
        shape.kind = ShapeKind::capsule;
        shape.radius = capsule->radius;
        shape.half_extents.y = capsule->half_height;
    } else if (const auto* box = std::get_if<Box>(&def.geometry)) {
        shape.kind = ShapeKind::box;
        shape.half_extents = box->half_extents;
    } else {
        shape.kind = ShapeKind::hull;
        shape.asset_id = asset->record.id;
    }
    return shape;
}

class Editor {
public:
    Editor(Simulation& simulation, const Plan& plan)
        : simulation_(simulation),
          state_(simulation.state),
          next_id_(plan.ids.begin()),
          next_asset_(plan.assets.begin()) {}

    /// Destroyed bodies go only now, so that no slot is reused while a pair refers to it.
    void finish() {
        repair_pairs(simulation_);
        for (const Slot body : doomed_) {
            remove_body(state_, body);
            simulation_.graph_changed();
        }
        compact_awake_tree(state_);
    }

    void operator()(const BodyDef& def) {
        const BodyId id = take_id(state_.header.next_body_id);
        const Slot body = add_body(state_, record_of(def, id), def.name);
        Slot last = none;
        for (std::uint32_t number = 0; number < def.shapes.size(); ++number) {
            const ShapeDef& shape = def.shapes[number];
            const auto asset =
                std::holds_alternative<Hull>(shape.geometry) ? *next_asset_++ : nullptr;
            last = add_shape(state_, body, last, record_of(shape, id, number, asset.get()), asset,
                             nullptr);
        }
        compute_mass(state_, body);
        arrive(body, Disturbed::Mark::created);
        simulation_.graph_changed();
    }

    void operator()(const DestroyBody& command) {
        const Slot body = state_.body_slots.find(command.id);
        wake_with_neighbours(simulation_, body);
        simulation_.disturbed.add(body, Disturbed::Mark::doomed);
        doomed_.push_back(body);
        state_.body_slots.erase(command.id);
        erase_by_key(state_.targets, command.id);
        for (SeatState& seat : state_.seats) {
            seat.body_id = seat.body_id == command.id ? 0 : seat.body_id;
        }
    }

    void operator()(const TeleportBody& command) {
        const Slot body = state_.body_slots.find(command.id);
        wake_with_neighbours(simulation_, body);
        state_.bodies.edit(body, [&](Body& moved) {
            update(moved.position, command.position);
            update_rotation(moved.rotation, command.rotation);
        });
        replace_boxes(state_, body);
        erase_by_key(state_.targets, command.id);
        arrive(body, Disturbed::Mark::changed);
    }

    void operator()(const SetVelocity& command) {
        Body& body = woken(command.id);
        update(body.linear_velocity, command.linear_velocity);
        update(body.angular_velocity, command.angular_velocity);
        erase_by_key(state_.targets, command.id);
    }

    void operator()(const SetKinematicTarget& command) {
        const Body& body = woken(command.id);
        TargetRecord* target = find_by_key(state_.targets, command.id);
        if (target == nullptr) {
            target = &*state_.targets.insert(place_of_key(state_.targets, command.id),
                                             {command.id, body.position, body.rotation});
        }
        update(target->position, command.position);
        update_rotation(target->rotation, command.rotation);
    }

    void operator()(const ApplyForce& command) {
        add_force(woken(command.id), command.force, command.point, {});
    }

    void operator()(const ApplyTorque& command) {
        add_force(woken(command.id), {}, std::nullopt, command.torque);
    }

    void operator()(const ApplyImpulse& command) {
        add_impulse(woken(command.id), command.impulse, command.point, command.angular_impulse);
    }

    void operator()(const ChangeBody& command) {
        const Slot body = state_.body_slots.find(command.id);
        wake(simulation_, body);
        if (command.name) {
            rename_body(state_, body, *command.name);
        }
        state_.bodies.edit(body, [&](Body& changed) {
            take_given_mass(changed, command);
            update(changed.linear_damping, command.linear_damping);
            update(changed.angular_damping, command.angular_damping);
            update(changed.gravity_scale, command.gravity_scale);
            update(changed.bullet, command.bullet);
            update(changed.can_sleep, command.can_sleep);
            update(changed.sleep_speed, command.sleep_speed);
        });
        compute_mass(state_, body);
    }

    void operator()(const ChangeShape& command) {
        const Slot body = state_.body_slots.find(command.body_id);
        wake_with_neighbours(simulation_, body);
        state_.shapes.edit(find_shape(state_, body, command.shape), [&](Shape& shape) {
            update(shape.density, command.density);
            update(shape.material.friction, command.friction);
            update(shape.material.restitution, command.restitution);
            update(shape.filter, command.filter);
        });
        compute_mass(state_, body);
        simulation_.disturbed.add(body);
    }

    void operator()(const ChangeSettings& command) {
        update(state_.header.settings.gravity, command.gravity);
        update(state_.header.settings.can_sleep, command.can_sleep);
        state_.bodies.for_each([&](Slot body, const Body& /*unused*/) { wake(simulation_, body); });
    }

    void operator()(const SeatDef& def) {
        const SeatId id = take_id(state_.header.next_seat_id);
        state_.seats.insert(place_of_key(state_.seats, id), {id, def.body_id, def.controller});
    }

    void operator()(const ChangeSeat& command) {
        SeatState& seat = *place_of_key(state_.seats, command.id);
        update(seat.body_id, command.body_id);
        seat.controller = command.controller ? command.controller : seat.controller;
    }

    void operator()(const DestroySeat& command) { erase_by_key(state_.seats, command.id); }

    void operator()(std::monostate /*unset*/) {}

private:
    std::uint32_t take_id(std::uint64_t& counter) {
        const std::uint32_t id = *next_id_++;
        counter = std::max(counter, std::uint64_t{id} + 1);
        return id;
    }

    /// For a body that is not static.
    Body& woken(BodyId id) {
        const Slot body = state_.body_slots.find(id);
        wake(simulation_, body);
        return state_.bodies.awake_at(body);
    }

    /// A moving body wakes what it touches in the narrow phase. A static one has no pair with a
    /// sleeper, so it must do that here.
    void arrive(Slot body, Disturbed::Mark mark) {
        if (is_static(state_.bodies[body])) {
            wake_with_neighbours(simulation_, body);
        }
        simulation_.disturbed.add(body, mark);
    }

    Simulation& simulation_;
    State& state_;
    CreatedIds::const_iterator next_id_;
    AssetList::const_iterator next_asset_;
    std::vector<Slot> doomed_;
};

}  // namespace

void carry_out(Simulation& simulation, const Batch& batch, const Plan& plan) {
    Editor editor(simulation, plan);
    for (const Command& command : batch.commands) {
        std::visit(editor, command.action);
    }
    editor.finish();
}

void carry_out(Simulation& simulation, const Scene& scene, const Plan& plan) {
    simulation.state.header.settings = scene.settings;
    Editor editor(simulation, plan);
    for (const BodyDef& body : scene.bodies) {
        editor(body);
    }
    for (const SeatDef& seat : scene.seats) {
        editor(seat);
    }
    editor.finish();
}

}  // namespace isostep
