#include "session/fake_match.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace isostep {

using namespace std::chrono_literals;

FakeMatch::FakeMatch(const Scene& scene, const MatchOptions& options)
    : options_(options),
      random_(options.seed),
      room_(*service::RoomSetup::from_scene(scene, {.assets = &store_},
                                            {.kind = options.clock, .strict_timeout = 5s}),
            options.limits, now_) {}

FakeMatch::Player& FakeMatch::join(SessionOptions options) {
    options.world_id = "arena";
    players_.push_back(
        {.session = *Session::create(std::move(options)), .id = players_.size() + 1});
    return players_.back();
}

service::TickRecord FakeMatch::seal(std::vector<Command> commands) {
    return *room_.seal({*service::CheckedBatch::make({std::move(commands)}, store_)});
}

void FakeMatch::run_until(const std::function<bool()>& done) {
    for (const service::Time limit = now_ + 10min; !done(); pass_a_millisecond()) {
        if (now_ > limit) {
            throw std::runtime_error("stuck at tick " + std::to_string(room_.world().tick()));
        }
    }
}

void FakeMatch::run_to(Tick tick) {
    run_until([&] {
        return room_.world().tick() >= tick &&
               std::all_of(players_.begin(), players_.end(), [&](const Player& player) {
                   const Session& session = player.session;
                   return session.phase() == Session::Phase::ended ||
                          (session.phase() == Session::Phase::playing && session.tick() >= tick);
               });
    });
}

void FakeMatch::settle() {
    pass_a_millisecond();
    run_until([&] {
        return !encoding_ &&
               std::all_of(players_.begin(), players_.end(), [](const Player& player) {
                   return player.up.empty() && player.down.empty();
               });
    });
}

void FakeMatch::pass_a_millisecond() {
    now_ += 1ms;
    for (Player& player : players_) {
        serve(player);
    }
    if (encoding_ && encoded_at_ <= now_) {
        room_.snapshot_encoded(service::encode_snapshot(*std::exchange(encoding_, std::nullopt)));
    }
    while (room_.poll(now_)) {
        if (const auto record = room_.seal(); !record.ok()) {
            throw std::runtime_error(record.status().to_string());
        }
    }
    deliver();
    for (Player& player : players_) {
        play(player);
    }
}

void FakeMatch::serve(Player& player) {
    for (; !player.up.empty() && player.up.front().due <= now_; player.up.pop_front()) {
        const play::Request request = *play::decode_request(player.up.front().bytes);
        if (std::exchange(player.admitted, true)) {
            room_.receive(player.id, request, now_);
        } else {
            room_.admit(player.id, request, now_);
        }
    }
}

void FakeMatch::deliver() {
    const service::RoomOutput output = room_.take_output();
    for (const service::Delivery& delivery : output.deliveries) {
        const auto* packet = std::get_if<service::Packet>(&delivery.content);
        players_.at(delivery.client - 1)
            .down.push_back({arrival(), packet ? packet->joined()
                                               : play::encode(play::Response{
                                                     std::get<play::Closed>(delivery.content)})});
    }
    if (output.snapshot_order) {
        encoding_ = output.snapshot_order;
        encoded_at_ = arrival();
    }
}

void FakeMatch::play(Player& player) {
    const auto answer = [&] {
        if (player.steer && !player.session.set_input(player.steer(player.session.tick())).ok()) {
            throw std::runtime_error("the test's input is out of range");
        }
        if (std::optional<std::string> request = player.session.take_request()) {
            player.up.push_back({arrival(), std::move(*request)});
            ++player.requests_sent;
        }
    };
    answer();
    for (; !player.down.empty() && player.down.front().due <= now_; player.down.pop_front()) {
        player.events.push_back(player.session.receive(player.down.front().bytes));
        while (player.session.can_catch_up()) {
            player.events.push_back(player.session.catch_up());
        }
        answer();
    }
}

service::Time FakeMatch::arrival() {
    const std::uint32_t spread_ms = options_.max_delay_ms - options_.min_delay_ms;
    return now_ + std::chrono::milliseconds(options_.min_delay_ms + random_() % (spread_ms + 1));
}

}  // namespace isostep
