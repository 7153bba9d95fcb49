// Runs the worlds' turns on one pool, earliest deadline first, and what may hold a thread for long
// on others.
#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

#include "isostep/room/time.hpp"
#include "isostep/tasks.hpp"

namespace isostep::service {

/// Added to the deadline of work that has none, such as a manual step. Ticks on a clock then go
/// first, yet cannot starve it.
inline constexpr Duration background_slack = std::chrono::milliseconds(100);

/// The kinds of slow work. Each has threads of its own, so none waits behind another.
enum class Lane : std::uint8_t {
    /// Decoding and checking commands, reading hashes, and encoding snapshots.
    calls,
    /// Cooking uploads, and building worlds.
    building,
    queries,
    /// Looking into desyncs.
    audits,
    /// Running past ticks again for a caller, and making recordings.
    history,
    /// Waiting for the server that a world is moving to.
    moves,
};
inline constexpr std::size_t lane_count = 6;

class Scheduler {
public:
    explicit Scheduler(std::uint32_t workers);
    /// Finishes every job first, and every job that those add.
    ~Scheduler();

    /// The same threads, for a job to fork over.
    TaskSystem& tasks() { return pool_; }
    TaskSystem& tasks(Lane lane) { return pool_of(lane); }

    /// Queues a job that must not throw. The deadline only orders it; it starts as soon as it can.
    void run_by(Time deadline, std::function<void()> job);

    /// Queues a job that must not throw, but may be slow or wait for a step. It takes no thread
    /// from the turns, and the operating system can interrupt it for one.
    void run_aside(Lane lane, std::function<void()> job);

private:
    ThreadPool& pool_of(Lane lane) { return lanes_[static_cast<std::size_t>(lane)]; }
    void run_earliest();
    void finish(std::function<void()>& job);

    std::mutex mutex_;
    std::condition_variable idle_;
    std::multimap<Time, std::function<void()>> waiting_;
    std::size_t unfinished_ = 0;
    ThreadPool pool_;
    std::array<ThreadPool, lane_count> lanes_;
};

}  // namespace isostep::service
