#include "commands/editor.hpp"

#include <algorithm>

#include "commands/body_edits.hpp"
#include "commands/joint_edits.hpp"
#include "commands/update.hpp"
#include "dynamics/explosion.hpp"
#include "dynamics/loads.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "state/by_key.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

class Editor {
public:
    Editor(Simulation& simulation, const Plan& plan)
        : simulation_(simulation),
          state_(simulation.state),
          next_id_(plan.ids.begin()),
          next_count_(plan.shapes.counts.begin()),
          pieces_(plan.shapes.pieces) {}

    void operator()(const BodyDef& def) {
        const std::uint32_t count = *next_count_++;
        create_body(simulation_, def, take_id(state_.header.next_body_id), pieces_.first(count));
        pieces_ = pieces_.subspan(count);
    }

    void operator()(const CopyBody& command) {
        copy_body(simulation_, command, take_id(state_.header.next_body_id));
    }

    void operator()(const DestroyBody& command) { destroy_body(simulation_, command.id); }
    void operator()(const TeleportBody& command) { teleport_body(simulation_, command); }
    void operator()(const ChangeBody& command) { change_body(simulation_, command); }
    void operator()(const ChangeShape& command) { change_shape(simulation_, command); }
    void operator()(const Explode& command) { explode(simulation_, command); }

    void operator()(const SetVelocity& command) {
        const Slot slot = state_.body_slots.find(command.id);
        wake(simulation_, slot);
        state_.bodies.edit(slot, [&](Body& body) {
            update(body.linear_velocity, command.linear_velocity);
            update(body.angular_velocity, command.angular_velocity);
        });
        erase_by_key(state_.targets, command.id);
    }

    void operator()(const SetKinematicTarget& command) {
        if_enabled(command.id, [&](const Body& body) {
            TargetRecord* target = find_by_key(state_.targets, command.id);
            if (target == nullptr) {
                target = &*state_.targets.insert(place_of_key(state_.targets, command.id),
                                                 {command.id, body.position, body.rotation});
            }
            update(target->position, command.position);
            update(target->rotation, command.rotation);
        });
    }

    void operator()(const ApplyForce& command) {
        if_enabled(command.id,
                   [&](Body& body) { add_force(body, command.force, command.point, {}); });
    }

    void operator()(const ApplyTorque& command) {
        if_enabled(command.id,
                   [&](Body& body) { add_force(body, {}, std::nullopt, command.torque); });
    }

    void operator()(const ApplyImpulse& command) {
        if_enabled(command.id, [&](Body& body) {
            add_impulse(body, command.impulse, command.point, command.angular_impulse);
        });
    }

    void operator()(const JointDef& def) {
        create_joint(simulation_, def, take_id(state_.header.next_joint_id));
    }

    void operator()(const ChangeJoint& command) { change_joint(simulation_, command); }

    void operator()(const DestroyJoint& command) {
        destroy_joint(simulation_, state_.joint_slots.find(command.id));
    }

    void operator()(const ChangeSettings& command) {
        Settings& settings = state_.header.settings;
        update(settings.gravity, command.gravity);
        update(settings.can_sleep, command.can_sleep);
        update(settings.bounds, command.bounds);
        update(settings.contact_events, command.contact_events);
        settings.hit_speed = command.hit_speed ? command.hit_speed : settings.hit_speed;
        state_.bodies.for_each([&](Slot body, const Body& /*unused*/) { wake(simulation_, body); });
    }

    void operator()(const SeatDef& def) {
        const SeatId id = take_id(state_.header.next_seat_id);
        SeatState& seat = *state_.seats.emplace(place_of_key(state_.seats, id));
        seat.id = id;
        seat.body_id = def.body_id;
        seat.controller = def.controller;
        seat.spawn = def.spawn;
        seat.player_id = def.player_id;
        seat.data = def.data;
        seat.reserved = !def.player_id.empty();
    }

    void operator()(const ChangeSeat& command) {
        SeatState& seat = *place_of_key(state_.seats, command.id);
        if (command.controller || command.body_id.value_or(seat.body_id) != seat.body_id) {
            release_body(simulation_, seat);
        }
        update(seat.body_id, command.body_id);
        seat.controller = command.controller ? command.controller : seat.controller;
    }

    void operator()(const DestroySeat& command) {
        release_body(simulation_, *place_of_key(state_.seats, command.id));
        erase_by_key(state_.seats, command.id);
    }

    void operator()(const SetInput& command) {
        place_of_key(state_.seats, command.seat_id)->input = command.input;
    }

    void operator()(const SetGameData& command) {
        const GameState& game = *state_.game;
        set_game({game.rules, command.data, game.finished, game.result});
    }

    void operator()(const GameEvent& event) { simulation_.events.emit(event); }

    void operator()(const Finish& command) {
        if (const GameState& game = *state_.game; !game.finished) {
            set_game({game.rules, game.data, true, command.result});
        }
    }

    void operator()(std::monostate /*unset*/) {}

    void set_game(GameState game) {
        state_.game = std::make_shared<const GameState>(std::move(game));
    }

private:
    std::uint32_t take_id(std::uint64_t& counter) {
        const std::uint32_t id = *next_id_++;
        counter = std::max(counter, std::uint64_t{id} + 1);
        return id;
    }

    /// Wakes a body that is not static, and calls `act(body)`.
    template <class Act>
    void if_enabled(BodyId id, const Act& act) {
        const Slot body = state_.body_slots.find(id);
        wake(simulation_, body);
        if (state_.bodies.is_awake(body)) {
            act(state_.bodies.awake_at(body));
        }
    }

    Simulation& simulation_;
    State& state_;
    CreatedIds::const_iterator next_id_;
    std::vector<std::uint32_t>::const_iterator next_count_;
    std::span<const Piece> pieces_;
};

}  // namespace

void carry_out(Simulation& simulation, const Batch& batch, const Plan& plan) {
    simulation.events.begin_stage();
    Editor editor(simulation, plan);
    for (const Command& command : batch.commands) {
        std::visit(editor, command.action);
    }
    finish_edits(simulation);
    simulation.events.end_stage();
}

void carry_out(Simulation& simulation, const Scene& scene, const Plan& plan) {
    Settings& settings = simulation.state.header.settings;
    settings = scene.settings;
    settings.hit_speed = settings.hit_speed.value_or(tuning::hit_speed_m_s * settings.length_scale);
    simulation.scene_assets = plan.scene_assets;

    Editor editor(simulation, plan);
    editor.set_game({scene.rules.empty() ? RulesId{} : simulation.rules_id, scene.game_data});
    std::for_each(scene.bodies.begin(), scene.bodies.end(), std::ref(editor));
    std::for_each(scene.joints.begin(), scene.joints.end(), std::ref(editor));
    std::for_each(scene.seats.begin(), scene.seats.end(), std::ref(editor));
    finish_edits(simulation);
}

}  // namespace isostep
