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
    Warn warn = [](const std::string&, const std::string&) {};
    /// The game's, if there are any. They must outlive the host.
    const Rules* rules = nullptr;
    // Folders, or empty for none. `open` opens them.
    std::filesystem::path data{};
    std::filesystem::path archive{};
    /// Whether to take over the process's fatal signals, so as to find a world that causes them.
    bool notes_crashes = false;
};

/// The host at one moment.
struct Census {
    std::map<WorldState, std::size_t> worlds{};
    /// Worlds with a clock that have yet to end.
    std::size_t matches = 0;
    /// Those of them with players.
    std::size_t played_matches = 0;
    /// Worlds that have yet to end, and are played, run, or were used within their idle timeout.
    std::size_t worlds_in_use = 0;
    std::size_t players = 0;
    std::size_t spectators = 0;
    /// For a world's turn or for a pool.
    std::size_t waiting_calls = 0;
    std::size_t unarchived = 0;
    /// The share of the workers' time that ticks on a clock took lately.
    double load = 0;
    Storage::Figures storage{};
    bool storage_is_failing = false;
};

/// Any thread may call any function. A failure names no field, since only the caller knows which
/// held the id. No world or timer may outlive the host.
class Host {
public:
    explicit Host(HostOptions options);
    /// Stops first.
    ~Host();

    /// Opens its folders, and brings back what is stored. Call it before anything else.
    Status open();

    [[nodiscard]] const ServiceLimits& limits() const { return options_.limits; }
    EventLoop& loop() { return loop_; }
    AssetLibrary& assets() { return assets_; }
    DesyncRegistry& desyncs() { return desyncs_; }
    Meters& meters() { return meters_; }
    /// Null without a data folder.
    Storage* storage() { return storage_.get(); }
    /// What a world is to be built with.
    Execution execution();
    /// The same for one that lives on a lane.
    Execution execution(Lane lane);
    /// What the work of a lane may fork over.
    TaskSystem& tasks(Lane lane) { return scheduler_.tasks(lane); }
    ClientId next_client_id() { return ++last_client_id_; }

    /// Whether `add` would take this id now. Ask before building a large world.
    [[nodiscard]] Status check_can_add(const std::string& id,
                                       const std::string& request_id = "") const;
    /// Waits for the disk, and returns the world as it was before its first tick. If a call with
    /// this request id made it already, returns it as it is.
    Result<WorldSummary> add(const std::string& id, RoomSetup setup, WorldPast past = {});
    /// This counts as a use of the world.
    [[nodiscard]] Result<std::shared_ptr<HostedWorld>> find(const std::string& id) const;
    /// Up to `count` worlds whose ids sort after `after`, in order.
    [[nodiscard]] std::vector<WorldSummary> list(const std::string& after, std::size_t count) const;
    /// Frees the id at once, and replies when the world's clients have been told.
    Status destroy(const std::string& id, const Reply<WorldSummary>& reply);

    /// The same for a world that has left. Its clients are sent to `address`, as are later ones.
    Status send_on(const std::string& id, const std::string& address,
                   const Reply<WorldSummary>& reply);
    /// Where a world of that id has lately gone, or else empty.
    [[nodiscard]] std::string address_of(const std::string& id) const;

    // As in `AssetLibrary`, and they wait for the disk.
    Result<AssetHandle> keep_asset(std::string bytes, AssetLibrary::Reservation room);
    Status remove_asset(const AssetId& id);

    // host_upkeep.cpp
    /// Ends and frees what has been idle, and measures the load. For one thread, about once a
    /// second.
    void tend(Time now);
    [[nodiscard]] Census census() const;
    /// Whether the threads that tick have got to a job since `tend` gave them one, or may yet.
    [[nodiscard]] bool is_responsive() const;
    /// It takes no more worlds.
    void drain() { draining_ = true; }
    /// Whether it would take one with a clock.
    [[nodiscard]] Status check_has_room() const;

    /// Runs slow work on threads that step no world. `refuse` gets what `work` returns
    /// or throws if that is a failure, or the limit if too much work waits already.
    void run(Lane lane, std::function<Status()> work,
             const std::function<void(const Status&)>& refuse);
    /// Runs slow work, as above, on a save of the world's last tick, or of the one given.
    void run_on_copy(HostedWorld& world, Lane lane, std::function<Status(const WorldCopy&)> work,
                     std::function<void(const Status&)> refuse, std::optional<Tick> tick = {});

    /// Ends every world, returns when all have told their clients and are stored, and takes no more
    /// worlds. Not for a thread of the pool. It fails if something was not stored or archived.
    Status stop();

private:
    struct Redirect {
        std::string id{};
        std::string address{};
        /// Of the call that made the world.
        std::string request_id{};
    };

    struct Reading {
        Time time{};
        std::uint64_t busy_ns = 0;
        std::uint64_t short_ticks = 0;
        std::uint64_t delayed_ticks = 0;
    };

    [[nodiscard]] Status check_can_add_locked(const std::string& id,
                                              const std::string& request_id) const;
    [[nodiscard]] Status check_vacancy_locked() const;
    [[nodiscard]] Status check_fits(const RoomSetup& setup) const;
    std::shared_ptr<HostedWorld> make_world(const std::string& id, RoomSetup setup, WorldPast past);
    [[nodiscard]] std::vector<std::shared_ptr<HostedWorld>> all_worlds() const;
    Status remove(const std::string& id, const std::string& address,
                  const Reply<WorldSummary>& reply);
    /// Only if it is still the world of its id.
    void discard(const std::shared_ptr<HostedWorld>& world, const std::string& why);
    void store_upload(const AssetId& id);

    // host_opening.cpp
    Status restore_assets_and_reports();
    /// Archives and retires what a stop left half done. Returns the worlds that go on.
    std::vector<const StoredWorld*> settle(const std::vector<StoredWorld>& stored);
    Status restore_worlds();

    // host_upkeep.cpp
    void measure_load(Time now);
    [[nodiscard]] Status check_load() const;

    const HostOptions options_;
    std::atomic<ClientId> last_client_id_ = 0;
    std::atomic<std::uint64_t> worlds_added_ = 0;
    std::array<std::atomic<std::size_t>, lane_count> unfinished_work_{};
    /// Before the worlds, which borrow its store.
    AssetLibrary assets_;
    DesyncRegistry desyncs_;
    mutable std::mutex mutex_;
    std::map<std::string, std::shared_ptr<HostedWorld>> worlds_;
    /// Of the last `max_worlds` that have moved away.
    std::deque<Redirect> moved_;
    bool stopping_ = false;
    std::atomic<bool> draining_ = false;
    Meters meters_;
    WorldNumbers numbers_;
    Reading last_reading_;
    std::atomic<double> load_ = 0;
    std::atomic<bool> is_late_ = false;
    /// When `tend` gave out a job that has yet to run, or 0.
    std::atomic<Time> probed_at_{};
    std::unique_ptr<Storage> storage_;
    std::unique_ptr<Archive> archive_;
    EventLoop loop_;
    /// Last, so that its jobs end before anything that they use.
    Scheduler scheduler_;
};

/// What every call gets once `Host::stop` has begun.
Status stopping_status();

}  // namespace isostep::service
