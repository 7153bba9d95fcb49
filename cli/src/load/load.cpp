// isostep load: makes worlds on a server, plays bots in them, and reports how that went.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <random>
#include <thread>

#include "interruption.hpp"
#include "isostep/backend.hpp"
#include "isostep/bench/car_yard.hpp"
#include "isostep/client_group.hpp"
#include "load/bot.hpp"
#include "open_files.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

using namespace std::chrono_literals;

/// Those only send and receive. One that predicts has a thread of its own.
constexpr std::uint32_t light_bots_per_thread = 512;
/// A thread of many bots looks at them no more often, since to be woken for each packet costs more
/// than the packet. It adds half of this to the delays that they measure.
constexpr auto light_bots_pace = 1ms;
/// Between the start and the measuring, in which the bots find their lead.
constexpr auto warm_up = 1s;
/// After which the worlds of a load that was killed stop running.
constexpr std::uint32_t idle_timeout_ms = 30'000;

enum class Stage : std::uint8_t { warming_up, measuring, over };

class Load {
public:
    explicit Load(const LoadFlags& flags)
        : flags_(flags), backend_(flags.server.address, flags.server.credentials, 30s) {}
    Load(const Load&) = delete;
    Load& operator=(const Load&) = delete;

    ~Load() {
        for (const std::string& id : worlds_) {
            if (backend_.destroy_world(id).code == Code::unavailable) {
                break;
            }
        }
    }

    Result<Tally> run();

private:
    Status create_worlds();
    Status join(ClientGroup& clients, std::uint32_t player) const;
    Result<Tally> play(std::uint32_t first, std::uint32_t count);
    Status conduct();

    const LoadFlags& flags_;
    Backend backend_;
    std::vector<std::string> worlds_;
    std::atomic<std::uint32_t> joined_ = 0;
    std::atomic<Stage> stage_ = Stage::warming_up;
};

Status Load::create_worlds() {
    const std::string prefix = fmt::format("load-{:08x}", std::random_device()());
    const Scene scene = bench::car_yard(flags_.seats, flags_.bodies);
    while (worlds_.size() * flags_.seats < flags_.players) {
        const std::string id = fmt::format("{}-{}", prefix, worlds_.size());
        if (Status status =
                backend_
                    .create_world(id, scene, {.clock = Clock::real_time, .paused = true},
                                  {.idle_timeout_ms = idle_timeout_ms})
                    .status();
            !status.ok()) {
            return status;
        }
        worlds_.push_back(id);
    }
    return {};
}

Status Load::join(ClientGroup& clients, std::uint32_t player) const {
    const bool predicts = player < flags_.predicting;
    SessionOptions options{.world_id = worlds_.at(player / flags_.seats),
                           .events = {.none = !predicts},
                           .may_become_thin = false,
                           .simulates = predicts};
    if (predicts) {
        options.prediction.emplace();
    }
    const LinkConditions link{.round_trip = flags_.rtt_ms * 1ms,
                              .jitter = flags_.jitter_ms * 1ms,
                              .loss = flags_.loss,
                              .seed = player + 1};
    return clients.join(flags_.server.address, std::move(options),
                        {.udp = flags_.transport == Transport::udp,
                         .simulated_link = link,
                         .credentials = flags_.server.credentials});
}

Result<Tally> Load::play(std::uint32_t first, std::uint32_t count) {
    ClientGroup clients;
    std::vector<Bot> bots;
    const auto give_up = [&](const Status& status) {
        stage_ = Stage::over;
        return status;
    };
    for (Stage seen = Stage::warming_up; seen != Stage::over;) {
        const auto start = std::chrono::steady_clock::now();
        const bool is_joining = bots.size() < count;
        if (is_joining) {
            if (const Status status =
                    join(clients, first + static_cast<std::uint32_t>(bots.size()));
                !status.ok()) {
                return give_up(status);
            }
            bots.emplace_back(clients[bots.size()]);
            ++joined_;
        }
        if (const Stage last = std::exchange(seen, stage_);
            seen == Stage::measuring && last != seen) {
            std::ranges::for_each(bots, &Bot::start_measuring);
        }
        for (const std::size_t index : clients.wait(is_joining ? 0ms : 20ms)) {
            bots[index].play();
            if (const Client& client = clients[index]; !client.active()) {
                return give_up(client.session().status().ok()
                                   ? Status{Code::aborted, "", "a world was finished"}
                                   : client.session().status());
            }
        }
        if (count > 1 && !is_joining) {
            std::this_thread::sleep_until(start + light_bots_pace);
        }
    }
    Tally tally;
    for (Bot& bot : bots) {
        if (const Session::Phase phase = bot.client().session().phase();
            phase == Session::Phase::disconnected || phase == Session::Phase::joining) {
            return Status{Code::unavailable, "",
                          "a bot has lost the server at " + flags_.server.address};
        }
        tally.add(bot.tally());
    }
    return tally;
}

