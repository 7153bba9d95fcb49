// Runs the host's jobs on one pool, earliest deadline first.
#pragma once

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

class Scheduler {
public:
    explicit Scheduler(std::uint32_t workers);
    /// Finishes every job first, and every job that those add.
    ~Scheduler();

    /// The same threads, for a job to fork over.
    TaskSystem& tasks() { return pool_; }

    /// Queues a job that must not throw. The deadline only orders it; it starts as soon as it can.
    void run_by(Time deadline, std::function<void()> job);

private:
    void run_earliest();

    std::mutex mutex_;
    std::condition_variable idle_;
    std::multimap<Time, std::function<void()>> waiting_;
    std::size_t unfinished_ = 0;
    ThreadPool pool_;
};

}  // namespace isostep::service
