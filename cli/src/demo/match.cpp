#include "demo/match.hpp"

#include <fmt/core.h>

#include <utility>

#include "isostep/bench/car_yard.hpp"

namespace isostep::cli {

Match::Match(std::string address, Hook between_ticks)
    : address_(std::move(address)),
      between_ticks_(std::move(between_ticks)),
      backend_(address_),
      deadline_(std::chrono::steady_clock::now() + max_duration) {}

Status Match::start() {
    const Scene scene = bench::car_yard(names.size(), loose_bodies);
    Status status =
        backend_.create_world(world_id, scene, {Clock::real_time}, {.wait_for_players = true})
            .status();
    for (std::size_t player = 0; status.ok() && player < names.size(); ++player) {
        players_.emplace_back([this, player](const std::stop_token& stop) { play(player, stop); });
    }
    return status;
}

Result<Match::Report> Match::next_report() {
    std::unique_lock lock(mutex_);
    if (!posted_.wait_until(lock, deadline_, [this] { return !reports_.empty(); }) ||
        std::chrono::steady_clock::now() > deadline_) {
        return Status{
            Code::aborted, "",
            fmt::format("the match took longer than max_duration, {} s", max_duration.count())};
    }
    Report report = std::move(reports_.front());
    reports_.pop_front();
    if (const auto* ended = std::get_if<event::Ended>(&report.event)) {
        return Status{Code::aborted, std::string(names.at(report.player)),
                      "lost the match: " + ended->status.to_string()};
    }
    return report;
}

void Match::play(std::size_t player, const std::stop_token& stop) {
    LinkConditions own_link = link;
    own_link.seed += player;
    Result<Client> client = Client::join(
        address_,
        {.world_id = world_id,
         .seat_id = seat_of(player),
         .player_id = std::string(names.at(player)),
         .prediction = PredictionOptions{},
         .may_become_thin = false,
         .labels = {{"device", fmt::format("{}'s laptop", names.at(player))}, {"app", "demo"}},
         .after_hash = [this, player](World& world) { between_ticks_(player, world); }},
        {.simulated_link = own_link});
    if (!client.ok()) {
        post({player, event::Ended{client.status()}, {}});
        return;
    }
    const Session& session = client->session();
    while (client->active() && !stop.stop_requested()) {
        static_cast<void>(
            client->set_input(bench::weaving_input(seat_of(player), session.input_tick() + 1)));
        SessionEvent event = client->next_event(std::chrono::milliseconds(10));
        post({player, std::move(event), session.network()});
    }
}

void Match::post(Report report) {
    const std::lock_guard lock(mutex_);
    reports_.push_back(std::move(report));
    posted_.notify_one();
}

}  // namespace isostep::cli
