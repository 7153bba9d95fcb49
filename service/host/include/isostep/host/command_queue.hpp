// The only way into a hosted world. Any thread appends under a short lock; the world takes all that
// has gathered at the start of its turn. The queue also sees to it that turns never overlap.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "isostep/status.hpp"

namespace isostep::service {

class Room;

struct Job {
    /// Has the room alone. If it throws, the world fails.
    std::function<void(Room&)> run{};
    /// Called if the job is turned away, or after it threw. It must not throw.
    std::function<void(const Status&)> refuse = [](const Status&) {};
};

enum class Admission : std::uint8_t {
    /// A call. A full queue turns it away.
    limited,
    /// Its sender bounds how many there are.
    always,
    /// The same, and it need not wake a world whose real-time clock will.
    by_next_tick,
};

class CommandQueue {
public:
    enum class Pushed : std::uint8_t { full, queued, start_turn };
    enum class Next : std::uint8_t { rest, urgent_turn, background_turn };

    explicit CommandQueue(std::size_t max_calls) : max_calls_(max_calls) {}

    /// Moves from `job` unless the queue is full.
    Pushed push(Job& job, Admission admission);
    /// Asks for a turn without a job. Returns whether the caller must start it.
    bool wake();
    std::vector<Job> take();
    [[nodiscard]] std::size_t waiting_calls() const;
    /// `more_work` says that a step is unfinished, and `ticking` that a real-time clock is running.
    /// The caller must start the turn that this returns.
    Next end_turn(bool more_work, bool ticking);

private:
    bool wake_locked();

    std::size_t max_calls_;
    mutable std::mutex mutex_;
    std::vector<Job> jobs_;
    std::size_t calls_ = 0;
    /// A turn is scheduled or running.
    bool busy_ = false;
    bool woken_ = false;
    bool ticking_ = false;
};

}  // namespace isostep::service
