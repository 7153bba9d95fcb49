#include "golden_scenes.hpp"

#include "example_scene.hpp"
#include "isostep/bench/mixed_pile.hpp"
#include "mischief.hpp"

namespace isostep::test {

std::vector<GoldenScene> golden_scenes() {
    Scene far_away = bench::mixed_pile(24, 3);
    for (BodyDef& body : far_away.bodies) {
        body.position.x += 1e7;
    }
    Scene mischief = playground();
    mischief.rules = "mischief";
    return {{"example_scene", example_scene(), 180},
            {"mixed_pile_1000", bench::mixed_pile(1000, 1), 240},
            // Long enough for its bodies to fall asleep.
            {"mixed_pile_24", bench::mixed_pile(24, 2), 900},
            {"playground", playground(), 600},
            {"far_away", far_away, 240},
            {"mischief", mischief, 600, true}};
}

Frame golden_frame(const GoldenScene& golden, const Script& script, const World& world) {
    Frame frame{.tick = world.tick() + 1};
    script.add_to(frame);
    if (golden.has_players) {
        const SeatState& seat = world.seats().back();
        if (frame.tick % 90 == 10) {
            (seat.occupied ? frame.leaves : frame.joins).push_back(seat.id);
        }
        const auto yaw = static_cast<std::uint32_t>(frame.tick * 300 % view_turn);
        frame.inputs.push_back({seat.id, {.move_z = axis_max, .view_yaw = yaw}});
    }
    return frame;
}

const Rules& golden_rules() {
    static const Mischief rules;
    return rules;
}

}  // namespace isostep::test
