#include "crates.hpp"

#include <algorithm>
#include <string>
#include <vector>

using namespace isostep;

namespace {

constexpr Tick time_limit_s = 30;

bool is_crate(const BodyState& body) { return body.name == "Crate"; }

}  // namespace

void Crates::on_start(Game& game) const { game.apply(SetGameData{"0"}); }

void Crates::after_step(Game& game) const {
    const World& world = game.world();
    // A copy, since a command may move the world's own list.
    for (const Event& event : std::vector(world.events())) {
        // The goal is the level's only sensor.
        const std::optional<BodyState> body = world.body(event.body_b);
        if (event.kind == EventKind::sensor_enter && body && is_crate(*body)) {
            game.apply(DestroyBody{body->id});
            game.apply(SetGameData{std::to_string(std::stoi(game.data()) + 1)});
        }
    }
    const bool time_is_up = game.tick() >= time_limit_s * world.settings().tick_rate;
    if (time_is_up || std::ranges::none_of(world.bodies(), is_crate)) {
        game.apply(Finish{game.data()});
    }
}
