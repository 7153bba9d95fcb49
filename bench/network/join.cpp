// How long a replica takes to join a large world that is running, over loopback, and whether
// another player's ticks come late meanwhile.
#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>

#include "isostep/bench/car_yard.hpp"
#include "network.hpp"

namespace isostep::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t all_bodies = 5000;
constexpr std::uint32_t awake_bodies = 1000;
constexpr Tick settling_ticks = 240;

Scene make_scene() {
    Scene scene = car_yard(2, all_bodies - 3);
    scene.settings.can_sleep = true;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        scene.bodies[i].can_sleep = i >= awake_bodies;
    }
    return scene;
}

/// A player who only notes how long after its deadline each tick comes.
class Witness {
public:
    explicit Witness(const std::string& address)
        : client_(must(Client::join(address, {.world_id = "yard", .simulates = false}))),
          thread_([this](const std::stop_token& stop) { watch(stop); }) {}

    [[nodiscard]] Tick tick() const { return tick_; }
    /// Both are since the last call. A tick is late if it comes after the next one's deadline.
    double take_worst_ms() { return worst_ms_.exchange(0); }
    double take_late_ticks() { return late_ticks_.exchange(0); }

private:
    void watch(const std::stop_token& stop) {
        const Session& session = client_.session();
        while (!stop.stop_requested() && client_.active()) {
            const SessionEvent event = client_.next_event(10ms);
            late_ticks_ += std::holds_alternative<play::ClockNotice>(event) ? 1 : 0;
            if (const auto deadline = session.deadline_of(session.tick());
                deadline && std::holds_alternative<event::Ticked>(event)) {
                worst_ms_ = std::max(worst_ms_.load(), ms_in(now() - *deadline));
                late_ticks_ += now() > session.deadline_of(session.tick() + 1) ? 1 : 0;
            }
            tick_ = session.tick();
        }
    }

    Client client_;
    std::atomic<Tick> tick_ = 0;
    std::atomic<double> worst_ms_ = 0;
    std::atomic<int> late_ticks_ = 0;
    std::jthread thread_;
};

}  // namespace

std::vector<Row> measure_join(const Options& options) {
    const Server server = must(Server::start(
        {.listen = "127.0.0.1:0", .workers = options.workers, .log_level = LogLevel::error}));
    const Backend backend(server.address());
    must(backend.create_world("yard", make_scene(), {.clock = Clock::real_time, .paused = true}));
    must(backend.step_world("yard", settling_ticks, {.events = {.none = true}}));
    if (const Status status = backend.resume_world("yard"); !status.ok()) {
        throw std::runtime_error(status.to_string());
    }
    Witness witness(server.address());

    std::vector<Row> rows;
    for (std::uint32_t round = 0; round < options.rounds; ++round) {
        std::this_thread::sleep_for(500ms);
        const double quiet_worst_ms = witness.take_worst_ms();
        witness.take_late_ticks();
        const Time started = now();
        Client joiner = must(Client::join(server.address(), {.world_id = "yard"}));
        const Session& session = joiner.session();
        while (joiner.active() && session.tick() < witness.tick()) {
            joiner.next_event(10ms);
        }
        const Duration joined = now() - started;
        std::this_thread::sleep_for(50ms);
        rows.push_back({"5000_bodies",
                        options.workers,
                        {{"join_ms", ms_in(joined)},
                         {"bodies", static_cast<double>(session.world().body_count())},
                         {"awake_bodies", static_cast<double>(session.world().awake_body_count())},
                         {"received_bytes", static_cast<double>(joiner.bytes_received())},
                         {"late_ticks", witness.take_late_ticks()},
                         {"worst_tick_ms", witness.take_worst_ms()},
                         {"worst_quiet_tick_ms", quiet_worst_ms}}});
    }
    return rows;
}

}  // namespace isostep::bench
