// Rules that give the playground every kind of command, and ask every kind of query, by their seed.
#pragma once

#include "isostep/rules.hpp"
#include "isostep/wire.hpp"
#include "playground.hpp"

namespace isostep::test {

/// What the queries find goes into the game data, and so into the hash. A braced list is evaluated
/// in order on every compiler, and the arguments of a call are not.
class Mischief : public Rules {
public:
    [[nodiscard]] RulesId id() const override { return {"mischief", 1}; }

    void on_start(Game& game) const override {
        game.apply(ChangeSettings{.contact_events = true});
        game.apply(ChangeBody{.id = playground_ids::car, .name = "car"});
        game.apply(SeatDef{.id = 4,
                           .controller = Controller{CharacterController{}},
                           .spawn = Spawn{playground_ids::walker, {0, 3, 2}}});
    }

    void before_step(Game& game) const override {
        if (game.tick() % 3 == 0) {
            static_cast<void>(game.try_apply({{command(game, game.tick() / 3)}}));
        }
    }

    void after_step(Game& game) const override {
        std::string seen = game.data();
        const Position from = place(game);
        const Vec3 by = vector(game, 8);
        const Quat turned = rotation(game);
        const Geometry probe = solid_shapes().at(game.tick() % 7).geometry;
        for (Query query : {Query{Ray{from, by}}, Query{ShapeCast{probe, from, turned, by}},
                            Query{Overlap{probe, from, turned}}, Query{ClosestPoint{from, 5}}}) {
            query.mode = game.tick() % 2 == 0 ? QueryMode::first : QueryMode::all;
            const Result<QueryResult> result = game.world().query(query);
            seen += result.ok() ? wire::encode(*result) : result.status().to_string();
        }
        for (const Event& event : game.world().events()) {
            seen += wire::encode(event);
        }
        game.apply(SetGameData{to_hex(checksum(seen))});
        const double angle = 0.02 * static_cast<double>(game.tick());
        static_cast<void>(game.try_apply({{SetKinematicTarget{
            playground_ids::paddle, Position{math::sin(angle), 1.2, 4 * math::cos(angle)},
            math::rotation_about({0, 1, 0},
                                 math::atan2(math::asin(0.5), math::acos(0.3)) + angle)}}}));
    }

private:
    static float number(Game& game, double most) {
        return static_cast<float>(game.random_between(-most, most));
    }
    static Vec3 vector(Game& game, double most) {
        return {number(game, most), number(game, most), number(game, most)};
    }
    static Position place(Game& game) {
        return {game.random_between(-5, 5), game.random_between(0.5, 4),
                game.random_between(-5, 5)};
    }
    static Quat rotation(Game& game) {
        return {number(game, 1), number(game, 1), number(game, 1), 1};
    }

    static Command command(Game& game, std::uint64_t turn) {
        using namespace playground_ids;
        const BodyId body = first_loose + game.random_below(7);
        const BodyId newest = game.world().bodies().back().id;
        const JointId joint = 1 + game.random_below(9);
        const std::vector<Command> all{
            BodyDef{.position = place(game),
                    .rotation = rotation(game),
                    .shapes = {solid_shapes().at(turn % 7)}},
            ApplyImpulse{body, vector(game, 300), place(game), vector(game, 10)},
            JointDef{.body_a = body,
                     .body_b = newest,
                     .kind = joint_kinds().at(turn % 9),
                     .break_force = 20'000},
            ApplyForce{body, vector(game, 5000), place(game)},
            CopyBody{.template_body_id = body, .position = place(game)},
            ApplyTorque{body, vector(game, 500)}, TeleportBody{body, place(game), rotation(game)},
            // Denormal, which a caller's mode would flush.
            SetVelocity{body, Vec3{1e-41F, number(game, 40), 0}, vector(game, 20)},
            Explode{place(game), 2, 2, 1000},
            ChangeBody{.id = newest, .mass = 50, .bullet = turn % 2 == 0, .enabled = turn % 5 != 0},
            ChangeShape{.body_id = body, .friction = 0.5F + number(game, 0.5), .restitution = 0.3F},
            ChangeJoint{.id = joint, .frequency = 30 + number(game, 20)},
            ChangeSettings{.gravity = Vec3{number(game, 1), -10, number(game, 1)}},
            DestroyBody{newest > last ? newest : 0}, DestroyJoint{turn % 4 == 0 ? joint : 0},
            ChangeSeat{.id = 1, .body_id = body}, GameEvent{1, 1, body}};
        return all[static_cast<std::size_t>(turn % all.size())];
    }
};

}  // namespace isostep::test
