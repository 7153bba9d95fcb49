#include "isostep/host/host.hpp"

#include <array>
#include <future>
#include <string_view>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "isostep/steady_clock.hpp"

namespace isostep::service {
namespace {

/// Worlds tick in eight groups, spread over the period. A group costs less than as many lone ticks,
/// since the threads wake once and the code stays in the cache.
double phase_of(std::uint64_t world_number) {
    constexpr std::array eighths{0, 4, 2, 6, 1, 5, 3, 7};
    return eighths.at(world_number % eighths.size()) / 8.0;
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
    static_cast<void>(stop());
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

Status Host::check_can_add(const std::string& id, const std::string& request_id) const {
    const std::lock_guard lock(mutex_);
    return check_can_add_locked(id, request_id);
}

std::shared_ptr<HostedWorld> Host::make_world(const std::string& id, RoomSetup setup,
                                              WorldPast past) {
    setup.clock.phase = phase_of(worlds_added_++);
    const bool is_kept = !setup.match.ephemeral;
    return std::make_shared<HostedWorld>(
        id, std::move(setup), std::move(past),
        Facilities{scheduler_, loop_, assets_.store(), options_.limits, options_.warn, desyncs_,
                   execution(Lane::audits), meters_, numbers_, is_kept ? storage_.get() : nullptr,
                   is_kept ? archive_.get() : nullptr});
}

Status Host::check_fits(const RoomSetup& setup) const {
    if (setup.world.body_count() > limits().max_bodies) {
        return over_limit("", "the world has too many bodies", "max_bodies", limits().max_bodies);
    }
    if (Status status = storage_ && !setup.match.ephemeral ? storage_->trouble() : Status{};
        !status.ok()) {
        return status;
    }
    return setup.clock.kind == Clock::manual ? Status{} : check_load();
}

Result<WorldSummary> Host::add(const std::string& id, RoomSetup setup, WorldPast past) {
    const Status fits = check_fits(setup);
    // A copy is no repeat of the call that made its original.
    const std::string request_id = past.move.stage == Move::Stage::none ? past.request_id : "";
    std::shared_ptr<HostedWorld> world =
        fits.ok() ? make_world(id, std::move(setup), std::move(past)) : nullptr;
    std::unique_lock lock(mutex_);
    const bool is_repeat = worlds_.contains(id);
    if (const Status free = check_can_add_locked(id, request_id);
        !free.ok() || (!fits.ok() && !is_repeat)) {
        ++meters_.refused_worlds;
        return free.ok() ? fits : free;
    }
    if (!is_repeat) {
        world->store_start();
        std::erase_if(moved_, [&](const auto& each) { return each.id == id; });
    }
    const std::shared_ptr<HostedWorld> added = worlds_.emplace(id, world).first->second;
    WorldSummary summary = added->summary();
    lock.unlock();
    if (Status stored = added->stored_number() ? storage_->flush() : Status{}; !stored.ok()) {
        if (!is_repeat) {
            discard(added, "the world could not be stored");
        }
        return stored;
    }
    // The call that this one repeats may have failed meanwhile, and taken the world with it.
    if (const auto found = find(id); is_repeat && (!found.ok() || *found != added)) {
        return Status{Code::unavailable, "", "the world could not be stored"};
    }
    added->start();
    return summary;
}

std::vector<std::shared_ptr<HostedWorld>> Host::all_worlds() const {
    std::vector<std::shared_ptr<HostedWorld>> all;
    const std::lock_guard lock(mutex_);
    all.reserve(worlds_.size());
    for (const auto& [id, world] : worlds_) {
        all.push_back(world);
    }
    return all;
}

void Host::discard(const std::shared_ptr<HostedWorld>& world, const std::string& why) {
    const std::lock_guard lock(mutex_);
    if (const auto found = worlds_.find(world->id());
        found != worlds_.end() && found->second == world) {
        worlds_.erase(found);
        world->end(play::CloseReason::world_destroyed, {Code::not_found, "", why},
                   Reply<WorldSummary>([](const Result<WorldSummary>& /*summary*/) {}));
    }
}

// It looks only when it is written, so the order of two calls about one asset does not matter.
void Host::store_upload(const AssetId& id) {
    if (storage_) {
        storage_->post({[this, id](DataFolder& folder) {
            const Result<AssetHandle> asset = assets_.find(id);
            asset.ok() && assets_.keeps(id) ? folder.add_assets({}, {*asset})
                                            : folder.remove_upload(id);
        }});
    }
}

Result<AssetHandle> Host::keep_asset(std::string bytes, AssetLibrary::Reservation room) {
    const Status trouble = storage_ ? storage_->trouble() : Status{};
    Result<AssetHandle> asset =
        trouble.ok() ? assets_.add(std::move(bytes), std::move(room)) : trouble;
    if (!asset.ok() || !storage_) {
        return asset;
    }
    store_upload(info_of(**asset).id);
    const Status stored = storage_->flush();
    return stored.ok() ? asset : stored;
}

Status Host::remove_asset(const AssetId& id) {
    Status status = assets_.remove(id);
    if (!status.ok() || !storage_) {
        return status;
    }
    store_upload(id);
    return storage_->flush();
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
    found->second->touch();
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
    if (const auto world = find(id); world.ok() && (*world)->stored_number()) {
        if (Status trouble = storage_->trouble(); !trouble.ok()) {
            return trouble;
        }
    }
    return remove(id, "", reply);
}

Status Host::send_on(const std::string& id, const std::string& address,
                     const Reply<WorldSummary>& reply) {
    return remove(id, address, reply);
}

Status Host::remove(const std::string& id, const std::string& address,
                    const Reply<WorldSummary>& reply) {
    if (Status status = check_world_id(id); !status.ok()) {
        return status;
    }
    std::unique_lock lock(mutex_);
    const auto node = worlds_.extract(id);
    if (node.empty()) {
        return stopping_ ? stopping_status() : no_such_world(id);
    }
    if (!address.empty()) {
        moved_.push_front({id, address, node.mapped()->request_id()});
        moved_.resize(std::min(moved_.size(), limits().max_worlds));
    }
    lock.unlock();
    address.empty()
        ? node.mapped()->end(play::CloseReason::world_destroyed,
                             {Code::not_found, "", "the world was destroyed"}, reply)
        : node.mapped()->end(play::CloseReason::moved,
                             {Code::unavailable, "", "the world has moved to " + address}, reply);
    return {};
}

std::string Host::address_of(const std::string& id) const {
    const std::lock_guard lock(mutex_);
    const auto found =
        std::ranges::find_if(moved_, [&](const auto& each) { return each.id == id; });
    return found == moved_.end() ? "" : found->address;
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

Status Host::stop() {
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

    if (archive_) {
        archive_->close();
    }
    if (storage_) {
        storage_->close();
    }
    if (archive_ && archive_->waiting() != 0) {
        return {Code::data_loss, "", "the server stopped before all was archived"};
    }
    return storage_ ? storage_->trouble() : Status{};
}

Status Host::check_can_add_locked(const std::string& id, const std::string& request_id) const {
    if (Status status = check_world_id(id); !status.ok()) {
        return status;
    }
    if (const auto found = worlds_.find(id); found != worlds_.end()) {
        return !request_id.empty() && found->second->request_id() == request_id
                   ? Status{}
                   : Status{Code::already_exists, "", "there is a world " + id + " already"};
    }
    for (const Redirect& each : moved_) {
        if (each.id == id && !request_id.empty() && each.request_id == request_id) {
            return {Code::already_exists, "", "the world has moved to " + each.address};
        }
    }
    return check_vacancy_locked();
}

Status Host::check_vacancy_locked() const {
    if (stopping_ || draining_) {
        return stopping_ ? stopping_status()
                         : Status{Code::unavailable, "", "the server is draining"};
    }
    if (worlds_.size() >= limits().max_worlds) {
        return over_limit("", "the server is full", "max_worlds", limits().max_worlds);
    }
    return {};
}

}  // namespace isostep::service
