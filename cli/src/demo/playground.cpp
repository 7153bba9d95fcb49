// isostep demo --play: three bots drive about a yard, and the other seats are for browsers.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "demo/match.hpp"
#include "demo/yard.hpp"
#include "interruption.hpp"
#include "isostep/client_group.hpp"
#include "subcommands.hpp"
#include "viewing.hpp"

namespace isostep::cli {
namespace {

using namespace std::chrono_literals;

/// From good to poor, so that the inspector's charts have something to show.
constexpr std::array<LinkConditions, Match::names.size()> links{
    {{20ms, 2ms, 0}, {70ms, 15ms, 0.02}, {150ms, 50ms, 0.15}}};
constexpr Tick ticks_per_check = 120;
/// So often, all that is loose goes back to where it started.
constexpr Tick ticks_per_round = 7200;

/// It circles the yard, and backs off for a while every so often in case it is stuck.
Input bot_input(const Session& session) {
    const SeatId seat = session.joined().seat_id;
    const std::optional<BodyState> car = session.predicted_world().body(seat);
    if (!car) {
        return {};
    }
    const double bearing = std::atan2(car->position.z, car->position.x) - 0.6;
    const double radius_m =
        13 + 4.0 * (seat % 3) + 5 * std::sin(1e-3 * static_cast<double>(session.tick()));
    const double ahead_x = radius_m * std::cos(bearing) - car->position.x;
    const double ahead_z = radius_m * std::sin(bearing) - car->position.z;
    const Quat& q = car->rotation;
    const double rightward =
        ahead_x * (1 - 2 * (q.y * q.y + q.z * q.z)) + ahead_z * 2 * (q.x * q.z - q.w * q.y);
    const double steer = std::clamp(rightward / 6, -1.0, 1.0);
    const bool backs_off = session.tick() % 240 < 80 && session.tick() > 240 &&
                           std::hypot(car->linear_velocity.x, car->linear_velocity.z) < 3;
    return {.move_x = static_cast<std::int32_t>((backs_off ? -steer : steer) * axis_max),
            .move_z = backs_off ? axis_max : -axis_max / 2};
}

bool is_stranded(const BodyState& body) {
    const Quat& q = body.rotation;
    const bool is_car = body.id <= yard_seats;
    const bool is_overturned = 1 - 2 * (q.x * q.x + q.z * q.z) < 0.2F;
    const Vec3& v = body.linear_velocity;
    return body.position.y < -10 || (is_car && is_overturned && std::hypot(v.x, v.y, v.z) < 0.5F);
}

/// As a game's backend would. A failure only leaves them for the next time.
void tidy_up(const Backend& backend, const Scene& scene, const World& world, bool new_round) {
    Batch batch;
    for (const BodyDef& start : scene.bodies) {
        const std::optional<BodyState> now = world.body(start.id);
        if (now && start.type == BodyType::dynamic &&
            (is_stranded(*now) || (new_round && start.id > yard_seats))) {
            batch.commands.emplace_back(TeleportBody{start.id, start.position, start.rotation});
            batch.commands.emplace_back(SetVelocity{start.id, Vec3{}, Vec3{}});
        }
    }
    if (!batch.commands.empty()) {
        static_cast<void>(backend.apply_commands(Match::world_id, batch));
    }
}

Status seat_bots(const std::string& address, ClientGroup& bots) {
    Status status;
    for (std::size_t i = 0; status.ok() && i < links.size(); ++i) {
        status = bots.join(address,
                           {.world_id = Match::world_id,
                            .seat_id = yard_seats - static_cast<SeatId>(i),
                            .player_id = std::string(Match::names.at(i)),
                            .labels = {{"app", "demo"}}},
                           {.simulated_link = links.at(i)});
    }
    return status;
}

void drive(const Backend& backend, const Scene& scene, ClientGroup& bots) {
    Tick checked = 0;
    while (!interrupted()) {
        for (const std::size_t each : bots.wait(20ms)) {
            bots[each].update();
            static_cast<void>(bots[each].set_input(bot_input(bots[each].session())));
        }
        const World& world = bots[0].session().world();
        if (world.tick() >= checked + ticks_per_check) {
            tidy_up(backend, scene, world,
                    world.tick() / ticks_per_round != checked / ticks_per_round);
            checked = world.tick();
        }
    }
}

}  // namespace

Exit run_playground(const DemoFlags& flags) {
    const Result<Server> server = start_for_browser(flags.http, {.workers = 1});
    if (!server.ok()) {
        return fail_start(server.status());
    }
    const Backend backend(server->address());
    const Scene scene = yard();
    ClientGroup bots;
    Status status =
        backend.create_world(Match::world_id, scene, {Clock::real_time}, {.idle_timeout_ms = 0})
            .status();
    status = status.ok() ? seat_bots(server->address(), bots) : status;
    if (!status.ok()) {
        return fail(Exit::failure, status);
    }
    fmt::print("Three bots are driving, and three seats are free.\n");
    invite(*server, std::string("worlds/") + Match::world_id);
    drive(backend, scene, bots);
    return Exit::success;
}

}  // namespace isostep::cli
