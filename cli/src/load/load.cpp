// isostep load: makes worlds on a server, plays bots in them, and reports how that went.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <random>
#include <thread>

#include "interruption.hpp"
#include "isostep/backend.hpp"
#include "isostep/bench/car_yard.hpp"
#include "load/bot.hpp"
#include "open_files.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

using namespace std::chrono_literals;

/// Each has a thread. The others only send and receive, and share threads.
constexpr std::uint32_t predicting_bots = 8;
constexpr std::uint32_t light_bots_per_thread = 32;
/// Between the start and the measuring, in which the bots find their lead.
constexpr auto warm_up = 1s;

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
    [[nodiscard]] Result<Client> join(std::uint32_t player) const;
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
                backend_.create_world(id, scene, {.clock = Clock::real_time, .paused = true})
                    .status();
            !status.ok()) {
            return status;
        }
        worlds_.push_back(id);
    }
    return {};
}

Result<Client> Load::join(std::uint32_t player) const {
    const bool predicts = player < predicting_bots;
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
    return Client::join(flags_.server.address, std::move(options),
                        {.udp = flags_.transport == Transport::udp,
                         .simulated_link = link,
                         .credentials = flags_.server.credentials});
}

Result<Tally> Load::play(std::uint32_t first, std::uint32_t count) {
    std::deque<Bot> bots;
    const auto give_up = [&](const Status& status) {
        stage_ = Stage::over;
        return status;
    };
    while (bots.size() < count && stage_ != Stage::over) {
        Result<Client> client = join(first + static_cast<std::uint32_t>(bots.size()));
        if (!client.ok()) {
            return give_up(client.status());
        }
        bots.emplace_back(*std::move(client));
        ++joined_;
    }
    for (Stage seen = Stage::warming_up; seen != Stage::over;) {
        const Stage last = std::exchange(seen, stage_);
        for (Bot& bot : bots) {
            if (seen == Stage::measuring && last != seen) {
                bot.start_measuring();
            }
            bot.play(count == 1 ? 5ms : 0ms);
            if (!bot.client().active()) {
                return give_up(bot.client().session().status().ok()
                                   ? Status{Code::aborted, "", "a world was finished"}
                                   : bot.client().session().status());
            }
        }
        std::this_thread::sleep_for(count == 1 ? 0ms : 2ms);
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
            first < predicting_bots ? 1 : std::min(light_bots_per_thread, flags_.players - first);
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
