// Decides when a client or watcher has stopped reading.
#pragma once

#include "isostep/room/time.hpp"
#include "isostep/service_limits.hpp"
#include "isostep/status.hpp"

namespace isostep::service {

/// Counts what one stream has yet to hand to its transport.
class Backlog {
public:
    explicit Backlog(const ServiceLimits& limits)
        : max_bytes_(limits.max_backlog_bytes),
          max_stall_ms_(limits.max_stall_ms),
          max_asset_wait_ms_(limits.max_asset_wait_ms) {}

    /// Counts one more message, or names the limit that the reader has broken. `whole_bytes` is the
    /// size of the snapshot that the message is a piece of, or 0.
    Status add(std::size_t bytes, std::size_t whole_bytes, Time now);
    /// The transport has taken a message.
    void remove(std::size_t bytes, Time now);
    /// The reader is being sent an asset, and reads nothing while it cooks one.
    void allow_for_cooking(Time now);

private:
    std::size_t max_bytes_;
    std::uint32_t max_stall_ms_;
    std::uint32_t max_asset_wait_ms_;
    std::size_t bytes_ = 0;
    std::size_t largest_bytes_ = 0;
    Time progress_at_{};
    Time cooking_until_{};
};

}  // namespace isostep::service
