// How long the audit takes to find one changed body in a large world, and how many bytes it needs.
#include <random>

#include "isostep/bench/car_yard.hpp"
#include "isostep/testing.hpp"
#include "network.hpp"

namespace isostep::bench {
namespace {

constexpr std::uint32_t all_bodies = 10'000;
/// The server's re-run is longest on the last tick before a checkpoint.
constexpr Tick ticks_per_round = 32;

/// Returns once the client has had an event for which `is_wanted` holds.
template <class IsWanted>
void play_until(Client& client, const IsWanted& is_wanted) {
    while (!is_wanted(client.next_event(std::chrono::milliseconds(100)))) {
        if (!client.active()) {
            throw std::runtime_error(client.session().status().to_string());
        }
    }
}

}  // namespace

std::vector<Row> measure_locate(const Options& options) {
    const Server server = must(Server::start(
        {.listen = "127.0.0.1:0", .workers = options.workers, .log_level = LogLevel::error}));
    const Backend backend(server.address());
    const Scene scene = car_yard(2, all_bodies - 3);
    must(backend.create_world("yard", scene));

    std::mt19937 random(1);  // NOLINT(*-msc32-c,*-msc51-cpp): every run is to be the same.
    BodyId changed = 0;
    Time changed_at{};
    const auto flip = [&](World& world) {
        if (world.tick() % ticks_per_round == 0) {
            changed = world.awake_poses().at(random() % world.awake_body_count()).id;
            changed_at = testing::flip_bit(world, changed, "position.x", 0).ok() ? now() : Time{};
        }
    };
    Client client = must(Client::join(server.address(), {.world_id = "yard",
                                                         .events = {.none = true},
                                                         .before_hash = flip,
                                                         .may_become_thin = false}));
    const Session& session = client.session();

    std::vector<Row> rows;
    for (std::uint32_t round = 1; round <= options.rounds; ++round) {
        must(backend.step_world("yard", ticks_per_round, {.events = {.none = true}}));
        play_until(client, [](const SessionEvent& event) {
            return std::holds_alternative<play::AuditEnded>(event);
        });
        const Duration located = now() - changed_at;
        const DesyncReport report = must(backend.desync(round));
        const std::vector<Difference>& found = report.diagnosis.differences;
        if (found.size() != 1 || found[0].id != changed || found[0].field != "position.x") {
            throw std::runtime_error("the audit did not find the change: " +
                                     report.diagnosis.summary());
        }
        play_until(client,
                   [&](const SessionEvent&) { return session.phase() == Session::Phase::playing; });
        rows.push_back({"10000_bodies",
                        options.workers,
                        {{"locate_ms", ms_in(located)},
                         {"bodies", static_cast<double>(session.world().body_count())},
                         {"awake_bodies", static_cast<double>(session.world().awake_body_count())},
                         {"audit_bytes", static_cast<double>(report.audit_bytes)},
                         {"round_trips", report.round_trips}}});
    }
    return rows;
}

}  // namespace isostep::bench
