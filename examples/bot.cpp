// A player that steers in circles, and prints a line for each event of note. Given FLIP_TICK, it
// flips one bit of its own body on that tick, to show what a desync looks like.
#include <charconv>
#include <iostream>
#include <optional>
#include <span>
#include <string_view>

#include "isostep/client.hpp"
#include "isostep/testing.hpp"

namespace {

using namespace isostep;

constexpr Tick ticks_per_line = 100;

std::optional<Tick> read_tick(std::string_view text) {
    Tick tick = 0;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), tick);
    return error == std::errc{} && stop == text.end() ? std::optional(tick) : std::nullopt;
}

void flip_own_bit(World& world, SeatId own) {
    for (const SeatState& seat : world.seats()) {
        if (seat.id == own) {
            const Status status = testing::flip_bit(world, seat.body_id, "position.x", 0);
            std::cout << "flipped " << world.tick() << ' ' << status.to_string() << '\n';
        }
    }
}

/// Returns whether the event is a tick whose frame holds an input of this seat.
bool report(const SessionEvent& event, SeatId own) {
    if (const auto* ticked = std::get_if<event::Ticked>(&event)) {
        if (ticked->tick % ticks_per_line == 0) {
            std::cout << "tick " << ticked->tick << ' ' << to_hex(ticked->hash) << '\n';
        }
        for (const SeatInput& each : ticked->frame.inputs) {
            if (each.seat_id == own) {
                return true;
            }
        }
    } else if (const auto* desynced = std::get_if<event::Desynced>(&event)) {
        std::cout << "desynced " << desynced->tick << '\n';
    } else if (const auto* notice = std::get_if<play::DesyncNotice>(&event)) {
        std::cout << "confirmed " << notice->tick << '\n';
    } else if (const auto* loaded = std::get_if<event::Loaded>(&event)) {
        std::cout << "reloaded " << loaded->tick << '\n';
    } else if (const auto* ended = std::get_if<play::AuditEnded>(&event)) {
        std::cout << "audited " << ended->tick << ": " << ended->summary << '\n';
    }
    return false;
}

Status play_until(Client& client, Tick last_tick) {
    const Session& session = client.session();
    const SeatId seat = session.joined().seat_id;
    std::cout << "joined " << session.tick() << " seat " << seat << '\n';
    Tick inputs = 0;
    while (client.active() && (session.tick() < last_tick || session.is_audited())) {
        const auto yaw = static_cast<std::uint32_t>(session.tick() * 97 * seat % view_turn);
        if (Status status = client.set_input({.move_z = -axis_max, .view_yaw = yaw});
            !status.ok()) {
            return status;
        }
        inputs += report(client.next_event(), seat) ? 1 : 0;
    }
    client.leave();
    std::cout << "left " << session.tick() << ' ' << to_hex(session.hash()) << " inputs " << inputs
              << '\n';
    return session.status();
}

}  // namespace

int main(int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    const std::optional<Tick> last_tick = argc >= 4 ? read_tick(arguments[3]) : std::nullopt;
    const std::optional<Tick> flip_tick = argc == 5 ? read_tick(arguments[4]) : 0;
    if (argc > 5 || !last_tick || !flip_tick) {
        std::cerr << "usage: bot HOST:PORT WORLD LAST_TICK [FLIP_TICK]\n";
        return 2;
    }
    std::cout << std::unitbuf;

    SeatId seat = 0;
    auto before_hash = [&seat, flip_at = *flip_tick](World& world) mutable {
        if (world.tick() == flip_at) {
            flip_own_bit(world, seat);
            flip_at = 0;
        }
    };
    Result<Client> client = Client::join(
        arguments[1],
        {.world_id = arguments[2], .before_hash = before_hash, .labels = {{"app", "bot"}}});
    Status status = client.status();
    if (client.ok()) {
        seat = client->session().joined().seat_id;
        status = play_until(*client, *last_tick);
    }
    if (!status.ok()) {
        std::cerr << "bot: " << status.to_string() << '\n';
    }
    return status.ok() ? 0 : 3;
}
