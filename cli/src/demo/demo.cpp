// isostep demo: plays a match over a bad link, flips one bit in one replica, and checks that the
// desync is caught at its tick, explained and healed.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "audit/report_text.hpp"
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

using Hashes = std::array<std::optional<Hash>, Match::names.size()>;

bool names_the_flip(const Diagnosis& diagnosis) {
    const std::vector<Difference>& found = diagnosis.differences;
    return diagnosis.cause == Cause::outside_change && found.size() == 1 &&
           found[0].id == Match::seat_of(victim) && found[0].field == "position.x" &&
           found[0].ulps == 1;
}

/// Plays the match, tells what happens as it does, and keeps the evidence.
class Demo {
public:
    Demo(const Screen& screen, const std::string& address)
        : screen_(screen),
          match_(address, [this](std::size_t player, World& world) { tamper(player, world); }) {}

    Status play();
    /// Prints each claim of the demo, and whether the evidence bears it out.
    Exit judge() const;

private:
    void introduce() const;
    Status show_tick(Tick tick);
    void tamper(std::size_t player, World& world);
    void note(const Match::Report& report);
    void show_network() const;

    const Screen& screen_;
    /// What each player has confirmed, of the ticks that are yet to be shown.
    std::map<Tick, Hashes> hashes_;
    std::array<Tick, Match::names.size()> reached_{};
    std::array<NetworkFigures, Match::names.size()> network_{};
    /// Said before the row of each tick.
    std::multimap<Tick, std::string> news_;
    /// Written by the victim's thread, before it reports the desync.
    std::optional<std::string> flip_;
    /// Hashes that differed from the server's, and alarms, other than the flip's own.
    std::size_t surprises_ = 0;
    std::optional<event::Desynced> caught_;
    std::optional<event::Loaded> healed_;
    bool audit_ended_ = false;
    Match match_;
};

Status Demo::play() {
    introduce();
    Status status = match_.start();
    for (Tick tick = 1; status.ok() && (tick <= last_tick || (caught_ && !audit_ended_));) {
        if (tick <= std::min(last_tick, *std::ranges::min_element(reached_))) {
            status = show_tick(tick++);
        } else if (const Result<Match::Report> report = match_.next_report(); report.ok()) {
            note(*report);
        } else {
            status = report.status();
        }
    }
    if (status.ok()) {
        show_network();
    }
    return status;
}

void Demo::introduce() const {
    const auto ms = [](Duration time) { return time / std::chrono::milliseconds(1); };
    screen_.line(
        fmt::format("Three players drive cars among {} bodies, in real time. Each has a link",
                    Match::loose_bodies));
    screen_.line(fmt::format(
        "with a round trip of {} ms, {} ms of jitter and {:.0f}% loss, and predicts ahead.",
        ms(Match::link.round_trip), ms(Match::link.jitter), 100 * Match::link.loss));
    screen_.line(
        "Only inputs cross the network, and every confirmed tick must have the server's hash.");
    screen_.line();
    screen_.heading(Match::names);
}

// The server's hash comes from its audit, and so not by way of the sessions that are on trial.
Status Demo::show_tick(Tick tick) {
    const Result<Hash> server = match_.backend().hash_at(Match::world_id, tick);
    if (!server.ok()) {
        return server.status();
    }
    const Hashes& hashes = hashes_[tick];
    bool stay =
        tick % ticks_per_row == 0 || tick == 1 || tick + 1 == flip_tick || news_.contains(tick);
    for (std::size_t player = 0; player < hashes.size(); ++player) {
        if (hashes.at(player).value_or(*server) != *server) {
            stay = true;
            surprises_ += player == victim && tick == flip_tick ? 0 : 1;
        }
    }
    for (auto [each, end] = news_.equal_range(tick); each != end; ++each) {
        screen_.line("     " + each->second, Tone::notable);
    }
    screen_.row(tick, *server, hashes, stay);
    hashes_.erase(tick);
    return {};
}

void Demo::tamper(std::size_t player, World& world) {
    if (player != victim || world.tick() + 1 != flip_tick || flip_) {
        return;
    }
    const BodyId car = Match::seat_of(victim);
    const double before = world.body(car).value().position.x;
    const Status status = testing::flip_bit(world, car, "position.x", 0);
    flip_ = status.ok() ? fmt::format("its position.x goes from {} to {}.", before,
                                      world.body(car).value().position.x)
                        : status.to_string();
}

