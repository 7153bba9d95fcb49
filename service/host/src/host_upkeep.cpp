// The part of Host that frees what is idle, and knows how full it is.
#include <utility>

#include "isostep/host/host.hpp"
#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

using std::chrono::milliseconds;

/// A turn that takes so long is taken for one that will never end.
constexpr Duration max_unresponsive_time = std::chrono::seconds(60);
/// With fewer ticks between two readings, one hiccup of the machine would count as overload.
constexpr std::uint64_t min_ticks_to_judge = 600;

bool is_under_way(const WorldSummary& world) {
    return world.state == WorldState::running || world.state == WorldState::waiting;
}

Duration capped_ms(std::uint64_t ms) {
    return milliseconds(std::min<std::uint64_t>(ms, milliseconds(std::chrono::years(100)).count()));
}

}  // namespace

void Host::tend(Time now) {
    for (const std::shared_ptr<HostedWorld>& world : all_worlds()) {
        const WorldSummary summary = world->summary();
        if (summary.player_count + summary.spectator_count + summary.watcher_count > 0 ||
            !summary.hold.empty()) {
            world->touch();
            continue;
        }
        const Duration idle = now - world->touched_at();
        const MatchSettings& match = world->match();
        const bool has_timed_out =
            match.idle_timeout_ms != 0 && idle >= milliseconds(match.idle_timeout_ms);
        if (has_timed_out && match.ephemeral) {
            discard(world, "the world was idle for its idle_timeout_ms");
        } else if (has_timed_out && is_under_way(summary)) {
            world->abandon();
        } else if (summary.state == WorldState::finished && summary.clock != Clock::manual &&
                   idle >= capped_ms(limits().max_finished_ms)) {
            discard(world, "the world had finished, and was idle for max_finished_ms");
        }
    }
    for (const AssetId& id : assets_.unused(now, capped_ms(limits().max_unused_asset_ms))) {
        static_cast<void>(assets_.remove(id));
        store_upload(id);
    }
    measure_load(now);
    if (Time none{}; probed_at_.compare_exchange_strong(none, steady_now())) {
        scheduler_.run_by(steady_now(), [this] { probed_at_ = Time{}; });
    }
}

bool Host::is_responsive() const {
    const Time probed_at = probed_at_;
    return probed_at == Time{} || steady_now() - probed_at < max_unresponsive_time;
}

void Host::measure_load(Time now) {
    const Reading reading{now, meters_.busy_ns, meters_.short_ticks, meters_.delayed_ticks};
    const Reading last = std::exchange(last_reading_, reading);
    const std::chrono::duration<double, std::nano> time = (now - last.time) * options_.workers;
    load_ =
        time.count() > 0 ? static_cast<double>(reading.busy_ns - last.busy_ns) / time.count() : 0;
    const std::uint64_t ticks = reading.short_ticks - last.short_ticks;
    is_late_ =
        ticks >= min_ticks_to_judge && 20 * (reading.delayed_ticks - last.delayed_ticks) > ticks;
}

// The load leaves out the network's threads, which show only in the ticks' delay.
Status Host::check_load() const {
    if (100 * load_ > limits().max_load_percent) {
        return over_limit("", "the server is full", "max_load_percent", limits().max_load_percent);
    }
    if (is_late_) {
        return {Code::resource_exhausted, "",
                "the server is full: over a twentieth of its ticks start over 10 ms late"};
    }
    return {};
}

Status Host::check_has_room() const {
    const std::lock_guard lock(mutex_);
    for (const Status& status :
         {check_vacancy_locked(), storage_ ? storage_->trouble() : Status{}, check_load()}) {
        if (!status.ok()) {
            return status;
        }
    }
    return {};
}

Census Host::census() const {
    Census census{.unarchived = archive_ ? archive_->waiting() : 0, .load = load_};
    for (const std::shared_ptr<HostedWorld>& world : all_worlds()) {
        const WorldSummary summary = world->summary();
        const bool has_ended =
            summary.state == WorldState::finished || summary.state == WorldState::failed;
        const bool is_match = summary.clock != Clock::manual && !has_ended;
        const bool is_in_use =
            summary.player_count > 0 || is_under_way(summary) ||
            steady_now() - world->touched_at() < milliseconds(world->match().idle_timeout_ms);
        ++census.worlds[summary.state];
        census.matches += is_match ? 1 : 0;
        census.worlds_in_use += is_in_use && !has_ended ? 1 : 0;
        census.played_matches += is_match && summary.player_count > 0 ? 1 : 0;
        census.players += summary.player_count;
        census.spectators += summary.spectator_count;
        census.waiting_calls += world->waiting_calls();
    }
    for (const std::atomic<std::size_t>& count : unfinished_work_) {
        census.waiting_calls += count;
    }
    if (storage_) {
        census.storage = storage_->figures();
        census.storage_is_failing = !storage_->trouble().ok();
    }
    return census;
}

}  // namespace isostep::service
