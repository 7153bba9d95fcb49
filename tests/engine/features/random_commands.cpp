#include "random_commands.hpp"

#include "targets/playground.hpp"

namespace isostep::test {

Command RandomCommands::next() {
    switch (below(10)) {
        case 0:
            return body();
        case 1:
        case 2:
            return on_motion();
        case 3:
        case 4:
        case 5:
            return on_properties();
        case 6:
        case 7:
            return on_joints();
        case 8:
            return on_game();
        default:
            return on_world();
    }
}

BodyId RandomCommands::body_id() { return 1 + below(playground_ids::last + 4); }

Command RandomCommands::on_motion() {
    const BodyId id = body_id();
    const Vec3 v = vector(1);
    switch (below(7)) {
        case 0:
            return DestroyBody{id};
        case 1:
            return TeleportBody{id, place(), Quat{v.x, v.y, v.z, 1}};
        case 2:
            return SetVelocity{id, vector(one_in(3) ? 100 : 2), v};
        case 3:
            return SetKinematicTarget{one_in(2) ? playground_ids::paddle : id, place()};
        case 4:
            return ApplyForce{id, vector(5000), place()};
        case 5:
            return ApplyTorque{id, vector(500)};
        default:
            return ApplyImpulse{id, vector(500), {}, v};
    }
}

Command RandomCommands::on_properties() {
    const BodyId id = body_id();
    const float share = (number() + 1) / 2;
    switch (below(7)) {
        case 0:
            return ChangeBody{.id = id, .name = std::to_string(share), .mass = 50 + 500 * share};
        case 1:
            return ChangeBody{.id = id, .type = body_type()};
        case 2:
            return ChangeBody{.id = id, .enabled = !one_in(2)};
        case 3:
            return ChangeBody{.id = id,
                              .bullet = one_in(2),
                              .locks = MotionLocks{one_in(4), one_in(4), one_in(4), one_in(3),
                                                   one_in(3), one_in(3)},
                              .fast_spin = one_in(2)};
        case 4:
            return ChangeShape{id, below(2), 500 + 500 * share, share, share / 2};
        case 5:
            return ChangeShape{.body_id = id,
                               .rolling_resistance = one_in(2) ? share : 0,
                               .surface_velocity = one_in(2) ? vector(1) : Vec3{},
                               .contact_events = one_in(2)};
        default:
            return ChangeShape{.body_id = id, .filter = Filter{1 + below(2), 1 + below(3)}};
    }
}

Command RandomCommands::on_joints() {
    const std::vector<JointKind> kinds = joint_kinds();
    const JointKind& kind = kinds[below(static_cast<std::uint32_t>(kinds.size()))];
    const JointId id = 1 + below(12);
    switch (below(5)) {
        case 0:
            return DestroyJoint{id};
        case 1:
            return ChangeJoint{id, kind};
        case 2:
            return ChangeJoint{.id = id, .collide = one_in(2), .break_force = one_in(2) ? 900 : 0};
        default:
            return JointDef{.id = one_in(3) ? id : 0,
                            .body_a = body_id(),
                            .body_b = body_id(),
                            .kind = kind,
                            .anchor = Pose{place()},
                            .collide = one_in(2),
                            .break_torque = one_in(3) ? 3000.0F : 0.0F};
    }
}

Command RandomCommands::on_game() {
    switch (below(6)) {
        case 0:
            return SetInput{1 + below(3), {.move_z = -axis_max, .buttons = below(2)}};
        case 1:
            return SetGameData{std::to_string(below(100))};
        case 2:
            return GameEvent{below(5)};
        case 3:
            return Finish{std::to_string(below(100))};
        default:
            return CopyBody{body_id(), 0, place()};
    }
}

Command RandomCommands::on_world() {
    switch (below(6)) {
        case 0:
            return ChangeSettings{Vec3{number(), -10, number()}, !one_in(4)};
        case 1:
            return ChangeSettings{
                .bounds = Bounds{{-9, -2, -9}, {9, 9, 9}, static_cast<BoundsAction>(1 + below(2))},
                .contact_events = !one_in(3)};
        case 2:
            return Explode{place(), 1, 2, 2000 * number()};
        case 3:
            return SeatDef{0, body_id(), Controller{ForceController{100, 10}}};
        case 4:
            return ChangeSeat{1 + below(3), body_id()};
        default:
            return DestroySeat{1 + below(3)};
    }
}

BodyDef RandomCommands::body() {
    std::vector<ShapeDef> shapes = solid_shapes();
    shapes.push_back({groove()});
    BodyDef def{.id = one_in(2) ? body_id() : 0,
                .type = body_type(),
                .position = place(),
                .sleep_speed = 1,
                .enabled = !one_in(8)};
    for (std::uint32_t count = one_in(3) ? 2 : 1; count > 0; --count) {
        ShapeDef& shape =
            def.shapes.emplace_back(shapes[below(static_cast<std::uint32_t>(shapes.size()))]);
        shape.position = vector(0.3F);
        shape.sensor = one_in(5);
    }
    return def;
}

}  // namespace isostep::test
