#include "demo/match.hpp"

#include <fmt/core.h>

#include <utility>

#include "isostep/bench/mixed_pile.hpp"

namespace isostep::cli {
namespace {

constexpr std::uint32_t pile_size = 1000;

Scene make_scene() {
    Scene scene = bench::mixed_pile(pile_size, 1);
    for (std::size_t player = 0; player < Match::names.size(); ++player) {
        scene.bodies.push_back({.id = Match::ball_of(player),
                                .name = std::string(Match::names.at(player)),
                                .position = {3.0 * static_cast<double>(player) - 3, 14, 0},
                                .shapes = {{.geometry = Sphere{0.8F}}}});
        scene.seats.push_back({.id = Match::seat_of(player),
                               .body_id = Match::ball_of(player),
                               .controller = Controller{ForceController{15'000, 8000}}});
    }
    return scene;
}

}  // namespace

SeatId Match::seat_of(std::size_t player) { return static_cast<SeatId>(player + 1); }

// The pile's ids are followed by its pit's.
BodyId Match::ball_of(std::size_t player) { return pile_size + 1 + seat_of(player); }

Match::Match(std::string address, Hooks hooks)
    : address_(std::move(address)),
      hooks_(std::move(hooks)),
      backend_(address_),
      deadline_(std::chrono::steady_clock::now() + max_duration) {}

Status Match::start() {
    // A strict tick waits for every player, so a busy machine makes the match slower and no worse.
    const auto patience_ms =
        static_cast<std::uint32_t>(std::chrono::milliseconds(max_duration).count());
    const WorldClock clock{
        .clock = Clock::strict, .strict_timeout_ms = patience_ms, .paused = true};
    if (Status status = backend_.create_world(world_id, make_scene(), clock).status();
        !status.ok()) {
        return status;
    }
    for (std::size_t player = 0; player < names.size(); ++player) {
        const auto hook = [this, player](World& world) { hooks_.before_hash(player, world); };
        Result<Client> client = Client::join(
            address_, {.world_id = world_id, .seat_id = seat_of(player), .before_hash = hook});
        if (!client.ok()) {
            return client.status();
        }
        clients_.push_back(std::move(*client));
        if (Status status = steer(player); !status.ok()) {
            return status;
        }
    }
    return backend_.resume_world(world_id);
}

// A client works only within its calls, and the tick needs all their inputs, so they take turns.
Status Match::play_tick() {
    ++tick_;
    for (bool all_there = false; !all_there;) {
        if (std::chrono::steady_clock::now() > deadline_) {
            return {Code::aborted, "",
                    fmt::format("the match was still at tick {} after max_duration, {} s", tick_,
                                max_duration.count())};
        }
        all_there = true;
        for (std::size_t player = 0; player < clients_.size(); ++player) {
            if (session(player).tick() >= tick_) {
                continue;
            }
            all_there = false;
            if (Status status = poll(player); !status.ok()) {
                return status.within(std::string(names.at(player)));
            }
        }
    }
    return {};
}

const Session& Match::session(std::size_t player) const { return clients_.at(player).session(); }

Status Match::poll(std::size_t player) {
    Client& client = clients_[player];
    const SessionEvent event = client.next_event(std::chrono::milliseconds(1));
    if (!client.active()) {
        return {Code::aborted, "", "lost the match: " + client.session().status().to_string()};
    }
    hooks_.on_event(player, event);
    return steer(player);
}

/// Full ahead, while the view turns at the player's own rate: another input on every tick.
Status Match::steer(std::size_t player) {
    const Tick turned = session(player).tick() * 200 * (player + 1);
    return clients_[player].set_input(
        {.move_z = -axis_max, .view_yaw = static_cast<std::uint32_t>(turned % view_turn)});
}

}  // namespace isostep::cli
