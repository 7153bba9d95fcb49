#include "isostep/host/host.hpp"

#include <cmath>
#include <future>
#include <numbers>
#include <string_view>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "isostep/steady_clock.hpp"

namespace isostep::service {
namespace {

/// Multiples of the golden ratio fill the period evenly, however many worlds there come to be.
double phase_of(std::uint64_t world_number) {
    return std::fmod(static_cast<double>(world_number) * std::numbers::phi, 1.0);
}

Status no_such_world(const std::string& id) {
    return {Code::not_found, "", "there is no world " + id};
}

}  // namespace

Status check_world_id(const std::string& id) {
    constexpr std::string_view allowed =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    if (id.empty() || id.size() > max_world_id_bytes ||
        id.find_first_not_of(allowed) != std::string::npos || id.find_first_of("-_.") == 0) {
        return {Code::invalid_argument, "",
                "must be 1 to " + std::to_string(max_world_id_bytes) +
                    " ASCII letters, digits, '-', '_' and '.', the first a letter or digit"};
    }
    return {};
}

Status stopping_status() { return {Code::unavailable, "", "the server is stopping"}; }

Host::Host(HostOptions options)
    : options_(std::move(options)),
      assets_(options_.limits),
      desyncs_(options_.limits),
      scheduler_(options_.workers) {}

Host::~Host() {
    stop();
    loop_.stop();
}

Execution Host::execution() {
    return {.tasks = &scheduler_.tasks(),
            .assets = &assets_.store(),
            .now_ns = steady_now_ns,
            .rules = options_.rules};
}

Execution Host::execution(Lane lane) {
    Execution aside = execution();
    aside.tasks = &tasks(lane);
    return aside;
}

Status Host::check_can_add(const std::string& id) const {
    const std::lock_guard lock(mutex_);
    return check_can_add_locked(id);
}

Result<WorldSummary> Host::add(const std::string& id, RoomSetup setup) {
    setup.clock.phase = phase_of(worlds_added_++);
    const auto world = std::make_shared<HostedWorld>(
        id, std::move(setup),
        Facilities{scheduler_, loop_, assets_.store(), options_.limits, options_.warn, desyncs_,
                   execution(Lane::audits)});
    WorldSummary summary = world->summary();
    {
        const std::lock_guard lock(mutex_);
        if (Status status = check_can_add_locked(id); !status.ok()) {
            return status;
        }
        worlds_.emplace(id, world);
    }
    world->start();
    return summary;
}

Result<std::shared_ptr<HostedWorld>> Host::find(const std::string& id) const {
    if (Status status = check_world_id(id); !status.ok()) {
        return status;
    }
    const std::lock_guard lock(mutex_);
    const auto found = worlds_.find(id);
    if (found == worlds_.end()) {
        return stopping_ ? stopping_status() : no_such_world(id);
    }
    return found->second;
}

std::vector<WorldSummary> Host::list(const std::string& after, std::size_t count) const {
    std::vector<WorldSummary> summaries;
    const std::lock_guard lock(mutex_);
    for (auto next = worlds_.upper_bound(after); next != worlds_.end() && summaries.size() < count;
         ++next) {
        summaries.push_back(next->second->summary());
    }
    return summaries;
}

Status Host::destroy(const std::string& id, const Reply<WorldSummary>& reply) {
    if (Status status = check_world_id(id); !status.ok()) {
        return status;
    }
    std::unique_lock lock(mutex_);
    const auto node = worlds_.extract(id);
    if (node.empty()) {
        return stopping_ ? stopping_status() : no_such_world(id);
    }
    lock.unlock();
    node.mapped()->end(play::CloseReason::world_destroyed,
                       {Code::not_found, "", "the world was destroyed"}, reply);
    return {};
}

void Host::run(Lane lane, std::function<Status()> work,
               const std::function<void(const Status&)>& refuse) {
    std::atomic<std::size_t>& unfinished = unfinished_work_[static_cast<std::size_t>(lane)];
    if (++unfinished > limits().max_waiting_calls) {
        --unfinished;
        refuse(over_limit("", "too many calls wait for a worker", "max_waiting_calls",
                          limits().max_waiting_calls));
        return;
    }
    scheduler_.run_aside(lane, [&unfinished, work = std::move(work), refuse] {
        const Status status = catch_failure(work);
        --unfinished;
        if (!status.ok()) {
            refuse(status);
        }
    });
}

void Host::run_on_copy(HostedWorld& world, Lane lane, std::function<Status(const WorldCopy&)> work,
                       std::function<void(const Status&)> refuse, std::optional<Tick> tick) {
    world.copy(Reply<WorldCopy>([this, lane, work = std::move(work),
                                 refuse = std::move(refuse)](const Result<WorldCopy>& copy) {
                   if (copy.ok()) {
                       run(lane, [work, copy] { return work(*copy); }, refuse);
                   } else {
                       refuse(copy.status());
                   }
               }),
               tick);
}

void Host::stop() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    const auto worlds = std::exchange(worlds_, {});
    lock.unlock();

    std::vector<std::future<void>> endings;
    for (const auto& [id, world] : worlds) {
        const auto ended = std::make_shared<std::promise<void>>();
        endings.push_back(ended->get_future());
        world->end(
            play::CloseReason::server_stopping, stopping_status(),
            Reply<WorldSummary>([ended](const Result<WorldSummary>&) { ended->set_value(); }));
    }
    for (const std::future<void>& ending : endings) {
        ending.wait();
    }
    desyncs_.close(stopping_status());
}

Status Host::check_can_add_locked(const std::string& id) const {
    if (Status status = check_world_id(id); !status.ok()) {
        return status;
    }
    if (stopping_) {
        return stopping_status();
    }
    if (worlds_.contains(id)) {
        return {Code::already_exists, "", "there is a world " + id + " already"};
    }
    if (worlds_.size() >= limits().max_worlds) {
        return over_limit("", "the server is full", "max_worlds", limits().max_worlds);
    }
    return {};
}

}  // namespace isostep::service
