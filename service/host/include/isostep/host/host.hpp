// Many worlds in one process, on one pool of threads. It knows no transport.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "isostep/host/asset_library.hpp"
#include "isostep/host/hosted_world.hpp"

namespace isostep::service {

inline constexpr std::size_t max_world_id_bytes = 128;

/// An id that passes is safe to put in a log, an error or a file's name.
Status check_world_id(const std::string& id);

struct HostOptions {
    std::uint32_t workers = 1;
    ServiceLimits limits{};
    /// Takes a line about a desync or a failure, on any thread.
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    /// The game's, if there are any. They must outlive the host.
    const Rules* rules = nullptr;
};

/// Any thread may call any function. A failure names no field, since only the caller knows which
/// held the id. No world or timer may outlive the host.
class Host {
public:
    explicit Host(HostOptions options);
    /// Stops first.
    ~Host();

    [[nodiscard]] const ServiceLimits& limits() const { return options_.limits; }
    EventLoop& loop() { return loop_; }
    AssetLibrary& assets() { return assets_; }
    DesyncRegistry& desyncs() { return desyncs_; }
    /// What a world is to be built with.
    Execution execution();
    /// The same for one that lives on a lane.
    Execution execution(Lane lane);
    /// What the work of a lane may fork over.
    TaskSystem& tasks(Lane lane) { return scheduler_.tasks(lane); }
    ClientId next_client_id() { return ++last_client_id_; }

    /// Whether `add` would take this id now. Ask before building a large world.
    [[nodiscard]] Status check_can_add(const std::string& id) const;
    /// Returns the world as it was before its first tick.
    Result<WorldSummary> add(const std::string& id, RoomSetup setup);
    [[nodiscard]] Result<std::shared_ptr<HostedWorld>> find(const std::string& id) const;
    /// Up to `count` worlds whose ids sort after `after`, in order.
    [[nodiscard]] std::vector<WorldSummary> list(const std::string& after, std::size_t count) const;
    /// Frees the id at once, and replies when the world's clients have been told.
    Status destroy(const std::string& id, const Reply<WorldSummary>& reply);

    /// Runs slow work on threads that step no world. `refuse` gets what `work` returns
    /// or throws if that is a failure, or the limit if too much work waits already.
    void run(Lane lane, std::function<Status()> work,
             const std::function<void(const Status&)>& refuse);
    /// Runs slow work, as above, on a save of the world's last tick, or of the one given.
    void run_on_copy(HostedWorld& world, Lane lane, std::function<Status(const WorldCopy&)> work,
                     std::function<void(const Status&)> refuse, std::optional<Tick> tick = {});

    /// Ends every world, returns when all have told their clients, and takes no more worlds. Not
    /// for a thread of the pool.
    void stop();

private:
    [[nodiscard]] Status check_can_add_locked(const std::string& id) const;

    const HostOptions options_;
    std::atomic<ClientId> last_client_id_ = 0;
    std::atomic<std::uint64_t> worlds_added_ = 0;
    std::array<std::atomic<std::size_t>, lane_count> unfinished_work_{};
    /// Before the worlds, which borrow its store.
    AssetLibrary assets_;
    DesyncRegistry desyncs_;
    mutable std::mutex mutex_;
    std::map<std::string, std::shared_ptr<HostedWorld>> worlds_;
    bool stopping_ = false;
    EventLoop loop_;
    /// Last, so that its jobs end before anything that they use.
    Scheduler scheduler_;
};

/// What every call gets once `Host::stop` has begun.
Status stopping_status();

}  // namespace isostep::service
