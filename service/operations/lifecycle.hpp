// When a server is to stop.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "isostep/host/host.hpp"

namespace isostep::service {

/// Any thread may call any function.
class Lifecycle {
public:
    Lifecycle(Host& host, Duration drain_time) : host_(host), drain_time_(drain_time) {}

    /// No more worlds are taken, and `wait` ends once no match has a player, or after `time`.
    void drain(std::optional<Duration> time = {});
    void ask_to_stop() { drain(Duration::zero()); }
    [[nodiscard]] bool is_draining() const;
    void wait();

private:
    Host& host_;
    const Duration drain_time_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Time> deadline_;
};

}  // namespace isostep::service
