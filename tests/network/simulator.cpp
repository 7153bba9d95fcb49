#include "network/simulator.hpp"

#include <stdexcept>
#include <utility>

#include "isostep/compression.hpp"

namespace isostep::test {
namespace {

using play::Path;

constexpr Duration time_step = 1ms;

template <class T>
T must(Result<T> result) {
    if (!result.ok()) {
        throw std::runtime_error(result.status().to_string());
    }
    return *std::move(result);
}

service::RoomSetup room_for(const Setup& setup, AssetStore& store) {
    service::RoomSetup room = must(service::RoomSetup::from_scene(
        setup.scene, {.assets = &store, .rules = setup.rules}, {.kind = setup.clock}));
    room.match = setup.match;
    return room;
}

void send_sealed(LossyLink& link, SealedChannel& channel, const std::string& bytes, Time now) {
    std::string packet = channel.seal(bytes).value();
    if (packet.size() >= 1200) {
        throw std::logic_error("a packet has " + std::to_string(packet.size()) + " bytes");
    }
    link.send(Path::datagram, std::move(packet), now);
}

}  // namespace

Scene ball_court(std::uint32_t seats) {
    Scene scene{.settings = {.can_sleep = false}};
    scene.bodies.push_back({.id = 100,
                            .type = BodyType::static_body,
                            .position = {0, -0.5, 0},
                            .shapes = {{Box{{500, 0.5F, 500}}}}});
    for (std::uint32_t n = 1; n <= seats; ++n) {
        scene.bodies.push_back({.id = n,
                                .position = {1.5 * n, 0.5, 0},
                                .shapes = {{Sphere{0.5F}}},
                                .linear_damping = 0.5F});
        scene.seats.push_back({n, n, Controller{ForceController{.force = 4000}}});
    }
    return scene;
}

Input circling(SeatId seat, Tick tick) {
    return {.move_z = -axis_max,
            .view_yaw = static_cast<std::uint32_t>(tick * (200 + 90 * seat) % view_turn)};
}

Simulator::Simulator(const Setup& setup)
    : random_(setup.seed),
      room_(room_for(setup, store_), setup.limits, now_),
      execution_{.assets = &store_, .rules = setup.rules} {}

Simulator::Player& Simulator::join(const LinkConditions& link, SessionOptions options) {
    options.world_id = "court";
    options.has_datagrams = true;
    options.decompress = decompress;
    if (options.resume_token.empty()) {
        options.resume_token = "the token of player " + std::to_string(players_.size());
    }
    Player& player = players_.emplace_back(Player{must(Session::create(std::move(options))), link});
    player.local_time += Duration(random_() % 1'000'000'000);
    connect(player);
    return player;
}

void Simulator::connect(Player& player) {
    const auto link = [&] {
        LinkConditions conditions = player.link;
        conditions.seed = random_();
        return LossyLink(conditions);
    };
    const service::ClientId id = ++last_client_;
    player.connection = std::make_unique<Connection>(
        Connection{id,
                   link(),
                   link(),
                   {1, 101 * id, std::string(SealedChannel::key_bytes, static_cast<char>(id))}});
}

void Simulator::cut(Player& player, bool silent) {
    if (!player.connection || player.session.phase() == Session::Phase::ended) {
        return;
    }
    if (!silent) {
        room_.drop(player.connection->id, play::CloseReason::left, {});
    }
    note(player, player.session.disconnect({Code::unavailable, "", "the line was cut"}));
}

void Simulator::leave(Player& player) {
    player.session.leave();
    run_until([&] { return player.session.phase() == Session::Phase::ended; });
}

void Simulator::queue(std::vector<Command> commands) {
    must(room_.queue(must(service::CheckedBatch::make({std::move(commands)}, store_))));
}

void Simulator::run_for(Duration time) {
    for (const Time end = now_ + time; now_ < end;) {
        step();
    }
}

void Simulator::run_until(const std::function<bool()>& done, Duration patience) {
    for (const Time end = now_ + patience; !done(); step()) {
        if (now_ > end) {
            throw std::runtime_error("it never came to pass, by tick " + std::to_string(tick()));
        }
    }
}

void Simulator::step() {
    now_ += time_step;
    if (!stalled) {
        serve();
    }
    for (Player& player : players_) {
        player.local_time += std::chrono::duration_cast<Duration>(time_step * (1 + player.drift));
        if (now_ >= player.busy_until && player.session.phase() != Session::Phase::ended) {
            player.busy_until = now_ + player.picture;
            play(player);
        }
    }
}

void Simulator::serve() {
    for (Player& player : players_) {
        Connection* line = player.partitioned ? nullptr : player.connection.get();
        while (const auto parcel = line ? line->up.take(now_) : std::nullopt) {
            if (parcel->path == Path::datagram) {
                if (const auto opened = line->server_end.open(parcel->bytes)) {
                    room_.receive(line->id, must(play::decode_request(opened->bytes)), now_,
                                  Path::datagram);
                }
            } else if (std::exchange(line->admitted, true)) {
                room_.receive(line->id, must(play::decode_request(parcel->bytes)), now_);
            } else {
                room_.admit(line->id, must(play::decode_request(parcel->bytes)), now_, line->offer);
            }
        }
    }
    if (encoding_ && encoded_at_ <= now_) {
        room_.snapshot_encoded(service::encode_snapshot(*std::exchange(encoding_, std::nullopt)));
    }
    if (examining_ && examined_at_ <= now_) {
        room_.examined(service::examine(*std::exchange(examining_, std::nullopt), execution_));
    }
    while (room_.poll(now_)) {
        if (before_tick) {
            before_tick();
        }
        frames_.push_back(must(decode_frame(must(room_.seal()).frame)));
        frames_.back().rule_commands.reset();
    }
    deliver();
}

void Simulator::deliver() {
    const service::RoomOutput output = room_.take_output();
    for (const service::Delivery& delivery : output.deliveries) {
        for (Player& player : players_) {
            Connection* line = player.connection.get();
            if (line == nullptr || line->id != delivery.client) {
                continue;
            }
            if (const auto* packet = std::get_if<service::Packet>(&delivery.content)) {
                line->down.send(Path::stream, packet->joined(), now_);
            } else if (const auto* closed = std::get_if<play::Closed>(&delivery.content)) {
                line->down.send(Path::stream, play::encode(play::Response{*closed}), now_);
            } else if (!player.udp_blocked && !player.partitioned) {
                send_sealed(line->down, line->server_end,
                            std::get<service::DatagramBytes>(delivery.content).bytes, now_);
            }
        }
    }
    warnings_.insert(warnings_.end(), output.warnings.begin(), output.warnings.end());
    for (const service::FiledReport& filed : output.reports) {
        if (!filed.report.open) {
            reports_.push_back(filed.report);
        }
    }
    if (output.audit_order) {
        examining_ = output.audit_order;
        examined_at_ = now_ + random_() % 80 * 1ms;
    }
    if (output.snapshot_order) {
        encoding_ = output.snapshot_order;
        encoded_at_ = now_ + random_() % 40 * 1ms;
    }
}

/// One picture of a game, as `Client::update` makes it.
void Simulator::play(Player& player) {
    Session& session = player.session;
    session.set_time(player.local_time);
    if (session.start_reconnecting()) {
        connect(player);
    }
    send(player);
    while (player.busy_until < now_ + 50ms) {
        if (session.can_catch_up()) {
            note(player, session.catch_up());
            continue;
        }
        Connection* line = player.partitioned ? nullptr : player.connection.get();
        const auto parcel = line ? line->down.take(now_) : std::nullopt;
        if (!parcel) {
            break;
        }
        player.bytes_received += parcel->bytes.size() + (parcel->path == Path::stream ? 66 : 28);
        if (parcel->path == Path::stream) {
            note(player, session.receive(parcel->bytes));
        } else if (const auto opened = line->client_end.open(parcel->bytes)) {
            note(player, session.receive_datagram(opened->bytes));
        }
    }
    if (session.is_silent()) {
        cut(player, true);
    }
    send(player);
    if (session.prediction_is_due()) {
        note(player, session.predict());
    }
}

void Simulator::send(Player& player) {
    Session& session = player.session;
    if (player.steer && player.seat() != 0 &&
        !session.set_input(player.steer(player.seat(), session.input_tick() + 1)).ok()) {
        throw std::logic_error("the test's input is out of range");
    }
    Connection* line = player.connection.get();
    if (line == nullptr) {
        return;
    }
    line->up.conditions = line->down.conditions = player.link;
    if (const auto datagram = session.take_datagram();
        datagram && !player.udp_blocked && !player.partitioned) {
        send_sealed(line->up, line->client_end, *datagram, now_);
    }
    if (auto request = session.take_request()) {
        line->up.send(Path::stream, *std::move(request), now_);
        player.wrote_stream_at = now_;
    }
}

void Simulator::note(Player& player, SessionEvent event) {
    if (std::holds_alternative<std::monostate>(event)) {
        return;
    }
    if (const auto* ticked = std::get_if<event::Ticked>(&event)) {
        check(player, *ticked);
        player.busy_until += player.session.is_replica() ? player.tick_cost : Duration();
    } else if (const auto* loaded = std::get_if<event::Loaded>(&event)) {
        player.last_tick = std::max(player.last_tick.value_or(0), loaded->tick);
    } else if (std::holds_alternative<event::Reconnecting>(event)) {
        player.connection.reset();
    }
    if (player.on_event) {
        player.on_event(event);
    }
    player.events.push_back(std::move(event));
}

void Simulator::check(Player& player, const event::Ticked& ticked) const {
    const auto require = [&](bool holds, const char* fault) {
        if (!holds) {
            throw std::logic_error("seat " + std::to_string(player.seat()) + " at tick " +
                                   std::to_string(ticked.tick) + " " + fault);
        }
    };
    require(must(room_.audit().hash_at(ticked.tick)) == ticked.hash, "has another hash");
    require(player.last_tick && player.last_tick < ticked.tick, "repeats a tick");
    if (player.session.is_replica()) {
        Frame frame = ticked.frame;
        frame.rule_commands.reset();
        require(encode_frame(frame) == encode_frame(frames_.at(ticked.tick - 1)),
                "has another frame");
        require(*player.last_tick + 1 == ticked.tick, "has skipped a tick");
    }
    player.last_tick = ticked.tick;
}

}  // namespace isostep::test
