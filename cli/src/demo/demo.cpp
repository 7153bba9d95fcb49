// isostep demo: plays a match over loopback, flips one bit in one replica, and checks that the
// desync is caught at its tick and healed.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "demo/match.hpp"
#include "demo/screen.hpp"
#include "isostep/testing.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

using Tone = Screen::Tone;

constexpr Tick last_tick = 360;
constexpr Tick flip_tick = 200;
constexpr Tick ticks_per_row = 40;
constexpr std::size_t victim = 1;
constexpr std::string_view victim_name = Match::names[victim];

/// Plays the match, tells what happens as it does, and keeps the evidence.
class Demo {
public:
    Demo(const Screen& screen, const std::string& address)
        : screen_(screen),
          match_(address, {.on_event = [this](std::size_t player,
                                              const SessionEvent& event) { note(player, event); },
                           .before_hash = [this](std::size_t player,
                                                 World& world) { tamper(player, world); }}) {}

    Status play();
    /// Prints each claim of the demo, and whether the evidence bears it out.
    Exit judge() const;

private:
    void introduce() const;
    Status compare_hashes();
    void tamper(std::size_t player, World& world);
    void note(std::size_t player, const SessionEvent& event);

    const Screen& screen_;
    /// Said before the next row.
    std::vector<std::string> news_;
    std::size_t inputs_applied_ = 0;
    /// Hashes that differed from the server's, and alarms, other than the flip's own.
    std::size_t surprises_ = 0;
    std::optional<event::Desynced> caught_;
    std::optional<event::Loaded> healed_;
    Match match_;
};

Status Demo::play() {
    Status status = match_.start();
    if (status.ok()) {
        introduce();
    }
    while (status.ok() && match_.tick() < last_tick) {
        status = match_.play_tick();
        if (status.ok()) {
            status = compare_hashes();
        }
    }
    return status;
}

void Demo::introduce() const {
    const Session& session = match_.session(0);
    screen_.line(fmt::format("{} bodies drop into a pit, at {} ticks a second.",
                             session.world().body_count(), session.joined().tick_rate));
    screen_.line("Three players roll balls through them. Only their inputs cross the network:");
    screen_.line("each steps its own replica, and must reach the server's hash on every tick.");
    screen_.line();
    screen_.heading(Match::names);
}

// The server's hash comes from its audit, and so not by way of the sessions that are on trial.
Status Demo::compare_hashes() {
    const Tick tick = match_.tick();
    const Result<Hash> server = match_.backend().hash_at(Match::world_id, tick);
    if (!server.ok()) {
        return server.status();
    }
    std::array<Hash, Match::names.size()> hashes{};
    bool stay =
        tick % ticks_per_row == 0 || tick == 1 || tick + 1 == flip_tick || tick == flip_tick + 1;
    for (std::size_t player = 0; player < hashes.size(); ++player) {
        hashes.at(player) = match_.session(player).hash();
        if (hashes.at(player) != *server) {
            stay = true;
            surprises_ += player == victim && tick == flip_tick ? 0 : 1;
        }
    }
    for (const std::string& each : std::exchange(news_, {})) {
        screen_.line("     " + each, Tone::notable);
    }
    screen_.row(tick, *server, hashes, stay);
    return {};
}

void Demo::tamper(std::size_t player, World& world) {
    if (player != victim || world.tick() != flip_tick) {
        return;
    }
    const BodyId ball = Match::ball_of(victim);
    const double before = world.body(ball).value().position.x;
    if (const Status status = testing::flip_bit(world, ball, "position.x", 0); !status.ok()) {
        news_.push_back("The bit could not be flipped: " + status.to_string());
        return;
    }
    news_.push_back(
        fmt::format("One bit of body {} is flipped in {}'s replica:", ball, victim_name));
    news_.push_back(fmt::format("its position.x goes from {} to {}.", before,
                                world.body(ball).value().position.x));
}

void Demo::note(std::size_t player, const SessionEvent& event) {
    const std::string_view name = Match::names.at(player);
    if (const auto* ticked = std::get_if<event::Ticked>(&event); ticked && player == 0) {
        inputs_applied_ += static_cast<std::size_t>(std::ranges::count_if(
            ticked->frame.inputs, [](const SeatInput& each) { return each.input.move_z != 0; }));
    } else if (const auto* desynced = std::get_if<event::Desynced>(&event)) {
        if (player == victim && !caught_) {
            caught_ = *desynced;
        } else {
            ++surprises_;
        }
    } else if (const auto* notice = std::get_if<play::DesyncNotice>(&event)) {
        news_.push_back(
            fmt::format("The server confirms that {} agreed at tick {} and differs at {}.", name,
                        notice->last_agreed_tick, notice->tick));
    } else if (const auto* loaded = std::get_if<event::Loaded>(&event)) {
        healed_ = player == victim ? *loaded : healed_;
        news_.push_back(fmt::format("It sends a snapshot of tick {}, which {} loads to play on.",
                                    loaded->tick, name));
    }
}

Exit Demo::judge() const {
    const Result<std::vector<AuditedDesync>> audit = match_.backend().desyncs(Match::world_id);
    if (!audit.ok()) {
        return fail(Exit::failure, audit.status());
    }
    const bool audited = caught_ && audit->size() == 1 && audit->front().tick == flip_tick &&
                         audit->front().seat_id == Match::seat_of(victim) &&
                         audit->front().client_hash == caught_->client_hash;
    const bool healed = healed_ && healed_->cause == event::Loaded::Cause::desync &&
                        match_.session(victim).hash() == match_.session(0).hash();
    const std::size_t all_inputs = last_tick * Match::names.size();

    bool all_passed = true;
    const auto claim = [&](bool passed, const std::string& text) {
        screen_.verdict(passed, text);
        all_passed = all_passed && passed;
    };
    screen_.line();
    claim(inputs_applied_ == all_inputs,
          fmt::format("{} of {} inputs entered their frames", inputs_applied_, all_inputs));
    claim(caught_ && caught_->tick == flip_tick,
          fmt::format("{}'s replica caught the flipped bit at tick {}", victim_name, flip_tick));
    claim(audited, fmt::format("the server's audit holds that one desync, at tick {}", flip_tick));
    claim(healed, fmt::format("a snapshot healed it, and {} played to the end", victim_name));
    claim(surprises_ == 0, fmt::format("every other hash of {} ticks matched", last_tick));
    if (all_passed) {
        return Exit::success;
    }
    return fail(surprises_ > 0 ? Exit::divergence : Exit::failure,
                {Code::internal, "", "the demo did not go as it should"});
}

}  // namespace

Exit run_demo() {
    const Screen screen;
    const Result<Server> server =
        Server::start({.listen = "127.0.0.1:0", .workers = 1, .log_level = LogLevel::error});
    if (!server.ok()) {
        return fail(Exit::failure, server.status());
    }
    screen.line("Isostep: one gRPC server, three clients and one flipped bit", Tone::strong);
    screen.line();
    screen.line(fmt::format("The server listens on {}.", server->address()));

    Demo demo(screen, server->address());
    if (const Status status = demo.play(); !status.ok()) {
        screen.line();
        return fail(Exit::failure, status);
    }
    return demo.judge();
}

}  // namespace isostep::cli
