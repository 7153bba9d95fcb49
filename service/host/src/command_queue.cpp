#include "isostep/host/command_queue.hpp"

#include <utility>

namespace isostep::service {
namespace {

/// More than this wake the world all the same, so that a slow tick rate cannot hide a flood.
constexpr std::size_t max_jobs_left_for_tick = 32;

}  // namespace

CommandQueue::Pushed CommandQueue::push(Job& job, Admission admission) {
    const std::lock_guard lock(mutex_);
    if (admission == Admission::limited) {
        if (calls_ >= max_calls_) {
            return Pushed::full;
        }
        ++calls_;
    }
    jobs_.push_back(std::move(job));
    if (admission == Admission::by_next_tick && ticking_ &&
        jobs_.size() <= max_jobs_left_for_tick) {
        return Pushed::queued;
    }
    return wake_locked() ? Pushed::start_turn : Pushed::queued;
}

bool CommandQueue::wake() {
    const std::lock_guard lock(mutex_);
    return wake_locked();
}

std::size_t CommandQueue::waiting_calls() const {
    const std::lock_guard lock(mutex_);
    return calls_;
}

std::vector<Job> CommandQueue::take() {
    const std::lock_guard lock(mutex_);
    woken_ = false;
    calls_ = 0;
    return std::exchange(jobs_, {});
}

CommandQueue::Next CommandQueue::end_turn(bool more_work, bool ticking) {
    const std::lock_guard lock(mutex_);
    ticking_ = ticking;
    if (more_work) {
        return Next::background_turn;
    }
    // Jobs that were left for a tick must not wait for one that no longer comes.
    if (woken_ || (!ticking && !jobs_.empty())) {
        return Next::urgent_turn;
    }
    busy_ = false;
    return Next::rest;
}

bool CommandQueue::wake_locked() {
    woken_ = true;
    return !std::exchange(busy_, true);
}

}  // namespace isostep::service
