#include "isostep/host/scheduler.hpp"

namespace isostep::service {

Scheduler::Scheduler(std::uint32_t workers)
    : pool_(workers, workers),
      lanes_{{{workers, workers},
              {workers, workers},
              {workers, workers},
              {workers, workers},
              {workers, workers},
              {workers, workers}}} {}

Scheduler::~Scheduler() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return unfinished_ == 0; });
}

// The pool starts its jobs in order, so each of them stands for whichever is earliest by then.
void Scheduler::run_by(Time deadline, std::function<void()> job) {
    {
        const std::lock_guard lock(mutex_);
        waiting_.emplace(deadline, std::move(job));
        ++unfinished_;
    }
    pool_.post([this] { run_earliest(); });
}

void Scheduler::run_aside(Lane lane, std::function<void()> job) {
    {
        const std::lock_guard lock(mutex_);
        ++unfinished_;
    }
    pool_of(lane).post([this, job = std::move(job)]() mutable { finish(job); });
}

void Scheduler::run_earliest() {
    std::unique_lock lock(mutex_);
    std::function<void()> job = std::move(waiting_.extract(waiting_.begin()).mapped());
    lock.unlock();
    finish(job);
}

void Scheduler::finish(std::function<void()>& job) {
    job();
    job = nullptr;  // It may hold the last reference to a world, which needs this scheduler.

    const std::lock_guard lock(mutex_);
    if (--unfinished_ == 0) {
        idle_.notify_all();
    }
}

}  // namespace isostep::service
