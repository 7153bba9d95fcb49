#include "audit/hearing.hpp"

#include <stdexcept>
#include <utility>

#include "isostep/testing.hpp"

namespace isostep::test {

Scene crates(std::uint32_t count) {
    Scene scene{.settings = {.can_sleep = false}};
    for (std::uint32_t id = 1; id <= count; ++id) {
        scene.bodies.push_back(
            {.id = id,
             .name = "crate " + std::to_string(id),
             .position = {1.0 * id, 0.5, 0},
             .linear_velocity = {id == 1 ? 3.0F : 0, 0, 0},
             .shapes = {{.geometry = Box{{0.5F, 0.5F, 0.5F}}, .material = {.friction = 0.01F}}}});
    }
    scene.bodies.push_back({.id = count + 1,
                            .name = "floor",
                            .type = BodyType::static_body,
                            .position = {0, -0.5, 0},
                            .shapes = {{Box{{5000, 0.5F, 50}}}}});
    scene.seats = {{1, 1, Controller{ForceController{.force = 4000}}}, {2}, {3}};
    return scene;
}

std::function<void(World&)> flip_at(Tick tick, BodyId body, const char* field) {
    return [=, done = false](World& world) mutable {
        if (world.tick() == tick && !std::exchange(done, true) &&
            !testing::flip_bit(world, body, field, 0).ok()) {
            throw std::logic_error("there is no such number to flip");
        }
    };
}

Hearing::Hearing(const Scene& scene, const Rules* rules, const ServiceLimits& limits)
    : execution{.assets = &store, .rules = rules},
      room(*service::RoomSetup::from_scene(scene, execution), limits, {}) {}

Hearing::Player& Hearing::join(SessionOptions options) {
    options.world_id = "hearing";
    options.spectator = options.seat_id == 0;
    options.may_become_thin = false;
    options.resume_token = "the token of client " + std::to_string(++last_client_);
    Player& player =
        players_.emplace_back(Player{last_client_, *Session::create(std::move(options))});
    settle();
    return player;
}

void Hearing::step(Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
        static_cast<void>(*room.seal());
        settle();
    }
}

void Hearing::settle() {
    for (bool busy = true; busy;) {
        busy = carry_down();
        for (Player& player : players_) {
            busy = carry_up(player) || busy;
        }
    }
}

void Hearing::wait(Duration time) {
    now_ += time;
    room.set_time(now_);
    settle();
}

void Hearing::reconnect(Player& player) {
    room.drop(player.id, play::CloseReason::left, {});
    player.session.disconnect({Code::unavailable, "", "the line was cut"});
    player.id = ++last_client_;
    player.admitted = false;
    now_ += std::chrono::seconds(1);
    player.session.set_time(now_);
    player.session.start_reconnecting();
    settle();
}

const DesyncReport& Hearing::report() const {
    if (filed.size() != 1) {
        throw std::logic_error("there are " + std::to_string(filed.size()) + " reports");
    }
    return filed.front().report;
}

bool Hearing::carry_up(Player& player) {
    player.session.set_time(now_);
    const std::optional<std::string> bytes = player.session.take_request();
    if (!bytes) {
        return false;
    }
    play::Request request = *play::decode_request(*bytes);
    if (!player.on_request || player.on_request(request)) {
        std::exchange(player.admitted, true) ? room.receive(player.id, request, now_)
                                             : room.admit(player.id, request, now_);
    }
    return true;
}

bool Hearing::carry_down() {
    service::RoomOutput output = room.take_output();
    for (const service::Delivery& delivery : output.deliveries) {
        const auto* packet = std::get_if<service::Packet>(&delivery.content);
        play::Response response = packet ? *play::decode_response(packet->joined())
                                         : play::Response{std::get<play::Closed>(delivery.content)};
        for (Player& player : players_) {
            if (player.id == delivery.client &&
                (!player.on_response || player.on_response(response))) {
                player.events.push_back(player.session.receive(play::encode(response)));
                while (player.session.can_catch_up()) {
                    player.events.push_back(player.session.catch_up());
                }
            }
        }
    }
    for (service::FiledReport& each : output.reports) {
        if (!each.report.open) {
            filed.push_back(std::move(each));
        }
    }
    if (output.snapshot_order) {
        room.snapshot_encoded(service::encode_snapshot(*output.snapshot_order));
    }
    if (output.audit_order) {
        room.examined(service::examine(*output.audit_order, execution));
    }
    return !output.deliveries.empty() || output.snapshot_order || output.audit_order;
}

}  // namespace isostep::test