/// Takes the bots through the stages, unless one gives up.
Status Load::conduct() {
    const auto wait_while = [this](const auto& holds) {
        while (stage_ != Stage::over && !interrupted() && holds()) {
            std::this_thread::sleep_for(2ms);
        }
    };
    const auto wait_for = [&](std::chrono::seconds time) {
        wait_while([end = std::chrono::steady_clock::now() + time] {
            return std::chrono::steady_clock::now() < end;
        });
    };
    wait_while([this] { return joined_ < flags_.players; });
    for (const std::string& id : worlds_) {
        if (Status status = stage_ == Stage::over ? Status{} : backend_.resume_world(id);
            !status.ok()) {
            return status;
        }
    }
    wait_for(warm_up);
    Stage expected = Stage::warming_up;
    stage_.compare_exchange_strong(expected, Stage::measuring);
    wait_for(flags_.seconds * 1s);
    return interrupted() ? Status{Code::aborted, "", "interrupted"} : Status{};
}

Result<Tally> Load::run() {
    if (Status status = create_worlds(); !status.ok()) {
        return status;
    }
    std::vector<std::future<Result<Tally>>> groups;
    for (std::uint32_t first = 0; first < flags_.players;) {
        const std::uint32_t count =
            first < flags_.predicting ? 1 : std::min(light_bots_per_thread, flags_.players - first);
        groups.push_back(std::async(std::launch::async, &Load::play, this, first, count));
        first += count;
    }
    Status status = conduct();
    stage_ = Stage::over;
    Tally all;
    for (auto& group : groups) {
        const Result<Tally> tally = group.get();
        status = status.ok() ? tally.status() : status;
        all.add(tally.ok() ? *tally : Tally{});
    }
    return status.ok() ? Result<Tally>(std::move(all)) : std::move(status);
}

double ratio(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

void print(const Tally& tally, const LoadFlags& flags) {
    const std::vector<std::pair<const char*, std::string>> figures{
        {"players", fmt::format("{}", flags.players)},
        {"seconds", fmt::format("{}", flags.seconds)},
        {"desyncs", fmt::format("{}", tally.desyncs)},
        {"inputs", fmt::format("{}", tally.inputs)},
        {"late_input_share", fmt::format("{:.6f}", ratio(tally.late_inputs, tally.inputs))},
        {"rollbacks", fmt::format("{}", tally.rollbacks)},
        {"mean_rollback_ticks", fmt::format("{:.1f}", ratio(tally.rerun_ticks, tally.rollbacks))},
        {"limited_players", fmt::format("{}", tally.limited)},
        {"p50_ms", fmt::format("{:.1f}", tally.delay_ms(0.5))},
        {"p99_ms", fmt::format("{:.1f}", tally.delay_ms(0.99))},
        {"bytes_per_second",
         fmt::format("{:.0f}", ratio(tally.bytes, std::uint64_t{flags.players} * flags.seconds))},
        {"udp_players", fmt::format("{}", tally.on_udp)},
        {"reconnects", fmt::format("{}", tally.reconnects)}};
    const char* before = "{";
    for (const auto& [name, value] : figures) {
        flags.json ? fmt::print(R"({}"{}": {})", std::exchange(before, ", "), name, value)
                   : fmt::print("{:20} {:>10}\n", name, value);
    }
    fmt::print("{}", flags.json ? "}\n" : "");
}

}  // namespace

Exit run_load(const LoadFlags& flags) {
    catch_interruption();  // So that the worlds are destroyed all the same.
    allow_most_open_files();
    const Result<Tally> tally = Load(flags).run();
    if (!tally.ok()) {
        return fail_call(tally.status());
    }
    print(*tally, flags);
    return tally->desyncs > 0 ? Exit::divergence : Exit::success;
}

}  // namespace isostep::cli