void Demo::note(const Match::Report& report) {
    const std::size_t player = report.player;
    const std::string_view name = Match::names.at(player);
    const auto reach = [&](const auto& event, Hash hash) {
        hashes_[event.tick].at(player) = hash;
        reached_.at(player) = event.tick;
    };
    network_.at(player) = report.network;
    if (const auto* ticked = std::get_if<event::Ticked>(&report.event)) {
        reach(*ticked, ticked->hash);
    } else if (const auto* desynced = std::get_if<event::Desynced>(&report.event)) {
        reach(*desynced, desynced->client_hash);
        if (player != victim || caught_) {
            ++surprises_;
            return;
        }
        caught_ = *desynced;
        news_.emplace(
            desynced->tick,
            fmt::format("Between two ticks, one bit of {}'s car is flipped in that replica:",
                        name));
        news_.emplace(desynced->tick, flip_.value_or(""));
    } else if (const auto* notice = std::get_if<play::DesyncNotice>(&report.event)) {
        news_.emplace(
            notice->tick + 1,
            fmt::format("The server confirms that {} agreed at tick {} and differs at {}.", name,
                        notice->last_agreed_tick, notice->tick));
    } else if (std::holds_alternative<play::AuditEnded>(report.event)) {
        audit_ended_ = true;
    } else if (const auto* loaded = std::get_if<event::Loaded>(&report.event)) {
        reach(*loaded, loaded->hash);
        healed_ = player == victim && !healed_ ? *loaded : healed_;
        news_.emplace(loaded->tick,
                      fmt::format("It sends a snapshot of tick {}, which {} loads to play on.",
                                  loaded->tick, name));
    }
}

void Demo::show_network() const {
    screen_.line();
    screen_.line("      round trip   loss  path  lead  rollbacks  late inputs", Tone::strong);
    for (std::size_t player = 0; player < network_.size(); ++player) {
        const NetworkFigures& each = network_.at(player);
        screen_.line(fmt::format("{:5} {:7} ms {:5.1f}%  {:4} {:5} {:10} {:5} of {}",
                                 Match::names.at(player),
                                 each.round_trip / std::chrono::milliseconds(1), 100 * each.loss,
                                 each.uses_udp ? "UDP" : "gRPC", each.lead_ticks, each.rollbacks,
                                 each.missing_inputs, each.sealed_inputs));
    }
}

Exit Demo::judge() const {
    const Result<std::vector<DesyncReport>> audit = match_.backend().desyncs(Match::world_id);
    if (!audit.ok()) {
        return fail(Exit::failure, audit.status());
    }
    const bool audited = caught_ && audit->size() == 1 && audit->front().tick == flip_tick &&
                         audit->front().seat_id == Match::seat_of(victim) &&
                         audit->front().client_hash == to_hex(caught_->client_hash);
    for (const DesyncReport& report : *audit) {
        screen_.line();
        for (const std::string& line : describe(report)) {
            screen_.line(line, line.starts_with(' ') ? Tone::plain : Tone::strong);
        }
    }
    const bool healed = healed_ && healed_->cause == event::Loaded::Cause::desync;
    const bool predicted = std::ranges::all_of(
        network_, [](const NetworkFigures& each) { return each.rollbacks > 0; });

    bool all_passed = true;
    const auto claim = [&](bool passed, const std::string& text) {
        screen_.verdict(passed, text);
        all_passed = all_passed && passed;
    };
    screen_.line();
    claim(predicted,
          "every player ran ahead of the server, and rolled back where it guessed wrong");
    claim(caught_ && caught_->tick == flip_tick,
          fmt::format("{}'s replica caught the flipped bit at tick {}", victim_name, flip_tick));
    claim(audited, fmt::format("the server's audit holds that one desync, at tick {}", flip_tick));
    claim(audited && names_the_flip(audit->front().diagnosis),
          "its report names the car, the field and the cause");
    claim(healed, fmt::format("a snapshot healed it, and {} played to the end", victim_name));
    claim(surprises_ == 0, fmt::format("every other hash of {} ticks matched", last_tick));
    if (all_passed) {
        screen_.line();
        screen_.line("To drive a car yourself, in a browser: isostep demo --play");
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
    screen.line("Isostep: one server, three players on a bad network and one flipped bit",
                Tone::strong);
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
