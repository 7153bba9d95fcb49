// The one Asio thread, which waits for timers and signals.
#pragma once

#include <functional>
#include <memory>

#include "isostep/room/time.hpp"

namespace isostep::service {

/// The monotonic clock of every timer.
Time steady_now();
/// The time of day, for what is stored.
std::uint64_t unix_time_ms();

/// Its handlers must be short and must not throw: they hand work to the scheduler.
class EventLoop {
public:
    EventLoop();
    ~EventLoop();

    /// Catches SIGINT and SIGTERM, and calls `handler` with the first. A second ends the process in
    /// the usual way.
    void on_stop_signal(std::function<void(int number)> handler);
    /// No handler runs once this has returned. Timers may still be set and destroyed.
    void stop();

private:
    friend class Timer;
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// For one thread at a time. It must not outlive its loop.
class Timer {
public:
    explicit Timer(EventLoop& loop);
    ~Timer();

    /// Replaces the last setting. A handler that was already due may run all the same, so it should
    /// hold only a weak reference and check what there is to do.
    void set(Time when, std::function<void()> handler);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace isostep::service
